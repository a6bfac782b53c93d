"""One TCP connection to a server, from the client's side."""

import asyncio
import socket
from collections import deque
from typing import Self

from .address import Address
from .codec import REPLY_LIMITS, ProtocolError, reader_for, unpack
from .framing import Splitter, frame
from .replies import Bye, Reply, ServerInfo
from .requests import VERSION, Ping, Pong, Probe, Request

# The server pings every 1.4 s, so this is three pings missed.
SILENCE_SECONDS = 4.5
_MAX_UNSENT = 2**20


class LinkError(Exception):
    """The server cannot be reached, or will not have us.

    `code` is that of the server's `bye`, or one of: unknown_host, refused, unreachable,
    no_answer, not_maumau, password_needed, gave_up.
    """

    def __init__(self, code: str, bye: Bye | None = None) -> None:
        super().__init__(bye.text if bye else code)
        self.code = code
        self.bye = bye

    @property
    def fatal(self) -> bool:
        """Whether trying again cannot help."""
        return not self.bye.retry if self.bye else self.code in ("password_needed", "gave_up")


class Channel:
    info: ServerInfo

    def __init__(
        self, address: Address, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.address = address
        self.peer_ip: str = (writer.get_extra_info("peername") or ["127.0.0.1"])[0]
        self._reader = reader
        self._transport = writer.transport
        self._writer = writer  # Dropping the writer would close the connection.
        self._splitter = Splitter(REPLY_LIMITS)
        self._bodies: deque[bytes] = deque()

    @classmethod
    async def open(cls, address: Address) -> Self:
        """Connect and learn who answers. This claims no seat, so attempts may overlap."""
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                streams = await asyncio.open_connection(*address)
        except (socket.gaierror, UnicodeError):
            raise LinkError("unknown_host") from None
        except OSError as error:
            # A name with several addresses gives one error that lists each attempt.
            refused = isinstance(error, ConnectionRefusedError) or "Multiple" in str(error)
            raise LinkError("refused" if refused else "unreachable") from None
        channel = cls(address, *streams)
        try:
            channel.send(Probe(VERSION))
            info = await channel.answer()
            if not isinstance(info, ServerInfo):
                raise LinkError("not_maumau")
        except BaseException:
            channel.close()
            raise
        channel.info = info
        return channel

    def send(self, request: Request) -> None:
        if self._transport.get_write_buffer_size() > _MAX_UNSENT:
            self.close()
        if not self._transport.is_closing():
            self._transport.write(frame(request))

    async def answer(self) -> Reply:
        """The next reply, which must come soon: pings alone do not keep this waiting."""
        try:
            async with asyncio.timeout(2 * SILENCE_SECONDS):
                return await self.receive()
        except TimeoutError:
            raise LinkError("no_answer") from None

    async def receive(self) -> Reply:
        """The next reply that is no ping. Raises LinkError when the connection is over."""
        try:
            while True:
                while not self._bodies:
                    await self._read()
                reply: Reply | None = reader_for(Reply)(unpack(self._bodies.popleft()))
                if isinstance(reply, Bye):
                    raise LinkError(reply.code, reply)
                if isinstance(reply, Ping):
                    self.send(Pong())
                elif reply is not None:
                    return reply
        except ProtocolError:
            raise LinkError("not_maumau") from None
        except OSError:
            raise LinkError("no_answer") from None

    async def _read(self) -> None:
        async with asyncio.timeout(SILENCE_SECONDS):
            data = await self._reader.read(2**16)
        if not data:
            raise ConnectionResetError
        self._bodies.extend(self._splitter.feed(data))

    def close(self) -> None:
        self._transport.abort()
