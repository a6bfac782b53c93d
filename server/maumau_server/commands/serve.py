"""`maumau-server` with no command: runs as a host or a standby, and changes between the two."""

import argparse
import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from maumau_protocol.link.address import DEFAULT_PORT, is_loopback
from maumau_protocol.organiser import OrganiserFile, read_organiser_file, write_organiser_file
from maumau_protocol.requests import OpenTournament
from maumau_protocol.system.command_line import DONE, run_loop
from maumau_protocol.system.files import UnreadableFile
from maumau_protocol.system.tasks import start_task

from ..context import Options
from ..game.dealing import can_deal
from ..network.certificate import Certificate
from ..network.listener import Listener, ListenError, answering_searches
from ..network.server import Server
from ..saved_format import Setup
from ..standby.folder import Computer, PartySettings, RoleFile, is_standby
from ..standby.follower import Follower, FollowOptions, ask_to_host
from ..standby.host import Primary, meet_others
from ..standby.roles import HOST, RETIRED, STANDBY
from ..standby.stream import StandbyError, follow_command, parse_code
from ..store.store import Store
from ..terminal import YES, Log, Terminal
from . import InputError, typed
from .host_prompt import HostPrompt
from .rules import settings_from

_ACCESS_FLAGS = "password", "download", "max_connections", "max_per_address", "encrypted_only"
_PARTY_FLAGS = "bot_level", "hints", "tournament_at", "tournament_format", "discovery"

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> int:
    with_flags = cache(partial(_settings, args))
    follow = _follow_options(args)
    flags = with_flags(PartySettings())  # This refuses wrong flags before any file is touched.
    folder = None if args.no_save else args.data

    async def main() -> None:
        certificate = Certificate.kept_in(folder)
        file, terminal = RoleFile(folder, certificate.key), Terminal(output.say, args.child)
        on_lan = flags.discovery and not is_loopback(listener.ip)
        computer = Computer(folder, store, certificate, file, listener, terminal, on_lan)
        with closing(listener):  # Its asyncio server must be closed while the loop runs.
            await _Program(computer, with_flags).run(follow)

    with (
        closing(_listen(args, folder)) as listener,
        closing(Log()) as output,
        closing(Store(folder)) as store,
    ):
        run_loop(main())
    return DONE


# The flags


def _settings(args: argparse.Namespace, party: PartySettings) -> PartySettings:
    """Apply the flags given on this command line to a party's settings, and keep the rest."""
    table, level = settings_from(args, party.setup.settings), args.bot_level or party.bot_level
    bots = (level,) * (len(party.setup.bots) if args.bots is None else args.bots)
    access = replace(party.access, **typed(args, *_ACCESS_FLAGS))
    party = replace(party, setup=Setup(table, bots), access=access, **typed(args, *_PARTY_FLAGS))
    players = max(2, len(bots) + 1, OpenTournament().table_size if party.tournament_at else 0)
    if not can_deal(table.rules, players):
        decks = table.rules.decks
        raise InputError(f"decks = {decks} has too few cards to deal to {players} players.")
    return replace(party, pace=replace(party.pace, **typed(args, "bot_delay")))


def _follow_options(args: argparse.Namespace) -> FollowOptions | None:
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
    return FollowOptions(args.follow, code, args.take_over_after)


def _listen(args: argparse.Namespace, folder: Path | None) -> Listener:
    try:
        return Listener(args.bind, args.port)
    except ListenError:
        if args.port != DEFAULT_PORT or not (args.follow or (folder and is_standby(folder))):
            raise
    return Listener(args.bind, 0)  # The players are told a standby's port, so any will do.


# The roles


