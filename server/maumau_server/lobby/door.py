"""Who is who: names, tokens, and which connection speaks for whom."""

import hashlib
import hmac
from collections.abc import Callable
from itertools import count

from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye
from maumau_protocol.requests import Hello
from maumau_protocol.text import MAX_NAME, is_name, name_key, tidy

from ..tables.seat import Person
from ..tables.venue import Venue

MIN_TOKEN = 16


class TurnedAway(Exception):
    def __init__(self, bye: Bye) -> None:
        super().__init__(bye.text)
        self.bye = bye


REMOVED = Bye("removed", "The table's host has removed you.")
TAKEN_OVER = Bye("taken_over", "Another connection has taken over this seat.")


def hash_token(token: str) -> str:
    # Tokens are long and random, so a fast hash is enough.
    return hashlib.sha256(token.encode()).hexdigest()


class Door:
    def __init__(self, venue: Venue) -> None:
        self._venue = venue
        self.people: dict[str, Person] = {}

    def has(self, name: str) -> bool:
        return name_key(name) in self.people

    def is_online(self, name: str) -> bool:
        person = self.people.get(name_key(name))
        return person is not None and person.line is not None

    def enrol(self, person: Person) -> Person:
        """The person who holds the name from now on: this one, unless it is held already."""
        return self.people.setdefault(name_key(person.name), person)

    def forget(self, person: Person) -> None:
        if self.people.get(name_key(person.name)) is person:
            del self.people[name_key(person.name)]

    def owner(self, hello: Hello) -> Person | None:
        """The person who holds the name, if the token is theirs."""
        person = self.people.get(name_key(hello.name))
        known = person and hmac.compare_digest(person.token_hash, hash_token(hello.token))
        return person if known else None

    def newcomer(self, hello: Hello, is_bot: Callable[[str], bool]) -> Person:
        name = tidy(hello.name)
        if not is_name(name):
            raise TurnedAway(Bye("bad_name", f"A name has 1 to {MAX_NAME} visible characters."))
        if len(hello.token) < MIN_TOKEN:
            raise TurnedAway(Bye("bad_token", f"A token has {MIN_TOKEN} characters or more."))
        if self.has(name) or is_bot(name):
            variants = (f"{name[: MAX_NAME - len(str(n))]}{n}" for n in count(2))
            free = next(other for other in variants if not self.has(other) and not is_bot(other))
            text = f"The name {name} is taken, but {free} is free."
            raise TurnedAway(Bye("name_taken", text, free_name=free))
        return self.enrol(Person(name, hash_token(hello.token)))

    def show_out(self, person: Person, bye: Bye) -> None:
        """The old line's later messages and its close then count for nothing."""
        if line := person.line:
            self._venue.out.frames.append((line, frame(bye)))
            self._venue.out.hang_ups.append(line)
            person.line = None
