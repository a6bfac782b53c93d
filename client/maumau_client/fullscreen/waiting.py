"""The table between rounds: who is in, and the last result."""

import math

from maumau_protocol import Offline, events, replies
from maumau_protocol.views import Result, TableView

from ..actions.action import Action
from ..actions.table import offered
from ..state.model import name_at
from ..text import party, rules, tournaments, turn
from ..text.log import about, match_winners
from ..tui.canvas import Canvas, span_width
from ..tui.cells import wrap
from ..tui.layer import Key
from .base import Ui
from .drawing.cards import draw_emblem, with_suits
from .drawing.celebration import Win, celebrate, champion_win
from .log import MainScreen
from .players import PlayerList
from .score_sheet import sheet_lines
from .tips import draw_goal

_LEAST_LOG_WIDTH = 30
_WIDEST = 102
_BOUNCE_SECONDS = 0.5


class WaitingScreen(MainScreen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._players = PlayerList(ui)
        self._won_at = -math.inf
        self._rules_changed = False  # Since the last round ended.

    def received(self, message: replies.Reply | Offline) -> None:
        self._players.received(message)
        happened = message.events if isinstance(message, replies.Update) else ()
        for event in happened:
            if isinstance(event, events.RoundEnded):
                self._won_at, self._rules_changed = self.ui.session.clock(), False
            elif isinstance(event, events.Configured):
                self._rules_changed = True

    def title(self) -> list[str]:
        return self.table_title(self.model.table)

    def _goal(self) -> str | None:
        """Return the goal of the game while it fills the screen, before a first solo game."""
        return self.ui.teacher.tips.get("goal") if self.ui.session.reading_goal else None

    def offered(self, only_now: bool = False) -> list[Action]:
        few = self._goal() and offered(self.ui.session, ["deal", "no_tips", "help", "quit"])
        return few or super().offered(only_now)

    def subject(self) -> str | None:
        return self._players.subject()

    def keys(self) -> list[Key]:
        keys = [] if self._goal() else self._players.keys() + super().keys()
        if self.ui.session.clock() < self._won_at + _BOUNCE_SECONDS:
            # A second Enter on the winning card must not sweep the result away.
            keys.append(Key("enter", lambda: None))
        return keys

    def _invitation(self, table: TableView) -> list[str]:
        """The headline before any round, and the lines beside it."""
        words, tournament = self.words, self.model.tournament
        if table.stage:
            ranking = tournaments.tournament_ranking(words, tournament) if tournament else ""
            return [words("waiting.stage", stage=table.stage), ranking]
        return [words("waiting.title"), *party.how_to_join(words, self.ui.session)]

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
            return Win(
                "match", match_winners(words, table.winners, me), large, party.why_won(words, table)
            )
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
        """Draw the last win, or the invitation before any round. Returns the rows used."""
        more: list[str] = []
        if table.result is None:
            headline, detail, *more = *self._invitation(table), ""
        else:
            win = self._win(table, table.result)
            headline, detail = win.headline, win.detail
            if canvas.height >= 16 and canvas.width >= 56:
                rows = canvas.height // 4 + 1 if win.kind == "round" else canvas.height // 3 + 1
                celebrate(self.ui, canvas.area(0, 0, height=rows), win, self._won_at)
                return rows
        x = canvas.put(0, 0, f" {headline} ", "banner")
        canvas.spans(x + 2, 0, with_suits(detail))
        if canvas.height < 14:
            return 1
        canvas.put(x + 2, 1, "".join(more))
        return 3 if any(more) else 2

    def draw(self, canvas: Canvas) -> None:
        words, model = self.words, self.model
        if not (table := model.table):
            return
        if goal := self._goal():
            draw_goal(canvas, self.ui, goal)
            return
        top = self._draw_headline(canvas, table)
        # Under a banner, all else keeps to the middle of a wide window.
        margin = max(0, canvas.width - _WIDEST) // 2 if table.result else 0
        canvas = canvas.area(margin, top, canvas.width - 2 * margin)
        notes = party.solo_standing(words, model) if self.ui.session.options.solo else []
        notes += party.stars_won(words, table, model.name) + party.split_offer(words, model)
        if table.stage and table.winners and model.tournament:
            notes += tournaments.ties(words, model.tournament, model.name)
        lines = [part for note in notes for part in wrap(note, canvas.width)][: canvas.height // 4]
        what_next = turn.between_rounds(words, model, table)
        way_on = wrap(what_next, canvas.width)[: 1 + canvas.height // 8]
        body = canvas.area(0, 0, height=canvas.height - len(way_on) - len(lines))
        canvas.put_rows(0, body.height, lines, "good")
        canvas.put_rows(0, canvas.height - len(way_on), way_on, "strong")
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
        names, *rounds, _ = sheet_lines(words, table)
        split = rest.width - span_width(names) - 2
        if (
            len(table.sheet) > 1
            and not self.ui.teacher.tips
            and rest.height >= 4
            and split >= _LEAST_LOG_WIDTH
        ):
            for y, spans in enumerate([names, *rounds[1 - rest.height :]]):
                rest.spans(split, y, spans)
            rest = rest.area(0, 0, split - 2)
        elif not table.round and not self.ui.teacher.tips and rest.width >= _WIDEST:
            draw_emblem(rest.area(rest.width * 2 // 5, 0), words)
            rest = rest.area(0, 0, rest.width * 2 // 5 - 2)
        self.draw_log(rest)

    def _summary(self, canvas: Canvas, table: TableView, roomy: bool) -> list[str]:
        """Sum up the rules. Beside a result in a small window, do so only if they changed."""
        if canvas.height < 8:
            return []
        if table.result and not roomy and not self._rules_changed:
            return [""]
        return wrap(rules.summary(self.words, table.settings), canvas.width)[:3]
