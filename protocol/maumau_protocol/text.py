"""What people may type, and what of it may reach a screen or a log."""

import unicodedata

MAX_NAME = 20
MAX_CHAT = 200

_UNREADABLE = "\ufffd"
_MAX_ACCENTS = 4
# These print as nothing, but shape the character before them: the two joiners, the variation
# selectors, and the tags that spell a flag such as Scotland's.
_SHAPERS = frozenset(
    map(
        chr,
        [
            0x200C,
            0x200D,
            *range(0x180B, 0x1810),
            *range(0xFE00, 0xFE10),
            *range(0xE0100, 0xE01F0),
        ],
    )
)
_MAX_SHAPERS = 2
_FLAG_TAGS = frozenset(map(chr, range(0xE0020, 0xE0080)))
_FLAG = "\U0001f3f4"
_MAX_FLAG_TAGS = 8
_NO_SHAPERS = dict.fromkeys(map(ord, _SHAPERS | _FLAG_TAGS))
# Letters and marks that are no more than a gap: fillers, and the blank Braille cell.
_BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2065\u2800\u3164\uffa0")
# Cyrillic, Greek and other letters that pass for a Latin one in upper or lower case.
_LOOKALIKES = str.maketrans(
    "авекмнорстухіјѕһԁԛԝӏү" + "αβεζηικμνορτυχϳ" + "ıɡɑ‐‑‒–−’‘ʼ",
    "abekmhopctyxijshdqwly" + "abezhikmnoptyxj" + "iga-----'''",
)


def scrub(text: str) -> str:
    """Make text safe to print: no controls, no direction overrides, nothing hidden.

    Joiners and selectors stay where they follow a character, as emoji and Persian need them.
    """
    if text.isascii() and text.isprintable():
        return text
    kept = []
    base, accents, shapers = " ", 0, 0
    for char in text:
        category = unicodedata.category(char)
        if char in _SHAPERS or char in _FLAG_TAGS:
            shapers += 1
            if _may_shape(base, char, shapers):
                kept.append(char)
        elif category != "Cf" and char not in _BLANKS:
            accents = accents + 1 if category in ("Mn", "Me") else 0
            if accents <= _MAX_ACCENTS:
                base, shapers = _printable(char, category), 0
                kept.append(base)
    return "".join(kept)


def _may_shape(base: str, shaper: str, count: int) -> bool:
    if shaper in _FLAG_TAGS:
        return base == _FLAG and count <= _MAX_FLAG_TAGS
    return base != " " and count <= _MAX_SHAPERS


def _printable(char: str, category: str) -> str:
    if char.isspace():
        return " "
    return _UNREADABLE if category in ("Cc", "Cs") else char


def visible(text: str) -> str:
    """Scrub text and drop joiners and selectors too, for what is compared."""
    return scrub(text).translate(_NO_SHAPERS)


def plain_secret(text: str) -> str:
    """A password as it is compared. docs/protocol.md gives the steps, which must not change."""
    return tidy_chat(visible(text))


def tidy(text: str) -> str:
    """A name as it is kept: like chat, but with no joiner or selector outside an emoji."""
    kept, in_emoji = [], False
    for char in scrub(text):
        is_shaper = ord(char) in _NO_SHAPERS
        if not is_shaper:
            in_emoji = unicodedata.category(char) in ("So", "Sk")
        if in_emoji or not is_shaper:
            kept.append(char)
    return tidy_chat("".join(kept))


def tidy_chat(text: str) -> str:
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
    """Make a key that is equal for names that a reader could take for each other."""
    if name.isascii():
        return " ".join(name.lower().split())
    folded = unicodedata.normalize("NFKD", tidy(visible(name))).casefold()
    return unicodedata.normalize("NFKC", folded.translate(_LOOKALIKES))
