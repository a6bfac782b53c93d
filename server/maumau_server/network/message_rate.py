"""A person's requests on their way to the lobby, at no more than the allowed rate."""

from typing import Any

from maumau_protocol.codec import REQUEST_LIMITS, reader_for
from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye, Refused
from maumau_protocol.requests import Ping, Pong, Request

from ..person import Person
from ..refusal import TurnedAway
from . import limits
from .dispatcher import Dispatcher
from .frame_handler import TOO_FAST, FrameHandler

_read_request = reader_for(Request)
_PONG = frame(Pong())


class RateLimiter(FrameHandler):
    __slots__ = ("_allowance", "_dispatcher", "_person")

    def __init__(
        self,
        greeting: FrameHandler,
        person: Person,
        allowance: limits.Allowance,
        dispatcher: Dispatcher,
    ) -> None:
        super().__init__(greeting.connection, REQUEST_LIMITS, greeting.splitter)
        self._person = person
        self._allowance = allowance
        self._dispatcher = dispatcher

    def feed(self, data: bytes | memoryview) -> None:
        dispatcher, person = self._dispatcher, self._person
        if data == _PONG and self.splitter.is_empty() and not dispatcher.lobby.awaits(person):
            # Most of all frames, and they mean nothing to the game.
            self.connection.beats = 0
            if self._allowance.take(dispatcher.clock()):
                return
        super().feed(data)
        dispatcher.flush_after_request()

    def receive(self, plain: dict[str, Any]) -> None:
        person, allowance, dispatcher = self._person, self._allowance, self._dispatcher
        if person.connection is not self.connection:
            return  # Another connection speaks for them now.
        self.connection.beats = 0
        request, now = _read_request(plain), dispatcher.clock()
        if isinstance(request, limits.PLAYING):
            if dispatcher.lobby.receive(person, request, now):
                return
            allowance.spend(1, now)
        else:
            covered = allowance.spend(limits.COSTS.get(type(request), 1), now)
            if not covered and not isinstance(request, Ping | Pong):
                self._refuse("too_fast", request)
            elif request is None:
                self._refuse("unknown_request", request)
            else:
                dispatcher.lobby.receive(person, request, now)
        if allowance.exhausted:
            raise TurnedAway(TOO_FAST)

    def _refuse(self, code: str, request: Request | None) -> None:
        # Through the outbox, so that it cannot overtake the answers to earlier requests.
        refused = Refused(code, request.tag if request else "")
        self._dispatcher.lobby.outbox.send(self.connection, frame(refused))

    def turn_away(self, bye: Bye) -> None:
        self._dispatcher.flush()  # What it is owed comes first.
        super().turn_away(bye)

    def closed(self) -> None:
        if self._person.connection is self.connection:
            self._dispatcher.dropped(self._person)
