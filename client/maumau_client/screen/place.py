"""The keys and the title that the lobby, the table and its waiting room share."""

from functools import partial

from maumau_protocol import requests
from maumau_protocol.views import TableView

from ..phrases import rules
from .base import Key, Screen
from .bracket import Bracket
from .dialogs import Help
from .forms import options_form
from .leaderboard import Leaderboard
from .replays import FinishedRounds

REACTION_KEYS = dict(zip("+-*!=", requests.REACTIONS, strict=True))


class Place(Screen):
    def common_keys(self, *listed: str) -> list[Key]:
        """Those named in `listed` are shown too; the help has the rest."""
        ui, enter = self.ui, partial(self.ui.send, requests.EnterTournament())
        keys = [
            *[Key("e", enter, "enter")] * self.model.may_enter,
            Key("s", lambda: ui.open(Leaderboard(ui)), "scores"),
            Key("f", lambda: ui.open(FinishedRounds(ui)), "replays"),
            Key("u", lambda: ui.open(Bracket(ui)), "tournament"),
            Key("o", lambda: ui.open(options_form(ui)), "options"),
            Key("t", ui.start_chat, "talk"),
        ]
        if self.model.table:
            keys.append(Key("l", ui.leave_table, "lobby"))
        return [
            *(key if key.label in listed else key._replace(label="") for key in keys),
            *(Key(key, partial(ui.send, requests.React(r))) for key, r in REACTION_KEYS.items()),
            Key("?", lambda: ui.open(Help(ui)), "help"),
            Key("f1", lambda: ui.open(Help(ui))),
            Key("q", ui.quit, "quit"),
        ]

    def table_title(self, table: TableView) -> list[str]:
        words, rounds = self.words, table.settings.match_rounds
        key = "title.round_of" if rounds else "title.round"
        return [
            table.name,
            *[words(key, number=table.round, rounds=rounds)] * bool(table.round),
            rules.preset(words, table.settings.rules),
            *[words("title.watchers", count=table.watchers)] * bool(table.watchers),
        ]
