"""Drawing cards: one, a pile, a hand."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from maumau_protocol.cards import Card, suit_of

from ...words import Words
from .canvas import Canvas, Span
from .text import clip

_SUITS = {"♣": "suit-c", "♦": "suit-d", "♥": "suit-h", "♠": "suit-s"}


class Size(NamedTuple):
    width: int
    height: int


NORMAL = Size(7, 5)
LARGE = Size(11, 7)


def card_size(canvas: Canvas) -> Size | None:
    """None if there is no room to draw cards at all."""
    if canvas.width >= 96 and canvas.height >= 27:
        return LARGE
    return NORMAL if canvas.width >= 56 and canvas.height >= 16 else None


class Held(NamedTuple):
    """A card in the hand, and how it is marked."""

    card: Card
    number: str  # Its key, if it can be played.
    raised: bool
    dull: bool
    new: bool


def with_suits(text: str, style: str = "") -> list[Span]:
    """Text in which each suit's sign has its colour."""
    return [
        (f"{style} {_SUITS.get(part, '')}", part) for part in re.split("([♣♦♥♠])", text) if part
    ]


def chip(words: Words, card: Card) -> Span:
    """A card as a word in a line of text."""
    return f"suit-{suit_of(card).lower()}", words.card(card)


def chips(words: Words, cards: Sequence[Card]) -> list[Span]:
    return [span for card in cards for span in (chip(words, card), ("", " "))]


def draw_face(
    canvas: Canvas, words: Words, card: Card, paper: str = "face", edges: str = "┌─┐│└┘"
) -> None:
    """Rank and suit stand in the corner, where they show when cards overlap."""
    inner, index, mark = canvas.width - 2, words.index(card), words.mark(suit_of(card))
    rows = [""] * (canvas.height - 2)
    rows[0], rows[1] = index, mark
    if len(rows) > 3:
        rows[len(rows) // 2], rows[-2] = mark.center(inner), mark.rjust(inner)
    rows[-1] = index.rjust(inner)
    ink = f"{paper} ink-{suit_of(card).lower()} strong"
    canvas.put(0, 0, edges[0] + edges[1] * inner + edges[2], paper)
    for y, row in enumerate(rows, 1):
        canvas.spans(0, y, [(paper, edges[3]), (ink, row.ljust(inner)), (paper, edges[3])])
    canvas.put(0, canvas.height - 1, edges[4] + edges[1] * inner + edges[5], paper)


def draw_back(canvas: Canvas, count: int) -> None:
    inner = canvas.width - 2
    rows = [f"│{'░' * inner}│"] * (canvas.height - 2)
    rows[len(rows) // 2] = f"│{f' {count} '.center(inner, '░')[:inner]}│"
    for y, row in enumerate([f"┌{'─' * inner}┐", *rows, f"└{'─' * inner}┘"]):
        canvas.put(0, y, row, "back")


def _window(widths: Sequence[int], chosen: int, room: int) -> range:
    """As many neighbours of the chosen card as fit."""
    first, last, used = chosen, chosen, widths[chosen]
    grew = True
    while grew:
        grew = False
        if last + 1 < len(widths) and used + widths[last + 1] <= room:
            last, used, grew = last + 1, used + widths[last + 1], True
        if first and used + widths[first - 1] <= room:
            first, used, grew = first - 1, used + widths[first - 1], True
    return range(first, last + 1)


def _steps(words: Words, hand: Sequence[Held], chosen: int, size: Size, room: int) -> list[int]:
    """How much of each card shows: the most that lets all fit, and at least its corner."""
    least = [1 + max(len(words.index(h.card)), len(words.mark(suit_of(h.card)))) for h in hand]
    for step in range(size.width + 1, 1, -1):
        steps = [max(step, corner) for corner in least]
        for whole in (chosen, -1):
            steps[whole] = max(step, size.width)
        if sum(steps) <= room:
            break
    return steps


def _draw_rest(canvas: Canvas, y: int, shown: range, count: int) -> None:
    if shown.start:
        canvas.put(0, y, f"‹{shown.start}", "strong")
    if shown.stop < count:
        canvas.right(canvas.width, y, f"{count - shown.stop}›", "strong")


def draw_hand(
    canvas: Canvas,
    words: Words,
    hand: Sequence[Held],
    chosen: int,
    size: Size,
    click: Callable[[int], object],
) -> None:
    """Needs two rows more than a card: one to raise cards into, and one for their numbers."""
    steps = _steps(words, hand, chosen, size, canvas.width)
    shown, margin = range(len(hand)), 0
    if sum(steps) > canvas.width:
        shown, margin = _window(steps, chosen, canvas.width - 8 - size.width + min(steps)), 4
        _draw_rest(canvas, size.height // 2 + 1, shown, len(hand))
    starts = accumulate((steps[index] for index in shown), initial=margin)
    for index, x in zip(shown, starts, strict=False):
        held = hand[index]
        face = canvas.area(x, not held.raised, *size)
        edges = "╔═╗║╚╝" if index == chosen else "┌─┐│└┘"
        paper = "dull" if held.dull else "face"
        draw_face(face, words, held.card, paper, edges)
        if held.new:
            face.put(1, 0, words("pile.new") if steps[index] > 4 else "+", paper)
        face.on_click(0, 0, *size, partial(click, index))
        middle = x + (size.width if index == shown[-1] else min(size.width, steps[index])) // 2
        if held.raised:
            canvas.put(middle, size.height, held.number, "key")
        if index == chosen:
            canvas.put(middle, size.height + 1, "▲", "strong")


def draw_small_hand(
    canvas: Canvas, words: Words, hand: Sequence[Held], chosen: int, click: Callable[[int], object]
) -> None:
    """One row, for small windows: playable cards carry their number, the chosen one brackets."""
    texts = [f"{held.number or '*'}:" * held.raised + words.card(held.card) for held in hand]
    widths = [len(text) + 2 for text in texts]
    crowded = sum(widths) > canvas.width
    shown = _window(widths, chosen, canvas.width - 6 * crowded)
    _draw_rest(canvas, 0, shown, len(hand))
    x = 3 * crowded
    for index in shown:
        text = f"[{texts[index]}]" if index == chosen else f" {texts[index]} "
        style = chip(words, hand[index].card)[0] + " strong" * hand[index].raised
        canvas.put(x, 0, clip(text, canvas.width), style)
        canvas.on_click(x, 0, widths[index], 1, partial(click, index))
        x += widths[index]
