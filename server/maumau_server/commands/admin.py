"""`admin`: the organiser's words, sent to the server that runs on a data folder."""

import argparse
import json
import sys
from dataclasses import asdict, replace

from maumau_protocol import Address, LinkError
from maumau_protocol.link import tls
from maumau_protocol.link.channel import Channel
from maumau_protocol.organiser import (
    OrganiserFile,
    read_organiser_file,
)
from maumau_protocol.replies import Organised
from maumau_protocol.requests import Organise
from maumau_protocol.system import event_loop
from maumau_protocol.system.command_line import DONE, FAILED, WRONG_USAGE

from .organiser_lines import HELP, USAGE, describe, request_from

_MISTYPED = ("unknown_word", "no_such_name", "needs_argument", "bad_text")


async def _ask(file: OrganiserFile, request: Organise) -> Organised:
    channel = await Channel.open(Address(file.host, file.port))
    try:
        # Another server may have the port by now, and must not learn the key.
        if tls.fingerprint(channel.key) != file.fingerprint:
            raise LinkError("not_maumau")
        channel.send(replace(request, key=file.key))
        while not isinstance(answer := await channel.answer(), Organised):
            pass
        return answer
    finally:
        channel.close()


def run(args: argparse.Namespace) -> int:
    request = request_from(" ".join(args.words))
    if request.do in HELP:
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
