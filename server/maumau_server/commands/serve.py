"""Running the server."""

import argparse
import asyncio
import gc
import hashlib
import json
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress

from maumau_protocol.address import Address, is_loopback
from maumau_protocol.requests import OpenTournament
from maumau_protocol.support import event_loop

from ..game.pack import can_deal
from ..network.certificate import Certificate
from ..network.discovery import answer_searches
from ..network.entrance import Access
from ..network.host_log import host_log
from ..network.listener import Listener
from ..network.server import Server
from ..options import Options, Pace
from ..saved import Setup
from ..store.store import Store
from .files import InputError
from .rules import settings_from

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> int:
    options = _options(args)
    folder = None if args.no_save else args.data
    with (
        closing(Listener(args.bind, args.port)) as listener,
        closing(Store(folder)) as store,
    ):
        certificate = Certificate.kept_in(folder)
        with host_log() as say:
            event_loop.run(_serve(args, options, listener, store, certificate, say))
    return 0


def _options(args: argparse.Namespace) -> Options:
    settings = settings_from(args)
    rules = settings.rules
    players = max(2, args.bots + 1, OpenTournament().table_size if args.tournament_at else 0)
    if not can_deal(rules, players):
        raise InputError(f"decks = {rules.decks} has too few cards to deal to {players} players.")
    setup = Setup(settings, (args.bot_level,) * args.bots)
    pace = Pace(args.bot_delay, args.call_seconds)
    return Options(setup, args.bot_level, args.hints, args.tournament_at, pace=pace)


async def _serve(
    args: argparse.Namespace,
    options: Options,
    listener: Listener,
    store: Store,
    certificate: Certificate,
    say: Callable[[str], None],
) -> None:
    password = args.password or os.environ.get("MAUMAU_PASSWORD")
    access = Access(
        password,
        not args.no_download,
        args.max_connections,
        args.max_per_address,
        args.encrypted_only,
    )
    folder = None if args.no_save else args.data
    server = Server(listener, store, certificate, options, access, folder)
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def ask_to_stop(*_: object) -> None:
        with suppress(RuntimeError):  # The loop has closed already.
            loop.call_soon_threadsafe(stop.set)

    # Not the loop's own signal handlers, which Windows lacks.
    signal.signal(signal.SIGINT, ask_to_stop)
    signal.signal(signal.SIGTERM, ask_to_stop)
    if args.child:
        say(json.dumps({"port": listener.port}))
        threading.Thread(target=_await_parent, args=(ask_to_stop,), daemon=True).start()
    else:
        say(_invitation(server))
        if server.handout:
            server.handout.zipapp().add_done_callback(_log_checksum)
    if not args.no_discovery:
        try:
            answer_searches(listener, server.info)
        except OSError as error:
            log.warning("Friends must type the address: discovery is off (%s).", error.strerror)
    gc.freeze()  # The collector need not look at the code again.
    await server.run(stop)
    log.info("Stopped." if args.no_save else "Stopped. The same command resumes all games.")


def _await_parent(then: Callable[[], None]) -> None:
    with suppress(OSError):
        while os.read(sys.stdin.fileno(), 1024):
            pass
    then()


def _invitation(server: Server) -> str:
    listener, access = server.listener, server.entrance.access
    addresses = [Address.parse(address) for address in listener.addresses()]
    preset = server.lobby.options.setup.settings.rules.preset() or "house"
    who = "On this computer only, type" if is_loopback(listener.ip) else "Friends type"
    lines = [f"Mau-Mau is open on port {listener.port}, with {preset} rules. {who}:", ""]
    lines += [f"    maumau-client {address.for_shell}" for address in addresses]
    if access.download:
        pages = " or ".join(f"http://{address.with_port}/" for address in addresses)
        lines += ["", f"Whoever has only Python gets the client at {pages}"]
    if access.password:
        lines += ["", "They will be asked for the password."]
    lines += ["", f"Play is encrypted. The fingerprint is {server.certificate.fingerprint}"]
    return "\n".join([*lines, "", "Ctrl-C stops the server."])


def _log_checksum(zipapp: asyncio.Future[bytes]) -> None:
    if error := zipapp.exception():
        log.error("The client download could not be built: %s", error)
    else:
        log.info("SHA-256 of maumau.pyz: %s", hashlib.sha256(zipapp.result()).hexdigest())
