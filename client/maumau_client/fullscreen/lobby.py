"""The list of tables."""

from functools import partial

from maumau_protocol import replies, requests
from maumau_protocol.text import MAX_NAME
from maumau_protocol.views import TableInfo

from ..text import party, rules
from ..tui.canvas import Canvas
from ..tui.dialogs import Question
from ..tui.lists import ListView
from .base import Key, Ui
from .drawing.celebration import CHAMPION_SECONDS, celebrate_champion
from .log import ScreenWithLog


def _open(table: TableInfo) -> bool:
    return not (table.stage or table.locked)


class LobbyScreen(ScreenWithLog):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._list = ListView()
        self._tables: tuple[TableInfo, ...] = ()

    def received(self, message: replies.Reply) -> None:
        if isinstance(message, replies.Lobby):
            # The choice stays on its table while others come and go.
            chosen, self._tables = self._chosen(), message.tables
            names = [table.name for table in self._tables]
            if chosen and chosen.name in names:
                self._list.go(names.index(chosen.name))

    def _chosen(self) -> TableInfo | None:
        return self._tables[self._list.fit(len(self._tables))] if self._tables else None

    def title(self) -> list[str]:
        return [self.model.party.title or self.words("title.lobby"), self.model.name]

    def keys(self) -> list[Key]:
        ui, table = self.ui, self._chosen()
        keys = self._list.keys()
        if table:
            watch = partial(ui.send, requests.Join(table.name, watch=True))
            keys.append(
                Key("enter", partial(self._join, table), "sit" if _open(table) else "watch")
            )
            keys.append(Key("w", watch, "watch" if _open(table) else ""))
        keys.append(Key("n", self._ask_for_name, "new_table"))
        listed = "enter", "tournament", "scores", "replays", "talk"
        return self.log_keys() + keys + self.common_keys(*listed)

    def _join(self, table: TableInfo) -> None:
        self.ui.send(requests.Join(table.name, watch=not _open(table)))

    def _ask_for_name(self) -> None:
        def create(name: str | None) -> None:
            if name:
                self.ui.send(self.ui.session.opening(name))

        suggestion = self.words("own_table", name=self.model.name)
        suggestion = suggestion if len(suggestion) <= MAX_NAME else self.model.name
        self.ui.open(Question(self.ui, self.words("ask.table"), create, suggestion=suggestion))

    def _draw_champion(self, canvas: Canvas) -> int:
        """For those who went out earlier. Returns the rows used."""
        tournament, since = self.model.tournament, self.model.crowned_at
        left = since + CHAMPION_SECONDS - self.ui.session.clock()
        if not (tournament and tournament.champion and left > 0 and canvas.height >= 16):
            return 0
        self.ui.redraw_in(left)
        rows = canvas.height // 3 + 1
        celebrate_champion(self.ui, canvas.area(0, 0, height=rows), tournament, since)
        return rows + 1

    def draw(self, canvas: Canvas) -> None:
        words, model, tables = self.words, self.model, self._tables
        canvas = canvas.area(0, self._draw_champion(canvas))
        roomy = canvas.height >= 14
        rows = max(1, min(len(tables), canvas.height - (10 if roomy else 3)))
        columns = {"table": 2, "state": 24, "rules": 34, "players": 49}
        if canvas.width < 60:
            columns = {"table": 2, "state": 16, "players": 26}
        ends = [*list(columns.values())[1:], canvas.width - 1]
        for name, x in columns.items():
            canvas.put(x, 0, words(f"column.{name}"), "faint")
        body = canvas.area(0, 1, height=rows)
        for y, index in self._list.rows(body, len(tables)):
            table, chosen = tables[index], index == self._list.index
            players = party.table_players(words, table)
            state = party.table_state(words, table, model.tournament)
            cells = {
                "table": table.name,
                "state": words("title.locked") if table.locked else state,
                "rules": rules.preset(words, table.rules),
                "players": f"{len(table.seats)}: {players}" if table.seats else players,
            }
            body.put(0, y, "▶" if chosen else "", "strong")
            for (name, x), end in zip(columns.items(), ends, strict=True):
                body.area(x, y, end - x - 1).put(0, 0, cells[name], "strong" if chosen else "")
            action = partial(self._join, table) if chosen else partial(self._list.go, index)
            body.on_click(0, y, body.width, 1, action)

        y = rows + 2 if roomy else rows + 1
        if roomy and (selected := self._chosen()):
            canvas.put(0, y, rules.about(words.at(selected.rules), selected.rules), "faint")
            y += 1
        if model.tournament:
            entered = f" {words('tournament.entered')}" if model.in_tournament else ""
            state = party.tournament_state(words, model.tournament, model.name)
            canvas.put(0, y, state + entered, "loud")
            y += 1
        if model.lobby:
            canvas.put(0, y, words("lobby.here", names=", ".join(model.lobby.people)), "faint")
        self.draw_log(canvas.area(0, y + 2 if roomy else y + 1))
