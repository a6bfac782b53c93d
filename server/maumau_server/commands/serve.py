"""Running the server."""

import argparse
import asyncio
import gc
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
from maumau_protocol.views import Settings

from ..game.pack import can_deal
from ..network.discovery import answer_searches
from ..network.host_log import host_log
from ..network.listener import Listener
from ..network.server import Access, Server
from ..options import Options, Pace
from ..saved import Setup
from ..store.store import Store
from .files import InputError
from .rules import rules_from

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> int:
    options = _options(args)
    folder = None if args.no_save else args.data
    with (
        closing(Listener(args.bind, args.port)) as listener,
        closing(Store(folder)) as store,
        host_log(),
    ):
        asyncio.run(_serve(args, options, listener, store))
    return 0


def _options(args: argparse.Namespace) -> Options:
    rules = rules_from(args)
    players = max(2, args.bots + 1, OpenTournament().table_size if args.tournament_at else 0)
    if not can_deal(rules, players):
        raise InputError(f"decks = {rules.decks} has too few cards to deal to {players} players.")
    setup = Setup(Settings(rules, args.turn_seconds), (args.bot_level,) * args.bots)
    pace = Pace(args.bot_delay, args.call_seconds)
    return Options(setup, args.bot_level, args.hints, args.tournament_at, pace=pace)


async def _serve(
    args: argparse.Namespace, options: Options, listener: Listener, store: Store
) -> None:
    password = args.password or os.environ.get("MAUMAU_PASSWORD")
    access = Access(password, not args.no_download, args.max_connections, args.max_per_address)
    server = Server(listener, store, options, access, None if args.no_save else args.data)
    stop = asyncio.Event()

    def ask_to_stop(*_: object) -> None:
        with suppress(RuntimeError):  # The loop has closed already.
            server.loop.call_soon_threadsafe(stop.set)

    # Not the loop's own signal handlers, which Windows lacks.
    signal.signal(signal.SIGINT, ask_to_stop)
    signal.signal(signal.SIGTERM, ask_to_stop)
    if args.child:
        print(json.dumps({"port": listener.port}), flush=True)
        threading.Thread(target=_await_parent, args=(ask_to_stop,), daemon=True).start()
    else:
        print(_invitation(listener, access, options), flush=True)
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


def _invitation(listener: Listener, access: Access, options: Options) -> str:
    addresses = listener.addresses(now=0)
    preset = options.setup.settings.rules.preset() or "house"
    who = "On this computer only, type" if is_loopback(listener.ip) else "Friends type"
    lines = [f"Mau-Mau is open on port {listener.port}, with {preset} rules. {who}:", ""]
    lines += [f"    maumau-client {address}" for address in addresses]
    if access.download:
        page = f"http://{Address.parse(addresses[0]).with_port}/"
        lines += ["", f"Whoever has only Python gets the client at {page}"]
    if access.password:
        lines += ["", "They will be asked for the password."]
    return "\n".join([*lines, "", "Ctrl-C stops the server."])
