"""Colours only ever repeat what shape or text says, and all read on light and dark."""

from functools import cache, partial

from prompt_toolkit.styles import Attrs, Style

from ..tui.painter import Looks

_GOLD = "#ffd75f"
_SHARED = {
    "strong": "bold",
    "faint": "#808080",
    "key": "bold",
    "good": "ansigreen",
    "loud": "bold ansimagenta",
    "alert": "bold ansired",
    "banner": "bold reverse",
    "turn": "bold reverse",
    "announcement": f"bold reverse {_GOLD} bg:#000000",
    "tip": "bg:#005f87 #ffffff",
    "chosen": "reverse",
    "chat": "ansicyan",
    "aside": "#808080",
    "back": "nobold bg:#005f87 #87d7ff",
    "speech": "bold bg:#ffffff #000000",
    "face": "bg:#ffffd7 #000000",
    "picked": f"bg:{_GOLD} #000000",
    "dull": "bg:#b2b2b2 #444444",
    "tag": "bold bg:#005f87 #ffffff",
    "rim": "bg:#875f00 #ffffff",
    "strokes": "#87d7ff",
    "stack": "#ff875f",
    "confetti-0": "#ff87af",
    "confetti-1": "#87d7ff",
    "confetti-2": "#afff87",
    "confetti-3": _GOLD,
}
# Light enough to carry black, and to stand out on the cloth.
_PLAYERS = "ffd700 ff8787 5fd7ff ffaf5f d7afff 87ff87 ff87d7 87afff d7d7af 00d7af d7ff00 d7d7d7"
# Each suit's colour on a card's face, and in text on the terminal's own background.
_SUITS = {
    "clubs": ("#000000", ""),
    "diamonds": ("#d70000", "ansired"),
    "hearts": ("#d70000", "ansired"),
    "spades": ("#000000", ""),
    "acorns": ("#5f2f00", "#af5f00"),
    "bells": ("#d78700", "#af8700"),
    "leaves": ("#008700", "ansigreen"),
    "roses": ("#d70000", "ansired"),
    "shields": ("#005faf", "#0087ff"),
    "joker": ("#8700af", "ansimagenta"),
}
_FOUR_COLOURS = {"clubs": ("#008700", "ansigreen"), "diamonds": ("#005fd7", "#0087ff")}

# These are dark whatever the terminal is, so what lies on them has light colours of its own.
_BACKDROPS = {"cloth": "#005f00", "match": "#00005f", "tournament": "#5f005f", "penalty": "#870000"}
_ON_A_BACKDROP = {
    "faint": "#87af87",
    "good": "#afff87",
    "loud": _GOLD,
    "alert": "#ffaf87",
    "turn": f"{_GOLD} bg:#000000",  # Reversed.
}

# With sixteen colours, the nearest to these would be grey or lost on their background.
_OF_SIXTEEN = {
    "ffffd7": "ansiwhite",
    "005f87": "ansiblue",
    "87d7ff": "ansibrightcyan",
    "87af87": "ansibrightgreen",
    "afff87": "ansibrightgreen",
    "ffaf87": "ansibrightyellow",
    "ff875f": "ansibrightyellow",
    "875f00": "ansiyellow",
    "5f005f": "ansimagenta",
    "005faf": "ansiblue",
}


@cache
def _sheet(four_colours: bool, backdrop: str) -> Style:
    rules = dict(_SHARED)
    for number, colour in enumerate(_PLAYERS.split()):
        rules[f"player-{number}"] = f"noreverse bg:#{colour} #000000"
        rules[f"strokes-player-{number}"] = f"#{colour}"
    for suit, (ink, text) in (_SUITS | _FOUR_COLOURS if four_colours else _SUITS).items():
        rules[f"ink-{suit}"], rules[suit] = ink, "" if backdrop else text
    if backdrop:
        rules[backdrop] = f"bg:{_BACKDROPS[backdrop]} #ffffff"
        rules |= {name: f"{rules[name]} {looks}" for name, looks in _ON_A_BACKDROP.items()}
    return Style.from_dict(rules)


@cache
def attributes(style: str, sixteen: bool = False, four_colours: bool = False) -> Attrs:
    """`style` holds names from above, a backdrop first. Where they disagree, the last counts."""
    names = style.split()
    sheet = _sheet(four_colours, names[0] if names and names[0] in _BACKDROPS else "")
    looks = sheet.get_attrs_for_style_str(" ".join(f"class:{name}" for name in names))
    if not sixteen:
        return looks
    ink, paper = (_OF_SIXTEEN.get(colour or "", colour) for colour in (looks.color, looks.bgcolor))
    return looks._replace(color=ink, bgcolor=paper)


@cache
def looks(ascii: bool, four_colours: bool) -> Looks:
    return Looks(ascii, partial(attributes, four_colours=four_colours))
