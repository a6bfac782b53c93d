"""How friends reach the server: its socket, its addresses, and answering a search of the LAN."""

import asyncio
import errno
import ipaddress
import math
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from maumau_protocol.codec import pack
from maumau_protocol.link.address import Address, is_link_local, is_loopback
from maumau_protocol.link.discovery import DISCOVERY_PORT, MAX_DATAGRAM, is_question
from maumau_protocol.replies import ServerInfo
from maumau_protocol.system.computer import address_towards, lan_addresses

_ADDRESSES_KEPT_SECONDS = 5
# How often the thread that answers searches checks whether it should stop.
_STOP_CHECK_SECONDS = 2


class ListenError(Exception):
    pass


class Listener:
    def __init__(self, bind: str | None, port: int) -> None:
        """Listens at once, on all interfaces unless `bind` names one. Raises ListenError."""
        self._bind = bind
        try:
            self._socket = _listen(bind, port)
        except (OSError, UnicodeError) as error:
            raise ListenError(_explain(error, bind, port)) from None
        self.ip: str = self._socket.getsockname()[0]
        self.port: int = self._socket.getsockname()[1]
        self.everywhere = ipaddress.ip_address(self.ip).is_unspecified
        self._server: asyncio.Server | None = None
        self._ips: list[str] = []
        self._looked_at = -math.inf

    def addresses(self, first: str | None = None) -> tuple[str, ...]:
        """List the addresses at which this server can be reached.

        `first` goes to the front. It is an IP address that someone has connected to, so it is known
        to work.
        """
        if time.monotonic() - self._looked_at > _ADDRESSES_KEPT_SECONDS:
            self._ips = (lan_addresses() or ["127.0.0.1"]) if self.everywhere else [self.ip]
            self._looked_at = time.monotonic()
        ips = self._ips
        if first and not is_loopback(first) and not is_link_local(first):
            ips = [first, *(ip for ip in ips if ip != first and not is_loopback(ip))]
        return tuple(str(Address(ip, self.port)) for ip in ips)

    async def serve(self, connection: Callable[[], asyncio.BaseProtocol], backlog: int) -> None:
        """Accept connections, and make a protocol for each with `connection`.

        It can be called again, even after `close`, to change how new connections are handled.
        """
        self._connection, self._backlog = connection, backlog
        if self._socket.fileno() < 0:
            self._socket, self._server = _listen(self._bind, self.port), None
        if self._server is None:
            self._server = await asyncio.get_running_loop().create_server(
                lambda: self._connection(), sock=self._socket, backlog=backlog
            )

    async def mend(self) -> None:
        """Listen again if the socket has closed.

        On Windows, a reset during accept can close it (cpython#93821).
        """
        with suppress(OSError):
            await self.serve(self._connection, self._backlog)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._socket.close()


def _listen(bind: str | None, port: int) -> socket.socket:
    if bind is None:
        bind = "::" if socket.has_dualstack_ipv6() else "0.0.0.0"
    found = socket.getaddrinfo(bind.strip("[]"), port, type=socket.SOCK_STREAM)
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    both = address[0] == "::" and socket.has_dualstack_ipv6()
    return socket.create_server(address, family=family, dualstack_ipv6=both)


def _explain(error: Exception, bind: str | None, port: int) -> str:
    code = getattr(error, "errno", None)
    if code == errno.EADDRINUSE:
        return f"Port {port} is in use: stop the other program, or choose another with --port."
    if sys.platform == "win32" and code in (errno.EACCES, errno.WSAEACCES):
        return f"Port {port} is reserved by Windows or another program: choose another with --port."
    if code == errno.EACCES:
        return f"Port {port} is not allowed for this user: choose one above 1023 with --port."
    if code == errno.EADDRNOTAVAIL or isinstance(error, socket.gaierror | UnicodeError):
        return f"{bind!a} is not an address of this computer: correct --bind, or leave it out."
    return f"Cannot listen on port {port}: {error}."


@contextmanager
def answering_searches(listener: Listener, info: Callable[[], ServerInfo]) -> Iterator[None]:
    """Answer searches of the LAN while the block runs. Raises OSError if the port is taken.

    This uses a thread with a plain socket, because on Windows asyncio can stop receiving datagrams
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
    udp.settimeout(_STOP_CHECK_SECONDS)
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
