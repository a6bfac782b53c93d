"""Answers clients that search the LAN. It never speaks first."""

import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from maumau_protocol.address import is_loopback
from maumau_protocol.codec import pack
from maumau_protocol.discovery import DISCOVERY_PORT, MAX_DATAGRAM, is_question
from maumau_protocol.replies import ServerInfo
from maumau_protocol.support.computer import address_towards

from .listener import Listener


def answer_searches(listener: Listener, info: Callable[[], ServerInfo]) -> None:
    """Runs until the process ends. Raises OSError if the port cannot be shared.

    A thread with a plain socket, because on Windows asyncio can stop receiving datagrams
    after one answer to a closed port (cpython#91227).
    """
    only = None if listener.everywhere else listener.ip
    if only and ":" in only:
        return  # The search is IPv4.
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
    threading.Thread(target=_answer, args=(udp, only, info), daemon=True).start()


def _answer(udp: socket.socket, only: str | None, info: Callable[[], ServerInfo]) -> None:
    while True:
        with suppress(OSError):
            question, asker = udp.recvfrom(MAX_DATAGRAM)
            if is_question(question) and (only is None or address_towards(asker[0]) == only):
                answer = pack(info())
                if len(answer) <= len(question):
                    udp.sendto(answer, asker)
