"""Who is here: each person's name, token and connection.

A player is a name together with the token that was made for it. Results belong to the player,
so a stranger who takes a free name starts with nothing.
"""

import hashlib
import hmac
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from maumau_protocol.text import name_key
from maumau_protocol.views import LOOKS

from .saved_format import Player

LEAVERS_REMEMBERED = 200


class Connection(Protocol):
    """A client's connection. The game only reads `ip` and `local`; the network does the I/O."""

    ip: str

    @property
    def local(self) -> bool:
        """It comes from the server's own computer."""

    def write(self, data: bytes) -> None: ...
    def hang_up(self) -> None: ...


@dataclass(eq=False, slots=True)
class Person:
    name: str
    token_hash: str
    connection: Connection | None = None
    address: str | None = None  # Where they last came from.
    is_local: bool = False
    table: int | None = None  # The id of the table where they sit or watch.
    is_wall: bool = False  # This is the big screen, and no guest.
    # These go with the person from table to table, and are saved with their seat.
    learning: bool = False
    look: int | None = None  # The number of their colour and mark.

    @property
    def player(self) -> Player:
        return Player(self.name, self.token_hash)


def hash_token(token: str) -> str:
    # Tokens are long and random, so a fast hash is enough.
    return hashlib.sha256(token.encode()).hexdigest()


class People:
    """Everyone who is online, or offline with a seat or a place in the tournament."""

    def __init__(self) -> None:
        self._by_name: dict[str, Person] = {}
        self._leavers: dict[str, Person] = {}  # Oldest first. The organiser can still name them.
        self._touched: dict[Person, None] = {}  # Used as an ordered set.
        self._looks_given: Counter[int] = Counter()

    def __iter__(self) -> Iterator[Person]:
        return iter(self._by_name.values())

    def __len__(self) -> int:
        return len(self._by_name)

    def named(self, name: str) -> Person | None:
        return self._by_name.get(name_key(name))

    def has(self, name: str) -> bool:
        return name_key(name) in self._by_name

    def owner(self, name: str, token: str) -> Person | None:
        """The person who holds the name, if the token is theirs."""
        person = self.named(name)
        known = person and hmac.compare_digest(person.token_hash, hash_token(token))
        return person if known else None

    def add(self, person: Person) -> Person:
        """Add the person unless their name is taken. Returns whoever now holds the name."""
        key = name_key(person.name)
        if key in self._by_name:
            return self._by_name[key]
        before = self._leavers.pop(key, None)
        if before and before.token_hash == person.token_hash:
            person.learning, person.look = before.learning, before.look
        elif person.look is not None:
            self._looks_given[person.look] += 1
        self._by_name[key] = person
        return person

    def give_look(self, person: Person) -> None:
        """Someone who has none yet gets the colour and mark that the fewest have."""
        if person.look is None:
            person.look = min(range(LOOKS), key=self._looks_given.__getitem__)
            self._looks_given[person.look] += 1

    def forget(self, person: Person) -> None:
        if self.named(person.name) is person:
            key = name_key(person.name)
            self._leavers[key] = self._by_name.pop(key)
            if len(self._leavers) > LEAVERS_REMEMBERED:
                del self._leavers[next(iter(self._leavers))]

    def lately(self) -> dict[str, Person]:
        """Return everyone here and those who left not long ago, by name key."""
        return self._leavers | self._by_name

    def move(self, person: Person, table: int | None) -> None:
        person.table = table
        self.touch(person)

    def touch(self, person: Person) -> None:
        """Mark the person for a check on whether to show them the lobby, or to forget them."""
        self._touched[person] = None

    def take_touched(self) -> list[Person]:
        touched, self._touched = list(self._touched), {}
        return touched
