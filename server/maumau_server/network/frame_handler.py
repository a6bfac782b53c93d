"""What all handlers that speak in frames share: splitting, heartbeats and the last word."""

from typing import Any

from maumau_protocol.codec import Limits, ProtocolError, unpack
from maumau_protocol.framing import FrameTooLarge, Splitter, frame
from maumau_protocol.replies import Bye
from maumau_protocol.requests import Ping

from ..refusal import TurnedAway
from . import limits
from .connection import Connection, Handler

TOO_FAST = Bye("too_fast", "Too many messages, too fast.")
SHUTDOWN = Bye("shutdown", "The server is stopping.", retry=True)
MOVED = Bye("moved", "The party is moving to another computer.", retry=True)

_PING = frame(Ping())
_NOT_THEIR_FAULT = ("silent", "shutdown", "moved")


class FrameHandler(Handler):
    __slots__ = ("connection", "splitter")

    def __init__(self, connection: Connection, limits: Limits, before: Splitter | None) -> None:
        """`before` is the splitter of the handler that this one follows."""
        self.connection = connection
        self.splitter = before or Splitter(limits)
        self.splitter.limits = limits

    def receive(self, plain: dict[str, Any]) -> None:
        """One frame. May raise ProtocolError or TurnedAway."""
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

    def turn_away(self, bye: Bye) -> None:
        if bye.code not in _NOT_THEIR_FAULT:
            self.connection.complain(bye.text)
        self.connection.write(frame(bye))
        self.connection.hang_up()
