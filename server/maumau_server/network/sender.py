"""Writes frames to their sockets. Word for a whole crowd goes out over several turns."""

import asyncio
from collections import deque
from collections.abc import Iterable

from ..person import Connection

# Counted in bytes, of which a write costs as much as this many, however little it holds.
_PER_WRITE = 10_000
_PER_TURN = 128 * _PER_WRITE


class Sender:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[Connection] = deque()

    def send(self, frames: Iterable[tuple[Connection, bytes]]) -> None:
        frames, room = iter(frames), _PER_TURN
        for connection, data in frames:
            connection.write(data)
            if (room := room - _PER_WRITE - len(data)) < 0:
                break
        for connection, data in frames:
            if not self._waiting:
                self._loop.call_soon(self._go_on)
            connection.put_off(data)
            self._waiting.append(connection)

    def _go_on(self) -> None:
        room = _PER_TURN // 2  # The tables need their share of this turn too.
        while self._waiting and room > 0:
            room -= _PER_WRITE + self._waiting.popleft().catch_up()
        if self._waiting:
            self._loop.call_soon(self._go_on)
