"""How long a turn lasts, and the clock that runs during it."""

import math
from typing import NamedTuple

from ..clock import Clock
from .seating import Seat

ABSENT_SECONDS = 15.0
TIMEOUTS_BEFORE_STAND_IN = 2
_SHORTEST_THOUGHT, _LONGEST_THOUGHT = 0.6, 2.0


class Timing(NamedTuple):
    turn_seconds: float  # 0 for no limit.
    bot_delay: float
    hurried: bool  # Bots play for everyone.

    def is_automatic(self, seat: Seat) -> bool:
        return seat.bot is not None or seat.stand_in or self.hurried

    def time_to_think(self) -> float:
        """A `hard` bot thinks during its pause. Where that is too short, the table waits for it."""
        return self.bot_delay if self.bot_delay >= _SHORTEST_THOUGHT else _LONGEST_THOUGHT

    def persons_turn_ends(self, seat: Seat, began: float) -> float:
        due = began + (self.turn_seconds or math.inf)
        if seat.offline:
            ends = max(began, seat.since) + ABSENT_SECONDS
        elif seat.since <= began:
            return due
        else:  # Someone who has only just come back gets time to look.
            ends = max(due, seat.since + min(self.turn_seconds, ABSENT_SECONDS))
        return min(ends, due + 2 * ABSENT_SECONDS)  # However often their link comes and goes.


STOPPED = Timing(0, math.inf, hurried=True)  # No turn ever ends.


class TurnClock:
    """It stands still until it is given a timing."""

    def __init__(self, clock: Clock, seat: Seat, used: float) -> None:
        self.timing = STOPPED
        self.ends = math.inf
        self._clock = clock
        self._seat = seat
        self._began = clock.now
        self._used = used  # While it stands still.
        self._thinks_until = -math.inf
        self._counts_down = False

    def ms_left(self) -> int | None:
        """None unless a person's time is running out."""
        return max(0, int((self.ends - self._clock.now) * 1000)) if self._counts_down else None

    def used(self) -> float:
        return self._used if self.timing is STOPPED else self._clock.now - self._began

    def begin_turn(self, seat: Seat) -> None:
        self._seat, self._thinks_until = seat, -math.inf
        self.restart()

    def restart(self) -> None:
        self._began, self._used = self._clock.now, 0
        self._set_end()

    def wait_for_thought(self, seconds: float) -> None:
        self._thinks_until = self._clock.now + seconds
        self._set_end()

    def set_timing(self, timing: Timing) -> None:
        """Also when the seat has changed. After a stop, only a person goes on where they were."""
        if timing is STOPPED:
            self._used = self.used()
        elif self.timing is STOPPED:
            self._began = self._clock.now - (0 if timing.is_automatic(self._seat) else self._used)
            self._thinks_until = -math.inf
        self.timing = timing
        self._set_end()

    def _set_end(self) -> None:
        if self.timing.is_automatic(self._seat):
            self.ends = max(self._began + self.timing.bot_delay, self._thinks_until)
            self._counts_down = False
        else:
            self.ends = self.timing.persons_turn_ends(self._seat, self._began)
            self._counts_down = self.ends < math.inf
