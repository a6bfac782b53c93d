"""The table between rounds: who is in, and the last result."""

from functools import partial

from maumau_protocol import replies, requests
from maumau_protocol.views import TableView

from ...model import name_at
from ...phrases import party, rules, turn
from ...phrases.log import about, match_winners
from ..base import Key, Ui
from ..widgets.canvas import Canvas
from ..widgets.cards import (
    with_suits,
)
from ..widgets.log import draw_log
from ..widgets.text import wrap
from .main_screen import MainScreen
from .players import PlayerList
from .replays import ReplayScreen
from .rule_forms import SettingsForm


class WaitingScreen(MainScreen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._players = PlayerList(ui)

    def received(self, message: replies.Reply) -> None:
        self._players.received(message)

    def title(self) -> list[str]:
        return self.table_title(self.model.table) if self.model.table else []

    def keys(self) -> list[Key]:
        ui, model, keys = self.ui, self.model, []
        if not (table := model.table):
            return []
        if model.seat and not table.stage:
            label = "rematch" if table.winners else "deal"
            keys.append(
                Key("enter", partial(ui.send, requests.Start()), label if model.is_host else "")
            )
        elif not table.stage:
            keys.append(Key("j", partial(ui.send, requests.Join(table.name)), "sit"))
        keys += self._players.keys()
        if model.is_host:
            keys.append(Key("r", lambda: ui.open(SettingsForm(ui, table.settings)), "rules"))
        if result := table.result:
            keys.append(Key("v", lambda: ui.open(ReplayScreen(ui, result.record)), "replay"))
        company = () if ui.session.options.solo else ("enter", "talk", "lobby")
        entered = bool(table.stage) or model.in_tournament
        return keys + self.common_keys(*company, "tournament" if entered else "")

    def _headline(self, table: TableView) -> tuple[str, str]:
        words, me, result = self.words, self.model.name, table.result
        if result is None and table.stage:
            return words("waiting.stage", stage=table.stage), words("tournament.ranking")
        if result is None:
            addresses = self.model.welcome.addresses
            inviting = addresses and not self.ui.session.options.solo
            invitation = words("waiting.invite", address=addresses[0]) if inviting else ""
            return words("waiting.title"), invitation
        tournament = self.model.tournament
        if table.stage and tournament and tournament.champion:
            return party.tournament_state(words, tournament, me), ""
        if table.winners and not table.stage:
            return match_winners(words, table.winners, me), words("result.fewest")
        won = about(words, "won", name_at(table.players, result.winner), me)
        if any(result.hands[result.winner : result.winner + 1]):
            return won, words("result.walkover")
        key = "result.doubled" if result.doubled else "result.last_card"
        return won, words(key, card=words.card(result.top))

    def draw(self, canvas: Canvas) -> None:
        words, model = self.words, self.model
        if not (table := model.table):
            return
        headline, detail = self._headline(table)
        x = canvas.put(0, 0, f" {headline} ", "banner")
        canvas.spans(x + 2, 0, with_suits(detail))
        roomy = canvas.height >= 14
        summary = wrap(rules.summary(words, table.settings), canvas.width)[: 3 if roomy else 0]
        top, bottom = 1 + roomy, canvas.height - 1 - roomy
        rows = max(2, min(len(table.seats) + 1, bottom - top - len(summary) - 4 * roomy))
        self._players.draw(canvas.area(0, top, height=rows))
        y = top + rows + roomy
        for line in summary:
            canvas.put(0, y, line)
            y += 1
        draw_log(canvas.area(0, y + roomy, height=bottom - y - roomy), words, model.log, model.name)
        canvas.put(0, canvas.height - 1, turn.between_rounds(words, model, table), "strong")
