"""The match's points, round by round."""

from collections.abc import Sequence
from functools import partial

from maumau_protocol.views import SeatView, TableView

from ...model import sheet_rounds
from ...words import Words
from ..base import Key, Screen, Ui
from ..widgets.canvas import Canvas, Line, Span, span_width
from ..widgets.list_view import ListView
from ..widgets.text import clip, width_of

_FIRST_COLUMN = 6
_COLUMN = 8
_WIDEST_COLUMN = 14


def sheet_width(table: TableView) -> int:
    return _FIRST_COLUMN + _COLUMN * len(table.seats)


def _line(title: str, cells: Sequence[Span], column: int) -> Line:
    line = [("faint", title.ljust(_FIRST_COLUMN))]
    for style, text in cells:
        text = clip(text, column - 1)
        line.append((style, " " * (column - width_of(text)) + text))
    return line


def sheet_lines(
    words: Words, table: TableView, seats: Sequence[SeatView], column: int
) -> list[Line]:
    """The names, a line for each round, and the totals."""
    lines = [_line(words("column.round"), [("strong", seat.name) for seat in seats], column)]
    for round, points in sheet_rounds(table):
        cells = {name: ("", str(count)) for name, count in points.items()}
        cells[round.winner] = "good", "✓"
        lines.append(_line(str(round.round), [cells.get(s.name, ("", "-")) for s in seats], column))
    totals = [("loud" if s.name in table.winners else "strong", str(s.points)) for s in seats]
    return [*lines, _line(words("column.total"), totals, column)]


def draw_latest_rounds(canvas: Canvas, words: Words, table: TableView) -> None:
    names, *rest = sheet_lines(words, table, table.seats, _COLUMN)
    for y, line in enumerate([names, *rest[max(0, len(rest) - canvas.height + 1) :]]):
        canvas.spans(0, y, line)


class ScoreSheet(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._list = ListView()
        self._first_seat = 0
        self._all_in_sight = True

    def title(self) -> list[str]:
        return [self.words("title.sheet")]

    def keys(self) -> list[Key]:
        return [
            *self._list.keys("scroll"),
            Key("left", partial(self._shift, -1), "" if self._all_in_sight else "players", "←→"),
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
        self._all_in_sight = across >= len(table.seats)
        first = self._first_seat = max(0, min(self._first_seat, len(table.seats) - across))
        seats = table.seats[first : first + across]
        column = min(_WIDEST_COLUMN, (canvas.width - _FIRST_COLUMN - 2) // max(1, len(seats)))
        names, *rounds, totals = sheet_lines(self.words, table, seats, column)
        rule = [("faint", "─" * span_width(names))]
        canvas = canvas.area((canvas.width - span_width(names) - 2) // 2, 0)
        if first + across < len(table.seats):
            names.append(("strong", " ›"))
        head, foot = [names], [totals]
        if canvas.height >= 8:
            wins = [("", str(seat.wins)) for seat in seats]
            head, foot = (
                [names, rule],
                [rule, totals, _line(self.words("column.wins"), wins, column)],
            )
        room = min(len(rounds), canvas.height - len(head) - len(foot))
        body = canvas.area(0, len(head), height=room)
        for y, index in self._list.scrolled(body, len(rounds)):
            body.spans(0, y, rounds[index])
        for y, line in [*enumerate(head), *enumerate(foot, len(head) + body.height)]:
            canvas.spans(0, y, line)
