"""The match's points, round by round."""

from collections.abc import Mapping, Sequence
from functools import partial

from maumau_protocol.views import TableView

from ..model import sheet_rounds
from ..text.words import Words
from ..tui.canvas import Canvas, Line, Span, span_width
from ..tui.cells import clip, width_of
from ..tui.lists import ListView
from .base import Key, Screen, Ui

_FIRST_COLUMN = 6
_COLUMN = 8
_WIDEST_COLUMN = 14


def _players(table: TableView) -> list[str]:
    """Those who are seated, then those who have played and left."""
    played = [name for line in table.sheet for name in line.players]
    return list(dict.fromkeys([seat.name for seat in table.seats] + played))


def sheet_width(table: TableView) -> int:
    return _FIRST_COLUMN + _COLUMN * len(_players(table))


def _line(title: str, cells: Sequence[Span], column: int) -> Line:
    line = [("faint", title.ljust(_FIRST_COLUMN))]
    for style, text in cells:
        text = clip(text, column - 1)
        line.append((style, " " * (column - width_of(text)) + text))
    return line


def _sheet_lines(words: Words, table: TableView, players: list[str], column: int) -> list[Line]:
    """The names, a line for each round, the totals and the wins."""

    def line(title: str, cells: Mapping[str, Span]) -> Line:
        return _line(title, [cells.get(name, ("", "-")) for name in players], column)

    lines = [line(words("column.round"), {name: ("strong", name) for name in players})]
    for round, points in sheet_rounds(table):
        cells = {name: ("", str(count)) for name, count in points.items()}
        cells[round.winner] = "good", "✓"
        lines.append(line(str(round.round), cells))
    totals = {
        seat.name: ("loud" if seat.name in table.winners else "strong", str(seat.points))
        for seat in table.seats
    }
    wins = {seat.name: ("", str(seat.wins)) for seat in table.seats}
    return [*lines, line(words("column.total"), totals), line(words("column.wins"), wins)]


def draw_latest_rounds(canvas: Canvas, words: Words, table: TableView) -> None:
    names, *rest, _ = _sheet_lines(words, table, _players(table), _COLUMN)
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
        players = _players(table)
        self._all_in_sight = across >= len(players)
        first = self._first_seat = max(0, min(self._first_seat, len(players) - across))
        shown = players[first : first + across]
        column = min(_WIDEST_COLUMN, (canvas.width - _FIRST_COLUMN - 2) // max(1, len(shown)))
        names, *rounds, totals, wins = _sheet_lines(self.words, table, shown, column)
        rule = [("faint", "─" * span_width(names))]
        canvas = canvas.area((canvas.width - span_width(names) - 2) // 2, 0)
        if first + across < len(players):
            names.append(("strong", " ›"))
        head, foot = [names], [totals]
        if canvas.height >= 8:
            head, foot = [names, rule], [rule, totals, wins]
        room = min(len(rounds), canvas.height - len(head) - len(foot))
        body = canvas.area(0, len(head), height=room)
        for y, index in self._list.scrolled(body, len(rounds)):
            body.spans(0, y, rounds[index])
        for y, line in [*enumerate(head), *enumerate(foot, len(head) + body.height)]:
            canvas.spans(0, y, line)
