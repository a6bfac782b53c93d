"""One TCP connection to a server, from the client's side."""

import asyncio
import socket
from contextlib import suppress
from typing import Any, Self

from ..codec import REPLY_LIMITS, ProtocolError, read, reader_for, unpack
from ..framing import Splitter, frame
from ..replies import Bye, Reply, ServerInfo
from ..requests import VERSION, Ping, Pong, Probe
from ..schema import Tagged
from ..system.computer import send_at_once
from .address import Address
from .tls import FIRST_BYTE, Tls, client_context

# The server pings every 1.4 s, so this is three pings missed.
SILENCE_SECONDS = 4.5
_MAX_UNSENT = 2**20
_PASSING = ("unknown_host", "refused", "unreachable", "no_answer", "not_maumau")


class LinkError(Exception):
    """The server cannot be reached, will not have us, or is not trusted.

    `code` is that of the server's `bye` or of a `Doubt`, or one of: unknown_host, refused,
    unreachable, no_answer, not_maumau, password_needed, gave_up.
    """

    def __init__(self, code: str, bye: Bye | None = None) -> None:
        super().__init__(bye.text if bye else code)
        self.code = code
        self.bye = bye

    @property
    def fatal(self) -> bool:
        """Whether trying again cannot help."""
        return not self.bye.retry if self.bye else self.code not in _PASSING


class Channel:
    info: ServerInfo

    def __init__(
        self, address: Address, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.address = address
        self.peer_ip: str = (writer.get_extra_info("peername") or ["127.0.0.1"])[0]
        self.key: str | None = None  # The server's. None: the connection is not encrypted.
        self.heard_at = 0.0  # The loop's time of the last data, or of the connection's end.
        self._reader = reader
        self._transport = writer.transport
        self._writer = writer  # Dropping the writer would close the connection.
        self._tls: Tls | None = None
        self._splitter = Splitter(REPLY_LIMITS)
        send_at_once(writer.get_extra_info("socket"))

    @classmethod
    async def open(cls, address: Address) -> Self:
        """Connect and learn who answers. This claims no seat, so attempts may overlap."""
        try:
            return await cls._open(address, encrypted=True)
        except LinkError as error:
            # That is how a server without TLS answers the handshake. A mere break is no reason
            # to go on in the clear.
            if error.code != "too_large":
                raise
        return await cls._open(address, encrypted=False)

    @classmethod
    async def _open(cls, address: Address, encrypted: bool) -> Self:
        channel = cls(address, *await _connect(address))
        try:
            async with asyncio.timeout(2 * SILENCE_SECONDS):  # A trickle must not hold us.
                if encrypted:
                    await channel._shake_hands()
                channel.send(Probe(VERSION))
                info = await channel.receive()
            if not isinstance(info, ServerInfo):
                raise LinkError("not_maumau")
        except BaseException as error:
            channel.close()
            if isinstance(error, OSError):
                raise LinkError("no_answer") from None
            raise
        channel.info = info
        return channel

    async def _shake_hands(self) -> None:
        tls = Tls(client_context())
        self._transport.write(tls.outgoing())
        data = await self._read()
        if data[0] != FIRST_BYTE:
            self._splitter.feed(data)
            await self.receive()  # Raises with the bye, if that is what it is.
            raise LinkError("not_maumau")
        while True:
            tls.decrypt(data)
            self._transport.write(tls.outgoing())
            if tls.ready:
                break
            data = await self._read()
        self._tls, self.key = tls, tls.peer_key()

    def send(self, message: Tagged) -> None:
        if self._transport.get_write_buffer_size() > _MAX_UNSENT:
            self.close()
        if not self._transport.is_closing():
            data = frame(message)
            try:
                self._transport.write(self._tls.encrypt(data) if self._tls else data)
            except OSError:
                self.close()

    async def answer(self) -> Reply:
        """The next reply, which must come soon: pings alone do not keep this waiting."""
        try:
            async with asyncio.timeout(2 * SILENCE_SECONDS):
                return await self.receive()
        except TimeoutError:
            raise LinkError("no_answer") from None

    async def receive(self) -> Reply:
        """The next reply that is no ping. Raises LinkError when the connection is over."""
        reply: Reply | None = None
        while reply is None:
            try:
                reply = reader_for(Reply)(await self.receive_plain())
            except ProtocolError:
                raise LinkError("not_maumau") from None
        return reply

    async def receive_plain(self) -> dict[str, Any]:
        """As `receive`, but not yet checked against a schema."""
        try:
            while True:
                while (body := next(self._splitter.feed(b""), None)) is None:
                    data = await self._read()
                    self._splitter.feed(self._tls.decrypt(data) if self._tls else data)
                plain = unpack(body)
                if plain.get("type") == Bye.tag:
                    bye = read(Bye, plain)
                    raise LinkError(bye.code, bye)
                if plain.get("type") != Ping.tag:
                    return plain
                self.send(Pong())
        except ProtocolError:
            raise LinkError("not_maumau") from None
        except OSError:
            raise LinkError("no_answer") from None

    async def _read(self) -> bytes:
        data = b""
        async with asyncio.timeout(SILENCE_SECONDS):
            with suppress(ConnectionError):
                data = await self._reader.read(2**16)
        self.heard_at = asyncio.get_running_loop().time()
        if not data:
            raise ConnectionResetError
        return data

    def close(self) -> None:
        self._transport.abort()


async def _connect(address: Address) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    try:
        async with asyncio.timeout(SILENCE_SECONDS):
            return await asyncio.open_connection(*address)
    except (socket.gaierror, UnicodeError):
        raise LinkError("unknown_host") from None
    except TimeoutError:
        raise LinkError("unreachable") from None
    except OSError as error:
        # For a name with several addresses, asyncio joins the errors into one without a number.
        refused = isinstance(error, ConnectionRefusedError) or error.errno is None
        raise LinkError("refused" if refused else "unreachable") from None
