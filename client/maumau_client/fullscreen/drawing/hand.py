"""Drawing the player's hand: as a fan, in rows when it is large, or as words in a small window."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from maumau_protocol.cards import Card

from ...text.words import Words
from ...tui.canvas import Canvas
from ...tui.cells import clip, width_of
from .cards import TINY, Size, chip, corner, draw_face

Click = Callable[[int], object]

_LEAST_STEP = 4  # Cards that show less of themselves are a tangle.


class Held(NamedTuple):
    """A card in the hand, and how it is marked."""

    card: Card
    number: str  # Its key, if it can be played.
    dull: bool
    tag: str  # Says that it is new, or part of a set.
    raised: bool

    @property
    def paper(self) -> str:
        return "dull" if self.dull else "face"


def hand_height(size: Size | None) -> int:
    """A fan needs a row to raise cards into, and one to point at the chosen card."""
    return size.height + 2 if size else 1


def draw_hand(
    canvas: Canvas, words: Words, hand: Sequence[Held], chosen: int, size: Size | None, click: Click
) -> None:
    if size is None:
        _draw_words(canvas, words, hand, chosen, click)
        return
    # The chosen card and the last one show whole.
    step = min(size.width + 1, (canvas.width - 2 * size.width) // max(1, len(hand) - 2))
    if step >= _LEAST_STEP:
        _draw_fan(canvas, words, hand, chosen, size, step, click)
    else:
        _draw_rows(canvas, words, hand, chosen, click)


def _draw_fan(
    canvas: Canvas,
    words: Words,
    hand: Sequence[Held],
    chosen: int,
    size: Size,
    step: int,
    click: Click,
) -> None:
    x = max(0, canvas.width - (len(hand) - 2) * step - 2 * max(step, size.width)) // 2
    for index, held in enumerate(hand):
        shows = max(step, size.width) if index in (chosen, len(hand) - 1) else step
        face = canvas.area(x, 0 if held.raised else 1, *size)
        covered = shows < size.width - 2
        draw_face(face, words, held.card, size, held.paper, index == chosen, covered)
        if held.tag:
            face.put(1, 0, held.tag, "tag")
        face.on_click(0, 0, *size, partial(click, index))
        middle = x + min(size.width, shows) // 2
        if held.number:  # In brackets, so that nobody takes it for a rank.
            canvas.put(middle - 1, size.height, f"[{held.number}]", "key")
        if index == chosen:
            canvas.put(middle, size.height + 1, "▲", "strong")
        x += shows


def _draw_rows(
    canvas: Canvas, words: Words, hand: Sequence[Held], chosen: int, click: Click
) -> None:
    """Small cards side by side, none covered."""
    widest = max(width_of("".join(corner(words, held.card))) for held in hand)
    size = Size(max(TINY.width, widest + 2), TINY.height)
    down = max(1, (canvas.height - 1) // size.height)
    across = min(canvas.width // size.width, math.ceil(len(hand) / min(2, down)))
    first = across * max(0, min(chosen // across, math.ceil(len(hand) / across) - down))
    shown = range(first, min(len(hand), first + across * down))
    left = (canvas.width - across * size.width) // 2
    for index in shown:
        held, (row, column) = hand[index], divmod(index - first, across)
        face = canvas.area(left + column * size.width, row * size.height, *size)
        draw_face(face, words, held.card, size, held.paper, index == chosen)
        if held.number:
            face.put(1, 0, f"[{held.number}]", "picked" if index == chosen else held.paper)
        if held.tag:
            face.put(1, size.height - 1, held.tag, "tag")
        face.on_click(0, 0, *size, partial(click, index))
    _draw_rest(canvas, canvas.height - 1, shown, len(hand))


def _draw_words(
    canvas: Canvas, words: Words, hand: Sequence[Held], chosen: int, click: Click
) -> None:
    """One row: playable cards carry their number, and the chosen one brackets."""
    texts = [f"{h.number}:{words.card(h.card)}" if h.number else words.card(h.card) for h in hand]
    texts = [f"{text}({h.tag})" if h.tag else text for text, h in zip(texts, hand, strict=True)]
    widths = [width_of(text) + 2 for text in texts]
    x = 3 if sum(widths) > canvas.width else 0  # Room to say how many are out of sight.
    shown = _neighbours(widths, chosen, canvas.width - 2 * x)
    _draw_rest(canvas, 0, shown, len(hand))
    for index in shown:
        text = f"[{texts[index]}]" if index == chosen else f" {texts[index]} "
        style = chip(words, hand[index].card)[0]
        canvas.put(
            x, 0, clip(text, canvas.width), f"{style} strong" if hand[index].number else style
        )
        canvas.on_click(x, 0, widths[index], 1, partial(click, index))
        x += widths[index]


def _neighbours(widths: Sequence[int], chosen: int, room: int) -> range:
    """As many around the chosen card as fit."""
    first, last, used = chosen, chosen, widths[chosen]
    grew = True
    while grew:
        grew = False
        if last + 1 < len(widths) and used + widths[last + 1] <= room:
            last, used, grew = last + 1, used + widths[last + 1], True
        if first and used + widths[first - 1] <= room:
            first, used, grew = first - 1, used + widths[first - 1], True
    return range(first, last + 1)


def _draw_rest(canvas: Canvas, y: int, shown: range, count: int) -> None:
    if shown.start:
        canvas.put(0, y, f"‹{shown.start}", "strong")
    if shown.stop < count:
        canvas.right(canvas.width, y, f"{count - shown.stop}›", "strong")
