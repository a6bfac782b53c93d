"""What the command line decides about play, and where chance comes from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from maumau_protocol.schema import schema
from maumau_protocol.views import Settings

from .saved_format import Setup

T = TypeVar("T")


@schema
class Pace:
    bot_delay: float = 1.2
    call_seconds: float = 3.0

    @property
    def result_seconds(self) -> float:
        """How long a result stays up where no host starts the next round."""
        return 6 * self.bot_delay


class _Unpredictable(random.SystemRandom):
    def sample(self, population: Sequence[T], k: int, **_: object) -> list[T]:
        """Asks the system once for a whole pack, not once for each card."""
        lots = memoryview(self.randbytes(8 * len(population))).cast("Q")
        return [population[n] for n in sorted(range(len(population)), key=lots.__getitem__)[:k]]


@dataclass(frozen=True, slots=True)
class Chance:
    deals: random.Random = field(default_factory=_Unpredictable)
    bots: random.Random = field(default_factory=random.Random)


@dataclass(frozen=True)
class Options:
    setup: Setup = field(default_factory=lambda: Setup(Settings()))
    bot_level: str = "normal"
    hints: bool = False
    tournament_at: int = 0
    tournament_format: str = "knockout"
    max_tables: int = 1000
    pace: Pace = field(default_factory=Pace)
    chance: Chance = field(default_factory=Chance)
