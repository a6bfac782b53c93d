"""Drawing one card: as a word, face up or face down."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from maumau_protocol.cards import JOKER, Card, suit_of

from ...text.words import Words
from ...tui.canvas import Canvas, Line, Span
from ...tui.large_print import bitmaps, blocks, large_print


class Size(NamedTuple):
    width: int
    height: int


TINY = Size(5, 3)
NORMAL = Size(7, 5)
LARGE = Size(11, 7)
HUGE = Size(15, 11)

_EMBLEM = "7H", "8S", "JD", "QC", "AH"
_SIGNS = "♣♦♥♠⌂●◊¤▼☺"
_PICTURES = bitmaps(
    _SIGNS,
    """
    ..###.. ...#... .##.##. ...#... ..###.. ...#... ....### .##.##. ####### ...#...
    ..###.. ..###.. ####### ..###.. .#####. ..###.. ..##### ###.### #..#..# ...#...
    ##.#.## .#####. ####### .#####. .#####. .#####. .###.## ..###.. ####### #######
    ####### ..###.. .#####. ####### #.#.#.# .#####. .##.##. ..###.. #..#..# .#####.
    ##.#.## ...#... ..###.. ##.#.## .#####. ####### .####.. ###.### .#.#.#. ..###..
    ...#... ....... ...#... ...#... ...#... ...#... #...... .##.##. ..###.. .##.##.
    """,
)
_NAMES = "clubs diamonds hearts spades acorns bells leaves roses shields joker"
_STYLES = dict(zip(_SIGNS, _NAMES.split(), strict=True))
_SIGN = re.compile(f"([{_SIGNS}])")


def card_size(canvas: Canvas) -> Size | None:
    """Return the size for the cards in the hand, or None if there is no room to draw any."""
    if canvas.width >= 150 and canvas.height >= 42:
        return HUGE
    if canvas.width >= 96 and canvas.height >= 25:
        return LARGE
    return NORMAL if canvas.width >= 56 and canvas.height >= 16 else None


def with_suits(text: str, style: str = "") -> Line:
    """Text in which each suit's sign has its colour."""
    parts = _SIGN.split(text)
    return [(f"{style} {_STYLES[p]}" if p in _STYLES else style, p) for p in parts if p]


def suit_style(words: Words, card: Card) -> str:
    return _STYLES[words.sign(suit_of(card))]


def chip(words: Words, card: Card) -> Span:
    """A card as a word in a line of text."""
    return suit_style(words, card), words.card(card)


def chips(words: Words, cards: Sequence[Card]) -> Line:
    return [span for card in cards for span in (chip(words, card), ("", " "))]


def corner(words: Words, card: Card) -> tuple[str, str]:
    return words.index(card), words.mark(suit_of(card))


def _short_name(words: Words, card: Card) -> str:
    """The signs for German and Swiss suits are makeshifts, so small cards name them too."""
    return "" if words.faces == "french" or card == JOKER else words.suit_in_brief(suit_of(card))


def _inside(words: Words, card: Card, width: int, height: int, covered: bool) -> list[str]:
    """Rank and suit stand in the corner, where they show when cards overlap."""
    index, mark = corner(words, card)
    if height < 3:
        return [(index + mark).center(width)]
    rows = [index, mark, *[""] * (height - 3), index.rjust(width)]
    if height == 3 and not covered and (name := _short_name(words, card)):
        rows[-1] = name.rjust(width)
    if height > 3 and not covered:
        picture: tuple[str, ...] = (mark,)
        if not words.ascii:
            picture = blocks(_PICTURES[mark])
            if height > 7:
                picture = (*large_print(index.upper(), width - 2, 3, False), "", *picture)
        for y, line in enumerate(picture, (height - len(picture)) // 2):
            rows[y] += line.center(width)[len(rows[y]) :]
    return [row.ljust(width) for row in rows]


def draw_face(
    canvas: Canvas,
    words: Words,
    card: Card,
    size: Size,
    paper: str = "face",
    chosen: bool = False,
    covered: bool = False,
) -> None:
    """A card that will be `covered` gets no picture, since a sliver of that only confuses."""
    inner, ink = size.width - 2, f"{paper} ink-{suit_style(words, card)} strong"
    edges, rim = ("╔═╗║╚╝", "picked") if chosen else ("┌─┐│└┘", paper)
    canvas.put(0, 0, edges[0] + edges[1] * inner + edges[2], rim)
    for y, row in enumerate(_inside(words, card, inner, size.height - 2, covered), 1):
        canvas.put(0, y, edges[3] + row + edges[3], rim)
        canvas.put(1, y, row, ink)
    canvas.put(0, size.height - 1, edges[4] + edges[1] * inner + edges[5], rim)
    if size.height == TINY.height:
        canvas.put(1, size.height - 1, _short_name(words, card)[:inner], ink)


def draw_backs(
    canvas: Canvas, size: Size, count: int = 1, step: int = 1, label: str = "", style: str = "back"
) -> None:
    """A fan of cards, face down. `label` stands on the one that lies on top."""
    inner, under = size.width - 2, count - 1
    for y in range(size.height):
        left, fill, right = "┌─┐" if y == 0 else "└─┘" if y == size.height - 1 else "│░│"
        middle = f" {label} " if label and y == size.height // 2 else ""
        top_card = left + middle.center(inner, fill)[:inner] + right
        canvas.put(0, y, (left + fill * (step - 1)) * under + top_card, style)


def draw_emblem(canvas: Canvas, words: Words) -> None:
    """The game's name over a fan of cards, as large as fits."""
    for size in (HUGE, LARGE, NORMAL):
        width = len(_EMBLEM) * (size.width + 1) - 1
        if width <= canvas.width and 2 * size.height <= canvas.height:
            break
    else:
        return
    name = large_print("MAU-MAU", width, canvas.height - size.height - 2, words.ascii)
    top = (canvas.height - len(name) - size.height - 2) // 2
    canvas.centre_rows(top, name, "good")
    left = (canvas.width - width) // 2
    for n, card in enumerate(_EMBLEM):
        spot = canvas.area(left + n * (size.width + 1), top + len(name) + 1 + abs(n - 2) // 2)
        draw_face(spot, words, card, size)
