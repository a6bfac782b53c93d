"""A round's clocks: the time to move, and the time to make a call that is owed."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from maumau_protocol.requests import Ping

from ..context import Clock
from ..game.round import Round
from ..outbox import Outbox
from ..refusal import Refusal
from .seating import Seat

LEARNERS_TIME = 3  # A learner gets this many times as long, to move and to call.
_LEARNERS_LEAST_GRACE = 9
BOT_CATCH_SECONDS = 2.0  # After the grace time, so that people get the first go.
ABSENT_SECONDS = 15.0
TIMEOUTS_BEFORE_STAND_IN = 2
_SHORTEST_THOUGHT, _LONGEST_THOUGHT = 0.6, 2.0
# While people might jump in, bots wait this many of their usual pauses: to jump, and to move.
PAUSES_BEFORE_JUMP, _PAUSES_BEFORE_MOVE = 1.75, 2


def _time_for(seat: Seat, seconds: float, least: float = 0) -> float:
    return max(LEARNERS_TIME * seconds, least) if seat.saved.learning else seconds


class Timing(NamedTuple):
    turn_seconds: float  # 0 for no limit.
    bot_delay: float
    hurried: bool  # Bots play for everyone.

    def is_automatic(self, seat: Seat) -> bool:
        return seat.person is None or seat.stand_in or self.hurried

    def time_to_think(self) -> float:
        """Return how long a `hard` bot may think.

        It uses its usual pause. If that is too short, the table waits for it.
        """
        return self.bot_delay if self.bot_delay >= _SHORTEST_THOUGHT else _LONGEST_THOUGHT

    def persons_turn_ends(self, seat: Seat, began: float) -> float:
        due = began + (_time_for(seat, self.turn_seconds) or math.inf)
        if seat.offline:
            ends = max(began, seat.since) + ABSENT_SECONDS
        elif seat.since <= began:
            return due
        else:  # Someone who has only just come back gets time to look.
            ends = max(due, seat.since + min(self.turn_seconds, ABSENT_SECONDS))
        # Reconnecting again and again must not prolong the turn for ever.
        return min(ends, due + 2 * ABSENT_SECONDS)


STOPPED = Timing(0, math.inf, hurried=True)  # No turn ever ends.


class TurnClock:
    """Times the current turn. It stands still until it is given a timing."""

    def __init__(self, clock: Clock, seat: Seat, used: float) -> None:
        self.timing = STOPPED
        self.ends = math.inf
        self._clock = clock
        self._seat = seat
        self._began = clock.now
        self._used = used  # The seconds of this turn that had passed when the clock stopped.
        self._thinks_until = -math.inf
        self._counts_down = False
        self._bot_pauses = 1

    def ms_left(self) -> int | None:
        """Return the time that a person has left to move, or None if no limit applies."""
        return max(0, int((self.ends - self._clock.now) * 1000)) if self._counts_down else None

    def used(self) -> float:
        return self._used if self.timing is STOPPED else self._clock.now - self._began

    def begin_turn(self, seat: Seat) -> None:
        self._seat, self._thinks_until, self._bot_pauses = seat, -math.inf, 1
        self.restart()

    def leave_time_to_jump(self) -> None:
        self._bot_pauses = _PAUSES_BEFORE_MOVE
        self._set_end()

    def restart(self) -> None:
        self._began, self._used = self._clock.now, 0
        self._set_end()

    def wait_for_thought(self, seconds: float) -> None:
        self._thinks_until = self._clock.now + seconds
        self._set_end()

    def set_timing(self, timing: Timing) -> None:
        """Start, stop or adjust the clock.

        Call it when the seat has changed, too. After a stop, a person goes on with the time that
        they had left, and a bot starts afresh.
        """
        if timing is STOPPED:
            self._used = self.used()
        elif self.timing is STOPPED:
            self._began = self._clock.now - (0 if timing.is_automatic(self._seat) else self._used)
            self._thinks_until = -math.inf
        self.timing = timing
        self._set_end()

    def _set_end(self) -> None:
        if self.timing.is_automatic(self._seat):
            pause = self._bot_pauses * self.timing.bot_delay
            self.ends = max(self._began + pause, self._thinks_until)
            self._counts_down = False
        else:
            self.ends = self.timing.persons_turn_ends(self._seat, self._began)
            self._counts_down = self.ends < math.inf


@dataclass(slots=True)
class OwedCall:
    due: float
    catchable: bool = False
    pinged: bool = False
    caught_by: str | None = None


class Calls:
    """Times the calls that players owe.

    A dead link takes longer to notice than the grace time lasts. So a player is pinged first, and
    charged only with their next message. A call already on its way arrives before that, and someone
    offline is never charged.
    """

    def __init__(
        self, round: Round, players: Sequence[Seat], grace: float, clock: Clock, outbox: Outbox
    ) -> None:
        self._round = round
        self._players = players
        self._grace = grace
        self._clock = clock
        self._outbox = outbox
        self.owed: dict[int, OwedCall] = {}  # By seat number.

    def renew(self, number: int) -> None:
        """Forget this seat's clock, and start a new one if it owes a call and could make it."""
        self.owed.pop(number, None)
        if number in self._round.owes_call and (seat := self._players[number]).present:
            if grace := _time_for(seat, self._grace, _LEARNERS_LEAST_GRACE):
                self.owed[number] = OwedCall(self._clock.now + grace)
            elif self._round.rules.call == "timed":
                # The move that left the call unsaid is itself their sign of life.
                self.owed[number] = OwedCall(math.inf, pinged=True)
            else:
                self.owed[number] = OwedCall(self._clock.now + BOT_CATCH_SECONDS, catchable=True)

    def deadline(self) -> float:
        return min([call.due for call in self.owed.values()]) if self.owed else math.inf

    def catchable(self) -> tuple[int, ...]:
        if not self.owed:
            return ()
        return tuple([number for number, call in self.owed.items() if call.catchable])

    def tick(self, chance: random.Random) -> bool:
        """Act on the calls that are overdue. Returns whether the round's view has changed."""
        before, now = self.catchable(), self._clock.now
        for number, call in self.owed.items():
            if call.due > now:
                continue
            call.due = math.inf
            if self._round.rules.call == "timed":
                self._ping(number, None)
            elif not call.catchable:
                call.catchable, call.due = True, now + BOT_CATCH_SECONDS
            elif bots := [s for n, s in enumerate(self._players) if s.bot and self._round.is_in(n)]:
                self._ping(number, chance.choice(bots).name)
        return self.catchable() != before

    def catch(self, catcher: Seat) -> None:
        targets = [number for number in self.catchable() if number != catcher.number]
        if not targets:
            raise Refusal("nobody_to_catch")
        for number in targets:
            self._ping(number, catcher.name)

    def _ping(self, number: int, caught_by: str | None) -> None:
        self.owed[number] = OwedCall(math.inf, pinged=True, caught_by=caught_by)
        if person := self._players[number].person:
            self._outbox.tell(person, Ping())
