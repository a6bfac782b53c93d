"""Organiser commands as lines of a terminal, and the answers to them."""

from maumau_protocol import organiser as organiser_words
from maumau_protocol.organiser import usage
from maumau_protocol.replies import Organised
from maumau_protocol.requests import Organise
from maumau_protocol.text import scrub
from maumau_protocol.views import Attendee

from ..party import organiser
from ..party.party import Party

USAGE = "\n".join(f"  {usage(word):16}  {it.about}" for word, it in organiser.COMMANDS.items())
HELP = ("help", "?")
_LONGEST_LINE = 900  # Fits a frame, whatever the letters. The server says what is too long.


def request_from(line: str) -> Organise:
    return organiser_words.parse(scrub(line[:_LONGEST_LINE]))


def obey(party: Party, line: str, now: float) -> None:
    """A line typed into the server's terminal. The answer goes to its log."""
    if line.strip().lower() in HELP:
        party.outbox.log(f"Organiser commands:\n{USAGE}")
    elif line.strip():
        party.clock.set(now)
        organiser.obey(
            party, request_from(line), None, lambda told: party.outbox.log(describe(told))
        )


def describe(answer: Organised) -> str:
    if (answer.do, answer.code) != ("who", "done"):
        return answer.text
    lines = [f"People here: {len(answer.people)}", *map(_attendee, answer.people)]
    if answer.names:
        lines.append(f"Banned: {', '.join(answer.names)}")
    return "\n".join(lines)


def _attendee(person: Attendee) -> str:
    where = f"{'watching' if person.watching else 'at'} {person.table}" if person.table else "lobby"
    notes = [note for note in ("offline", "organiser", "muted", "hidden") if getattr(person, note)]
    # The address comes first, where the width of a name cannot bend the column.
    return f"  {person.address or '-':15}  {person.name} ({', '.join([where, *notes])})"
