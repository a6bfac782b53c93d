"""Client connections: encryption, framing, limits on unsent data, and limits on their number."""

import asyncio
import logging
import math
import ssl
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, cast

from maumau_protocol.codec import Limits, ProtocolError, unpack
from maumau_protocol.framing import FrameTooLarge, Splitter, frame
from maumau_protocol.link.address import is_loopback
from maumau_protocol.link.tls import Tls
from maumau_protocol.replies import Bye
from maumau_protocol.requests import Ping
from maumau_protocol.system.computer import send_at_once

from ..refusal import TurnedAway
from . import limits

# All connections share this buffer: each read is handled in full before the next begins.
_BUFFER = memoryview(bytearray(4096))
_LINGER_SECONDS = 1.0
_CONGESTED_BYTES = 2**14
TOO_FAST = Bye("too_fast", "Too many messages, too fast.")
SHUTDOWN = Bye("shutdown", "The server is stopping.", retry=True)
MOVED = Bye("moved", "The party is moving to another computer.", retry=True)

_PING = frame(Ping())
_NOT_THEIR_FAULT = ("silent", "shutdown", "moved", "ended")
_TOO_MANY = Bye("too_many_connections", "Too many connections from your address.", retry=True)
_FULL = Bye("server_full", "The server is full.", retry=True)
_LINGERING = 16  # How many connections beyond the capacity may stay open to read their bye.
_ADDRESSES_METERED = 4096
_COMPLAINTS_A_MINUTE = 10

log = logging.getLogger(__name__)


class Handler:
    """Handles a connection during one stage of its life. This base class ignores everything."""

    __slots__ = ()

    def feed(self, data: bytes | memoryview) -> None:
        """Handle bytes that have arrived, already decrypted."""

    def beat(self) -> None:
        """Called every BEAT_SECONDS.

        Timeouts count beats, not seconds, so that a server that has slept does not drop everyone.
        """

    def drained(self) -> None:
        """The connection is no longer congested."""

    def turn_away(self, bye: Bye) -> None:
        """End the connection, with this reason if the other side can read it."""

    def closed(self) -> None:
        """Nothing more will come."""


_NOBODY = Handler()


