"""The host's log: it never holds up play, and no client can flood it."""

import logging
import math
import os
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..game.record import to_json
from ..outbox import Crash

_COMPLAINTS_A_MINUTE = 10
_LINES_WAITING = 10_000
_PAUSE_SECONDS = 0.05

log = logging.getLogger(__name__)


class _Unhurried(logging.Handler):
    """Prints from a thread: a full pipe, or text selected in a Windows console, blocks printing."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.SimpleQueue[logging.LogRecord | str | None] = queue.SimpleQueue()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
        self._finished = threading.Event()
        self._printer = threading.Thread(target=self._print, daemon=True)
        self._printer.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() < _LINES_WAITING:
            self._lines.put(record)

    def say(self, text: str) -> None:
        self._lines.put(text)

    def _print(self) -> None:
        # Its own unbuffered file, so that a stuck write holds no lock that exiting needs.
        with (
            suppress(OSError),  # There is no such file.
            open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as output,
        ):
            while True:
                records = [self._lines.get() for _ in range(self._lines.qsize() or 1)]
                text = "".join(f"{self._text(record)}\n" for record in records if record)
                with suppress(OSError):
                    output.write(
                        text.replace("\n", os.linesep).encode(sys.stdout.encoding, "replace")
                    )
                if None in records:
                    return
                self._finished.wait(_PAUSE_SECONDS)  # Waking for each line would slow the game.

    def _text(self, record: logging.LogRecord | str) -> str:
        return record if isinstance(record, str) else self.format(record)

    def finish(self) -> None:
        self._lines.put(None)
        self._finished.set()
        self._printer.join(timeout=1)


@contextmanager
def host_log() -> Iterator[Callable[[str], None]]:
    """Gives a function that prints text in its turn, without the time."""
    handler = _Unhurried()
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    try:
        yield handler.say
    finally:
        handler.finish()


class Complaints:
    def __init__(self) -> None:
        self._count = 0
        self._since = -math.inf

    def add(self, line: str, now: float) -> None:
        self.summarise(now)
        if not self._count:
            self._since = now
        self._count += 1
        if self._count <= _COMPLAINTS_A_MINUTE:
            log.info("%s", line)

    def summarise(self, now: float) -> None:
        if now - self._since < 60:
            return
        if self._count > _COMPLAINTS_A_MINUTE:
            log.info("Turned away %d more in a minute.", self._count - _COMPLAINTS_A_MINUTE)
        self._count = 0


def report_crash(crash: Crash, folder: Path | None) -> None:
    """The report is a record file, so `maumau-server replay` repeats the round."""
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
