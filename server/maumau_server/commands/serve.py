"""Running the server: as the host, as a standby, or as one after the other."""

import argparse
import asyncio
import logging
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from maumau_protocol.address import DEFAULT_PORT, Address, is_loopback
from maumau_protocol.requests import OpenTournament
from maumau_protocol.support import event_loop
from maumau_protocol.support.command_line import DONE

from ..game.pack import can_deal
from ..network.entrance import Access
from ..network.host_log import host_log
from ..network.listener import Listener, ListenError
from ..options import Pace
from ..saved import Setup
from ..standby.codes import follow_command, parse_code
from ..standby.follower import Follower, Orders, StandbyError
from ..standby.role import RoleFile
from ..standby.settings import PartySettings
from ..standby.succession import Departure, Takeover, Why
from .files import InputError
from .garbage import collect_rarely
from .hosting import Hosting
from .rules import settings_from
from .terminal import Terminal

_TAKE_OVER = ("y", "yes", "take-over")

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> int:
    settings, orders = _settings(args), _orders(args)
    folder = None if args.no_save else args.data
    with closing(_listen(args)) as listener, host_log() as say:

        async def main() -> None:
            terminal = Terminal(say, args.child)
            collecting = asyncio.create_task(collect_rarely())
            await _Roles(folder, listener, terminal, not args.no_discovery).run(settings, orders)
            collecting.cancel()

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
        Pace(args.bot_delay, args.call_seconds),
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


class _Roles:
    """Passes what the terminal says to whichever of the two roles the server has."""

    def __init__(
        self, folder: Path | None, listener: Listener, terminal: Terminal, discovery: bool
    ) -> None:
        self._folder = folder
        self._file = RoleFile(folder)
        self._listener = listener
        self._terminal = terminal
        self._discovery = discovery
        self._hosting: Hosting | None = None
        self._follower: Follower | None = None
        self._stop = asyncio.Event()

    async def run(self, settings: PartySettings, orders: Orders | None) -> None:
        with (
            closing(self._listener),  # While the loop still runs.
            self._terminal.listening(self._line, self._interrupt, self._ask_to_stop),
        ):
            departure = await (self._stand_by(orders) if orders else self._host(settings, None))
        if departure:
            self._see_off(departure)
        elif self._folder and not self._file.role.is_copy:
            log.info("Stopped. The same command resumes all games.")
        else:
            log.info("Stopped.")

    async def _stand_by(self, orders: Orders) -> Departure | None:
        role = self._file.role
        if role.settings and not role.is_copy and role.joined_with == orders.code:
            # It took over before it was stopped, and this is "the same command".
            departure = await self._host(role.settings, None)
            if not departure or departure.why is not Why.FOUND_HOSTED:
                return departure
            orders = orders._replace(host=departure.to)
        self._terminal.tell_parent(port=self._listener.port)
        while takeover := await self._follow(orders):
            assert self._file.role.settings
            departure = await self._host(self._file.role.settings, takeover)
            if not departure or departure.why is not Why.STEPPED_BACK:
                return departure
            log.info("The host is still there, so this server is its standby again.")
            orders = orders._replace(host=departure.to)
        return None

    async def _host(self, settings: PartySettings, takeover: Takeover | None) -> Departure | None:
        settings = replace(settings, discovery=settings.discovery and self._discovery)
        self._hosting = Hosting(self._folder, self._file, self._listener, settings, self._terminal)
        if self._stop.is_set():
            self._hosting.stop()
        try:
            return await self._hosting.run(takeover)
        finally:
            self._hosting = None

    async def _follow(self, orders: Orders) -> Takeover | None:
        assert self._folder
        on_lan = self._discovery and not is_loopback(self._listener.ip)
        self._follower = Follower(
            self._folder, self._file, self._listener, orders, on_lan, self._report
        )
        try:
            return await self._follower.run(self._stop)
        finally:
            self._follower = None

    def _report(self, state: str, host: Address) -> None:
        self._terminal.tell_parent(standby=state)
        if state == "following":
            log.info("Following %s with a live copy, on port %d.", host, self._listener.port)
        else:
            log.warning(
                "The host %s is silent. If its computer is really gone, take over the party? "
                "Type y and press Enter. Until then this server keeps trying.",
                host,
            )

    def _see_off(self, departure: Departure) -> None:
        if departure.why is not Why.FOUND_HOSTED:
            self._terminal.tell_parent(standby="moved")
        role = self._file.role
        code = role.used.code if role.used and not role.is_copy else role.joined_with
        command = follow_command(departure.to, code or "CODE")
        how = (
            "To be its standby, run this with the same --data, or get a new code from its "
            f"organiser:\n\n    {command}\n"
        )
        if departure.why is Why.HANDED_OVER:
            log.info("The party has moved to %s. %s", departure.to, how)
        else:
            raise StandbyError(
                f"The party is now hosted at {departure.to}, so this server stands down and keeps "
                f"its data. {how}"
            )

    def _line(self, typed: str) -> None:
        if self._hosting:
            self._hosting.line(typed)
        elif self._follower and typed.lower() in _TAKE_OVER:
            self._follower.take_over()

    def _interrupt(self) -> None:
        if self._hosting:
            self._hosting.interrupt()
        else:
            self._ask_to_stop()

    def _ask_to_stop(self) -> None:
        self._stop.set()
        if self._hosting:
            self._hosting.stop()
