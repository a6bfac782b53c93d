"""What organisers have decided for the whole server, and telling everyone."""

import hmac
import secrets
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from maumau_protocol import replies

from ..older_clients import as_chat
from ..outbox import Outbox
from ..person import Connection, Person
from ..refusal import TurnedAway
from ..saved_format import SavedParty, SavedPerson
from .people import People

BANNED = replies.Bye("banned", "The organiser has banned you from this server.")
_OFFERS_LISTED = 10


def _new_key() -> str:
    return secrets.token_hex(16)


class Party:
    def __init__(
        self, saved: SavedParty | None, tournament_format: str, outbox: Outbox, people: People
    ) -> None:
        self._tournament_format = tournament_format
        self._outbox = outbox
        self._people = people
        self._key_holders: dict[Person, None] = {}  # Online, and have shown the folder's key.
        self._offers: dict[Person, None] = {}  # Of a computer as the standby.
        self.state = saved or SavedParty(key=_new_key())
        self._shown = self._view()
        if not saved:
            outbox.save(self.state)

    def change(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
        self._outbox.save(self.state)
        self._publish()

    # Who may do what

    def is_key(self, key: str | None) -> bool:
        return hmac.compare_digest((key or "").encode(), self.state.key.encode())

    def is_organiser(self, person: Person) -> bool:
        named = SavedPerson(person.name, person.token_hash) in self.state.organisers
        return named or person in self._key_holders

    def is_muted(self, person: Person) -> bool:
        return any(muted.token_hash == person.token_hash for muted in self.state.muted)

    def check_not_banned(self, token_hash: str, connection: Connection) -> None:
        for ban in self.state.bans:
            from_there = ban.address == connection.ip and not connection.local
            if token_hash == ban.token_hash or (from_there and token_hash not in ban.spared):
                raise TurnedAway(BANNED)

    def replace_token(self, old: str, new: str) -> None:
        """Roles, mutes and exceptions to a ban follow a player to a new computer."""

        def renewed(token_hash: str) -> str:
            return new if token_hash == old else token_hash

        def moved(people: Iterable[SavedPerson]) -> tuple[SavedPerson, ...]:
            return tuple(SavedPerson(p.name, renewed(p.token_hash)) for p in people)

        state = self.state
        bans = (replace(ban, spared=tuple(map(renewed, ban.spared))) for ban in state.bans)
        self.change(organisers=moved(state.organisers), muted=moved(state.muted), bans=tuple(bans))

    def replace_key(self) -> None:
        self.change(key=_new_key())

    # What lasts only while someone is online

    def add_key_holder(self, person: Person) -> None:
        self._key_holders[person] = None
        self._publish()

    def offer_standby(self, person: Person, offered: bool = True) -> None:
        if offered and person not in self._offers:
            self._outbox.log(f"{person.name} offers a standby. To accept: standby {person.name}")
        self._offers.pop(person, None)
        if offered:
            self._offers[person] = None
        self._publish()

    def went_offline(self, person: Person) -> None:
        if person in self._key_holders or person in self._offers:
            self._key_holders.pop(person, None)
            self.offer_standby(person, offered=False)

    # Telling

    def greet(self, person: Person) -> None:
        if "organiser" in person.understands:
            self._outbox.tell(person, self._shown)

    def announce(self, text: str, by: str) -> None:
        self._outbox.tell_all(self._readers(newer=True), replies.Announcement(text, by))
        self._outbox.tell_all(self._readers(newer=False), as_chat(text))

    def explain_pause(self, people: Iterable[Person]) -> None:
        """To older clients, which would say that the table waits for a player."""
        reason = f": {self.state.reason}" if self.state.reason else "."
        text = f"The organiser has paused all games{reason}" if self.state.paused else "Play on!"
        older = [person for person in people if "organiser" not in person.understands]
        self._outbox.tell_all(older, as_chat(text))

    def _readers(self, newer: bool) -> list[Person]:
        return [p for p in self._people if ("organiser" in p.understands) == newer]

    def _view(self) -> replies.Party:
        state = self.state
        names = [*(p.name for p in state.organisers), *(p.name for p in self._key_holders)]
        return replies.Party(
            title=state.title,
            paused=state.paused,
            reason=state.reason,
            organisers=tuple(dict.fromkeys(names)),
            reserved=state.reserved,
            tournament_format=self._tournament_format,
            standby_offers=tuple(person.name for person in self._offers)[-_OFFERS_LISTED:],
        )

    def _publish(self) -> None:
        if (view := self._view()) != self._shown:
            self._shown = view
            self._outbox.tell_all(self._readers(newer=True), view)
