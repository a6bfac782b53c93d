"""The organiser's words from a terminal: the server's own, or another with `admin`."""

import argparse
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

from maumau_protocol import Address, LinkError, tls
from maumau_protocol.channel import Channel
from maumau_protocol.replies import Organised
from maumau_protocol.requests import Organise
from maumau_protocol.support import event_loop, organiser_words
from maumau_protocol.support.command_line import DONE, FAILED, WRONG_USAGE
from maumau_protocol.support.organiser_file import (
    OrganiserFile,
    read_organiser_file,
    write_organiser_file,
)
from maumau_protocol.support.organiser_words import usage
from maumau_protocol.text import scrub
from maumau_protocol.views import Attendee

from ..lobby.admin_answers import ABOUT
from ..lobby.lobby import Lobby
from ..network.server import Server

USAGE = "\n".join(f"  {usage(word):16}  {about}" for word, about in ABOUT.items())
_HELP = ("help", "?")
_MISTYPED = ("unknown_word", "no_such_name", "needs_argument", "bad_text")
_LONGEST_LINE = 900  # Fits a frame, whatever the letters. The server says what is too long.


def publish_key(folder: Path, server: Server) -> None:
    """Raises OSError."""
    listener = server.listener
    content = OrganiserFile(
        server=server.entrance.identity,
        host="127.0.0.1" if listener.everywhere and listener.ip != "::1" else listener.ip,
        port=listener.port,
        key=server.lobby.party.state.key,
        fingerprint=server.certificate.fingerprint,
    )
    write_organiser_file(folder, content)


def _request(line: str) -> Organise:
    return organiser_words.parse(scrub(line[:_LONGEST_LINE]))


def obey(lobby: Lobby, line: str, now: float) -> None:
    """A line typed into the server's terminal. The answer goes to its log."""
    if line.strip().lower() in _HELP:
        lobby.outbox.log(f"The organiser's words:\n{USAGE}")
    elif line.strip():
        lobby.organise(_request(line), lambda answer: lobby.outbox.log(describe(answer)), now)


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
    channel = await Channel.open(Address(file.host, file.port))
    try:
        # Another server may have the port by now, and must not learn the key.
        if channel.key is None or tls.fingerprint(channel.key) != file.fingerprint:
            raise LinkError("not_maumau")
        channel.send(replace(request, key=file.key))
        while not isinstance(answer := await channel.answer(), Organised):
            pass
        return answer
    finally:
        channel.close()


def run(args: argparse.Namespace) -> int:
    request = _request(" ".join(args.words))
    if request.do in _HELP:
        print(USAGE)
        return DONE
    try:
        if (file := read_organiser_file(args.data)) is None:
            raise LinkError("refused")
        answer = event_loop.run(_ask(file, replace(request, confirm=request.confirm or args.yes)))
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
