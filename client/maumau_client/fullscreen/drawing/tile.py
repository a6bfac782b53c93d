"""One table on the wall: its round, its score between rounds, or a moment that just happened."""

import math

from maumau_protocol.views import Miniature, Moment

from ...state.model import by_place, name_at
from ...text import party
from ...text.turn import finish
from ...text.words import Words
from ...tui.canvas import Canvas
from ...tui.cells import width_of
from ...tui.large_print import large_print
from .board import Row, draw_board, print_height
from .cards import HUGE, LARGE, NORMAL, TINY, Size, draw_face, with_suits
from .celebration import Win
from .people import badges
from .scene import Scene

SMALLEST_TILE = Size(25, 6)
_GOOD_TILE = Size(44, 14)  # Room for a card and four names in large print.
_LIST_WIDTH = 16


def tile_grid(canvas: Canvas, tables: int) -> tuple[int, int]:
    """The columns and rows that make the tables largest. If too few, they are the most that fit."""
    most_across = max(1, (canvas.width + 1) // SMALLEST_TILE.width)
    most_down = max(1, canvas.height // SMALLEST_TILE.height)
    grids = [(across, math.ceil(tables / across) or 1) for across in range(1, most_across + 1)]

    def largeness(grid: tuple[int, int]) -> float:
        width, height = (canvas.width + 1) // grid[0] - 1, canvas.height // grid[1]
        return min(width / _GOOD_TILE.width, height / _GOOD_TILE.height)

    fitting = [grid for grid in grids if grid[1] <= most_down]
    return max(fitting, key=largeness, default=(most_across, most_down))


def draw_tile(canvas: Canvas, words: Words, miniature: Miniature, state: str) -> None:
    table, round = miniature.table, miniature.round
    words, box = words.at(table.rules), canvas.box(table.name, "faint")
    foot = canvas.area(1, canvas.height - 1, canvas.width - 2)
    if round is None:
        foot.right(foot.width, 0, f" {state} ")
        draw_board(box, words, _scores(words, miniature))
        return
    scene = Scene(words, round, miniature.players, {seat.name: seat for seat in table.seats})
    end = 0
    for style, text in scene.demands()[:1]:
        end = foot.spans(0, 0, with_suits(f" {text} ", style))
    if end + width_of(state) + 2 <= foot.width:
        foot.right(foot.width, 0, f" {state} ")
    _draw_round(canvas.area(1, 1, canvas.width - 2, canvas.height - 2).cover("cloth"), scene)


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
    looks = badges(seat.name for seat in table.seats)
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


def _hands(scene: Scene, room: int) -> list[Row]:
    """If not all fit, they begin with the player on turn."""
    round, rows = scene.round, []
    seats = [seat for seat, count in enumerate(round.counts) if count or seat in round.out]
    if len(seats) > room:
        step = -1 if round.reversed else 1
        seats.sort(key=lambda s: (s in round.out, step * (s - round.turn) % len(round.counts)))
    for seat in seats:
        notes = [note for _, note in scene.notes(seat)]
        note = " ".join(["▶", *notes] if seat == round.turn else notes)
        style = "loud" if seat == round.turn else ""
        rows.append(
            Row(
                name_at(scene.players, seat),
                str(round.counts[seat]),
                note,
                style,
                scene.badge(seat),
            )
        )
    return rows


def _draw_round(canvas: Canvas, scene: Scene) -> None:
    """The names get the largest print that fits beside any card, and the card what is left."""
    words, rows = scene.words, _hands(scene, canvas.height)

    def beside(card: Size) -> Canvas:
        return canvas.area(card.width + 2, 0, canvas.width - card.width - 3)

    sizes = [
        size
        for size in (HUGE, LARGE, NORMAL)
        if size.height <= canvas.height and beside(size).width >= _LIST_WIDTH
    ]
    size = max(sizes, key=lambda size: print_height(beside(size), words, rows), default=TINY)
    top = (canvas.height - size.height) // 2
    draw_face(canvas.area(1, top), words, scene.round.top, size)
    if owed := scene.round.owed:
        below = canvas.area(1, top + size.height, size.width)
        below.centre_rows(
            0, large_print(f"+{owed}", below.width, below.height, words.ascii), "stack"
        )
    draw_board(beside(size), words, rows)
