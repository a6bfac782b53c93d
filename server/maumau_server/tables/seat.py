from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .venue import Line

if TYPE_CHECKING:
    from .table import Table


@dataclass(eq=False, slots=True)
class Person:
    name: str
    token_hash: str
    line: Line | None = None
    table: Table | None = None  # Where they sit or watch.
    seat: Seat | None = None


@dataclass(eq=False, slots=True)
class Seat:
    name: str
    person: Person | None = None
    bot: str | None = None  # The level.
    place: int | None = None  # The seat's number in the running round, if it was dealt in.
    stand_in: bool = False
    dozing: bool = False  # The stand-in came while they were online, so only a key ends it.
    since: float = 0.0  # When the person last came or went.
    active_at: float = 0.0
    timeouts: int = 0  # In a row.
    timed_out: int | None = None  # The last decision that ran out of time.

    @property
    def present(self) -> bool:
        return self.person is not None and self.person.line is not None

    @property
    def offline(self) -> bool:
        return self.person is not None and self.person.line is None
