"""One encrypted connection to a server, from the client's side."""

import asyncio
import errno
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
_WORTH_RETRYING = ("unknown_host", "refused", "unreachable", "no_answer", "not_maumau")
_REFUSED = (f"[Errno {errno.ECONNREFUSED}]", "[WinError 1225]")


class LinkError(Exception):
    """The server cannot be reached, will not have us, or is not trusted.

    `code` is that of the server's `bye` or of a `Doubt`, or one of: unknown_host, refused,
    unreachable, no_answer, not_maumau, not_encrypted, password_needed, not_proven, gave_up.
    """

    def __init__(self, code: str, bye: Bye | None = None) -> None:
        super().__init__(bye.text if bye else code)
        self.code = code
        self.bye = bye

    @property
    def fatal(self) -> bool:
        """Whether trying again cannot help."""
        return not self.bye.retry if self.bye else self.code not in _WORTH_RETRYING


class Channel:
    info: ServerInfo
    key: str  # The SHA-256 of the server's certificate.

    def __init__(
        self, address: Address, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.address = address
        self.peer_ip: str = (writer.get_extra_info("peername") or ["127.0.0.1"])[0]
        self.heard_at = 0.0  # The loop's time of the last data, or of the connection's end.
        self._reader = reader
        self._transport = writer.transport
        self._writer = writer  # Dropping the writer would close the connection.
        self._tls = Tls(client_context())
        self._splitter = Splitter(REPLY_LIMITS)
        send_at_once(writer.get_extra_info("socket"))

    @classmethod
    async def open(cls, address: Address) -> Self:
        """Connect and learn who answers. This claims no seat, so attempts may overlap."""
        channel = cls(address, *await _connect(address))
        try:
            async with asyncio.timeout(2 * SILENCE_SECONDS):  # However slowly bytes keep coming.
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
        tls = self._tls
        self._transport.write(tls.outgoing())
        data = await self._read()
        if data[0] != FIRST_BYTE:
            raise _refusal_in(data)
        while True:
            tls.decrypt(data)
            self._transport.write(tls.outgoing())
            if tls.ready:
                break
            data = await self._read()
        self.key = tls.peer_key()

    def send(self, message: Tagged) -> None:
        if self._transport.get_write_buffer_size() > _MAX_UNSENT:
            self.close()
        if not self._transport.is_closing():
            try:
                self._transport.write(self._tls.encrypt(frame(message)))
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
                    self._splitter.feed(self._tls.decrypt(await self._read()))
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


def _refusal_in(clear: bytes) -> LinkError:
    """Make the error for a server that answered the TLS handshake in the clear.

    A busy server sends its bye that way. Anyone could forge such a bye, so it is believed only if
    it says to try again later.
    """
    with suppress(ProtocolError, StopIteration):
        bye = read(Bye, unpack(next(Splitter(REPLY_LIMITS).feed(clear))))
        return LinkError(bye.code, bye) if bye.retry else LinkError("not_encrypted")
    return LinkError("not_maumau")


async def _connect(address: Address) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    try:
        async with asyncio.timeout(2 * SILENCE_SECONDS):  # Looking up a .local name can take 5 s.
            return await asyncio.open_connection(*address, happy_eyeballs_delay=0.25)
    except (socket.gaierror, UnicodeError):
        raise LinkError("unknown_host") from None
    except OSError as error:
        # For a name with several addresses, asyncio joins the errors into one text.
        refused = any(sign in str(error) for sign in _REFUSED)
        raise LinkError("refused" if refused else "unreachable") from None
