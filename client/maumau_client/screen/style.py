"""Colours only ever repeat what shape or text says, and all read on light and dark."""

from functools import cache

from prompt_toolkit.styles import Attrs, Style

_SHARED = {
    "strong": "bold",
    "faint": "#808080",
    "key": "bold",
    "good": "ansigreen",
    "loud": "bold ansimagenta",
    "alert": "bold ansired",
    "banner": "bold reverse",
    "chosen": "reverse",
    "chat": "ansicyan",
    "aside": "#808080",
    "back": "bg:#005f87 #87d7ff",
    "face": "bg:#ffffff #000000",
    "dull": "bg:#c6c6c6 #000000",
}
# Suits on a card's face, and in text on the terminal's own background.
_TWO_COLOURS = {
    "ink-c": "#000000",
    "ink-d": "#d70000",
    "ink-h": "#d70000",
    "ink-s": "#000000",
    "suit-d": "ansired",
    "suit-h": "ansired",
}
_FOUR_COLOURS = _TWO_COLOURS | {
    "ink-c": "#008700",
    "ink-d": "#005fd7",
    "suit-c": "ansigreen",
    "suit-d": "#0087ff",
}


@cache
def _sheet(four_colours: bool) -> Style:
    return Style.from_dict(_SHARED | (_FOUR_COLOURS if four_colours else _TWO_COLOURS))


@cache
def attributes(style: str, four_colours: bool) -> Attrs:
    """`style` holds names from above. Where they disagree, the last one counts."""
    classes = " ".join(f"class:{name}" for name in style.split())
    return _sheet(four_colours).get_attrs_for_style_str(classes)
