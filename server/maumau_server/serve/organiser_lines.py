"""The organiser's words as lines of a terminal, and the answers to them."""

from maumau_protocol import organiser as organiser_words
from maumau_protocol.organiser import usage
from maumau_protocol.replies import Organised
from maumau_protocol.requests import Organise
from maumau_protocol.text import scrub
from maumau_protocol.views import Attendee

from ..lobby.admin_answers import ABOUT
from ..lobby.lobby import Lobby

USAGE = "\n".join(f"  {usage(word):16}  {about}" for word, about in ABOUT.items())
HELP = ("help", "?")
_LONGEST_LINE = 900  # Fits a frame, whatever the letters. The server says what is too long.


def request_from(line: str) -> Organise:
    return organiser_words.parse(scrub(line[:_LONGEST_LINE]))


def obey(lobby: Lobby, line: str, now: float) -> None:
    """A line typed into the server's terminal. The answer goes to its log."""
    if line.strip().lower() in HELP:
        lobby.outbox.log(f"The organiser's words:\n{USAGE}")
    elif line.strip():
        lobby.organise(request_from(line), lambda answer: lobby.outbox.log(describe(answer)), now)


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