class _Program:
    def __init__(
        self, computer: Computer, with_flags: Callable[[PartySettings], PartySettings]
    ) -> None:
        self._computer = computer
        self._file = computer.file
        self._terminal = computer.terminal
        self._with_flags = with_flags
        self._has_follow_flag = False
        self._prompt: HostPrompt | None = None  # While it hosts.

    async def run(self, follow: FollowOptions | None) -> None:
        self._task = asyncio.create_task(self._take_roles(follow))
        with (
            self._terminal.listening(self._interrupt, self._stop),
            suppress(asyncio.CancelledError),
        ):
            await self._task
        if self._file.role_state.role == HOST and self._computer.folder:
            log.info("Stopped. The same command resumes all games.")
        else:
            log.info("Stopped.")

    async def _take_roles(self, follow: FollowOptions | None) -> None:
        """Follow and host in turn, as the role changes, until the server stops."""
        computer, file = self._computer, self._file
        successor = None
        if file.role_state.partner and file.role_state.role != STANDBY:
            also_ask = [follow.host] if follow else []
            successor = await meet_others(computer, *also_ask)
            file.change(successor or file.role_state)
        role_state = file.role_state
        if follow and role_state.has_taken_over_with(follow.code):
            # This standby has taken over since it was first started with this --follow. Running the
            # same command again must resume its games.
            follow = None
        self._has_follow_flag = follow is not None
        if not follow and role_state.role == STANDBY and role_state.partner:
            follow = FollowOptions(file.addresses[0], role_state.partner.code)
        if not follow and role_state.role == RETIRED:
            if successor or not await self._agrees_to_host():
                raise StandbyError(self._why_not_hosting())
            file.change(role_state.take_over())
        has_every_move = role_state.role == HOST
        while True:
            if follow:
                has_every_move = await Follower(computer, follow).run()
                if not file.role_state.serves:
                    return
            primary = await self._host(has_every_move, taken_over=follow is not None)
            if file.role_state.role != STANDBY:
                break
            log.info("The host is still there, so this server is its standby again.")
        if file.role_state.role == RETIRED:
            self._terminal.tell_parent(standby="moved")
            if not primary.handed_over:
                raise StandbyError(self._why_not_hosting())
            log.info("The party has moved to %s. %s", file.addresses[0], self._how_to_follow())

    async def _agrees_to_host(self) -> bool:
        partner = self._file.role_state.partner
        if partner and partner.key:
            why, text = "moved_away", f"The party has moved to {self._file.addresses[0]}. "
            text += f"To fetch its later rounds, start the server there. {self._how_to_follow()}"
        else:
            why, text = "dismissed", "The party may be going on elsewhere: this computer has "
            text += "been dismissed, or its disk was too full to note a change of roles."
        question = "\n{copy} Host from it anyway? Type y and press Enter."
        ask_to_host(self._computer, why, text + question)
        return (await self._terminal.line() or "").lower() in YES

    def _why_not_hosting(self) -> str:
        if not self._file.addresses:
            return "This server does not host. To begin afresh, choose another folder with --data."
        return (
            f"The party is now hosted at {self._file.addresses[0]}, so this server stands down and "
            f"keeps its data. {self._how_to_follow()}"
        )

    def _how_to_follow(self) -> str:
        partner = self._file.role_state.partner
        command = follow_command(self._file.addresses[0], partner.code if partner else "CODE")
        return (
            "To be its standby, and so be able to take the party back, run this with the same "
            f"--data, or get a new code from its organiser:\n\n    {command}\n"
        )

    async def _host(self, has_every_move: bool, taken_over: bool) -> Primary:
        computer, listener = self._computer, self._computer.listener
        inherited, own = self._file.settings or PartySettings(), self._with_flags(PartySettings())
        if taken_over:
            self._terminal.said_yes()  # Discard what was typed while this was a standby.
        if self._has_follow_flag:  # The party's rules and password override the local flags.
            given = replace(inherited, discovery=inherited.discovery and own.discovery)
        else:
            given = self._with_flags(inherited)
        options = Options(
            setup=given.setup,
            bot_level=given.bot_level,
            hints=given.hints,
            tournament_at=given.tournament_at,
            tournament_format=given.tournament_format,
            pace=given.pace,
            solo=self._terminal.child and is_loopback(listener.ip),
        )
        server = Server(
            listener, computer.store, computer.certificate, options, given.access, computer.folder
        )
        if not has_every_move:
            server.room.skip_decisions()
        primary = Primary(computer, server, given)
        if computer.folder:
            _publish_key(computer.folder, server)
        await server.open()
        self._prompt = HostPrompt(computer, server, primary)
        self._terminal.tell_parent(port=listener.port)
        if taken_over:
            log.info("This server has taken over the party.")
            self._terminal.tell_parent(standby="hosting")
        if not self._terminal.child:
            self._prompt.invite(own_password=given.access.password == own.access.password)
        with ExitStack() as stack:
            stack.callback(start_task(self._prompt.obey_lines()).cancel)
            try:
                if given.discovery:
                    stack.enter_context(answering_searches(listener, server.info))
            except OSError as error:
                log.warning("Friends must type the address: discovery is off (%s).", error.strerror)
            await primary.run()
        self._prompt = None
        if not primary.handed_over:  # After a hand-over the standby has every change.
            server.dispatcher.saver.finish()
        return primary

    def _interrupt(self) -> None:
        if self._prompt:
            self._prompt.interrupt()
        else:
            self._task.cancel()

    def _stop(self) -> None:
        if self._prompt:
            self._prompt.stop()
        else:
            self._task.cancel()


def _publish_key(folder: Path, server: Server) -> None:
    """Write the organiser's key and the server's address to the folder, for `admin` to use.

    Whoever can read the folder is therefore an organiser.
    """
    listener, moderation = server.listener, server.room.moderation
    host = "127.0.0.1" if listener.everywhere else listener.ip
    identity, fingerprint = server.admission.identity, server.certificate.fingerprint
    try:
        write_organiser_file(
            folder, OrganiserFile(identity, host, listener.port, moderation.key, fingerprint)
        )
    except OSError as error:
        log.warning("`maumau-server admin` may not find this server (%s).", error.strerror)
        with suppress(UnreadableFile):
            if earlier := read_organiser_file(folder):
                moderation.key = earlier.key or moderation.key
