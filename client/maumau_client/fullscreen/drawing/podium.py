"""A party's results: one of its podiums under confetti, and the awards."""

import math
from collections.abc import Sequence

from maumau_protocol.replies import Results

from ...text import results as phrases
from ...text.party import some_names
from ...text.results import Contestant, Podium, Prize
from ...text.words import Words
from ...tui.canvas import Canvas
from ...tui.cells import wrap
from ...tui.large_print import large_print
from ..base import Ui
from .celebration import draw_confetti

_STEPS = {2: ("dull", 3), 1: ("picked", 4), 3: ("rim", 2)}  # From the left: look, and height.
_CARD_WIDTH, _CARD_HEIGHT = 36, 3


def draw_results(ui: Ui, canvas: Canvas, results: Results, page: int, since: float) -> None:
    """Each tournament has a page, with its other places below. The party's own page is last."""
    words, podiums = ui.words, phrases.podiums(ui.words, results)
    podium = podiums[page]
    if podium is podiums[-1]:
        below = _draw_prizes(canvas, words, phrases.prizes(words, results))
        note = phrases.matches_won(words, results)
    else:
        below = 0
        note = " · ".join(
            f"{words.place(c.place)} {c.name}" for c in podium.contestants if c.place > 3
        )
    lines = wrap(note, canvas.width)[:2] if note else []
    below += len(lines)
    canvas.centre_rows(canvas.height - below, lines)
    stage = canvas.area(0, 0, height=canvas.height - below).cover("tournament")
    draw_confetti(ui, stage, "tournament", since)
    _draw_podium(stage, words, podium)


def _draw_podium(canvas: Canvas, words: Words, podium: Podium) -> None:
    canvas.centre(0, f" {podium.title} ", "strong")
    if not podium.contestants:
        canvas.centre(canvas.height // 2, f" {words('results.empty')} ")
    top = 2 if podium.contestants and podium.goes_by and canvas.height >= 7 else 1
    if top == 2:
        canvas.centre(1, f" {podium.goes_by} ")
    width = min(canvas.width // 3, 60)
    left, tallest = (canvas.width - 3 * width) // 2, 8
    for place, step in podium.steps().items():
        column = canvas.area(left + list(_STEPS).index(place) * width, top, width)
        # No name is larger than one that beat it.
        tallest = min(5, _draw_step(column, words, place, step, tallest))


def _draw_step(
    canvas: Canvas, words: Words, place: int, contestants: Sequence[Contestant], tallest: int
) -> int:
    """Draw one step of the podium, and return the height of its names in large print."""
    look, share = _STEPS[place]
    top = canvas.height - max(1, canvas.height * share // 7)
    step = canvas.area(1, top, canvas.width - 2)
    for y in range(step.height):
        step.put(0, y, " " * step.width, look)
    number = large_print(str(place), step.width, min(5, step.height - 2), words.ascii)
    figure = contestants[0].figure
    rows = [*number, figure] if number else [f"{words.place(place)} · {figure}".rstrip(" ·")]
    step.centre_rows((step.height - len(rows) + 1) // 2, rows, f"{look} strong")

    names = some_names(words, [each.name for each in contestants])
    small = wrap(names, canvas.width - 2)[:top]
    room = min(top - len(small), tallest)
    large = large_print(names.upper(), canvas.width - 2, room, words.ascii)
    for y, row in enumerate([*large, *small], top - len(large) - len(small)):
        canvas.centre(y, f" {row} ", "loud" if place == 1 else "strong")
    return len(large)


def _draw_prizes(canvas: Canvas, words: Words, prizes: Sequence[Prize]) -> int:
    """At the foot, as cards if they leave the podium half the room. Returns the rows used."""
    across = max(1, min(3, canvas.width // _CARD_WIDTH))
    down, width = math.ceil(len(prizes) / across), canvas.width // across
    has_room = down * (_CARD_HEIGHT + 4) <= canvas.height * 2 // 5
    large = 3 if has_room and not words.ascii else 0
    height = _CARD_HEIGHT + 1 + large
    if down * height > canvas.height * 2 // 5:
        listed = prizes[: max(0, canvas.height - 5)]
        for y, (title, name, reason) in enumerate(listed, canvas.height - len(listed)):
            canvas.spans(0, y, [("loud", f"{title}: "), ("strong", name), ("", f" {reason}")])
        return len(listed)
    for index, (title, name, reason) in enumerate(prizes):
        y, x = divmod(index, across)
        card = canvas.area(x * width, canvas.height - (down - y) * height + 1, width, height)
        rows = large_print(name.upper(), width - 2, large, words.ascii)
        card.centre(0, title.upper(), "loud")
        card.centre_rows(1, rows)
        card.centre_rows(1 + large, wrap(f"{name} {reason}", width - 2)[:2])
    return down * height
