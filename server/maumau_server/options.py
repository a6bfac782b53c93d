"""What the command line decides about play, and where chance comes from."""

import random
from dataclasses import dataclass, field

from maumau_protocol.schema import schema
from maumau_protocol.views import Settings

from .saved_format import Setup


@schema
class Pace:
    bot_delay: float = 1.2
    call_seconds: float = 3.0

    @property
    def result_seconds(self) -> float:
        """How long a result stays up where no host starts the next round."""
        return 6 * self.bot_delay


@dataclass(frozen=True, slots=True)
class Chance:
    deals: random.Random = field(default_factory=random.SystemRandom)  # Not to be predicted.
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
