"""`maumau-server` with no command: from its flags to a running server."""

import argparse
import os
from contextlib import closing

from maumau_protocol.link.address import DEFAULT_PORT
from maumau_protocol.requests import OpenTournament
from maumau_protocol.system import event_loop
from maumau_protocol.system.command_line import DONE

from ..context import Pace
from ..game.ruleset import can_deal
from ..network.admission import Access
from ..network.host_log import host_log
from ..network.listener import Listener, ListenError
from ..saved_format import Setup
from ..serve.roles import Roles
from ..serve.terminal import Terminal
from ..standby.follow_code import parse_code
from ..standby.follower import Orders
from ..standby.settings import PartySettings
from .files import InputError
from .rules import settings_from


def run(args: argparse.Namespace) -> int:
    settings, orders = _settings(args), _orders(args)
    folder = None if args.no_save else args.data
    with closing(_listen(args)) as listener, host_log() as say:

        async def main() -> None:
            terminal = Terminal(say, args.child)
            await Roles(folder, listener, terminal, not args.no_discovery).run(settings, orders)

        event_loop.run(main())
    return DONE


def _settings(args: argparse.Namespace) -> PartySettings:
    table = settings_from(args)
    players = max(2, args.bots + 1, OpenTournament().table_size if args.tournament_at else 0)
    if not can_deal(table.rules, players):
        decks = table.rules.decks
        raise InputError(f"decks = {decks} has too few cards to deal to {players} players.")
    access = Access(
        args.password or os.environ.get("MAUMAU_PASSWORD"),
        not args.no_download,
        args.max_connections,
        args.max_per_address,
        args.encrypted_only,
    )
    return PartySettings(
        Setup(table, (args.bot_level,) * args.bots),
        access,
        Pace(args.bot_delay),
        args.bot_level,
        args.hints,
        args.tournament_at,
        args.tournament_format,
        discovery=not args.no_discovery,
    )


def _orders(args: argparse.Namespace) -> Orders | None:
    if args.follow is None:
        if args.code or args.take_over_after is not None:
            raise InputError("--code and --take-over-after go with --follow.")
        return None
    if args.no_save:
        raise InputError("A standby keeps its copy on disk, so --follow cannot go with --no-save.")
    try:
        code = parse_code(args.code or os.environ.get("MAUMAU_CODE", ""))
    except ValueError:
        raise InputError(
            "--follow needs a --code of 16 letters and digits: `maumau-server admin standby` on "
            "the host prints the whole command."
        ) from None
    return Orders(args.follow, code, args.take_over_after)


def _listen(args: argparse.Namespace) -> Listener:
    try:
        return Listener(args.bind, args.port)
    except ListenError:
        if args.follow is None or args.port != DEFAULT_PORT:
            raise
    return Listener(args.bind, 0)  # The players are told a standby's port, so any will do.
