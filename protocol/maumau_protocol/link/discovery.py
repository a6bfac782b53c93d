"""Finding servers on the LAN: a client asks by UDP broadcast, and servers answer."""

import asyncio
import selectors
import socket
import time
from contextlib import ExitStack, suppress
from typing import NamedTuple

from ..codec import GREETING_LIMITS, ProtocolError, pack, read, unpack
from ..replies import ServerInfo
from ..requests import VERSION, Probe
from ..system.computer import lan_addresses
from .address import DEFAULT_PORT, Address, is_loopback

DISCOVERY_PORT = DEFAULT_PORT
MAX_DATAGRAM = 1024
SEARCH_SECONDS = 0.45

# Servers never answer with more bytes than they were asked with, so they amplify no flood.
QUESTION = pack(Probe(VERSION, padding="." * 256))

_ASKS = 3  # Wi-Fi loses broadcasts.
_MAX_SERVERS = 100


class Found(NamedTuple):
    address: Address
    info: ServerInfo


def is_question(datagram: bytes) -> bool:
    try:
        return unpack(datagram, GREETING_LIMITS).get("type") == Probe.tag
    except ProtocolError:
        return False


def search(seconds: float = SEARCH_SECONDS) -> list[Found]:
    """Ask on every interface and list each server once. Blocks for `seconds`."""
    found: dict[object, Found] = {}
    sources = lan_addresses() or ["0.0.0.0"]  # With no adapter found, the system picks one.
    targets = {"127.0.0.1": "127.0.0.1"} | dict.fromkeys(sources, "255.255.255.255")
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        askers = {}
        for source, target in targets.items():
            # Binding picks the interface. One that fails must not stop the others.
            with suppress(OSError):
                asker = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
                asker.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
                asker.setblocking(False)
                asker.bind((source, 0))
                selector.register(asker, selectors.EVENT_READ, asker)
                askers[asker] = target
        for _ in range(_ASKS):
            for asker, target in askers.items():
                with suppress(OSError):
                    asker.sendto(QUESTION, (target, DISCOVERY_PORT))
            end = time.monotonic() + seconds / _ASKS
            while (left := end - time.monotonic()) > 0:
                for key, _ in selector.select(left):
                    _take_answer(key.data, found)
    return sorted(found.values(), key=lambda server: (server.info.name, server.address))


async def look_for(identity: str, generation: int = 0) -> list[Address]:
    """Search the LAN for servers that claim this id and at least this generation.

    Anyone can claim an id, so the caller must still check their keys.
    """
    found = await asyncio.to_thread(search, 0.3)
    return [at for at, info in found if info.id == identity and info.generation >= generation]


def _take_answer(asker: socket.socket, found: dict[object, Found]) -> None:
    with suppress(OSError, ProtocolError):
        datagram, (ip, _) = asker.recvfrom(MAX_DATAGRAM)
        info = read(ServerInfo, unpack(datagram, GREETING_LIMITS))
        # Servers are told apart by more than their id, or a former standby could hide the host.
        server = info.id, info.generation, info.name, info.port
        # Of a server's addresses, loopback is the one that outlives a change of network.
        wanted = server not in found or is_loopback(ip)
        if wanted and 0 < info.port < 2**16 and len(found) < _MAX_SERVERS:
            found[server] = Found(Address(ip, info.port), info)
