"""The server's terminal, or the client that started it: lines, signals and things to say."""

import asyncio
import json
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_LONGEST_LINE = 4096


class Terminal:
    def __init__(self, say: Callable[[str], None], child: bool) -> None:
        """A child has the client for its terminal. It stops when its standard input closes."""
        self.say = say
        self.child = child
        self.interactive = sys.stdin.isatty() and not child
        self._loop = asyncio.get_running_loop()

    def tell_parent(self, **news: object) -> None:
        if self.child:
            self.say(json.dumps(news))

    @contextmanager
    def listening(
        self,
        on_line: Callable[[str], None],
        on_ctrl_c: Callable[[], None],
        on_stop: Callable[[], None],
    ) -> Iterator[None]:
        # Neither the loop's own signal handlers nor its readers, which Windows lacks.
        before = {
            signal.SIGINT: signal.signal(signal.SIGINT, lambda *_: self._call(on_ctrl_c)),
            signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: self._call(on_stop)),
        }
        if sys.platform != "win32" and self.interactive:
            # Or reading would suspend a server that runs in the background.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        threading.Thread(target=self._read, args=(on_line, on_stop), daemon=True).start()
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _call(self, function: Callable[..., None], *arguments: str) -> None:
        with suppress(RuntimeError):  # The loop has closed already.
            self._loop.call_soon_threadsafe(function, *arguments)

    def _read(self, on_line: Callable[[str], None], on_stop: Callable[[], None]) -> None:
        encoding = sys.stdin.encoding
        while True:
            # Its own file, so that a waiting read holds no lock that exiting needs.
            with (
                suppress(OSError),
                open(
                    sys.stdin.fileno(), encoding=encoding, errors="replace", closefd=False
                ) as lines,
            ):
                while line := lines.readline(_LONGEST_LINE):
                    self._call(on_line, line.strip())
            if not self.interactive:
                break
            time.sleep(0.5)  # A terminal reads on after Ctrl-D, or after `fg`.
        if self.child:
            self._call(on_stop)
