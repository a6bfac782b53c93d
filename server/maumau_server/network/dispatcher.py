"""Acts on the lobby's outbox, first saving and then telling, and wakes the lobby on time."""

import asyncio
import logging
import math
from collections.abc import Callable
from pathlib import Path

from maumau_protocol.requests import Request

from ..bots.workers import BotWorkers
from ..game.actions import Action
from ..lobby.lobby import Lobby
from ..outbox import Question
from ..person import Person
from ..store.failed_saves import Saver
from ..store.saving import Store
from .host_log import report_crash
from .sender import Sender

# A leaky bucket: a server is crowded once it has had over 2,000 requests a second for a while.
_SECONDS_PER_REQUEST = 0.0005
_CROWDED_SECONDS = 0.02
_GATHER_SECONDS = 0.001

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(
        self, lobby: Lobby, store: Store, clock: Callable[[], float], folder: Path | None
    ) -> None:
        self.lobby = lobby
        self.clock = clock
        self.saver = Saver(store, lobby.everything, lobby.set_saving)
        self._folder = folder
        self._loop = asyncio.get_running_loop()
        self._bot_workers = BotWorkers(self._thought)
        self._sender = Sender()
        self._moves: list[tuple[Callable[[Request, float], None], Request]] = []
        self._flush_is_due = False
        self._busy_until = -math.inf
        self.held = False
        self.stopped = False
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = math.inf

    def dropped(self, person: Person) -> None:
        if not self.stopped:
            self.lobby.dropped(person, self.clock())
            self.flush_soon()

    def _thought(self, question: Question, action: Action) -> None:
        self.lobby.thought(question, action)
        self.flush_soon()  # The table may have been waiting for it.

    def gather(self, make: Callable[[Request, float], None], move: Request) -> None:
        """Keep a move, a call or a deal for the next flush.

        Reading all, making all and telling all is much cheaper than taking each move through
        every step, because the processor's caches then hold the code of one step.
        """
        self._moves.append((make, move))

    def make_moves(self) -> None:
        moves, self._moves, now = self._moves, [], self.clock()
        for make, move in moves:
            make(move, now)

    def flush_soon(self) -> None:
        """All inputs of this turn of the loop then share one commit."""
        if not self._flush_is_due:
            self._flush_is_due = True
            self._loop.call_soon(self.flush)

    def flush_after_request(self) -> None:
        """At once on a calm server. The busier it is, the more requests share a commit."""
        now = self.clock()
        backlog = min(max(0, self._busy_until - now), 2 * _CROWDED_SECONDS)
        self._busy_until = now + backlog + _SECONDS_PER_REQUEST
        if self._flush_is_due:
            return
        if backlog > _CROWDED_SECONDS:
            self._flush_is_due = True
            self._loop.call_later(_GATHER_SECONDS, self.flush)
        elif backlog > _SECONDS_PER_REQUEST:
            self.flush_soon()
        else:
            self.flush()

    def flush(self) -> None:
        self._flush_is_due = False
        self.make_moves()
        if self.stopped or self.held:
            return
        out, now = self.lobby.collect(), self.clock()
        if out.changes:
            self.saver.save(out.changes, now)
        self._sender.send(out.frames)
        for connection in out.hang_ups:
            connection.hang_up()
        for question in out.questions:
            self._bot_workers.ask(question)
        for line in out.log:
            log.info("%s", line)
        for crash in out.crashes:
            report_crash(crash, self._folder)
        if (deadline := self.lobby.deadline()) < self._alarm_at:
            if self._alarm:
                self._alarm.cancel()
            self._alarm_at = deadline
            self._alarm = self._loop.call_later(max(0, deadline - now), self._ring)

    def _ring(self) -> None:
        self._alarm, self._alarm_at = None, math.inf
        self.make_moves()  # They came in time.
        self.lobby.tick(self.clock())
        self.flush()

    def pulse(self) -> None:
        if not self.held and not self.stopped:
            self.flush()
            self.saver.retry(self.clock())
            self.flush()

    def hold(self) -> None:
        """From now on the lobby's changes are neither saved nor told."""
        self.flush()
        self.held = True

    def release(self, discard: bool) -> None:
        """After discarding, the lobby is ahead of the store for good, so stop."""
        self.make_moves()  # They came during the hold too.
        if discard:
            self.lobby.collect()
        self.held = False
        self.flush_soon()

    def stop(self) -> None:
        """The tables stay as they are, for the next start."""
        self.flush()
        self.stopped = True
        if self._alarm:
            self._alarm.cancel()

    async def wait_stopped(self) -> None:
        await self._bot_workers.stop()
