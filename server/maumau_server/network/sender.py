"""Writes frames to their sockets. Word for a whole crowd goes out over several turns."""

import asyncio
from collections import OrderedDict
from operator import itemgetter

from ..person import Connection

# Counted in bytes, of which a write costs as much as this many, however little it holds.
_PER_WRITE = 10_000
_AT_ONCE = 220 * _PER_WRITE
_PER_TURN = 64 * _PER_WRITE  # Less, since the tables need their share of such a turn too.

_data = itemgetter(1)


class Sender:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: OrderedDict[Connection, None] = OrderedDict()

    def send(self, frames: list[tuple[Connection, bytes]]) -> None:
        if len(frames) * _PER_WRITE + sum(map(len, map(_data, frames))) <= _AT_ONCE:
            for connection, data in frames:
                connection.write(data)
            return
        if not self._waiting:
            self._loop.call_soon(self._go_on)
        for connection, data in frames:
            connection.put_off(data)
            self._waiting[connection] = None

    def _go_on(self) -> None:
        room = _PER_TURN
        while self._waiting and room > 0:
            connection, _ = self._waiting.popitem(last=False)
            room -= _PER_WRITE + connection.catch_up()
        if self._waiting:
            self._loop.call_soon(self._go_on)
