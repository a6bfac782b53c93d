"""A table's numbered events, and their delivery together with each recipient's view."""

from collections import deque
from collections.abc import Iterable

from maumau_protocol.events import Drew, Event, RoundBegan
from maumau_protocol.framing import SharedFrame
from maumau_protocol.replies import Update
from maumau_protocol.views import RoundView, TableView

from ..game.round import Round
from ..game.views import hand_view
from .seat import Person
from .venue import Outbox

LOG_LENGTH = 200


class Feed:
    __slots__ = ("_arrivals", "_fresh", "_table", "log", "seq")

    def __init__(self, seq: int = 0, log: Iterable[Event] = ()) -> None:
        self.seq = seq  # The number of the newest event.
        self.log = deque(log, LOG_LENGTH)
        self._fresh: list[Event] = []
        self._arrivals: dict[Person, int | None] = {}
        self._table: TableView | None = None

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            self.seq += 1
            self.log.append(event)
            self._fresh.append(event)

    def greet(self, person: Person, seen: int | None) -> None:
        """Next time, give this person the whole view and the events after `seen`."""
        self._arrivals[person] = seen

    def _since(self, seen: int | None) -> tuple[Event, ...]:
        log = tuple(self.log)
        if seen is not None and 0 <= self.seq - seen <= len(log):
            return log[len(log) - (self.seq - seen) :]
        # Seat numbers in earlier events would mean players whom the client cannot name.
        starts = [index for index, event in enumerate(log) if isinstance(event, RoundBegan)]
        return log[max(starts, default=0) :]

    def send(
        self,
        out: Outbox,
        audience: Iterable[Person],
        table: TableView | None,
        view: RoundView | None,
        round: Round | None,
    ) -> None:
        """`table` is given when that part of the view may have changed."""
        events, self._fresh = tuple(self._fresh), []
        changed = table if table and table != self._table else None
        self._table = table or self._table
        shared = SharedFrame(Update(self.seq, events, changed, view), "hand")
        drawn: dict[int, int] = {}
        for event in events:
            if isinstance(event, Drew):
                drawn[event.seat] = drawn.get(event.seat, 0) + event.count
        for person in audience:
            if person.line is None:
                continue
            public, place = shared, person.seat.place if person.seat else None
            if person in self._arrivals:
                missed = self._since(self._arrivals[person])
                public = SharedFrame(Update(self.seq, missed, self._table, view), "hand")
            if round is None or place is None:
                out.frames.append((person.line, public.public))
            else:
                hand = hand_view(round, place, drawn.get(place, 0))
                out.frames.append((person.line, public.including(hand)))
        self._arrivals.clear()
