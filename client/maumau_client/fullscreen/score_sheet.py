"""The match's points, round by round."""

from collections.abc import Mapping

from maumau_protocol.views import TableView

from ..state.model import sheet_rounds
from ..text.turn import sheet_round
from ..text.words import Words
from ..tui.canvas import Canvas, Line, Span, span_width
from ..tui.cells import clip
from ..tui.layer import Key
from ..tui.lists import Column, Item, Scroll, Table
from .base import Screen, Ui

_NAME_WIDTH = 10


def _players(table: TableView) -> list[str]:
    """Those who are seated, then those who have played and left."""
    played = [name for line in table.sheet for name in line.players]
    return list(dict.fromkeys([seat.name for seat in table.seats] + played))


def sheet_lines(words: Words, table: TableView, players: list[str] | None = None) -> list[Line]:
    """The names, a line for each round, the totals and the wins."""
    names = players or _players(table)

    def item(title: str, cells: Mapping[str, Span]) -> Item:
        return Item([[("faint", title)], *([cells.get(name, ("", "-"))] for name in names)])

    items = [item(words("column.round"), {n: ("strong", clip(n, _NAME_WIDTH)) for n in names})]
    for round, points in sheet_rounds(table):
        cells = {name: ("", str(count)) for name, count in points.items()}
        cells |= {name: ("good", f"{points.get(name)}→0") for name in round.reset}
        if round.called_off:
            cells = dict.fromkeys(names, ("faint", "×"))
        elif gain := points.get(round.winner, 0) - round.bonus:
            cells[round.winner] = "good", f"√ {gain:+}"
        else:
            cells[round.winner] = "good", "√"
        items.append(item(str(round.round), cells))
    totals = {
        s.name: ("loud" if s.name in table.winners else "strong", str(s.points))
        for s in table.seats
    }
    totals |= {s.name: ("faint", f"{words('sheet.out')} {s.points}") for s in table.seats if s.out}
    wins = {seat.name: ("", str(seat.wins)) for seat in table.seats}
    items += [item(words("column.total"), totals), item(words("column.wins"), wins)]
    columns = [Column(), *[Column(" " * 5, right=True)] * len(names)]
    return list(map(Table(items, 10**6, columns).line, items))


class ScoreSheet(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._scroll = Scroll()
        self._first = 0  # The players before this one are out of sight.

    def title(self) -> list[str]:
        most_win = self.model.rules.score == "collect" and self.model.rules.rank_by == "points"
        title = [self.words("title.sheet")]
        if most_win:
            title.append(self.words("sheet.most"))
        return title

    def keys(self) -> list[Key]:
        return [
            *self._scroll.keys(self.ui),
            Key("left", lambda: self._shift(-1), "players", "←→"),
            Key("right", lambda: self._shift(1)),
            *self.back_keys("i"),
        ]

    def _shift(self, step: int) -> None:
        if table := self.model.table:
            self._first = max(0, min(self._first + step, len(_players(table)) - 1))

    def draw(self, canvas: Canvas) -> None:
        if not (table := self.model.table):
            return
        shown = _players(table)[self._first :][: canvas.width // 5]
        names, *rounds, totals, wins = sheet_lines(self.words, table, shown)
        if remarks := [
            sheet_round(self.words, line, {}) for line in table.sheet if line.called_off
        ]:
            canvas.centre(canvas.height - 1, f"× {remarks[-1]}", "faint")
            canvas = canvas.area(0, 0, height=canvas.height - 1)
        canvas = canvas.area((canvas.width - span_width(names) - 2) // 2, 0)
        head, foot, rule = [names], [totals], [("faint", "─" * span_width(names))]
        if canvas.height >= 8:
            head, foot = [names, rule], [rule, totals, wins]
        room = min(len(rounds), canvas.height - len(head) - len(foot))
        self._scroll.draw(body := canvas.area(0, len(head), height=room), rounds)
        for y, line in [*enumerate(head), *enumerate(foot, len(head) + body.height)]:
            canvas.spans(0, y, line)
