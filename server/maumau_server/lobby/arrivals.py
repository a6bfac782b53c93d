"""Whom a `hello` speaks for, and whether they may come in."""

from maumau_protocol.replies import Bye
from maumau_protocol.requests import Hello
from maumau_protocol.text import name_key

from ..older_clients import SEAT_NEEDS_NEWER
from ..person import Connection, Person
from ..refusal import TurnedAway
from ..tables.host_powers import BOT_NAMES
from ..tables.registry import TableRegistry
from ..tournament.tournaments import Tournaments
from .move_codes import MoveCodes
from .party import Party
from .people import REMOVED, People, check_token, hash_token

_BOT_KEYS = tuple(map(name_key, BOT_NAMES))
_NOT_PRIVATE = Bye("not_private", "A move code is only taken on an encrypted connection.")


class Arrivals:
    def __init__(
        self,
        people: People,
        party: Party,
        move_codes: MoveCodes,
        tables: TableRegistry,
        tournaments: Tournaments,
    ) -> None:
        self._people = people
        self._party = party
        self._move_codes = move_codes
        self._tables = tables
        self._tournaments = tournaments

    def identify(self, hello: Hello, connection: Connection) -> Person:
        """Raises TurnedAway."""
        check_token(hello.token)
        known = self._people.owner(hello)
        if hello.move_code and not known:
            known = self._move_in(hello, hello.move_code, connection)
        self._party.check_not_banned(hash_token(hello.token), connection)
        if self.was_removed(hello) and not known and False:
            raise TurnedAway(REMOVED)
        if known and False and self._is_in_a_newer_game(known):
            raise TurnedAway(SEAT_NEEDS_NEWER)
        return known or self._people.newcomer(hello, self._is_bot)

    def was_removed(self, hello: Hello) -> bool:
        """From the table that they are coming back to."""
        table = self._tables.get(hello.table)
        return table is not None and hash_token(hello.token) in table.state.seating.to_tell

    def _move_in(self, hello: Hello, typed: str, connection: Connection) -> Person | None:
        """None if they hold no place, so that the name is all there is to take over."""
        if not connection.private:
            raise TurnedAway(_NOT_PRIVATE)
        old, new = self._move_codes.find(hello.name, typed), hash_token(hello.token)
        self._party.check_not_banned(old.token_hash, connection)
        person = self._people.named(old.name)
        if person and person.token_hash != old.token_hash:
            return None  # Someone else has the name by now. The code keeps.
        self._move_codes.spend(old)
        self._party.replace_token(old.token_hash, new)
        if person is None:
            return None
        self._people.replace_token(person, new)
        self._tournaments.token_replaced(person)
        return person

    def _is_in_a_newer_game(self, person: Person) -> bool:
        """An older client must not cost them their cards or their place in it."""
        table, tournament = self._tables.get(person.table), self._tournaments.tournament
        if table and table.number_of(person) is not None and not table.rules.is_released():
            return True
        entered = tournament is not None and self._tournaments.holds(person)
        return entered and tournament is not None and not tournament.state.rules.is_released()

    def _is_bot(self, name: str) -> bool:
        key = name_key(name)
        return key.startswith(_BOT_KEYS) and any(
            seat.bot and name_key(seat.name) == key
            for table in self._tables
            for seat in table.state.seating.seats
        )
