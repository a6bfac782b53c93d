"""One organiser command on its way: what it names, and the answer that it gets."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from maumau_protocol.codes import DeclinedCode
from maumau_protocol.replies import Outcome
from maumau_protocol.requests import Organise
from maumau_protocol.rules.spelling import nearest
from maumau_protocol.text import MAX_CHAT, name_key, tidy_chat
from maumau_protocol.views import Attendee

from ..people import Person
from ..refusal import Refusal
from .moderation import Standby
from .room import Room


class Answer(NamedTuple):
    """The fields of an `Organised` reply that a handler fills in."""

    code: Outcome = "done"
    name: str = ""
    names: tuple[str, ...] = ()
    secret: str = ""
    people: tuple[Attendee, ...] = ()
    text: str | None = None  # In place of the command's usual sentence.


class Declined(Exception):
    """The command is not carried out, and nothing has changed."""

    def __init__(self, code: DeclinedCode, name: str = "", names: tuple[str, ...] = ()) -> None:
        super().__init__(code)
        self.answer = Answer(code, name, names)


def unknown(code: DeclinedCode, given: str, known: Collection[str]) -> Declined:
    """Suggests the nearest of the known words or names."""
    return Declined(code, name=nearest(given, known) if known else "")


def check_word(given: str, known: Collection[str]) -> None:
    if given not in known:
        raise unknown("unknown_word", given, known)


@dataclass(frozen=True)
class Order:
    """One command, as its handler gets it. `by` is None for the server's terminal."""

    room: Room
    request: Organise
    by: Person | None
    answer_later: Callable[[Answer], None]

    def text(self, longest: int = MAX_CHAT) -> str:
        if len(text := tidy_chat(self.request.argument)) > longest:
            raise Declined("bad_text")
        return text

    def person(self) -> Person:
        """Return the person whom the argument names, even if they have just left."""
        people, name = self.room.people, self.request.argument
        if person := people.lately().get(name_key(name)):
            return person
        raise unknown("no_such_name", name, [person.name for person in people])

    def other_person(self) -> Person:
        if (person := self.person()) is self.by:
            raise Refusal("not_yourself")
        return person

    def standby(self) -> Standby:
        if self.room.moderation.standby is None:
            raise Declined("no_standby")
        return self.room.moderation.standby
