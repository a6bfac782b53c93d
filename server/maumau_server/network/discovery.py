"""Answers clients that search the LAN. It never speaks first."""

import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from maumau_protocol.codec import pack
from maumau_protocol.link.address import is_loopback
from maumau_protocol.link.discovery import DISCOVERY_PORT, MAX_DATAGRAM, is_question
from maumau_protocol.replies import ServerInfo
from maumau_protocol.system.computer import address_towards

from .listener import Listener

_LOOK_UP_SECONDS = 2  # How often a thread with nothing to answer sees whether it is still needed.


@contextmanager
def answering_searches(listener: Listener, info: Callable[[], ServerInfo]) -> Iterator[None]:
    """Raises OSError if the port cannot be shared.

    A thread with a plain socket, because on Windows asyncio can stop receiving datagrams
    after one answer to a closed port (cpython#91227).
    """
    only = None if listener.everywhere else listener.ip
    if only and ":" in only:
        yield  # The search is IPv4.
        return
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # For servers side by side.
        if sys.platform == "darwin":
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        # Broadcasts only reach a socket that is bound to no address.
        udp.bind((only if only and is_loopback(only) else "", DISCOVERY_PORT))
    except OSError:
        udp.close()
        raise
    udp.settimeout(_LOOK_UP_SECONDS)
    over = threading.Event()
    threading.Thread(target=_answer, args=(udp, only, info, over), daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _answer(
    udp: socket.socket, only: str | None, info: Callable[[], ServerInfo], over: threading.Event
) -> None:
    with udp:
        while not over.is_set():
            with suppress(OSError):
                question, asker = udp.recvfrom(MAX_DATAGRAM)
                if is_question(question) and only in (None, address_towards(asker[0])):
                    answer = pack(info())
                    if len(answer) <= len(question) and not over.is_set():
                        udp.sendto(answer, asker)
