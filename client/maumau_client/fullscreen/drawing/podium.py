"""A party's results: the podium under confetti, and the awards."""

import math
from collections.abc import Sequence

from maumau_protocol.replies import Results
from maumau_protocol.views import Placing

from ...text import results as phrases
from ...text.party import some_names
from ...text.results import Prize
from ...text.words import Words
from ...tui.canvas import Canvas
from ...tui.cells import wrap
from ...tui.large_print import large_print
from ..base import Ui
from .celebration import draw_confetti

_STEPS = {2: ("dull", 3), 1: ("picked", 4), 3: ("rim", 2)}  # From the left: look, and height.
_CARD_WIDTH, _CARD_HEIGHT = 36, 3


def draw_results(ui: Ui, canvas: Canvas, results: Results, since: float) -> None:
    words, prizes = ui.words, phrases.prizes(ui.words, results)
    below = _draw_prizes(canvas, words, prizes)
    stage = canvas.area(0, 0, height=canvas.height - below).cover("tournament")
    draw_confetti(ui, stage, "tournament", since)
    stage.centre(0, f" {phrases.heading(words, results)} ", "strong")
    if not results.standings:
        stage.centre(stage.height // 2, f" {words('results.empty')} ")
    podium, width = phrases.podium(results), min(stage.width // 3, 60)
    left = (stage.width - 3 * width) // 2
    tallest = 8
    for place, placings in sorted(podium.items()):
        column = stage.area(left + list(_STEPS).index(place) * width, 1, width)
        # No name is larger than one that beat it.
        tallest = min(5, _draw_step(column, words, place, placings, tallest))


def _draw_step(
    canvas: Canvas, words: Words, place: int, placings: Sequence[Placing], tallest: int
) -> int:
    """Returns the height of the names in large print."""
    look, share = _STEPS[place]
    top = canvas.height - max(1, canvas.height * share // 7)
    step = canvas.area(1, top, canvas.width - 2)
    for y in range(step.height):
        step.put(0, y, " " * step.width, look)
    number = large_print(str(place), step.width, min(5, step.height - 2), words.ascii)
    wins = phrases.wins(words, placings[0])
    rows = [*number, wins] if number else [f"{words.place(place)} · {wins}"]
    step.centre_rows((step.height - len(rows) + 1) // 2, rows, f"{look} strong")

    names = some_names(words, [placing.score.name for placing in placings])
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
    large = 3 * (down * (_CARD_HEIGHT + 4) <= canvas.height * 2 // 5 and not words.ascii)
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
