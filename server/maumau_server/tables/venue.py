"""What all tables share: the time, chance, the pace of play, and the outbox."""

from __future__ import annotations

import random
from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from maumau_protocol.framing import frame
from maumau_protocol.schema import Tagged
from maumau_protocol.views import Moment

from ..game.record import Record
from ..game.views import BotView
from ..saved import Change

if TYPE_CHECKING:
    from .seat import Person
    from .table import Table


class Line(Protocol):
    """A connection. Tables only use it as an address; the network calls the methods."""

    def write(self, data: bytes) -> None: ...

    def hang_up(self) -> None: ...


@dataclass(slots=True)
class Question:
    """A decision for a `hard` bot, to be thought over elsewhere."""

    table: int
    decision: int
    view: BotView


@dataclass(slots=True)
class Crash:
    where: str
    error: Exception
    record: Record | None


@dataclass(slots=True)
class Outbox:
    """The changes must be committed before anything else here is acted on."""

    changes: list[Change] = field(default_factory=list)
    frames: list[tuple[Line, bytes]] = field(default_factory=list)
    hang_ups: list[Line] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    news: list[str] = field(default_factory=list)
    crashes: list[Crash] = field(default_factory=list)


@dataclass
class Venue:
    bot_delay: float = 1.2
    call_seconds: float = 3.0
    dealing: random.Random = field(default_factory=random.SystemRandom)
    whim: random.Random = field(default_factory=random.Random)  # The bots' chance.
    now: float = 0.0
    last_record: int = 0
    out: Outbox = field(default_factory=Outbox)
    moments: deque[Moment] = field(default_factory=lambda: deque(maxlen=12))
    # For the lobby to see to after each input. The dict is an ordered set.
    touched: dict[Table, None] = field(default_factory=dict)
    movers: list[Person] = field(default_factory=list)  # Who came, went or changed place.

    @property
    def interval(self) -> float:
        """How long a result stays up where no host starts the next round."""
        return 6 * self.bot_delay

    def tell(self, person: Person, message: Tagged) -> None:
        if person.line:
            self.out.frames.append((person.line, frame(message)))
