"""A round in progress: whose move counts, and who moves when nobody does."""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

from maumau_protocol import requests
from maumau_protocol.events import Caught, Event, GameEvent, Presence
from maumau_protocol.views import RoundView

from ..bots import BOTS, SEARCHING, STAND_IN
from ..bots.search import has_a_choice
from ..clock import Clock
from ..game.actions import TURN_ACTIONS, Action
from ..game.round import Round
from ..game.views import BotView, bot_view, round_view
from ..refusal import Refusal
from ..saved_format import SavedMove
from .owed_calls import Calls
from .seating import Seat
from .turn_clock import STOPPED, TIMEOUTS_BEFORE_STAND_IN, Timing, TurnClock

# Tables share equal actions, as they do events, which saves building them.
_action = lru_cache(4096)(Action)


class RoundListener(Protocol):
    """What a running round tells its table."""

    def record_move(self, move: SavedMove, happened: list[GameEvent]) -> None: ...

    def note(self, event: Event) -> None: ...

    def stand_in_for(self, seat: Seat) -> None: ...

    def ask_bot(self, decision: int, view: BotView, seconds: float) -> None: ...


def decides(round: Round, action: Action) -> bool:
    """Whether the action, if it is allowed, settles the choice that the table waits for."""
    return action.do in TURN_ACTIONS or (action.do == "leave" and action.seat == round.turn)


class RunningRound:
    def __init__(
        self,
        round: Round,
        players: Sequence[Seat],
        decision: int,
        calls: Calls,
        table: RoundListener,
        clock: Clock,
        chance: random.Random,
        turn_used: float,
    ) -> None:
        self.round = round
        self.players = players  # By seat number, those who have left included.
        self.decision = decision
        self.calls = calls
        self._table = table
        self._clock = clock
        self._chance = chance
        self.turn_clock = TurnClock(clock, players[round.turn], turn_used)
        self._thought: Action | None = None

    def view(self) -> RoundView:
        ms = self.turn_clock.ms_left()
        return round_view(self.round, self.decision, self.calls.catchable(), ms)

    def hint(self) -> Action:
        return BOTS[STAND_IN](bot_view(self.round), self._chance)

    # Inputs

    def move(self, number: int, move: requests.Move) -> None:
        if move.decision != self.decision:
            late = move.decision == self.players[number].timed_out
            raise Refusal("timed_out" if late else "stale")
        if isinstance(move, requests.Play):
            self.apply(_action(number, "play", move.card, move.wish, move.call))
        else:
            self.apply(_action(number, move.tag))

    def heard(self, number: int) -> None:
        """Any message shows that its sender could have called."""
        if (owed := self.calls.owed.get(number)) and owed.pinged:
            if owed.caught_by:
                self._table.note(Caught(self.players[number].name, owed.caught_by))
            self.apply(Action(number, "miss"))

    def think(self, decision: int, action: Action) -> None:
        """Keep a `hard` bot's answer until its pause is over."""
        if decision == self.decision:
            self._thought = action
            self.turn_clock.wait_for_thought(0)

    def apply(self, action: Action) -> None:
        """Every action goes through here, whoever chose it."""
        round = self.round
        shuffled, decided = len(round.shuffles), decides(round, action)
        happened = round.apply(action)
        if round.owes_call or self.calls.owed:
            self.calls.renew(action.seat)
        if decided:
            self.decision += 1
        self._table.record_move(SavedMove(action, tuple(round.shuffles[shuffled:])), happened)
        if round.is_endless():
            self.apply(Action(round.turn, "stop"))
        elif decided and round.winner is None:
            self.turn_clock.begin_turn(self.players[round.turn])
            self._ask_hard_bot()

    # Clocks

    def set_timing(self, timing: Timing) -> None:
        """Call it whenever a seat has changed, too. After a stop, owed calls get fresh clocks."""
        was_stopped = self.turn_clock.timing is STOPPED
        self.turn_clock.set_timing(timing)
        if timing is STOPPED:
            self.calls.owed.clear()
        elif was_stopped:
            for number in self.round.owes_call:
                self.calls.renew(number)
            self._ask_hard_bot()

    def renumber(self) -> None:
        """A program whose move a pause has refused only tries again for a new decision."""
        self.decision += 1

    def _ask_hard_bot(self) -> None:
        self._thought, timing = None, self.turn_clock.timing
        searching = self.players[self.round.turn].bot == SEARCHING and timing is not STOPPED
        if searching and has_a_choice(view := bot_view(self.round)):
            self.turn_clock.wait_for_thought(timing.time_to_think())
            self._table.ask_bot(self.decision, view, timing.time_to_think())

    def deadline(self) -> float:
        return min(self.turn_clock.ends, self.calls.deadline())

    def tick(self) -> None:
        if self._clock.now < self.turn_clock.ends:
            return
        number = self.round.turn
        seat = self.players[number]
        if number in self.round.owes_call:  # The server's move must not charge it.
            self.apply(Action(number, "call"))
            if self.round.winner is not None:  # That was one action too many.
                return
        if self.turn_clock.timing.is_automatic(seat):
            self.apply(self._bot_action(seat))
        elif seat.offline:
            self._table.stand_in_for(seat)
        else:
            self._time_out(seat)

    def _bot_action(self, seat: Seat) -> Action:
        # A thought may be late, or overtaken by a penalty or a leaver.
        if self._thought and self.round.why_not(self._thought) is None:
            return self._thought
        if seat.bot is None or seat.bot == SEARCHING:
            return self.hint()
        return BOTS[seat.bot](bot_view(self.round), self._chance)

    def _time_out(self, seat: Seat) -> None:
        """End the turn with the least move: pass, else draw, and only else play."""
        seat.time_out(self.decision)
        self._table.note(Presence(seat.name, "timed_out"))
        if seat.timeouts >= TIMEOUTS_BEFORE_STAND_IN:
            self._table.stand_in_for(seat)
        number = self.round.turn
        while self.round.turn == number and self.round.winner is None:
            legal = self.round.legal()
            if not (legal.can_pass or legal.can_draw):
                self.apply(self.hint())
                return
            self.apply(Action(number, "pass" if legal.can_pass else "draw"))
