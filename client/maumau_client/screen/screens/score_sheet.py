"""The match's points, round by round."""

from functools import partial

from maumau_protocol.views import TableView

from ...words import Words
from ..base import Key, Screen, Ui
from ..widgets.canvas import Canvas, Line
from ..widgets.list_view import ListView
from ..widgets.text import clip, width_of

_FIRST_COLUMN = 6
_COLUMN = 8


def sheet_width(table: TableView) -> int:
    return _FIRST_COLUMN + _COLUMN * len(table.seats)


def sheet_lines(words: Words, table: TableView, seats: slice = slice(None)) -> list[Line]:
    """The names, a line for each round, and the totals."""
    shown = table.seats[seats]

    def cell(style: str, text: str) -> tuple[str, str]:
        text = clip(text, _COLUMN - 1)
        return style, " " * (_COLUMN - width_of(text)) + text

    lines = [[("faint", words("column.round").ljust(_FIRST_COLUMN))]]
    lines[0] += [cell("strong", seat.name) for seat in shown]
    players: tuple[str, ...] = ()
    for round in table.sheet:
        players = round.players or players
        points = dict(zip(players, round.points, strict=False))
        lines.append([("faint", f"{round.round:<{_FIRST_COLUMN}}")])
        lines[-1] += [
            cell("good", "✓")
            if seat.name == round.winner
            else cell("", str(points.get(seat.name, "-")))
            for seat in shown
        ]
    lines.append([("faint", words("column.total").ljust(_FIRST_COLUMN))])
    lines[-1] += [cell("strong", str(seat.points)) for seat in shown]
    return lines


def draw_latest_rounds(canvas: Canvas, words: Words, table: TableView) -> None:
    names, *rest = sheet_lines(words, table)
    for y, line in enumerate([names, *rest[max(0, len(rest) - canvas.height + 1) :]]):
        canvas.spans(0, y, line)


class ScoreSheet(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._list = ListView()
        self._first_seat = 0

    def title(self) -> list[str]:
        return [self.words("title.sheet")]

    def keys(self) -> list[Key]:
        return [
            *self._list.keys("scroll"),
            Key("left", partial(self._shift, -1), "players", "←→"),
            Key("right", partial(self._shift, 1)),
            *self.back_keys("c"),
        ]

    def _shift(self, step: int) -> None:
        self._first_seat = max(0, self._first_seat + step)

    def draw(self, canvas: Canvas) -> None:
        table = self.model.table
        if not (table and table.sheet):
            canvas.put(0, 0, self.words("nothing_yet"))
            return
        across = max(1, (canvas.width - _FIRST_COLUMN - 2) // _COLUMN)
        first = self._first_seat = max(0, min(self._first_seat, len(table.seats) - across))
        names, *rounds, totals = sheet_lines(self.words, table, slice(first, first + across))
        if first + across < len(table.seats):
            names.append(("strong", " ›"))
        body = canvas.area(0, 1, height=min(len(rounds), canvas.height - 2))
        canvas.spans(0, 0, names)
        for y, index in self._list.scrolled(body, len(rounds)):
            body.spans(0, y, rounds[index])
        canvas.spans(0, 1 + body.height, totals)
