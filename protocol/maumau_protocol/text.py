"""What people may type, and what of it may reach a screen or a log."""

import unicodedata

MAX_NAME = 20
MAX_CHAT = 200

_UNREADABLE = "\ufffd"
_MAX_ACCENTS = 4
# Letters and marks that print as nothing: fillers, the blank Braille cell, variation selectors.
_BLANKS = frozenset(
    map(
        chr,
        [
            *(0x034F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x2065, 0x2800, 0x3164, 0xFFA0),
            *range(0x180B, 0x1810),
            *range(0xFE00, 0xFE10),
            *range(0xE0100, 0xE01F0),
        ],
    )
)
# Cyrillic, Greek and other letters that pass for a Latin one in upper or lower case.
_LOOKALIKES = str.maketrans(
    "авекмнорстухіјѕһԁԛԝӏү" + "αβεζηικμνορτυχϳ" + "ıɡɑ‐‑‒–−’‘ʼ",
    "abekmhopctyxijshdqwly" + "abezhikmnoptyxj" + "iga-----'''",
)


def scrub(text: str) -> str:
    """Make text safe to print: no controls, no direction overrides, nothing invisible."""
    if text.isascii() and text.isprintable():
        return text
    kept = []
    accents = 0
    for char in text:
        category = unicodedata.category(char)
        if category == "Cf" or char in _BLANKS:
            continue
        accents = accents + 1 if category in ("Mn", "Me") else 0
        if char.isspace():
            kept.append(" ")
        elif category in ("Cc", "Cs"):
            kept.append(_UNREADABLE)
        elif accents <= _MAX_ACCENTS:
            kept.append(char)
    return "".join(kept)


def tidy(text: str) -> str:
    """Scrubbed, in composed form, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", scrub(text)).split())


def is_name(name: str) -> bool:
    """Whether tidied text will do as the name of a player or a table."""
    return (
        0 < len(name) <= MAX_NAME
        and _UNREADABLE not in name
        and not unicodedata.category(name[0]).startswith("M")
    )


def name_key(name: str) -> str:
    """Equal for names that a reader could take for each other."""
    if name.isascii():
        return " ".join(name.lower().split())
    folded = unicodedata.normalize("NFKD", tidy(name)).casefold()
    return unicodedata.normalize("NFKC", folded.translate(_LOOKALIKES))
