"""One person's connection after the welcome: it hands each request to the party."""

from typing import Any

from maumau_protocol.codec import REQUEST_LIMITS, reader_for
from maumau_protocol.replies import Bye
from maumau_protocol.requests import Ping, Pong, Request

from ..people import Person
from ..room import handlers
from . import limits
from .connection import TOO_FAST, FrameHandler, Handler
from .dispatcher import Dispatcher

_read_request = reader_for(Request)


class Session(FrameHandler):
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

    def receive(self, plain: dict[str, Any]) -> None:
        self.connection.beats = 0
        request, person, allowance = _read_request(plain), self._person, self._allowance
        if person.connection is not self.connection:
            return  # The person has reconnected, and this connection is the old one.
        room, now = self._dispatcher.room, self._dispatcher.clock()
        if isinstance(request, limits.PLAYING):
            # An accepted move pays for one refusal: at a fast table, the server often moves on
            # before the pass that follows a draw has arrived.
            if handlers.receive(room, person, request, now):
                allowance.refund()
            else:
                allowance.spend(1, now)
        else:
            covered = allowance.spend(limits.COSTS.get(type(request), 1), now)
            if not covered and not isinstance(request, Ping | Pong):
                handlers.refuse(room, person, "too_fast", request.tag if request else "", now)
            elif request is None:
                handlers.refuse(room, person, "unknown_request", "", now)
            else:
                handlers.receive(room, person, request, now)
        self._dispatcher.flush_soon()
        if allowance.exhausted:
            self.turn_away(TOO_FAST)

    def turn_away(self, bye: Bye) -> None:
        """End the connection. While the server runs, the bye queues behind pending answers."""
        dispatcher = self._dispatcher
        if dispatcher.stopped or dispatcher.held:
            super().turn_away(bye)
        else:
            self.complain(bye)
            self.connection.handler = Handler()
            if self._person.connection is self.connection:
                dispatcher.room.dropped(self._person, dispatcher.clock(), bye)
            dispatcher.flush_soon()

    def closed(self) -> None:
        dispatcher = self._dispatcher
        if self._person.connection is self.connection and not dispatcher.stopped:
            dispatcher.room.dropped(self._person, dispatcher.clock())
            dispatcher.flush_soon()
