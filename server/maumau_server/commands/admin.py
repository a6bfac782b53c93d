"""Organiser commands as lines of text: typed into the server, or sent to it by `admin`."""

import argparse
import json
import sys
from contextlib import closing
from dataclasses import asdict, replace

from maumau_protocol import Address, LinkError
from maumau_protocol.link import tls
from maumau_protocol.link.channel import Channel
from maumau_protocol.organiser import (
    OrganiserFile,
    parse,
    read_organiser_file,
    usage,
)
from maumau_protocol.replies import Organised
from maumau_protocol.requests import Organise
from maumau_protocol.system.command_line import DONE, FAILED, WRONG_USAGE, run_loop
from maumau_protocol.text import scrub
from maumau_protocol.views import Attendee

from ..room import organiser
from ..room.room import Room

_MISTYPED = ("unknown_word", "no_such_name", "needs_argument", "bad_text")
USAGE = "\n".join(
    f"  {usage(word):16}  {command.about}" for word, command in organiser.COMMANDS.items()
)
HELP = ("help", "?")
# A line of this length fits a frame in any alphabet. It is cut silently, since the server itself
# refuses arguments that are too long.
_LONGEST_LINE = 900


def request_from(line: str) -> Organise:
    return parse(scrub(line[:_LONGEST_LINE]))


def obey_line(room: Room, line: str, now: float) -> None:
    """Run a line typed into the server's terminal, and write the answer to its log."""
    if line.strip().lower() in HELP:
        room.outbox.log(f"Organiser commands:\n{USAGE}")
    elif line.strip():
        organiser.obey(
            room, request_from(line), None, lambda answer: room.outbox.log(describe(answer)), now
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


async def _ask(file: OrganiserFile, request: Organise) -> Organised:
    with closing(await Channel.open(Address(file.host, file.port))) as channel:
        # Another server may have the port by now, and must not learn the key.
        if tls.fingerprint(channel.key) != file.fingerprint:
            raise LinkError("not_maumau")
        channel.send(replace(request, key=file.key))
        while not isinstance(answer := await channel.answer(), Organised):
            pass
        return answer


def run(args: argparse.Namespace) -> int:
    request = request_from(" ".join(args.words))
    if request.do in HELP:
        print(USAGE)
        return DONE
    try:
        if (file := read_organiser_file(args.data)) is None:
            raise LinkError("refused")
        answer = run_loop(_ask(file, replace(request, confirm=request.confirm or args.yes)))
    except LinkError as error:
        none = f"No server answers for {args.data}: start it, or name its folder with --data."
        print(error.bye.text if error.bye else none, file=sys.stderr)
        return FAILED
    if answer.code != "done":
        print(answer.text, file=sys.stderr)
        return WRONG_USAGE if answer.code in _MISTYPED else FAILED
    if not args.json:
        print(describe(answer))
    elif answer.do == "who":
        print(json.dumps({"people": list(map(asdict, answer.people)), "banned": answer.names}))
    else:
        print(json.dumps({"text": answer.text, "name": answer.name, "secret": answer.secret}))
    return DONE
