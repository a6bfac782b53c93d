"""Who sits at a table, and who watches."""

from dataclasses import dataclass, field

from maumau_protocol.text import name_key

from ..people import Person
from ..refusal import Refusal
from ..saved_format import Player, SavedSeat

MAX_OFFLINE_SEATS = 200


@dataclass(eq=False, slots=True)
class Seat:
    saved: SavedSeat
    person: Person | None = None
    number: int | None = None  # In the running round, if the seat was dealt in.
    stand_in: bool = False
    idle: bool = False  # The stand-in came while they were online, so a keypress must end it.
    since: float = 0.0  # When the person last came or went.
    active_at: float = 0.0
    timeouts: int = 0  # In a row.
    timed_out: int | None = None  # The last decision that ran out of time.

    @property
    def name(self) -> str:
        return self.saved.name

    @property
    def bot(self) -> str | None:
        return self.saved.bot

    @property
    def player(self) -> Player:
        return self.saved.player

    @property
    def present(self) -> bool:
        return self.person is not None and self.person.connection is not None

    @property
    def offline(self) -> bool:
        return self.person is not None and self.person.connection is None

    def came_or_went(self, now: float) -> None:
        self.since = self.active_at = now
        if self.present:
            self.stand_in = self.idle

    def act(self, now: float) -> None:
        self.active_at, self.timeouts = now, 0

    def time_out(self, decision: int) -> None:
        self.timed_out = decision
        self.timeouts += 1

    def begin_stand_in(self) -> None:
        self.stand_in, self.idle = True, self.present

    def end_stand_in(self, now: float) -> None:
        self.stand_in = self.idle = False
        self.since = now


@dataclass(slots=True)
class Seating:
    seats: list[Seat] = field(default_factory=list)  # Clockwise.
    watchers: list[Person] = field(default_factory=list)
    by_person: dict[Person, Seat] = field(default_factory=dict)

    def people(self) -> list[Person]:
        return [*self.by_person, *self.watchers]

    def find(self, name: str) -> Seat | None:
        key = name_key(name)
        return next((seat for seat in self.seats if name_key(seat.name) == key), None)

    def named(self, name: str) -> Seat:
        if seat := self.find(name):
            return seat
        raise Refusal("no_such_player")

    def host(self, chosen: str | None) -> Seat | None:
        """Pick the table host from those who are online.

        People without a stand-in come first, then the `chosen` one, then the order of the seats.
        """
        present = [seat for seat in self.seats if seat.present]
        return min(present, key=lambda seat: (seat.stand_in, seat.name != chosen), default=None)

    def one_too_many_offline(self) -> Seat | None:
        """Return the seat to give up for a newcomer, if too many are offline.

        It is the one that has been offline longest, among those that hold no cards.
        """
        offline = [seat for seat in self.seats if seat.offline and seat.number is None]
        if len(offline) < MAX_OFFLINE_SEATS:
            return None
        return min(offline, key=lambda seat: seat.since)

    def occupy(self, seat: Seat, person: Person | None) -> None:
        """Give the seat to this person, or take it from whoever has it."""
        if seat.person:
            del self.by_person[seat.person]
        if person:
            self.by_person[person] = seat
            self.stop_watching(person)
        seat.person = person

    def stop_watching(self, person: Person) -> None:
        if person in self.watchers:
            self.watchers.remove(person)
