"""Who is who: names, tokens, and which connection speaks for whom."""

import hashlib
import hmac
from collections.abc import Callable, Iterator
from itertools import count

from maumau_protocol.organiser import CONFIRM
from maumau_protocol.replies import Bye
from maumau_protocol.requests import Hello
from maumau_protocol.text import MAX_NAME, is_name, name_key, tidy

from ..outbox import Outbox
from ..person import Connection, Person
from ..refusal import Refusal, TurnedAway

MIN_TOKEN = 16
_LEAVERS_REMEMBERED = 200

REMOVED = Bye("removed", "The table's host has removed you.")
_TAKEN_OVER = Bye("taken_over", "Another connection has taken over this seat.")


def check_token(token: str) -> None:
    if len(token) < MIN_TOKEN:
        raise TurnedAway(Bye("bad_token", f"A token has {MIN_TOKEN} characters or more."))


def check_private(person: Person) -> None:
    if not (person.connection and person.connection.private):
        raise Refusal("not_private")


def hash_token(token: str) -> str:
    # Tokens are long and random, so a fast hash is enough.
    return hashlib.sha256(token.encode()).hexdigest()


class People:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._by_name: dict[str, Person] = {}
        self._leavers: dict[str, Person] = {}  # Oldest first. They hold nothing.

    def __iter__(self) -> Iterator[Person]:
        return iter(self._by_name.values())

    def __len__(self) -> int:
        return len(self._by_name)

    def in_order(self) -> list[Person]:
        return [self._by_name[key] for key in sorted(self._by_name)]

    def named(self, name: str) -> Person | None:
        return self._by_name.get(name_key(name))

    def has(self, name: str) -> bool:
        return name_key(name) in self._by_name

    def is_online(self, name: str) -> bool:
        person = self.named(name)
        return person is not None and person.connection is not None

    def add(self, person: Person) -> Person:
        """The person who holds the name from now on: this one, unless it is held already."""
        return self._by_name.setdefault(name_key(person.name), person)

    def forget(self, person: Person) -> None:
        if self.named(person.name) is person:
            self._leavers.pop(key := name_key(person.name), None)
            self._leavers[key] = self._by_name.pop(key)
            if len(self._leavers) > _LEAVERS_REMEMBERED:
                del self._leavers[next(iter(self._leavers))]

    def lately_named(self, name: str) -> Person | None:
        return self._leavers.get(name_key(name))

    def replace_token(self, person: Person, token_hash: str) -> None:
        person.token_hash = token_hash

    def owner(self, hello: Hello) -> Person | None:
        """The person who holds the name, if the token is theirs."""
        person = self.named(hello.name)
        known = person and hmac.compare_digest(person.token_hash, hash_token(hello.token))
        return person if known else None

    def newcomer(self, hello: Hello, is_bot: Callable[[str], bool]) -> Person:
        name = tidy(hello.name)
        if not is_name(name):
            raise TurnedAway(Bye("bad_name", f"A name has 1 to {MAX_NAME} visible characters."))
        # `ban NAME` must not be read as a confirmed ban of someone else.
        if self.has(name) or is_bot(name) or name.endswith(CONFIRM):
            variants = (f"{name[: MAX_NAME - len(str(n))]}{n}" for n in count(2))
            free = next(other for other in variants if not self.has(other) and not is_bot(other))
            text = (
                f"The name {name} is taken, but {free} is free. If it is yours, get a move code "
                "on your old computer or from the organiser."
            )
            raise TurnedAway(Bye("name_taken", text, free_name=free))
        return self.add(Person(name, hash_token(hello.token)))

    def connect(self, person: Person, connection: Connection) -> None:
        self.disconnect(person, _TAKEN_OVER)
        person.connection = connection
        person.address, person.is_local = connection.ip, connection.local

    def disconnect(self, person: Person, bye: Bye | None = None) -> None:
        """The old connection's later messages and its close then count for nothing."""
        if person.connection and bye:
            self._outbox.hang_up(person.connection, bye)
        person.connection = None
