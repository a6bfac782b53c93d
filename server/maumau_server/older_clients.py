"""Keeping clients of the first release away from what they would misread.

Such a client drops the connection on a joker, and takes unknown rules for classic ones.
"""

from dataclasses import replace

from maumau_protocol.cards import JOKER
from maumau_protocol.events import Dealt, Event, Played, Said
from maumau_protocol.replies import Bye
from maumau_protocol.rules import Rules
from maumau_protocol.views import TableView

from .person import Person
from .refusal import Refusal

_GET_IT = "Get it from the host's download page"
SEAT_NEEDS_NEWER = Bye("client_too_old", f"Your game here needs the newer client. {_GET_IT}.")


def as_chat(text: str) -> Said:
    """The one way to put a sentence on such a client's screen. No player's name is so long."""
    return Said("Mau-Mau (this server)", text)


NEEDS_NEWER = as_chat(f"A game here needs the newer client. {_GET_IT}, or open a table.")


def can_play(person: Person, rules: Rules) -> bool:
    return "card_table" in person.understands or rules.is_released()


def check_can_play(person: Person, rules: Rules) -> None:
    if not can_play(person, rules):
        raise Refusal("client_too_old")


def without_jokers(events: tuple[Event, ...]) -> tuple[Event, ...]:
    """A table's log may reach back to before its rules changed."""
    return tuple(event for event in events if not _shows_joker(event))


def _shows_joker(event: Event) -> bool:
    if isinstance(event, Dealt):
        return JOKER in (event.top, *event.covered)
    return isinstance(event, Played) and event.card == JOKER


def without_joker_result(view: TableView) -> TableView:
    result = view.result
    if result and (result.top == JOKER or any(JOKER in hand for hand in result.hands)):
        return replace(view, result=None)
    return view