class Connection(asyncio.BufferedProtocol):
    __slots__ = (
        "_lingering",
        "_owner",
        "_tls",
        "_transport",
        "beats",
        "closing",
        "congested",
        "handler",
        "ip",
    )

    def __init__(self, owner: "OpenConnections") -> None:
        self._owner = owner
        self._tls: Tls | None = None
        self._lingering: asyncio.TimerHandle | None = None
        self.closing = False
        self.handler = _NOBODY
        self.beats = 0  # Counted since it connected, or since its handler last reset the count.
        self.congested = False

    @property
    def encrypted(self) -> bool:
        return self._tls is not None

    @property
    def own_ip(self) -> str:
        """The address of this computer that the other side connected to."""
        return _ip(self._transport, "sockname")

    @property
    def local(self) -> bool:
        """Whether the other side is on this computer."""
        return is_loopback(self.ip) or self.ip == self.own_ip

    # From asyncio

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(_CONGESTED_BYTES)
        send_at_once(transport.get_extra_info("socket"))
        self.ip = _ip(transport, "peername")
        self._owner.opened(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_handling()
        if self._lingering:
            self._lingering.cancel()
        self._owner.lost(self)

    def get_buffer(self, sizehint: int) -> memoryview:
        return _BUFFER

    def buffer_updated(self, nbytes: int) -> None:
        self.receive(_BUFFER[:nbytes])

    def pause_writing(self) -> None:
        self.congested = True

    def resume_writing(self) -> None:
        self.congested = False
        # Call the handler later: the transport is in the middle of writing, and its buffer must not
        # change now.
        asyncio.get_running_loop().call_soon(lambda: self.handler.drained())

    # For handlers

    def start_tls(self, context: ssl.SSLContext) -> None:
        self._tls = Tls(context)

    def receive(self, data: bytes | memoryview) -> None:
        if (tls := self._tls) and not self.closing:
            shaking_hands = not tls.ready
            try:
                data = tls.decrypt(data)
            except ssl.SSLError:
                self.hang_up()  # Most likely a browser that does not like the certificate.
                return
            if shaking_hands:
                self._transport.write(tls.outgoing())
        if data:
            self.handler.feed(data)

    def write(self, data: bytes | memoryview) -> None:
        transport = self._transport
        if self.closing or transport.is_closing():
            return
        if self.congested and transport.get_write_buffer_size() > limits.MAX_UNSENT:
            self.complain("it does not read")
            self.abort()
        else:
            transport.write(self._tls.encrypt(data) if self._tls else data)

    def complain(self, why: str) -> None:
        self._owner.complain(self, why)

    def hang_up(self, linger: float = _LINGER_SECONDS) -> None:
        """Stop sending, and close after `linger` seconds at the latest.

        Closing at once with unread input would reset the connection, and the other side could lose
        our last message.
        """
        if self.closing:
            return
        self._stop_handling()
        self._lingering = asyncio.get_running_loop().call_later(linger, self._transport.abort)
        try:
            if self._tls and not self._transport.is_closing():
                self._transport.write(self._tls.goodbye())
            self._transport.write_eof()
        except OSError:
            self._transport.abort()

    def abort(self) -> None:
        self._transport.abort()

    def _stop_handling(self) -> None:
        self.closing = True
        handler, self.handler = self.handler, _NOBODY
        handler.closed()


def _ip(transport: asyncio.BaseTransport, end: str) -> str:
    address = transport.get_extra_info(end) or ["0.0.0.0"]  # It may have been reset already.
    return str(address[0]).removeprefix("::ffff:")


class FrameHandler(Handler):
    """The base of handlers that speak in frames. It splits them, pings, and sends the bye."""

    __slots__ = ("connection", "splitter")

    def __init__(self, connection: Connection, limits: Limits, before: Splitter | None) -> None:
        """`before` is the splitter of the handler that this one follows."""
        self.connection = connection
        self.splitter = before or Splitter(limits)
        self.splitter.limits = limits

    def receive(self, plain: dict[str, Any]) -> None:
        """Handle one frame. May raise ProtocolError or TurnedAway."""
        raise NotImplementedError

    def feed(self, data: bytes | memoryview) -> None:
        connection = self.connection
        try:
            for body in self.splitter.feed(data):
                self.receive(unpack(body, self.splitter.limits))
                if connection.handler is not self:
                    connection.handler.feed(b"")  # The rest is for the next handler.
                    break
        except FrameTooLarge as error:
            self.turn_away(Bye("too_large", f"Too large: {error}."))
        except ProtocolError as error:
            self.turn_away(Bye("bad_frame", f"Not understood: {error}."))
        except TurnedAway as error:
            self.turn_away(error.bye)

    def beat(self) -> None:
        if self.connection.beats >= limits.SILENT_BEATS:
            self.turn_away(Bye("silent", "Nothing was heard for too long.", retry=True))
        else:
            self.connection.write(_PING)

    def complain(self, bye: Bye) -> None:
        if bye.code not in _NOT_THEIR_FAULT:
            self.connection.complain(bye.text)

    def turn_away(self, bye: Bye) -> None:
        self.complain(bye)
        self.connection.write(frame(bye))
        self.connection.hang_up()


class Complaints:
    """Logs why connections were turned away, but lets no client flood the log."""

    def __init__(self) -> None:
        self._count = 0
        self._since = -math.inf

    def add(self, line: str, now: float) -> None:
        self.summarise(now)
        if not self._count:
            self._since = now
        self._count += 1
        if self._count <= _COMPLAINTS_A_MINUTE:
            log.info("%s", line)

    def summarise(self, now: float) -> None:
        if now - self._since < 60:
            return
        if self._count > _COMPLAINTS_A_MINUTE:
            log.info("Turned away %d more in a minute.", self._count - _COMPLAINTS_A_MINUTE)
        self._count = 0


class OpenConnections:
    def __init__(
        self,
        first_handler: Callable[[Connection], Handler],
        clock: Callable[[], float],
        max_connections: int,
        max_per_address: int,
    ) -> None:
        self._first_handler = first_handler
        self._clock = clock
        self._capacity, self.backlog = limits.fit_descriptors(max_connections)
        self._max_per_address = max_per_address
        self._connections: set[Connection] = set()
        self._per_address: Counter[str] = Counter()
        self._handshakes: dict[str, limits.Allowance] = {}
        self._complaints = Complaints()

    def __iter__(self) -> Iterator[Connection]:
        return iter(list(self._connections))

    def opened(self, connection: Connection) -> None:
        self._connections.add(connection)
        self._per_address[connection.ip] += 1
        if self._per_address[connection.ip] > self._max_per_address:
            self._turn_away(connection, _TOO_MANY)
        elif len(self._connections) > self._capacity:
            self._turn_away(connection, _FULL)
        else:
            connection.handler = self._first_handler(connection)

    def lost(self, connection: Connection) -> None:
        self._connections.remove(connection)
        self._per_address[connection.ip] -= 1
        if not self._per_address[connection.ip]:
            del self._per_address[connection.ip]

    def allows_handshake(self, connection: Connection) -> bool:
        """Charge the address for a TLS handshake, or turn the connection away and return False.

        Handshakes are limited because each costs as much CPU time as several moves.
        """
        now = self._clock()
        if connection.ip not in self._handshakes:
            if len(self._handshakes) >= _ADDRESSES_METERED:
                del self._handshakes[next(iter(self._handshakes))]
            self._handshakes[connection.ip] = limits.handshakes(self._max_per_address, now)
        if self._handshakes[connection.ip].take(now):
            return True
        self._turn_away(connection, _TOO_MANY)
        return False

    def _turn_away(self, connection: Connection, bye: Bye) -> None:
        """Send the bye unencrypted, to save the cost of a handshake. Our clients can read that."""
        self.complain(connection, bye.text)
        connection.write(frame(bye))
        connection.hang_up()
        if len(self._connections) > self._capacity + _LINGERING:
            connection.abort()

    def complain(self, connection: Connection, why: str) -> None:
        self._complaints.add(f"Turned away {connection.ip}: {why}", self._clock())

    def beat(self) -> None:
        for connection in self:
            connection.beats += 1
            connection.handler.beat()
        self._complaints.summarise(self._clock())
