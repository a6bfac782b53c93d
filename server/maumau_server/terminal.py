"""The server's terminal, or the client that started it: its log, typed lines and signals."""

import asyncio
import json
import logging
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

YES, NO = ("y", "yes"), ("n", "no")
_LONGEST_LINE = 4096
_LINES_WAITING = 10_000  # In each direction. More are dropped.
_PAUSE_SECONDS = 0.05


class Log(logging.Handler):
    """Prints the log from a thread, so that the game never waits for the terminal.

    Printing blocks when a pipe is full, or while text is selected in a Windows console.
    """

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
        self._finished = threading.Event()
        self._printer = threading.Thread(target=self._print, daemon=True)
        self._printer.start()
        logging.basicConfig(level=logging.INFO, handlers=[self], force=True)

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() < _LINES_WAITING:
            self._lines.put(self.format(record))

    def say(self, text: str) -> None:
        """Print text without a timestamp, after the lines that are already queued."""
        self._lines.put(text)

    def _print(self) -> None:
        # Open stdout anew and unbuffered. A stuck write to `sys.stdout` would hold a lock that
        # Python needs in order to exit.
        with (
            suppress(OSError),  # Standard output may have no file descriptor.
            open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as output,
        ):
            while True:
                lines = [self._lines.get() for _ in range(self._lines.qsize() or 1)]
                text = "".join(f"{line}\n" for line in lines if line).replace("\n", os.linesep)
                with suppress(OSError):
                    output.write(text.encode(sys.stdout.encoding, "replace"))
                if None in lines:
                    return
                self._finished.wait(_PAUSE_SECONDS)  # Waking for each line would slow the game.

    def close(self) -> None:
        if not self._finished.is_set():
            self._lines.put(None)
            self._finished.set()
            self._printer.join(timeout=1)


class Terminal:
    def __init__(self, say: Callable[[str], None], child: bool) -> None:
        """`child` means that a client has started this server and acts as its terminal.

        Such a server stops when its standard input closes.
        """
        self.say = say
        self.child = child
        self.interactive = sys.stdin.isatty() and not child
        self._loop = asyncio.get_running_loop()
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()

    def tell_parent(self, **news: object) -> None:
        """Send a line of JSON to the client that started this server, if one did."""
        if self.child:
            self.say(json.dumps(news))

    async def line(self) -> str | None:
        """Wait for the next typed line. Returns None when the input has ended."""
        if (line := await self._lines.get()) is None:
            self._lines.put_nowait(None)
        return line

    def said_yes(self) -> bool:
        """Consume all waiting lines, and return whether any of them was a yes."""
        lines = [self._lines.get_nowait() for _ in range(self._lines.qsize())]
        return any(line and line.lower() in YES for line in lines)

    @contextmanager
    def listening(
        self, on_ctrl_c: Callable[[], None], on_stop: Callable[[], None]
    ) -> Iterator[None]:
        """Read typed lines and handle Ctrl-C and SIGTERM while the block runs."""
        # This uses `signal` and a thread, because on Windows asyncio has no signal handlers or
        # readers.
        before = {
            signal.SIGINT: signal.signal(signal.SIGINT, lambda *_: self._call(on_ctrl_c)),
            signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: self._call(on_stop)),
        }
        if sys.platform != "win32" and self.interactive:
            # Otherwise reading the terminal would suspend a server that runs in the background.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        threading.Thread(target=self._read, args=(on_stop,), daemon=True).start()
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _call(self, function: Callable[..., None], *arguments: str | None) -> None:
        with suppress(RuntimeError):  # The loop has closed already.
            self._loop.call_soon_threadsafe(function, *arguments)

    def _read(self, on_stop: Callable[[], None]) -> None:
        encoding = sys.stdin.encoding
        while True:
            # Open stdin anew. A waiting read of `sys.stdin` would hold a lock that Python needs in
            # order to exit.
            with (
                suppress(OSError),
                open(
                    sys.stdin.fileno(), encoding=encoding, errors="replace", closefd=False
                ) as typed,
            ):
                while line := typed.readline(_LONGEST_LINE):
                    if self._lines.qsize() < _LINES_WAITING:
                        self._call(self._lines.put_nowait, line.strip())
            if not self.interactive:
                break
            time.sleep(0.5)  # A terminal can be read again after Ctrl-D, or after `fg`.
        self._call(self._lines.put_nowait, None)
        if self.child:
            self._call(on_stop)
