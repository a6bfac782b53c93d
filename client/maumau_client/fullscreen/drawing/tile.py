"""One table on the wall: its round, its score between rounds, or a moment that just happened."""

import math

from maumau_protocol.views import Miniature, Moment

from ...state.model import Entry, by_place, name_at
from ...text import party
from ...text.log import describe
from ...text.turn import finish
from ...text.words import Words
from ...tui.canvas import Canvas
from ...tui.cells import width_of
from ...tui.large_print import large_print
from .board import Row, draw_board
from .cards import NORMAL, Size, with_suits
from .celebration import Win
from .people import badges
from .round_view import draw_round
from .scene import Scene

SMALLEST_TILE = Size(25, 6)
_GOOD_TILE = Size(60, 16)  # Room for four seats round the piles.
_ROOM_FOR_CARDS = Size(32, 8)


def tile_grid(canvas: Canvas, tables: int) -> tuple[int, int]:
    """Return the columns and rows that make the tiles largest, or the most that fit."""
    most_across = max(1, (canvas.width + 1) // SMALLEST_TILE.width)
    most_down = max(1, canvas.height // SMALLEST_TILE.height)
    grids = [(across, math.ceil(tables / across) or 1) for across in range(1, most_across + 1)]

    def largeness(grid: tuple[int, int]) -> float:
        width, height = (canvas.width + 1) // grid[0] - 1, canvas.height // grid[1]
        return min(width / _GOOD_TILE.width, height / _GOOD_TILE.height)

    fitting = [grid for grid in grids if grid[1] <= most_down]
    return max(fitting, key=largeness, default=(most_across, most_down))


def draw_tile(
    canvas: Canvas, words: Words, miniature: Miniature, state: str, seconds_left: float | None
) -> None:
    table, round = miniature.table, miniature.round
    words, box = words.at(table.rules), canvas.box(table.name, "faint")
    foot = canvas.area(1, canvas.height - 1, canvas.width - 2)
    if seconds_left is not None:
        minutes, seconds = divmod(math.ceil(seconds_left), 60)
        state = f"{state} · {minutes}:{seconds:02}"
    end = foot.right(foot.width, 0, f" {state} ")
    if round is None:
        draw_board(box, words, _scores(words, miniature))
        return
    scene = Scene(words, round, miniature.players, {seat.name: seat for seat in table.seats})
    has_room = box.width >= _ROOM_FOR_CARDS.width and box.height >= _ROOM_FOR_CARDS.height
    draw_round(box, scene, NORMAL if has_room else None, with_log=False)
    told = (describe(words, Entry(event, miniature.players), "") for event in miniature.last_move)
    sentences = [line.text for line in told if line]
    while sentences and width_of(" ".join(sentences)) + 2 > end:
        sentences.pop()
    if sentences:
        foot.spans(0, 0, with_suits(f" {' '.join(sentences)} ", "strong"))


def draw_pause(canvas: Canvas, words: Words) -> None:
    paused = words("state.paused").upper()
    rows = large_print(paused, canvas.width - 2, canvas.height // 3, words.ascii) or (paused,)
    band = canvas.area(0, (canvas.height - len(rows) - 1) // 2, height=len(rows) + 1)
    band.cover("announcement").centre_rows(0, [*rows, words("wall.resume")])


def moment_as_win(words: Words, moment: Moment) -> Win:
    """How a moment fills its table's tile."""
    headline, name = party.moment(words, moment), moment.name
    if moment.kind == "match":
        return Win("match", headline, (name, words("large.match")))
    if moment.kind in ("penalty", "missed_call"):
        return Win("penalty", headline, (f"{name} +{moment.count}", f"+{moment.count}"))
    return Win("round", headline, (words("large.winner", name=name), name))


def _scores(words: Words, miniature: Miniature) -> list[Row]:
    table, rows = miniature.table, []
    places = [name_at(miniature.players, seat) for seat in miniature.places]
    looks = badges(table.seats)
    unit = "wins" if table.rules.rank_by == "wins" else "points"
    for seat in by_place(table.seats):
        notes = [words("seat.offline")] if seat.offline else []
        if seat.name in places:
            notes.append(finish(words, places.index(seat.name) + 1, len(places)))
        note = " · ".join([*notes, words(f"wall.{unit}")])
        figure = str(getattr(seat, unit))
        row = Row(seat.name, figure, note) if table.round else Row(seat.name)
        rows.append(row._replace(badge=looks[seat.name]))
    return rows
