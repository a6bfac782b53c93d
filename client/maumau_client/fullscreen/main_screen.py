"""What the lobby, the table and its waiting room share."""

from functools import partial

from maumau_protocol import requests
from maumau_protocol.views import TableView

from ..text import rules
from ..tui.dialogs import Confirm, Menu
from ..tui.lists import Item
from .base import Key, Screen
from .computers import MoveCodeDialog, standby_keys
from .game_list import save_game
from .help import HelpScreen
from .leaderboard import LeaderboardScreen
from .options import OptionsForm
from .organiser import OrganiserScreen
from .replays import FinishedRounds
from .table_host import open_host_menu
from .tournament import TournamentScreen

REACTION_KEYS = dict(zip("+-*!=", requests.REACTIONS, strict=True))


class ReactionMenu(Menu):
    def __init__(self, screen: Screen, chosen: str = "+") -> None:
        words, send = screen.words, screen.ui.send
        items = [
            Item(words(f"reaction.{reaction}"), partial(send, requests.React(reaction)), key)
            for key, reaction in REACTION_KEYS.items()
        ]
        super().__init__(screen.ui, words("title.react"), items, list(REACTION_KEYS).index(chosen))

    def keys(self) -> list[Key]:
        return super().keys() + [Key(item.note, self.closing(item.action)) for item in self.items()]


class MainScreen(Screen):
    def common_keys(self, *listed: str) -> list[Key]:
        """Those named in `listed` stand at the foot of the screen."""
        ui = self.ui
        keys = [
            Key("t", ui.start_chat, "talk"),
            Key("", lambda: ui.open(ReactionMenu(self)), "react"),
            Key("s", lambda: ui.open(LeaderboardScreen(ui)), "scores"),
            Key("f", lambda: ui.open(FinishedRounds(ui)), "replays"),
            Key("u", lambda: ui.open(TournamentScreen(ui)), "tournament"),
            Key("o", lambda: ui.open(OptionsForm(ui)), "options"),
        ]
        if self.model.may_enter:
            keys.insert(0, Key("e", partial(ui.send, requests.EnterTournament()), "enter"))
        if table := self.model.table:
            keys.append(Key("g", partial(save_game, ui, table.settings), "save_game"))
            keys.append(Key("l", self._leave_table, "lobby"))
        if self.model.server_has("organiser"):
            keys += self._party_keys()
        return [
            *(key._replace(listed=key.label in (*listed, "organise")) for key in keys),
            *(Key(key, partial(ui.send, requests.React(r))) for key, r in REACTION_KEYS.items()),
            Key("?", lambda: ui.open(HelpScreen(ui)), "help"),
            Key("f1", lambda: ui.open(HelpScreen(ui))),
            Key("q", ui.quit, "quit"),
        ]

    def _party_keys(self) -> list[Key]:
        ui, model, keys = self.ui, self.model, []
        if model.is_host:
            keys.append(Key("z", partial(open_host_menu, ui), "table_host"))
        if ui.session.options.solo:
            return keys
        if model.is_organiser:
            keys.append(Key("a", lambda: ui.open(OrganiserScreen(ui)), "organise"))
        return [*keys, Key("", lambda: ui.open(MoveCodeDialog(ui)), "move"), *standby_keys(ui)]

    def _leave_table(self) -> None:
        leave = partial(self.ui.send, requests.Leave())
        if question := self.ui.session.reason_to_ask(quitting=False):
            self.ui.open(Confirm(self.ui, self.words(question), leave))
        else:
            leave()

    def table_title(self, table: TableView) -> list[str]:
        words, rounds, title = self.words, table.settings.match_rounds, [table.name]
        if table.round:
            key = "title.round_of" if rounds else "title.round"
            title.append(words(key, number=table.round, rounds=rounds))
        title.append(rules.preset(words, table.settings.rules))
        if table.watchers:
            title.append(words("title.watchers", count=table.watchers))
        return title
