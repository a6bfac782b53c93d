"""A round in progress: whose move counts, and who moves when nobody does."""

import math
import random
from collections.abc import Sequence
from typing import Protocol

from maumau_protocol import requests
from maumau_protocol.events import Caught, GameEvent, Presence, Skipped
from maumau_protocol.views import RoundView

from ..bots import BOTS, SEARCHING, STAND_IN
from ..bots.search import has_a_choice
from ..context import Context
from ..game.round import Round
from ..game.ruleset import TURN_ACTIONS, Action
from ..game.views import bot_view, round_view
from ..outbox import Question
from ..refusal import Refusal
from ..saved_format import SavedTable
from .clocks import PAUSES_BEFORE_JUMP, STOPPED, TIMEOUTS_BEFORE_STAND_IN, Calls, Timing, TurnClock
from .journal import Journal
from .seating import Seat

# After drawing a card that does not fit, a player passes only after this pause. An instant pass
# would tell everyone that it did not fit.
_SEEMS_TO_THINK_SECONDS = (1.0, 2.5)
_JUMPS_TAKEN = 0.5  # The share of its chances to jump in that a bot takes.


class RoundsTable(Protocol):
    """What a running round needs of its table."""

    state: SavedTable
    journal: Journal

    def after_action(self, happened: list[GameEvent]) -> None: ...
    def stand_in_for(self, seat: Seat) -> None: ...


def _action_for(seat: int, move: requests.Move) -> Action:
    match move:
        case requests.Play():
            return Action(
                seat,
                "play",
                card=move.card,
                wish=move.wish,
                call=move.call,
                more=move.more,
                demand=move.demand,
                swap_with=move.swap_with,
            )
        case requests.Draw():
            return Action(seat, "draw")
        case requests.Pass():
            return Action(seat, "pass")


