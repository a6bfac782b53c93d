"""Shares a window between the players, the piles and the log. A crowd is a line of names."""

from typing import NamedTuple

from ...tui.canvas import Canvas, Line, span_width
from ...tui.cells import flow, width_of
from .cards import Size, chip, draw_backs, draw_face, with_suits
from .round_table import draw_round_table
from .scene import Scene


class Areas(NamedTuple):
    pile: Canvas
    log: Canvas  # Left empty.


def log_width(width: int) -> int:
    return max(26, min(46, width // 4))


def draw_round(
    canvas: Canvas, scene: Scene, size: Size | None, seated: bool = False, with_log: bool = True
) -> Areas:
    """Draw the players and the piles.

    With no `size`, cards are words. `seated` says that the player's hand is drawn below.
    """
    if size is None:
        rows = max(1, min(3, canvas.height - 3) if with_log else canvas.height - 1)
        y = draw_player_line(canvas.area(0, 0, height=rows), scene)
        return Areas(
            _draw_piles_as_words(canvas.area(0, y, height=1), scene), canvas.area(0, y + 1)
        )
    split = canvas.width - log_width(canvas.width) - 1 if with_log else canvas.width
    if pile := draw_round_table(canvas.area(0, 0, split), scene, size if seated else None):
        return Areas(pile, canvas.area(split + 1, 0))

    room = max(1, min(canvas.height - size.height - 1, canvas.height // 3))
    y = draw_player_line(canvas.area(0, 0, height=room), scene)
    middle = canvas.area(0, y + 1 if canvas.height - y > size.height else y)
    split = max(2 * size.width + 20, middle.width * 2 // 5) if with_log else middle.width
    cloth = middle.area(0, 0, split + 1).cover("cloth")
    return Areas(_draw_piles(cloth, scene, size), middle.area(split + 2, 0))


def _draw_piles(canvas: Canvas, scene: Scene, size: Size) -> Canvas:
    y = max(0, (canvas.height - size.height) // 2)
    pile = canvas.area(2, y, *size)
    draw_backs(pile, size, label=str(scene.round.pile))
    draw_face(canvas.area(size.width + 4, y), scene.words, scene.round.top, size)
    beside = canvas.area(2 * size.width + 6, y + 1)
    y = 0
    for style, text in scene.demands():
        y = beside.paragraph(y, text, style)
    return pile


def _draw_piles_as_words(canvas: Canvas, scene: Scene) -> Canvas:
    style, top = chip(scene.words, scene.round.top)
    pile_width = canvas.put(0, 0, f"[░{scene.round.pile}]", "faint")
    x = canvas.put(pile_width + 1, 0, f"[{top}]", f"{style} strong")
    for style, text in scene.demands():
        x = canvas.spans(x + 1, 0, with_suits(text, style))
    return canvas.area(0, 0, pile_width)


def _flow(labels: list[Line], arrow: str, width: int) -> list[list[Line]]:
    return flow(([*label, ("faint", arrow)] for label in labels), width + 1, span_width)


def _draw_rows(canvas: Canvas, rows: list[list[Line]]) -> None:
    for y, row in enumerate(rows):
        canvas.spans(0, y, [span for label in row for span in label])


def draw_player_line(canvas: Canvas, scene: Scene) -> int:
    """Draw the players as a line of names, in fixed order if all fit. Returns the rows used."""
    round = scene.round
    seats = [seat for seat, count in enumerate(round.counts) if count or seat == round.turn]
    if len(seats) <= canvas.height * canvas.width // 6:
        seats.sort(key=lambda seat: (seat - (scene.my_seat or 0)) % len(round.counts))
        labels = [scene.label(seat) for seat in seats]
        rows = _flow(labels, " ← " if round.reversed else " → ", canvas.width)
        if len(rows) <= canvas.height:
            _draw_rows(canvas, rows)
            return len(rows)
    _draw_crowd(canvas, scene, seats)
    return canvas.height


def _draw_crowd(canvas: Canvas, scene: Scene, seats: list[int]) -> None:
    """Too many to show: who comes next, then who is closest to winning."""
    words, round, mine = scene.words, scene.round, scene.my_seat
    step = -1 if round.reversed else 1
    seats = sorted(seats, key=lambda seat: step * (seat - round.turn) % len(round.counts))
    height, more = max(1, canvas.height - 1), width_of(words("more", count=len(seats))) + 1
    labels = [scene.label(seat) for seat in seats[: height * canvas.width // 6]]
    rows = _flow(labels, " → ", canvas.width - more)[:height]
    _draw_rows(canvas, rows)
    canvas.right(canvas.width, height - 1, words("more", count=len(seats) - sum(map(len, rows))))
    end = canvas.width
    if mine is not None and mine in seats[1:]:
        end = canvas.right(end, height, words("turns_away", count=seats.index(mine)), "strong") - 2
    closest = sorted(seats, key=lambda seat: round.counts[seat])[:6]
    labels = [[("faint", words("closest"))], *map(scene.label, closest)]
    _draw_rows(canvas.area(0, height, end), _flow(labels, "  ", end)[:1])
