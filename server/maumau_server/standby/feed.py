"""The host's end of the stream: a copy of the database, and every commit since."""

import asyncio
from collections.abc import Callable
from typing import Any

from maumau_protocol.codec import GREETING_LIMITS
from maumau_protocol.framing import frame
from maumau_protocol.link.address import Address
from maumau_protocol.schema import Tagged

from ..network import limits
from ..network.connection import TOO_FAST, FrameHandler
from ..refusal import TurnedAway
from ..store.store import Statement
from .messages import Commit, Copied, Follow, Piece, Rejected, TakeOver

_PIECE = 2**15


class Feed(FrameHandler):
    """Nothing waits for it. Like any connection it is dropped if it falls too far behind."""

    def __init__(
        self, greeting: FrameHandler, follow: Follow, name: str, changed: Callable[["Feed"], None]
    ) -> None:
        """`changed` is called when the standby has the whole copy, and when it has gone."""
        super().__init__(greeting.connection, GREETING_LIMITS, greeting.splitter)
        self.name = name
        self.process = follow.process
        self.address = Address(self.connection.ip, follow.port)
        self.addresses = tuple(dict.fromkeys([str(self.address), *follow.addresses]))
        self.copied = False
        self._changed = changed
        self._clock = asyncio.get_running_loop().time
        self._allowance = limits.Allowance(self._clock())
        self._commits = 0
        self._unsent = memoryview(b"")
        self.connection.handler, self.connection.beats = self, 0

    @property
    def open(self) -> bool:
        return self.connection.handler is self

    def send(self, message: Tagged) -> None:
        self.connection.write(frame(message))

    def send_copy(self, database: bytes) -> None:
        self._unsent = memoryview(database)
        self.drained()

    def drained(self) -> None:
        while self._unsent and not self.connection.congested:
            self.send(Piece(bytes(self._unsent[:_PIECE])))
            self._unsent = self._unsent[_PIECE:]
            if not self._unsent:
                self._unsent = memoryview(b"")  # An empty slice would keep the copy in memory.
                self.send(Piece(b""))

    def send_commit(self, statements: list[Statement]) -> None:
        self._commits += 1
        self.connection.write(frame(Commit(self._commits, statements)))

    def ask_to_take_over(self) -> None:
        self.send(TakeOver(self._commits))

    def reject(self, text: str) -> None:
        self.send(Rejected(text))
        self.connection.hang_up()

    def receive(self, plain: dict[str, Any]) -> None:
        self.connection.beats = 0
        if not self._allowance.take(self._clock()):
            raise TurnedAway(TOO_FAST)
        if plain.get("type") == Copied.tag and not self.copied:
            self.copied = True
            self._changed(self)

    def closed(self) -> None:
        self._changed(self)