class RunningRound:
    def __init__(
        self,
        round: Round,
        players: Sequence[Seat],
        table: RoundsTable,
        context: Context,
        turn_used: float,
    ) -> None:
        self.round = round
        self.players = players  # By seat number, those who have left included.
        self._table = table
        self._journal = table.journal
        self._clock = clock = context.clock
        self._outbox = context.outbox
        self._chance: random.Random = context.options.chance.bots
        self.calls = Calls(round, players, table.state.settings.call_seconds, clock, self._outbox)
        self.turn_clock = TurnClock(clock, players[round.turn], turn_used)
        self._bot_answer: Action | None = None
        self._passes_at = math.inf
        self._jumps_at, self._jumper = math.inf, 0  # A bot's next jump, and its seat number.

    def view(self) -> RoundView:
        return round_view(
            self.round,
            decision=self._journal.decision,
            catchable=self.calls.catchable(),
            ms=self.turn_clock.ms_left(),
            free_call_off=self.is_free_to_call_off(),
        )

    def is_free_to_call_off(self) -> bool:
        """Whether calling off costs nothing: before all have had a turn, but not twice running."""
        return bool(self.round.yet_to_move) and not self._table.state.dropped_last

    def stand_in_action(self) -> Action:
        return BOTS[STAND_IN](bot_view(self.round), self._chance)

    # Inputs

    def move(self, number: int, move: requests.Move) -> None:
        if move.decision != self._journal.decision:
            late = move.decision == self.players[number].timed_out
            raise Refusal("timed_out" if late else "stale")
        self.apply(_action_for(number, move))

    def charge_missed_call(self, number: int | None) -> None:
        """Charge the penalty if this player has been pinged for an overdue call.

        It is called after each message from them, which proves that they could have called.
        """
        if number is not None and (owed := self.calls.owed.get(number)) and owed.pinged:
            if owed.caught_by:
                self._journal.add(Caught(self.players[number].name, owed.caught_by))
            self.apply(Action(number, "miss"))

    def think(self, decision: int, action: Action) -> None:
        """Keep a `hard` bot's answer until its pause is over."""
        if decision == self._journal.decision:
            self._bot_answer = action
            self.turn_clock.wait_for_thought(0)

    def apply(self, action: Action) -> None:
        """Every action goes through here, whoever chose it."""
        round = self.round
        decides = action.do in TURN_ACTIONS or (action.do == "leave" and action.seat == round.turn)
        happened = round.apply(action)
        # Moving hands also ends the calls that others owe.
        for number in {action.seat, *(self.calls.owed.keys() - round.owes_call)}:
            self.calls.renew(number)
        if decides:
            self._journal.decision += 1
        self._table.after_action(happened)
        if round.is_endless():
            self.apply(Action(round.turn, "stop"))
        elif decides and round.winner is None:
            self.turn_clock.begin_turn(self.players[round.turn])
            self._begin_decision()

    # Clocks

    def set_timing(self, timing: Timing) -> None:
        """Start, stop or adjust the clocks.

        Call it whenever a seat has changed, too. After a stop, owed calls get their full time
        again.
        """
        was_stopped = self.turn_clock.timing is STOPPED
        self.turn_clock.set_timing(timing)
        if timing is STOPPED:
            self.calls.owed.clear()
            self._passes_at = self._jumps_at = math.inf
        elif was_stopped:
            for number in self.round.owes_call:
                self.calls.renew(number)
            self._begin_decision()

    def _level_on_turn(self) -> str | None:
        """Return the bot's level as of the deal, so that nobody can weaken a winning bot."""
        return self._table.state.dealt[self.round.turn].bot

    def _begin_decision(self) -> None:
        self._bot_answer, self._passes_at, timing = None, math.inf, self.turn_clock.timing
        if timing is STOPPED:
            return
        self._plan_jump(timing)
        if self.round.must_pass() and not timing.is_automatic(self.players[self.round.turn]):
            alone = sum(seat.person is not None for seat in self.players) == 1
            moment = timing.bot_delay if alone else self._chance.uniform(*_SEEMS_TO_THINK_SECONDS)
            self._passes_at = min(self._clock.now + moment, self.turn_clock.ends)
        elif self._level_on_turn() == SEARCHING and has_a_choice(view := bot_view(self.round)):
            seconds = timing.time_to_think()
            self.turn_clock.wait_for_thought(seconds)
            self._outbox.ask_bot(
                Question(self._table.state.id, self._journal.decision, view, seconds)
            )

    def _plan_jump(self, timing: Timing) -> None:
        """Decide whether a bot will jump in on the top card, and when.

        Bots slow down whenever a twin exists, held or not. Otherwise their pace would give away
        that someone holds it.
        """
        round, self._jumps_at = self.round, math.inf
        if not round.is_open_to_jumps() or round.deck.count(round.top) < 2:
            return
        self.turn_clock.leave_time_to_jump()
        bots = [n for n, seat in enumerate(self.players) if seat.bot and round.can_jump(n)]
        if bots and self._chance.random() < _JUMPS_TAKEN:
            self._jumper = self._chance.choice(bots)
            self._jumps_at = self._clock.now + PAUSES_BEFORE_JUMP * timing.bot_delay

    def deadline(self) -> float:
        return min(self.turn_clock.ends, self._passes_at, self._jumps_at, self.calls.deadline())

    def tick(self) -> None:
        if self._jumps_at <= self._clock.now:
            self._jumps_at = math.inf
            if self.round.can_jump(self._jumper):
                self.apply(Action(self._jumper, "play", self.round.top, call=True))
                return
        if self._passes_at <= self._clock.now:
            self.apply(Action(self.round.turn, "pass"))
            return
        if self._clock.now < self.turn_clock.ends:
            return
        number = self.round.turn
        seat = self.players[number]
        if number in self.round.owes_call:  # Call first, or the server's move would cost a penalty.
            self.apply(Action(number, "call"))
            if self.round.winner is not None:  # The round had reached its limit of actions.
                return
        if self.turn_clock.timing.is_automatic(seat):
            self.apply(self._bot_action())
        elif seat.offline:
            self._table.stand_in_for(seat)
        else:
            self._time_out(seat)

    def _bot_action(self) -> Action:
        # A `hard` bot's answer may be missing, or no longer legal after a penalty or a leaver.
        if self._bot_answer and self.round.why_not(self._bot_answer) is None:
            return self._bot_answer
        level = self._level_on_turn()
        if level is None or level == SEARCHING:
            return self.stand_in_action()
        return BOTS[level](bot_view(self.round), self._chance)

    def _time_out(self, seat: Seat) -> None:
        """End the turn for a player who ran out of time: pass, or else draw, or else play."""
        seat.time_out(self._journal.decision)
        self._journal.add(Presence(seat.name, "timed_out"))
        if seat.timeouts >= TIMEOUTS_BEFORE_STAND_IN:
            self._table.stand_in_for(seat)
        number, known = self.round.turn, len(self.round.history)
        while self.round.turn == number and self.round.winner is None:
            if any(isinstance(event, Skipped) for event in self.round.history[known:]):
                return  # Everyone else waits, so this is already their next turn.
            legal = self.round.legal()
            if not (legal.can_pass or legal.can_draw):
                self.apply(self.stand_in_action())
                return
            self.apply(Action(number, "pass" if legal.can_pass else "draw"))
