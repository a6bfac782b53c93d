"""What organisers have decided: roles, bans, mutes, the pause, and codes for changing computers."""

import hmac
import math
import secrets
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Protocol

from maumau_protocol import replies
from maumau_protocol.codes import DeclinedCode
from maumau_protocol.text import name_key, tidy

from ..context import Context
from ..people import Connection, Person
from ..saved_format import Sanction, SavedMoveCode, SavedParty

CODE_SECONDS = 10 * 60
_MOST_CODES = 1000
_OFFERS_LISTED = 10


class Offer(Protocol):
    @property
    def code(self) -> str: ...
    @property
    def command(self) -> str: ...


class Standby(Protocol):
    """The network's side of keeping a second computer ready."""

    def invite(self, name: str | None) -> Offer: ...
    def dismiss(self, name: str | None = None) -> bool:
        """Dismiss the standby, or only this guest's. False if there is no standby or code."""

    def hand_over(self, done: Callable[[DeclinedCode | None], None]) -> None: ...


def falls_under(sanctions: Iterable[Sanction], token_hash: str, link: Connection | None) -> bool:
    """Whether a sanction applies to this token, or to the address of the `link`."""
    address = link.ip if link and not link.local else None
    return any(
        token_hash == sanction.token_hash
        or (address and address == sanction.address and token_hash not in sanction.spared)
        for sanction in sanctions
    )


class Moderation:
    def __init__(self, saved: SavedParty | None, context: Context) -> None:
        self.state = saved or SavedParty()
        self.key = secrets.token_hex(16)  # Whoever shows it is an organiser. It is never saved.
        self.standby: Standby | None = None
        self._context = context
        self._clock = context.clock
        self._clock.paused = self.state.paused
        self._key_holders: dict[Person, None] = {}  # Online, and have shown the folder's key.
        self._offers: dict[Person, None] = {}  # Who has offered their computer as the standby.
        # A restart gives each code its time afresh.
        self._expiry = {
            code.code: self._clock.real + CODE_SECONDS for code in self.state.move_codes
        }
        self.view = self._view()

    def change(self, **changes: Any) -> None:
        self.set_state(replace(self.state, **changes))

    def set_state(self, state: SavedParty) -> None:
        self.state, self._clock.paused = state, state.paused
        self._context.outbox.save(state)
        self._tell_everyone()

    # Who may do what

    def is_key(self, key: str | None) -> bool:
        return hmac.compare_digest((key or "").encode(), self.key.encode())

    def is_organiser(self, person: Person) -> bool:
        return person.player in self.state.organisers or person in self._key_holders

    def is_muted(self, person: Person) -> bool:
        return falls_under(self.state.muted, person.token_hash, person.connection)

    # What lasts only while someone is online

    def add_key_holder(self, person: Person) -> None:
        self._key_holders[person] = None
        self._tell_everyone()

    def offer_standby(self, person: Person, offered: bool = True) -> None:
        if offered and person not in self._offers:
            name = person.name
            self._context.outbox.log(f"{name} offers a standby. To accept: standby {name}")
        self._offers.pop(person, None)
        if offered:
            self._offers[person] = None
        self._tell_everyone()

    def went_offline(self, person: Person) -> None:
        if person in self._key_holders or person in self._offers:
            self._key_holders.pop(person, None)
            self.offer_standby(person, offered=False)

    # Move codes

    def issue_code(self, person: Person, by: Person | None = None) -> str:
        """Return a new move code for this person. Their earlier one stops working."""
        digits = f"{self._context.options.chance.deals.randrange(10**6):06}"
        code = SavedMoveCode(person.name, person.token_hash, digits, by.name if by else "")
        others = [c for c in self.state.move_codes if name_key(c.name) != name_key(person.name)]
        self._expiry[digits] = self._clock.real + CODE_SECONDS
        self.change(move_codes=(*others[1 - _MOST_CODES :], code))
        return digits

    def find_code(self, name: str, typed: str) -> SavedMoveCode | None:
        self.tick()
        digits = "".join(str(int(char)) for char in tidy(typed) if char.isdecimal())
        codes = (code for code in self.state.move_codes if name_key(code.name) == name_key(name))
        return next((code for code in codes if hmac.compare_digest(code.code, digits)), None)

    def void_codes(self, void: Callable[[SavedMoveCode], bool]) -> None:
        self.change(move_codes=tuple(code for code in self.state.move_codes if not void(code)))
        self._expiry = {code.code: self._expiry[code.code] for code in self.state.move_codes}

    def deadline(self) -> float:
        codes = self.state.move_codes  # Oldest first.
        return self._expiry[codes[0].code] if codes else math.inf

    def tick(self) -> None:
        if self.deadline() <= self._clock.real:
            self.void_codes(lambda code: self._expiry[code.code] <= self._clock.real)

    # Telling

    def _view(self) -> replies.Party:
        state = self.state
        names = [*(p.name for p in state.organisers), *(p.name for p in self._key_holders)]
        return replies.Party(
            title=state.title,
            paused=state.paused,
            reason=state.reason,
            organisers=tuple(dict.fromkeys(names)),
            reserved=state.reserved,
            tournament_format=self._context.options.tournament_format,
            standby_offers=tuple(person.name for person in self._offers)[-_OFFERS_LISTED:],
        )

    def _tell_everyone(self) -> None:
        if (view := self._view()) != self.view:
            self.view = view
            self._context.outbox.tell_all(self._context.people, view)
