"""A person's requests on their way to the lobby, at no more than the allowed rate."""

from typing import Any

from maumau_protocol.codec import REQUEST_LIMITS, reader_for
from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye
from maumau_protocol.requests import Ping, Pong, Request

from ..person import Person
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
        self.connection.beats = 0
        request, dispatcher = _read_request(plain), self._dispatcher
        if isinstance(request, limits.PLAYING):
            dispatcher.gather(self._play, request)
        else:
            dispatcher.make_moves()  # Theirs may be among them.
            self._ask(request, dispatcher.clock())

    def _play(self, request: Request, now: float) -> None:
        person = self._person
        if person.connection is not self.connection:
            return  # Another connection speaks for them now.
        if not self._dispatcher.lobby.receive(person, request, now):
            self._allowance.spend(1, now)
            self._check_allowance()

    def _ask(self, request: Request | None, now: float) -> None:
        person, lobby = self._person, self._dispatcher.lobby
        if person.connection is not self.connection:
            return
        covered = self._allowance.spend(limits.COSTS.get(type(request), 1), now)
        if not covered and not isinstance(request, Ping | Pong):
            lobby.refuse(person, "too_fast", request.tag if request else "")
        elif request is None:
            lobby.refuse(person, "unknown_request", "")
        else:
            lobby.receive(person, request, now)
        self._check_allowance()

    def _check_allowance(self) -> None:
        if self._allowance.exhausted:
            self.turn_away(TOO_FAST)

    def turn_away(self, bye: Bye) -> None:
        self._dispatcher.flush()  # What it is owed comes first.
        super().turn_away(bye)

    def closed(self) -> None:
        self._dispatcher.make_moves()
        if self._person.connection is self.connection:
            self._dispatcher.dropped(self._person)
