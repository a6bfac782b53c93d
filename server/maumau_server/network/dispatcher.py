"""The end of each turn of the loop: commit once, and only then write the frames."""

import asyncio
import logging
import math
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..bots.workers import BotWorkers
from ..game.record import to_json
from ..game.ruleset import Action
from ..outbox import Crash, Question
from ..room.room import Room
from ..saved_format import Change
from ..store.saver import Saver
from ..store.store import Store
from .limits import BEAT_SECONDS

log = logging.getLogger(__name__)


class WakingClock:
    """Time that stands still while the computer sleeps, so that waking times nobody out.

    It must be read with every beat. A gap of over two beats is taken for sleep.
    """

    def __init__(self, monotonic: Callable[[], float]) -> None:
        self._monotonic = monotonic
        self._last = monotonic()
        self._slept = 0.0

    def __call__(self) -> float:
        now = self._monotonic()
        if now - self._last > 2 * BEAT_SECONDS:
            self._slept += now - self._last
        self._last = now
        return now - self._slept


class Dispatcher:
    """Carries out what the room has put in its outbox, and wakes the room at its deadlines."""

    def __init__(
        self, room: Room, store: Store, clock: Callable[[], float], folder: Path | None
    ) -> None:
        self.room = room
        self.clock = clock
        self.saver = Saver(store, room.everything, room.set_saving, room.could_not_save)
        self.on_changes: Callable[[list[Change]], None] = lambda changes: None  # For the standby.
        self.held = False
        self.stopped = False
        self._folder = folder
        self._loop = asyncio.get_running_loop()
        self._bot_workers = BotWorkers(self._on_bot_answer)
        self._flush_is_due = False
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = math.inf

    def flush_soon(self) -> None:
        """Flush at the end of this turn of the loop, so that all its inputs share one commit."""
        if not self._flush_is_due:
            self._flush_is_due = True
            self._loop.call_soon(self.flush)

    def flush(self) -> None:
        self._flush_is_due = False
        if self.stopped or self.held:
            return
        out, now = self.room.collect(), self.clock()
        if out.changes:
            self.on_changes(self.saver.save(out.changes, now))
        for connection, data in out.frames:
            connection.write(data)
        for connection in out.hang_ups:
            connection.hang_up()
        for question in out.questions:
            self._bot_workers.ask(question)
        for line in out.log:
            log.info("%s", line)
        for crash in out.crashes:
            report_crash(crash, self._folder)
        if (deadline := self.room.deadline()) < self._alarm_at:
            if self._alarm:
                self._alarm.cancel()
            self._alarm_at = deadline
            self._alarm = self._loop.call_later(max(0, deadline - self.clock()), self._on_deadline)

    def _on_deadline(self) -> None:
        self._alarm, self._alarm_at = None, math.inf
        self.room.tick(self.clock())
        self.flush()

    def _on_bot_answer(self, question: Question, action: Action) -> None:
        self.room.thought(question, action)
        self.flush_soon()

    def beat(self) -> None:
        now = self.clock()
        if not (self.held or self.stopped):
            self.flush()
            self.saver.retry(now)
            self.flush_soon()

    def hold(self) -> None:
        """Stop saving changes and sending frames until `release`, for a hand-over."""
        self.flush()
        self.held = True

    def release(self, discard: bool) -> None:
        """End a `hold`, and with `discard` drop what has piled up in the outbox.

        After discarding, the room no longer matches the store, so the caller must stop the server.
        """
        if discard:
            self.room.collect()
        self.held = False
        self.flush_soon()

    def stop(self) -> None:
        """Flush for the last time. The tables stay in the store, for the next start to resume."""
        self.flush()
        self.stopped = True
        if self._alarm:
            self._alarm.cancel()

    async def wait_stopped(self) -> None:
        await self._bot_workers.stop()


def report_crash(crash: Crash, folder: Path | None) -> None:
    """Log a bug, and save its round as a record file that `maumau-server replay` can repeat."""
    trace = "".join(traceback.format_exception(crash.error))
    report = to_json(crash.record, error=trace) if crash.record else None
    if report and folder:
        path = folder / f"crash-{time.time_ns()}.jsonl"
        with suppress(OSError):
            path.touch(mode=0o600)
            path.write_text(report + "\n", encoding="utf-8")
            log.error("A bug stopped %s (%r). Its record is in %s", crash.where, crash.error, path)
            return
    log.error("A bug was hit in %s:\n%s", crash.where, report or trace)
