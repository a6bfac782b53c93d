"""The list of tables."""

from functools import partial

from maumau_protocol.views import TableInfo

from ..actions.action import ActionName
from ..actions.table import perform
from ..text import party, rules, tournaments
from ..tui.canvas import Canvas
from ..tui.layer import Key
from ..tui.lists import Column, Cursor, Item
from .base import Ui
from .drawing.celebration import CHAMPION_SECONDS, celebrate_champion
from .log import MainScreen


def _way_in(table: TableInfo) -> ActionName:
    return "watch" if table.stage or table.locked else "sit"


class LobbyScreen(MainScreen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._cursor = Cursor()

    def _tables(self) -> tuple[TableInfo, ...]:
        return self.model.lobby.tables if self.model.lobby else ()

    def _items(self) -> list[Item]:
        words, items = self.words, []
        for table in self._tables():
            players = party.table_players(words, table)
            cells = [
                table.name,
                party.table_state(words, table, self.model.tournament),
                rules.preset(words, table.rules),
                f"{len(table.seats)}: {players}" if table.seats else players,
            ]
            items.append(Item(cells, partial(perform, self.ui, _way_in(table), table.name)))
        return items

    def _chosen(self) -> TableInfo | None:
        return self._tables()[self._cursor.index(self._items())] if self._tables() else None

    def title(self) -> list[str]:
        return [self.model.party.title or self.words("title.lobby"), self.model.name]

    def keys(self) -> list[Key]:
        if not (table := self._chosen()):
            return super().keys()
        ways: dict[str, ActionName] = {"j": "sit", "w": "watch"}
        keys = [Key(key, partial(perform, self.ui, way, table.name)) for key, way in ways.items()]
        return [*self._cursor.keys(self._items(), _way_in(table)), *keys, *super().keys()]

    def _draw_champion(self, canvas: Canvas) -> int:
        """Celebrate a new champion for those who went out earlier. Returns the rows used."""
        tournament, since = self.model.tournament, self.model.crowned_at
        left = since + CHAMPION_SECONDS - self.ui.session.clock()
        if not (tournament and tournament.champion and left > 0 and canvas.height >= 16):
            return 0
        canvas.redraw_in(left)
        rows = canvas.height // 3 + 1
        celebrate_champion(self.ui, canvas.area(0, 0, height=rows), tournament, since)
        return rows + 1

    def draw(self, canvas: Canvas) -> None:
        words, model, items = self.words, self.model, self._items()
        canvas = canvas.area(0, self._draw_champion(canvas))
        roomy = canvas.height >= 14
        y = 1 + max(1, min(len(items), canvas.height - (10 if roomy else 3)))
        names = "table", "state", "rules", "players"
        columns = [Column(words(f"column.{name}"), optional=name == "rules") for name in names]
        self._cursor.draw(canvas.area(0, 0, height=y), items, columns)
        lines = []
        if roomy and (table := self._chosen()):
            lines += [("", ""), ("faint", rules.about(words.at(table.rules), table.rules))]
        if model.tournament:
            entered = f" {words('tournament.entered')}" if model.in_tournament else ""
            state = tournaments.tournament_state(words, model.tournament, model.name)
            lines.append(("loud", state + entered))
        if model.lobby:
            lines.append(("faint", words("lobby.here", names=", ".join(model.lobby.people))))
        for row, (style, text) in enumerate(lines, y):
            canvas.put(0, row, text, style)
        gap = 1 if roomy else 0
        self.draw_log(canvas.area(0, y + len(lines) + gap))
