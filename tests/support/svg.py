"""A canvas as a terminal would show it. Lines and blocks are shapes, so any font will do."""

from collections import defaultdict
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


def svg(rows, theme=DARK):
    papers, solids, lines = (defaultdict(str) for _ in range(3))
    texts = []
    for row, spans in enumerate(rows):
        x, y = MARGIN, MARGIN + row * HEIGHT
        for style, text in spans:
            ink, paper, bold = _colours(style, theme)
            cells, letters = cells_of(text), ""
            if paper != theme["paper"]:
                papers[paper] += f"M{x} {y}h{len(cells) * WIDTH}v{HEIGHT}h-{len(cells) * WIDTH}z"
            for cell in cells:
                if cell in _SOLID:
                    solids[ink] += f"M{x} {y}{_SOLID[cell]}"
                elif cell in _THIN:
                    lines[ink] += f"M{x} {y}{_THIN[cell]}"
                elif cell.strip():
                    letters += f'<tspan x="{x}">{escape(cell)}</tspan>'
                x += WIDTH
            if letters:
                weight = ' font-weight="bold"' if bold else ""
                texts.append(f'<text y="{y + 15}" fill="#{ink}"{weight}>{letters}</text>')
    width, height = x + MARGIN, y + HEIGHT + MARGIN
    shapes = [*papers.items(), *solids.items()]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
            ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="16.5">',
            f'<rect width="{width}" height="{height}" rx="10" fill="#{theme["paper"]}"/>',
            *(f'<path fill="#{c}" shape-rendering="crispEdges" d="{d}"/>' for c, d in shapes),
            *(f'<path fill="none" stroke="#{c}" d="{d}"/>' for c, d in lines.items()),
            *texts,
            "</svg>\n",
        ]
    )
