"""What every part of a party shares: the options, the clock, the outbox and the people."""

import math
import random
from dataclasses import dataclass, field

from maumau_protocol.schema import schema
from maumau_protocol.views import Settings

from .outbox import Outbox
from .people import People
from .saved_format import Setup

REFRESH_SECONDS = 0.25  # Lists that go to everyone are sent no more often.


@schema
class Pace:
    bot_delay: float = 1.2

    @property
    def result_seconds(self) -> float:
        """How long a result stays up where no table host starts the next round."""
        return 6 * self.bot_delay


@dataclass(frozen=True, slots=True)
class Chance:
    deals: random.Random = field(default_factory=random.SystemRandom)  # Nobody can predict these.
    bots: random.Random = field(default_factory=random.Random)


@dataclass(frozen=True)
class Options:
    """The command line's settings for play, and the sources of randomness."""

    setup: Setup = field(default_factory=lambda: Setup(Settings()))
    bot_level: str = "normal"
    hints: bool = False
    tournament_at: int = 0
    tournament_format: str = "knockout"
    solo: bool = False  # One person's own server, where a game waits for as long as it takes.
    max_tables: int = 1000
    pace: Pace = field(default_factory=Pace)
    chance: Chance = field(default_factory=Chance)


class Clock:
    """The game's time. It moves only when `set`, so a test can run a whole party in a moment.

    `now` stands still while the organiser has paused all games, and `real` goes on.
    """

    def __init__(self, real: float) -> None:
        self.now = self.real = real
        self.paused = False
        self._stood_still = 0.0

    def set(self, real: float) -> None:
        self.real = real
        if self.paused:
            self._stood_still = real - self.now
        else:
            self.now = real - self._stood_still

    def in_real_time(self, deadline: float) -> float:
        """Convert a deadline from game time (`now`) to real time. While paused it never comes."""
        if self.paused:
            return math.inf
        # Add a microsecond. Otherwise rounding could wake us just before the deadline, again and
        # again.
        return deadline + self._stood_still + 1e-6 if self._stood_still else deadline


@dataclass(frozen=True)
class Context:
    options: Options
    clock: Clock
    outbox: Outbox
    people: People
