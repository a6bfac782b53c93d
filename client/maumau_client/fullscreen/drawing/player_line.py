"""The players as a line of text, for crowded tables and small windows."""

from ...tui.canvas import Canvas, Line, span_width
from ...tui.cells import width_of
from .scene import Scene


def _flow(labels: list[Line], arrow: str, width: int) -> list[list[Line]]:
    rows: list[list[Line]] = [[]]
    used = 0
    for label in labels:
        needed = span_width(label) + len(arrow)
        if used and used + needed - 1 > width:
            rows.append([])
            used = 0
        rows[-1].append([*label, ("faint", arrow)])
        used += needed
    return rows


def _draw_rows(canvas: Canvas, rows: list[list[Line]]) -> None:
    for y, row in enumerate(rows):
        canvas.spans(0, y, [span for label in row for span in label])


def draw_player_line(canvas: Canvas, scene: Scene) -> int:
    """Everyone keeps their position while all fit. Returns the rows used."""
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
