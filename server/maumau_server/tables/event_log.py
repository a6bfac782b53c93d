"""A table's numbered events, and which of them have yet to be sent to whom."""

from collections import deque
from collections.abc import Iterable

from maumau_protocol.events import Event, RoundBegan

from ..person import Person

LOG_LENGTH = 200


class EventLog:
    __slots__ = ("_arrivals", "_unsent", "events", "seq")

    def __init__(self, seq: int = 0, events: Iterable[Event] = ()) -> None:
        self.seq = seq  # The number of the newest event.
        self.events = deque(events, LOG_LENGTH)
        self._unsent: list[Event] = []
        self._arrivals: dict[Person, int | None] = {}

    def add(self, *events: Event) -> None:
        self.seq += len(events)
        self.events += events
        self._unsent += events

    def greet(self, person: Person, seen: int | None) -> None:
        """Next time, give this person the whole view and the events after `seen`."""
        self._arrivals[person] = seen

    def take(self) -> tuple[tuple[Event, ...], dict[Person, tuple[Event, ...]]]:
        """What is new for everyone, and what each person who has just arrived has missed."""
        unsent, missed = tuple(self._unsent), {}
        self._unsent.clear()
        if self._arrivals:
            missed = {person: self._since(seen) for person, seen in self._arrivals.items()}
            self._arrivals.clear()
        return unsent, missed

    def _since(self, seen: int | None) -> tuple[Event, ...]:
        log = tuple(self.events)
        if seen is not None and 0 <= self.seq - seen <= len(log):
            return log[len(log) - (self.seq - seen) :]
        # Seat numbers in earlier events would mean players whom the client cannot name.
        starts = [index for index, event in enumerate(log) if isinstance(event, RoundBegan)]
        return log[max(starts, default=0) :]
