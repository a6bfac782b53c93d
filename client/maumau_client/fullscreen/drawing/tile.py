"""One table on the wall: seen from above if there is room, or else as a list."""

import math

from maumau_protocol.views import Miniature

from ...model import by_score, name_at
from ...text.turn import finish
from ...text.words import Words
from ...tui.canvas import Canvas
from ...tui.cells import clip
from ...tui.large_print import large_print
from .cards import LARGE, NORMAL, TINY, Size, chip, draw_face
from .round_table import SMALLEST, draw_round_table
from .scene import Scene

SMALLEST_TILE = Size(25, 6)
_LIST_WIDTH = 20


def tile_grid(canvas: Canvas, tables: int) -> tuple[int, int]:
    """The columns and rows that make the tables largest. If too few, they are the most that fit."""
    most_across = max(1, (canvas.width + 1) // SMALLEST_TILE.width)
    most_down = max(1, canvas.height // SMALLEST_TILE.height)
    grids = [(across, math.ceil(tables / across) or 1) for across in range(1, most_across + 1)]

    def largeness(grid: tuple[int, int]) -> float:
        width, height = (canvas.width + 1) // grid[0] - 3, canvas.height // grid[1] - 2
        return min(width / SMALLEST.width, height / SMALLEST.height)

    fitting = [grid for grid in grids if grid[1] <= most_down]
    return max(fitting, key=largeness, default=(most_across, most_down))


def draw_tile(canvas: Canvas, words: Words, miniature: Miniature, state: str) -> None:
    table, round = miniature.table, miniature.round
    words, box = words.at(table.rules), canvas.box(table.name, "faint")
    inside = canvas.area(1, 1, canvas.width - 2, canvas.height - 2)
    canvas.right(canvas.width - 1, canvas.height - 1, f" {state} ")
    if round is None:
        _draw_waiting(box, words, miniature)
        return
    scene = Scene(words, round, miniature.players, {seat.name: seat for seat in table.seats})
    if not draw_round_table(inside, scene):
        style, top = chip(words, round.top)
        wish = f" → {words.mark(round.wish)}" if round.wish else ""
        owed = f" +{round.owed}" if round.owed else ""
        canvas.put(1, canvas.height - 1, f" {top}{wish}{owed} ", f"{style} strong")
        _draw_playing(inside.cover("cloth"), scene)


def _draw_waiting(canvas: Canvas, words: Words, miniature: Miniature) -> None:
    table = miniature.table
    places = [name_at(miniature.players, seat) for seat in miniature.places]
    name = large_print(
        table.name.upper(), canvas.width, (canvas.height - len(table.seats)) // 3, words.ascii
    )
    top = (canvas.height - len(name) - len(table.seats)) // 2 if name else 0
    for y, row in enumerate(name, top):
        canvas.centre(y, row, "faint")
    width = min(canvas.width, 40)
    rows = []
    for seat in by_score(table.seats, table.rules):
        note = f" ({words('seat.offline')})" if seat.offline else ""
        if seat.name in places:
            note += f" · {finish(words, places.index(seat.name) + 1, len(places))}"
        if table.rules.rank_by == "wins":
            score = words("wall.wins", count=seat.wins)
        else:
            score = words("wall.points", count=seat.points)
        rows.append(("", f"  {seat.name}{note}", score))
    _draw_rows(canvas.area((canvas.width - width) // 2, top + len(name), width), words, rows)


def _draw_playing(canvas: Canvas, scene: Scene) -> None:
    """The top card where it leaves the names their room, and the players."""
    round, rows = scene.round, []
    for size in (LARGE, NORMAL, TINY):
        if size.height <= canvas.height and size.width + _LIST_WIDTH < canvas.width:
            spot = canvas.area(1, (canvas.height - size.height) // 2)
            draw_face(spot, scene.words, round.top, size)
            canvas = canvas.area(size.width + 1, 0)
            break
    canvas = canvas.area(1, 0, min(canvas.width - 2, 2 * _LIST_WIDTH))
    room = canvas.width - _LIST_WIDTH
    seats = [seat for seat, count in enumerate(round.counts) if count or seat in round.out]
    if len(seats) > canvas.height:
        step = -1 if round.reversed else 1
        seats.sort(
            key=lambda seat: (seat in round.out, step * (seat - round.turn) % len(round.counts))
        )
    for seat in seats[: canvas.height + 1]:
        name, count = name_at(scene.players, seat), round.counts[seat]
        strokes = "▌" * min(count, room) if room >= 5 else ""
        notes = [note for _, note in scene.notes(seat)]
        figure = " ".join([*notes, f"{strokes} {count:2}".strip()] if count else notes)
        style, mark = ("turn", "▶") if seat == round.turn else ("", " ")
        rows.append((style, f"{mark} {name} ", figure))
    _draw_rows(canvas.area(0, (canvas.height - len(rows)) // 2), scene.words, rows, len(seats))


def _draw_rows(
    canvas: Canvas, words: Words, rows: list[tuple[str, str, str]], count: int = 0
) -> None:
    """Each has a style, a name and a figure. There are `count` in all, if more than given."""
    count = max(count, len(rows))
    if count > canvas.height:
        rows[canvas.height - 1 :] = [
            ("", f"  {words('more', count=count - canvas.height + 1)}", "")
        ]
    for y, (style, name, figure) in enumerate(rows):
        end = canvas.right(canvas.width, y, clip(figure, canvas.width - 8))
        canvas.put(0, y, clip(name, end - 1), style)
