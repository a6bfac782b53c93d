"""Every connection's beat. Those that fall due together share a timer."""

import asyncio

from . import limits
from .connection import Connection

# Beats far outnumber moves, and waking up for each would cost more than the game does.
_TOGETHER_SECONDS = 0.0125
# A move may have to wait for a whole batch, and a stall would merge many batches for good.
_MOST_TOGETHER = 40


class Heartbeats:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._due: dict[int, list[Connection]] = {}

    def add(self, *connections: Connection) -> None:
        """They beat until they close."""
        step = round((self._loop.time() + limits.BEAT_SECONDS) / _TOGETHER_SECONDS)
        while connections:
            if step not in self._due:
                self._loop.call_at(step * _TOGETHER_SECONDS, self._beat, step)
            batch = self._due.setdefault(step, [])
            room = _MOST_TOGETHER - len(batch)
            batch += connections[:room]
            connections, step = connections[room:], step + 1

    def _beat(self, step: int) -> None:
        if still_open := [each for each in self._due.pop(step) if not each.closing]:
            self.add(*still_open)
        for connection in still_open:
            connection.beats += 1
            connection.handler.beat()
