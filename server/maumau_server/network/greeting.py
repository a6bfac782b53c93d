"""A connection from its first frame to its welcome."""

import asyncio
from typing import Any

from maumau_protocol.codec import GREETING_LIMITS, reader_for
from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye
from maumau_protocol.requests import VERSION, Hello, Organise, Probe, Request

from ..refusal import TurnedAway
from . import limits
from .admission import Admission
from .connection import Connection
from .frame_handler import MOVED, SHUTDOWN, TOO_FAST, FrameHandler
from .message_rate import RateLimiter
from .password import LONGEST_WAIT

_read_request = reader_for(Request)
_ENCRYPTED_ONLY = Bye(
    "encrypted_only", "This server lets in only clients that encrypt: get the newest client."
)


class Greeting(FrameHandler):
    __slots__ = ("_admission", "_said_hello", "allowance")

    def __init__(self, connection: Connection, admission: Admission) -> None:
        super().__init__(connection, GREETING_LIMITS, None)
        self._admission = admission
        self._said_hello = False
        self.allowance = limits.Allowance(admission.clock())

    def receive(self, plain: dict[str, Any]) -> None:
        admission = self._admission
        self.allowance.spend(1, admission.clock())
        if self.allowance.exhausted:
            raise TurnedAway(TOO_FAST)
        # Before the schema, which another version may not share.
        version = plain.get("version")
        if type(version) is int and version != VERSION:
            text = f"This server speaks protocol version {VERSION}, not {version}."
            raise TurnedAway(Bye("wrong_version", text))
        # Already at the probe, so that an older client never sends its token or the password.
        if admission.access.encrypted_only and not self.connection.encrypted:
            raise TurnedAway(_ENCRYPTED_ONLY)
        if admission.dispatcher.held or admission.dispatcher.stopped:
            raise TurnedAway(MOVED if admission.dispatcher.held else SHUTDOWN)
        request = _read_request(plain)
        if request is None and (greet := admission.other_greetings.get(plain["type"])):
            greet(self, plain)
        elif isinstance(request, Probe):
            self.connection.write(frame(admission.info()))
        elif isinstance(request, Organise) and not self._said_hello:
            admission.organise(self.connection, request)
        elif isinstance(request, Hello) and not self._said_hello:
            self._said_hello = True
            self._enter(request, admission.clock() + LONGEST_WAIT)
        else:
            raise TurnedAway(Bye("hello_first", "Say hello, and wait for the welcome."))

    def _enter(self, hello: Hello, latest: float) -> None:
        """Called again, for as long as guesses from the same address keep it waiting."""
        connection, admission = self.connection, self._admission
        if connection.handler is not self:
            return
        if wait := admission.wait_for(connection, hello):
            if admission.clock() + wait > latest:
                self.turn_away(Bye("too_many_tries", "Too many wrong tries: wait.", retry=True))
            else:
                asyncio.get_running_loop().call_later(wait, self._enter, hello, latest)
            return
        try:
            person = admission.let_in(connection, hello)
        except TurnedAway as error:
            self.turn_away(error.bye)
        else:
            connection.beats = 0
            connection.handler = RateLimiter(self, person, self.allowance, admission.dispatcher)

    def beat(self) -> None:
        if self.connection.beats >= limits.HELLO_BEATS:
            self.turn_away(Bye("too_slow", "No hello came in time.", retry=True))
