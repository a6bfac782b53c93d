"""A round in progress: whose move counts, and who moves when nobody does."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from maumau_protocol import requests
from maumau_protocol.events import Caught, Presence
from maumau_protocol.views import RoundView

from ..bots import BOTS, SEARCHING, STAND_IN
from ..game.actions import TURN_ACTIONS, Action
from ..game.round import Round
from ..game.views import bot_view, round_view
from ..refusal import Refusal
from ..saved import Moved, SavedMove
from .calls import Calls
from .moments import note_moments
from .seat import Seat
from .venue import Question

if TYPE_CHECKING:
    from .table import Table

ABSENT_SECONDS = 15.0
TIMEOUTS_BEFORE_STAND_IN = 2


class Play:
    __slots__ = ("_began", "_table", "_thought", "_venue", "calls", "players", "round")

    def __init__(self, table: Table, round: Round, players: list[Seat]) -> None:
        self._table = table
        self._venue = table.venue
        self.round = round
        self.players = players
        self.calls = Calls(table.venue, round, players)
        self._began = table.venue.now
        self._thought: Action | None = None

    def view(self) -> RoundView:
        seat, ms = self.players[self.round.turn], None
        if self._table.attended and not self._is_automatic(seat):
            left = self._turn_ends() - self._venue.now
            ms = max(0, int(left * 1000)) if left < math.inf else None
        return round_view(self.round, self._table.decision, self.calls.catchable(), ms)

    # People's inputs

    def move(self, seat: Seat, place: int, move: requests.Move) -> None:
        if move.decision != self._table.decision:
            raise Refusal("timed_out" if move.decision == seat.timed_out else "stale")
        if isinstance(move, requests.Play):
            self.apply(Action(place, "play", move.card, move.wish, move.call))
        else:
            self.apply(Action(place, move.tag))

    def heard(self, seat: Seat) -> None:
        """Any message shows that its sender could have called."""
        place = seat.place
        if place is not None and (debt := self.calls.debts.get(place)) and debt.pinged:
            if debt.caught_by:
                self._table.note(Caught(seat.name, debt.caught_by))
            self.apply(Action(place, "miss"))

    def hint(self) -> Action:
        return BOTS[STAND_IN](bot_view(self.round), self._venue.whim)

    # Every action, whoever chose it, goes through here.

    def apply(self, action: Action) -> None:
        table, round = self._table, self.round
        shuffled = len(round.shuffles)
        decided = self.replay(action)
        move = SavedMove(action, tuple(round.shuffles[shuffled:]))
        self._venue.out.changes.append(Moved(table.id, table.feed.seq, move))
        self.calls.renew(action.seat)
        table.touch()
        if round.winner is not None:
            table.finish_round(self)
        elif decided:
            self._begin_decision()

    def replay(self, action: Action) -> bool:
        """The part of an action that a restart repeats. True if it settled the decision."""
        decided = action.do in TURN_ACTIONS or (
            action.do == "leave" and action.seat == self.round.turn
        )
        events = self.round.apply(action)
        self._table.feed.add(events)
        self._table.decision += decided
        note_moments(self._table, self.round, events)
        return decided

    # Clocks

    def restart_clocks(self) -> None:
        for place in self.round.owes_call:
            self.calls.renew(place)
        self._begin_decision()

    def _begin_decision(self) -> None:
        self._began, self._thought = self._venue.now, None
        table = self._table
        if self.players[self.round.turn].bot == SEARCHING and table.attended:
            self._venue.out.questions.append(
                Question(table.id, table.decision, bot_view(self.round))
            )

    def thought(self, decision: int, action: Action) -> None:
        if decision == self._table.decision:
            self._thought = action

    def _is_automatic(self, seat: Seat) -> bool:
        return seat.bot is not None or seat.stand_in or self._table.hurried

    def _turn_ends(self) -> float:
        seat, allowed = self.players[self.round.turn], self._table.settings.turn_seconds
        if self._is_automatic(seat):
            return self._began + self._venue.bot_delay
        due = self._began + (allowed or math.inf)
        if seat.offline:
            ends = max(self._began, seat.since) + ABSENT_SECONDS
        else:  # Someone who has only just come back gets time to look.
            ends = max(due, seat.since + min(allowed, ABSENT_SECONDS))
        return min(ends, due + 2 * ABSENT_SECONDS)  # However often their link comes and goes.

    def deadline(self) -> float:
        turn_ends = self._turn_ends()
        return min(turn_ends, self.calls.deadline()) if self.calls.debts else turn_ends

    def tick(self) -> None:
        if self.calls.debts and self.calls.tick():
            self._table.touch()
        if self._venue.now < self._turn_ends():
            return
        place = self.round.turn
        seat = self.players[place]
        if place in self.round.owes_call:  # The server's move must not charge it.
            self.apply(Action(place, "call"))
        if self._is_automatic(seat):
            self.apply(self._bot_move(seat))
        elif seat.offline:
            self._table.stand_in_for(seat)
        else:
            self._time_out(seat)

    def _bot_move(self, seat: Seat) -> Action:
        # A thought that is late, or overtaken by a penalty or a leaver, gives way to instinct.
        if self._thought and self.round.why_not(self._thought) is None:
            return self._thought
        level = seat.bot if seat.bot and seat.bot != SEARCHING else STAND_IN
        return BOTS[level](bot_view(self.round), self._venue.whim)

    def _time_out(self, seat: Seat) -> None:
        """End the turn with the least move: pass, else draw, and only else play."""
        seat.timed_out = self._table.decision
        seat.timeouts += 1
        self._table.note(Presence(seat.name, "timed_out"))
        if seat.timeouts >= TIMEOUTS_BEFORE_STAND_IN:
            self._table.stand_in_for(seat)
        place = self.round.turn
        while self.round.turn == place:
            legal = self.round.legal()
            if not (legal.can_pass or legal.can_draw):
                self.apply(self.hint())
                return
            self.apply(Action(place, "pass" if legal.can_pass else "draw"))
