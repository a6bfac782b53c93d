"""One client's socket: framing, the handshake, heartbeats and limits."""

from __future__ import annotations

import asyncio
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, cast

from maumau_protocol import requests
from maumau_protocol.codec import REQUEST_LIMITS, ProtocolError, reader_for, unpack
from maumau_protocol.framing import FrameTooLarge, Splitter, frame
from maumau_protocol.replies import Bye, Refused
from maumau_protocol.requests import VERSION

from ..person import Person
from ..refusal import TurnedAway
from . import limits
from .download import Download

if TYPE_CHECKING:
    from .server import Server

_PING = frame(requests.Ping())
_read_request = reader_for(requests.Request)
# One for all connections: each read is handled in full before the next begins.
_BUFFER = memoryview(bytearray(4096))
_LINGER_SECONDS = 1.0


class State(Enum):
    NEW = auto()
    GREETING = auto()
    CHECKING = auto()  # Its password waits to be judged.
    INSIDE = auto()
    DOWNLOADING = auto()
    CLOSING = auto()


class Connection(asyncio.BufferedProtocol):
    __slots__ = (
        "_allowance",
        "_beats",
        "_download",
        "_person",
        "_server",
        "_splitter",
        "_state",
        "_timer",
        "_transport",
        "ip",
    )

    def __init__(self, server: Server) -> None:
        self._server = server
        self._state = State.NEW
        self._splitter = Splitter(REQUEST_LIMITS)
        self._allowance = limits.Allowance(server.clock())
        self._person: Person | None = None
        self._download: Download | None = None
        self._beats = 0  # Since it connected or, once inside, since it was last heard.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.ip: str = (transport.get_extra_info("peername") or ["?"])[0].removeprefix("::ffff:")
        self._timer = self._server.loop.call_later(limits.BEAT_SECONDS, self._beat)
        if bye := self._server.admit(self):
            self.turn_away(bye)
            if self._server.is_swamped():
                self._transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._state = State.CLOSING
        self._timer.cancel()
        self._server.release(self)
        self._depart()

    def get_buffer(self, sizehint: int) -> memoryview:
        return _BUFFER

    def buffer_updated(self, nbytes: int) -> None:
        data = _BUFFER[:nbytes]
        if self._state is State.NEW:
            self._state = State.GREETING
            # A frame starts with a zero byte, and an HTTP request with a capital.
            if bytes(data[:1]).isupper():
                self._state = State.DOWNLOADING
                self._download = Download(self._transport, self._server.handout, self.hang_up)
        if self._state is State.CLOSING:
            return
        if self._download:
            self._download.feed(bytes(data))
            return
        try:
            for body in self._splitter.feed(data):
                self._receive(unpack(body, REQUEST_LIMITS))
                if not self._is_heard():
                    break
        except FrameTooLarge as error:
            self.turn_away(Bye("too_large", f"Too large: {error}."))
        except ProtocolError as error:
            self.turn_away(Bye("bad_frame", f"Not understood: {error}."))
        except TurnedAway as error:
            self.turn_away(error.bye)

    def _is_heard(self) -> bool:
        """Not after a bye, or once another connection speaks for the person."""
        person = self._person
        return self._state is not State.CLOSING and (person is None or person.connection is self)

    def _receive(self, plain: dict[str, Any]) -> None:
        server, person = self._server, self._person
        now = server.clock()
        if person is None:
            self._allowance.spend(1, now)
            self._greet(plain)
        elif person.connection is self:
            self._beats = 0
            request = _read_request(plain)
            if isinstance(request, limits.PLAYING):
                if not server.lobby.receive(person, request, now):
                    self._allowance.spend(1, now)
            elif not self._allowance.spend(limits.COSTS.get(type(request), 1), now):
                self._refuse("too_fast", request)
            elif request is None:
                self._refuse("unknown_request", request)
            else:
                server.lobby.receive(person, request, now)
            server.flush_soon()
        if self._allowance.exhausted:
            raise TurnedAway(Bye("too_fast", "Too many messages, too fast."))

    def _refuse(self, code: str, request: requests.Request | None) -> None:
        # Through the outbox, so that it cannot overtake the answers to earlier requests.
        refused = Refused(code, request.tag if request else "")
        self._server.lobby.outbox.send(self, frame(refused))

    def _greet(self, plain: dict[str, Any]) -> None:
        # Before the schema, which another version may not share.
        version = plain.get("version")
        if type(version) is int and version != VERSION:
            text = f"This server speaks protocol version {VERSION}, not {version}."
            raise TurnedAway(Bye("wrong_version", text))
        request = _read_request(plain)
        if isinstance(request, requests.Probe):
            self.write(frame(self._server.info()))
        elif isinstance(request, requests.Hello) and self._state is State.GREETING:
            self._state = State.CHECKING
            if wait := self._server.password_wait(self, request):
                self._server.loop.call_later(wait, self._enter, request)
            else:
                self._enter(request)
        else:
            raise TurnedAway(Bye("hello_first", "Say hello, and wait for the welcome."))

    def _enter(self, hello: requests.Hello) -> None:
        if self._state is not State.CHECKING:
            return
        try:
            self._person = self._server.let_in(self, hello)
        except TurnedAway as error:
            self.turn_away(error.bye)
        else:
            self._state, self._beats = State.INSIDE, 0

    def _beat(self) -> None:
        """Beats are counted, not timed, so a server that slept does not drop everyone."""
        self._timer = self._server.loop.call_later(limits.BEAT_SECONDS, self._beat)
        self._beats += 1
        if self._state is State.INSIDE:
            if self._beats >= limits.SILENT_BEATS:
                self.turn_away(Bye("silent", "Nothing was heard for too long.", retry=True))
            else:
                self.write(_PING)
        elif self._state is State.DOWNLOADING:
            asked = self._download is not None and self._download.asked
            if self._beats >= (limits.DOWNLOAD_BEATS if asked else limits.HELLO_BEATS):
                self._transport.abort()
        elif self._beats >= limits.HELLO_BEATS:
            self.turn_away(Bye("too_slow", "No hello came in time.", retry=True))

    def write(self, data: bytes) -> None:
        transport = self._transport
        if self._state is State.CLOSING or transport.is_closing():
            return
        if transport.get_write_buffer_size() > limits.MAX_UNSENT:
            self._server.complain(self, "it does not read")
            transport.abort()
        else:
            transport.write(data)

    def turn_away(self, bye: Bye) -> None:
        if self._state is State.CLOSING:
            return
        if bye.code not in ("silent", "shutdown"):
            self._server.complain(self, bye.text)
        self._server.flush()  # What it is owed comes first.
        self.write(frame(bye))
        self.hang_up()

    def hang_up(self) -> None:
        """Closing with unread input would reset the connection and could lose the last words."""
        if self._state is State.CLOSING:
            return
        downloading, self._state = self._download is not None, State.CLOSING
        self._timer.cancel()
        linger = limits.DOWNLOAD_BEATS * limits.BEAT_SECONDS if downloading else _LINGER_SECONDS
        self._timer = self._server.loop.call_later(linger, self._transport.abort)
        try:
            self._transport.write_eof()
        except OSError:
            self._transport.abort()
        self._depart()

    def abort(self) -> None:
        self._transport.abort()

    def _depart(self) -> None:
        person, self._person = self._person, None
        if person and person.connection is self:
            self._server.see_off(person)
