"""What an organiser is told, and what anyone is told about the server."""

from collections.abc import Iterator

from maumau_protocol import Address, replies
from maumau_protocol.organiser import usage
from maumau_protocol.views import Attendee

from .party import some_names
from .words import Words


def whereabouts(words: Words, person: Attendee) -> str:
    if person.table is None:
        return words("who.lobby")
    return words("who.watching", table=person.table) if person.watching else person.table


def marks(words: Words, person: Attendee) -> list[str]:
    held = {"offline": person.offline, "organiser": person.organiser, "muted": person.muted}
    return [words(f"who.{mark}") for mark, has in held.items() if has]


def _who(words: Words, answer: replies.Organised) -> Iterator[str]:
    for person in answer.people:
        facts = [whereabouts(words, person), person.address, *marks(words, person)]
        yield f"{person.name}: {', '.join(filter(None, facts))}."
    if answer.names:
        yield words("who.banned_names", names=", ".join(answer.names))


def outcome(words: Words, answer: replies.Organised, address: Address) -> list[str]:
    """Word the answer to a command. `address` is the one at which friends reach the server."""
    if answer.code != "done":
        return [_failure(words, answer)]
    if answer.do == "who":
        return list(_who(words, answer))
    if answer.do == "move":
        return move_code(words, answer.name, answer.secret, address)
    if answer.secret:
        return [words("organised.standby_command"), answer.secret]
    names = some_names(words, answer.names)
    return [words.form("organised.done", answer.do, name=answer.name, names=names)]


def _failure(words: Words, answer: replies.Organised) -> str:
    if answer.code in ("unknown_word", "no_such_name"):
        near = words("nearest", name=answer.name) if answer.name else ""
        return f"{words.form(f'organised.{answer.code}', answer.do)} {near}".strip()
    if answer.code == "needs_argument":
        return words("plain.usage", usage=usage(answer.do))
    names = some_names(words, answer.names)
    if answer.code == "mid_round":
        return words("tournament.mid_round", names=names)
    refusal = words.form("refused", answer.code, code=answer.code)
    return words.form("organised", answer.code, names=names, refusal=refusal)


def move_code(words: Words, name: str, code: str, address: Address) -> list[str]:
    command = f"maumau-client {address.for_shell} --code {code}"
    return [words("move.code", name=name, code=code), command]
