"""How long a turn lasts."""

import math
from typing import NamedTuple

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

    def turn_ends(self, seat: Seat, began: float) -> float:
        """For a person's turn."""
        due = began + (self.turn_seconds or math.inf)
        if seat.offline:
            ends = max(began, seat.since) + ABSENT_SECONDS
        elif seat.since <= began:
            return due
        else:  # Someone who has only just come back gets time to look.
            ends = max(due, seat.since + min(self.turn_seconds, ABSENT_SECONDS))
        return min(ends, due + 2 * ABSENT_SECONDS)  # However often their link comes and goes.


STOPPED = Timing(0, math.inf, hurried=True)  # No turn ever ends.
