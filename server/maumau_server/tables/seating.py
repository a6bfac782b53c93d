"""Who sits at a table and who watches, and what follows from their coming and going."""

import math
import random
from dataclasses import dataclass, field

from maumau_protocol.text import name_key

from ..person import Person
from ..refusal import Refusal
from ..saved_format import SavedPerson

MAX_OFFLINE_SEATS = 200
_REMOVED_REMEMBERED = 50


@dataclass(eq=False, slots=True)
class Seat:
    name: str
    person: Person | None = None
    bot: str | None = None  # The level.
    number: int | None = None  # In the running round, if the seat was dealt in.
    stand_in: bool = False
    idle: bool = False  # The stand-in came while they were online, so a keypress must end it.
    since: float = 0.0  # When the person last came or went.
    active_at: float = 0.0
    timeouts: int = 0  # In a row.
    timed_out: int | None = None  # The last decision that ran out of time.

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
    next_dealer: int | None = None
    named_dealer: str | None = None  # By the rules, in place of the next in turn.
    chosen_host: str | None = None
    locked: bool = False
    barred: list[SavedPerson] = field(default_factory=list)  # Removed, and not yet let back in.
    to_tell: list[str] = field(default_factory=list)  # Token hashes of those who lost their seat.
    watchers: list[Person] = field(default_factory=list)
    _by_person: dict[Person, Seat] = field(init=False)

    def __post_init__(self) -> None:
        self._by_person = {seat.person: seat for seat in self.seats if seat.person}

    def people(self) -> list[Person]:
        return [*self._by_person, *self.watchers]

    def has_people(self) -> bool:
        """In its seats, online or not."""
        return bool(self._by_person)

    def audience(self) -> list[tuple[Person, int | None]]:
        """Everyone, with their seat number if they were dealt in."""
        seated = [(person, seat.number) for person, seat in self._by_person.items()]
        return seated + [(person, None) for person in self.watchers] if self.watchers else seated

    def seat_of(self, person: Person) -> Seat | None:
        return self._by_person.get(person)

    def named(self, name: str) -> Seat:
        for seat in self.seats:
            if name_key(seat.name) == name_key(name):
                return seat
        raise Refusal("no_such_player")

    def first_attentive(self) -> Seat | None:
        """The chosen or else the longest-seated person here, and at the keys if anyone is."""
        present = [seat for seat in self.seats if seat.present]
        return min(present, key=lambda s: (s.stand_in, s.name != self.chosen_host), default=None)

    def absent_since(self) -> float:
        return min([seat.since for seat in self.seats if seat.offline], default=math.inf)

    def one_too_many_offline(self) -> Seat | None:
        """Who gives way to a newcomer: the longest gone of those who hold no cards."""
        offline = [seat for seat in self.seats if seat.offline and seat.number is None]
        if len(offline) < MAX_OFFLINE_SEATS:
            return None
        return min(offline, key=lambda seat: seat.since)

    def add(self, seat: Seat) -> None:
        self.seats.append(seat)
        if person := seat.person:
            self._by_person[person] = seat
            self._admit(person)

    def add_watcher(self, person: Person) -> None:
        self._admit(person)
        self.watchers.append(person)

    def _admit(self, person: Person) -> None:
        self.remove_watcher(person)
        if person.token_hash in self.to_tell:
            self.to_tell.remove(person.token_hash)

    def remove(self, seat: Seat, by_force: bool) -> None:
        index = self.seats.index(seat)
        del self.seats[index]
        if self.next_dealer is not None and index < self.next_dealer:
            self.next_dealer -= 1
        if person := seat.person:
            del self._by_person[person]
            self.locked &= bool(self._by_person)
            if seat.name == self.chosen_host:
                self.chosen_host = None
            if by_force:
                self.to_tell = [*self.to_tell[1 - _REMOVED_REMEMBERED :], person.token_hash]

    def remove_watcher(self, person: Person) -> None:
        if person in self.watchers:
            self.watchers.remove(person)

    def bar(self, person: Person) -> None:
        removed = SavedPerson(person.name, person.token_hash)
        self.barred = [*self.barred[1 - _REMOVED_REMEMBERED :], removed]

    def is_barred(self, person: Person) -> bool:
        key = name_key(person.name)
        return any(
            b.token_hash == person.token_hash or name_key(b.name) == key for b in self.barred
        )

    def let_in(self, name: str) -> str:
        """Returns the name as it was spelled."""
        for removed in self.barred:
            if name_key(removed.name) == name_key(name):
                self.barred.remove(removed)
                self.to_tell = [token for token in self.to_tell if token != removed.token_hash]
                return removed.name
        raise Refusal("no_such_player")

    def shuffle(self, lots: random.Random) -> None:
        lots.shuffle(self.seats)
        self.next_dealer = None

    def restart_clocks(self, now: float) -> None:
        for seat in self.seats:
            seat.since = now

    def deal_in(self, lots: random.Random) -> int:
        """Number the seats for a round, and return the dealer's number (ruling 12)."""
        for number, seat in enumerate(self.seats):
            seat.number = number
            if seat.name == self.named_dealer:
                self.next_dealer = number
        if self.next_dealer is None:
            self.next_dealer = lots.randrange(len(self.seats))
        dealer = self.next_dealer % len(self.seats)
        self.next_dealer, self.named_dealer = dealer + 1, None
        return dealer

    def name_dealer(self, name: str | None) -> None:
        self.named_dealer = name

    def end_round(self) -> None:
        for seat in self.seats:
            seat.number = None
