"""A canvas as a terminal would show it. Lines and blocks are shapes, so any font will do."""

from collections import defaultdict
from itertools import accumulate
from xml.sax.saxutils import escape

from maumau_client.fullscreen.style import attributes
from maumau_client.tui.cells import cells_of

WIDTH, HEIGHT, MARGIN = 10, 20, 12
DARK = {
    "paper": "15181c",
    "ink": "dcdfe4",
    "ansired": "f0616d",
    "ansigreen": "7ccf7c",
    "ansimagenta": "d58be8",
    "ansicyan": "56c8d8",
}
LIGHT = {
    "paper": "ffffff",
    "ink": "1f2328",
    "ansired": "c01c28",
    "ansigreen": "1a7f37",
    "ansimagenta": "a347ba",
    "ansicyan": "0a7b83",
}
# From a cell's top left corner.
_THIN = {
    "─": "m0 10h10",
    "│": "m5 0v20",
    "┌": "m5 20v-10h5",
    "┐": "m0 10h5v10",
    "└": "m5 0v10h5",
    "┘": "m0 10h5v-10",
    "═": "m0 8h10m-10 4h10",
    "║": "m3 0v20m4-20v20",
    "╔": "m3 20v-12h7m0 4h-3v8",
    "╗": "m0 8h7v12m-4 0v-8h-3",
    "╚": "m3 0v12h7m0-4h-3v-8",
    "╝": "m0 12h7v-12m-4 0v8h-3",
}
_SOLID = {
    "█": "h10v20h-10z",
    "▀": "h10v10h-10z",
    "▄": "m0 10h10v10h-10z",
    "▌": "h5v20h-5z",
    "░": "m1 2h2v2h-2zm5 5h2v2h-2zm-5 5h2v2h-2zm5 5h2v2h-2z",
}


def _colours(style, theme):
    looks = attributes(style)
    ink = theme.get(looks.color or "ink", looks.color)
    paper = theme.get(looks.bgcolor or "paper", looks.bgcolor)
    return (paper, ink, looks.bold) if looks.reverse else (ink, paper, looks.bold)


def _marks(rows, theme):
    """All that is drawn: each mark's layer, its attributes, and its piece of path or text."""
    for row, spans in enumerate(rows):
        x, y = MARGIN, MARGIN + row * HEIGHT
        for style, text in spans:
            ink, paper, bold = _colours(style, theme)
            cells = cells_of(text)
            if paper != theme["paper"]:
                width = len(cells) * WIDTH
                yield 0, f'fill="#{paper}"', f"M{x} {y}h{width}v{HEIGHT}h-{width}z"
            for cell in cells:
                if cell in _SOLID:
                    yield 1, f'fill="#{ink}"', f"M{x} {y}{_SOLID[cell]}"
                elif cell in _THIN:
                    yield 2, f'fill="none" stroke="#{ink}"', f"M{x} {y}{_THIN[cell]}"
                elif cell.strip():
                    weight = ' font-weight="bold"' if bold else ""
                    yield 3, f'y="{y + 15}" fill="#{ink}"{weight}', (x, escape(cell))
                x += WIDTH


def _element(layer, looks, pieces):
    if layer < 3:
        return f'<path {looks} d="{"".join(pieces)}"/>'
    places, letters = zip(*pieces, strict=True)
    return f'<text {looks} x="{" ".join(map(str, places))}">{"".join(letters)}</text>'


def _animation(name, shown, seconds):
    """Without animation, only what belongs to the first frame shows."""
    starts = accumulate(seconds, initial=0)
    steps = "".join(
        f"{100 * start / sum(seconds):.1f}%{{opacity:{int(frame in shown)}}}"
        for frame, start in zip(range(len(seconds)), starts, strict=False)
        if frame == 0 or (frame in shown) != (frame - 1 in shown)
    )
    rule = f"opacity:{int(0 in shown)};animation:{name} {sum(seconds):g}s step-end infinite"
    return f".{name}{{{rule}}}@keyframes {name}{{{steps}}}"


def svg(rows, theme=DARK):
    return film([(rows, 1)], theme)


def film(frames, theme=DARK):
    """Each frame is its rows and its seconds. A mark that several frames share is drawn once."""
    frames_of, groups, classes = defaultdict(tuple), defaultdict(list), {}
    for number, (rows, _) in enumerate(frames):
        for mark in _marks(rows, theme):
            frames_of[mark] += (number,)
    for (layer, looks, piece), shown in frames_of.items():
        if len(shown) < len(frames):
            looks += f' class="{classes.setdefault(shown, f"f{len(classes)}")}"'
        groups[layer, looks].append(piece)
    seconds = [each for _, each in frames]
    style = [_animation(name, shown, seconds) for shown, name in classes.items()]
    style += ["@media(prefers-reduced-motion){*{animation:none!important}}"]
    rows = frames[0][0]
    width = 2 * MARGIN + WIDTH * sum(len(cells_of(text)) for _, text in rows[0])
    height = 2 * MARGIN + HEIGHT * len(rows)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
            ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="16.5"'
            ' shape-rendering="crispEdges">',
            *(["<style>", *style, "</style>"] if classes else []),
            f'<rect width="{width}" height="{height}" rx="10" fill="#{theme["paper"]}"/>',
            *(_element(*key, groups[key]) for key in sorted(groups, key=lambda key: key[0])),
            "</svg>\n",
        ]
    )
