"""One socket: its encryption, and what it may leave unread."""

import asyncio
import ssl
from typing import Protocol, cast

from maumau_protocol.link.address import is_loopback
from maumau_protocol.link.tls import Tls
from maumau_protocol.replies import Bye
from maumau_protocol.system.computer import send_at_once

from . import limits

# One for all connections: each read is handled in full before the next begins.
_BUFFER = memoryview(bytearray(4096))
_LINGER_SECONDS = 1.0
_CONGESTED_BYTES = 2**14


class Handler:
    """Makes sense of a connection during one stage of its life. This one ignores it."""

    __slots__ = ()

    def feed(self, data: bytes | memoryview) -> None:
        """What came, decrypted."""

    def beat(self) -> None:
        """Every BEAT_SECONDS. Beats are counted, so a server that slept does not drop everyone."""

    def drained(self) -> None:
        """The connection is no longer congested."""

    def turn_away(self, bye: Bye) -> None:
        """End the connection, with this reason if the other side can read it."""

    def closed(self) -> None:
        """Nothing more will come."""


_NOBODY = Handler()


class Owner(Protocol):
    def opened(self, connection: "Connection") -> None:
        """Gives it its first handler."""

    def lost(self, connection: "Connection") -> None: ...

    def complain(self, connection: "Connection", why: str) -> None: ...


class Connection(asyncio.BufferedProtocol):
    __slots__ = (
        "_lingering",
        "_owner",
        "_put_off",
        "_tls",
        "_transport",
        "beats",
        "closing",
        "congested",
        "handler",
        "ip",
    )

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._tls: Tls | None = None
        self._lingering: asyncio.TimerHandle | None = None
        self._put_off: tuple[bytes, ...] = ()
        self.closing = False
        self.handler = _NOBODY
        self.beats = 0  # Since it connected, or since its handler last reset them.
        self.congested = False

    @property
    def encrypted(self) -> bool:
        return self._tls is not None

    @property
    def own_ip(self) -> str:
        """The address by which the other side came."""
        return _ip(self._transport, "sockname")

    @property
    def local(self) -> bool:
        """Whether the other side is on this computer."""
        return is_loopback(self.ip) or self.ip == self.own_ip

    @property
    def private(self) -> bool:
        """Whether nobody on the network can read along."""
        return self.encrypted or self.local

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
        # Not from within the transport's own writing, which must not see its buffer change.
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
        if self._put_off:
            data, self._put_off = b"".join([*self._put_off, data]), ()
        if self.closing or transport.is_closing():
            return
        if self.congested and transport.get_write_buffer_size() > limits.MAX_UNSENT:
            self.complain("it does not read")
            self.abort()
        else:
            transport.write(self._tls.encrypt(data) if self._tls else data)

    def put_off(self, data: bytes) -> None:
        """Until `catch_up`, or whatever is written next: nothing overtakes it."""
        self._put_off += (data,)

    def catch_up(self) -> int:
        """Returns how many bytes had been put off."""
        if size := sum(map(len, self._put_off)):
            self.write(b"")  # Which puts them first.
        return size

    def complain(self, why: str) -> None:
        self._owner.complain(self, why)

    def hang_up(self, linger: float = _LINGER_SECONDS) -> None:
        """Closing with unread input would reset the connection and could lose the last words."""
        if self.closing:
            return
        self.catch_up()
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
