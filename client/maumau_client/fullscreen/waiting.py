"""The table between rounds: who is in, and the last result."""

import math
from functools import partial

from maumau_protocol import events, replies, requests
from maumau_protocol.views import Result, TableView

from ..model import name_at
from ..text import party, rules, turn
from ..text.log import about, match_winners
from ..tui.canvas import Canvas
from ..tui.cells import wrap
from .base import Key, Ui
from .drawing.cards import draw_emblem, with_suits
from .drawing.celebration import Win, celebrate, champion_win
from .log import ScreenWithLog
from .players import PlayerList
from .replays import ReplayScreen
from .rule_forms import SettingsForm
from .score_sheet import ScoreSheet, draw_latest_rounds, sheet_width

_LEAST_LOG_WIDTH = 30
_WIDEST = 102
_BOUNCE_SECONDS = 0.5


class WaitingScreen(ScreenWithLog):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._players = PlayerList(ui)
        self._won_at = -math.inf
        self._rules_changed = False  # Since then.

    def received(self, message: replies.Reply) -> None:
        self._players.received(message)
        happened = message.events if isinstance(message, replies.Update) else ()
        for event in happened:
            if isinstance(event, events.RoundEnded):
                self._won_at, self._rules_changed = self.ui.session.clock(), False
            elif isinstance(event, events.Configured):
                self._rules_changed = True

    def title(self) -> list[str]:
        return self.table_title(self.model.table) if self.model.table else []

    def keys(self) -> list[Key]:
        ui, model, keys = self.ui, self.model, []
        if not (table := model.table):
            return []
        if model.seat and not table.stage:
            label = "rematch" if table.winners else "deal"
            keys.append(Key("enter", self._deal, label, listed=model.is_host and model.online))
        elif not table.stage:
            keys.append(Key("j", partial(ui.send, requests.Join(table.name)), "sit"))
        keys += self._players.keys()
        if model.is_host:
            keys.append(Key("r", lambda: ui.open(SettingsForm(ui, table.settings)), "rules"))
        if result := table.result:
            keys.append(Key("v", lambda: ui.open(ReplayScreen(ui, result.record)), "replay"))
        if table.sheet:
            keys.append(Key("c", lambda: ui.open(ScoreSheet(ui)), "sheet"))
        listed = [] if ui.session.options.solo else ["enter", "talk", "lobby"]
        if table.stage or model.in_tournament:
            listed.append("tournament")
        return self.log_keys() + keys + self.common_keys(*listed)

    def _deal(self) -> None:
        # A second Enter on the winning card must not sweep the result away.
        if self.ui.session.clock() >= self._won_at + _BOUNCE_SECONDS:
            self.ui.send(requests.Start())

    def _invitation(self, table: TableView) -> tuple[str, str]:
        """The headline before any round."""
        words, tournament = self.words, self.model.tournament
        addresses = self.model.welcome.addresses
        if table.stage:
            ranking = party.tournament_ranking(words, tournament) if tournament else ""
            return words("waiting.stage", stage=table.stage), ranking
        if addresses and not self.ui.session.options.solo:
            return words("waiting.title"), words("waiting.invite", address=addresses[0])
        return words("waiting.title"), ""

    def _win(self, table: TableView, result: Result) -> Win:
        words, me, tournament = self.words, self.model.name, self.model.tournament
        if table.stage and tournament and tournament.champion:
            return champion_win(words, tournament, me)
        if table.winners and not table.stage:
            names = ", ".join(table.winners)
            large = (
                (about(words, "large.winner", names, me), names)
                if len(table.winners) == 1
                else (names,)
            )
            by = "result.most_wins" if table.settings.rules.rank_by == "wins" else "result.fewest"
            return Win("match", match_winners(words, table.winners, me), large, words(by))
        name = name_at(table.players, result.winner)
        large = about(words, "large.winner", name, me), name
        win = Win("round", about(words, "won", name, me), large)
        if result.stopped:
            return win._replace(detail=words("result.stopped"))
        if any(result.hands[result.winner : result.winner + 1]):
            return win._replace(detail=words("result.walkover"))
        key = "result.doubled" if result.doubled else "result.last_card"
        details = [words(key, card=words.card(result.top))]
        if loser := turn.loser(table):
            details = [
                about(words, "result.loser", loser, me),
                *(details if result.doubled else ()),
            ]
        return win._replace(detail=" ".join(details), card=None if loser else result.top)

    def _draw_headline(self, canvas: Canvas, table: TableView) -> int:
        """Returns the rows used."""
        if table.result is None:
            headline, detail = self._invitation(table)
        else:
            win = self._win(table, table.result)
            headline, detail = win.headline, win.detail
            if canvas.height >= 16 and canvas.width >= 56:
                rows = canvas.height // 4 + 1 if win.kind == "round" else canvas.height // 3 + 1
                celebrate(self.ui, canvas.area(0, 0, height=rows), win, self._won_at)
                return rows
        x = canvas.put(0, 0, f" {headline} ", "banner")
        canvas.spans(x + 2, 0, with_suits(detail))
        return 2 if canvas.height >= 14 else 1

    def draw(self, canvas: Canvas) -> None:
        words, model = self.words, self.model
        if not (table := model.table):
            return
        top = self._draw_headline(canvas, table)
        # Under a banner, all else keeps to the middle of a wide window.
        margin = max(0, canvas.width - _WIDEST) // 2 if table.result else 0
        canvas = canvas.area(margin, top, canvas.width - 2 * margin)
        canvas.put(0, canvas.height - 1, turn.between_rounds(words, model, table), "strong")
        body = canvas.area(0, 0, height=canvas.height - 1)
        gap = 1 if body.height >= len(table.seats) + 10 else 0
        summary = self._summary(body, table, roomy=bool(gap))
        log_rows = 3 if body.height >= 9 else 0
        rows = max(2, min(len(table.seats) + 1, body.height - len(summary) - log_rows))
        y = gap if table.result else 0
        self._players.draw(body.area(0, y, height=rows))
        y += rows + gap
        for line in summary:
            body.spans(0, y, with_suits(line, "faint" if table.result else ""))
            y += 1
        rest = body.area(0, y + gap, height=body.height - y - 2 * gap)
        split = rest.width - sheet_width(table) - 2
        if len(table.sheet) > 1 and rest.height >= 4 and split >= _LEAST_LOG_WIDTH:
            draw_latest_rounds(rest.area(split, 0), words, table)
            rest = rest.area(0, 0, split - 2)
        elif not table.round and rest.width >= _WIDEST:
            draw_emblem(rest.area(rest.width * 2 // 5, 0), words)
            rest = rest.area(0, 0, rest.width * 2 // 5 - 2)
        self.draw_log(rest)

    def _summary(self, canvas: Canvas, table: TableView, roomy: bool) -> list[str]:
        """The rules. Beside a result in a small window, only if they have changed since."""
        if canvas.height < 8:
            return []
        if table.result and not roomy and not self._rules_changed:
            return [""]
        return wrap(rules.summary(self.words, table.settings), canvas.width)[:3]
