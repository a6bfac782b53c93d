"""Reading lines: with editing and completion on a terminal, as they come from anything else."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.shortcuts import CompleteStyle

_LONGEST = 4096  # Bytes of a line that are read into memory.


class Console(Protocol):
    interactive: bool

    async def read(
        self, completions: Callable[[], list[str]] = list, secret: bool = False
    ) -> str | None:
        """None at the end of the input."""


def say(lines: Iterable[str]) -> None:
    if text := "\n".join(lines):
        print(text, flush=True)


def ring() -> None:
    if sys.__stdout__ and sys.__stdout__.isatty():
        sys.__stdout__.write("\a")
        sys.__stdout__.flush()


class _Editing:
    interactive = True

    def __init__(self) -> None:
        # Completions are printed as a list, which a screen reader can follow.
        self._session: PromptSession[str] = PromptSession(
            "> ", complete_style=CompleteStyle.READLINE_LIKE
        )

    async def read(
        self, completions: Callable[[], list[str]] = list, secret: bool = False
    ) -> str | None:
        try:
            if secret:  # In a session of its own, so that it stays out of the history.
                return await PromptSession[str]("> ").prompt_async(is_password=True)
            completer = WordCompleter(completions, ignore_case=True, sentence=True)
            return await self._session.prompt_async(completer=completer)
        except (EOFError, KeyboardInterrupt):
            return None


class _Stream:
    def __init__(self) -> None:
        self.interactive = sys.stdin is not None and sys.stdin.isatty()
        self._lines: asyncio.Queue[str | None] = asyncio.Queue(100)
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._pump, args=(loop,), daemon=True).start()

    def _pump(self, loop: asyncio.AbstractEventLoop) -> None:
        def hand_over(line: str | None) -> None:
            asyncio.run_coroutine_threadsafe(self._lines.put(line), loop).result()

        # Not sys.stdin, whose lock a waiting thread would hold when the program exits.
        with suppress(Exception):  # The loop has closed.
            with suppress(OSError), os.fdopen(0, "rb", buffering=0, closefd=False) as stream:
                while line := stream.readline(_LONGEST):
                    rest = line
                    while len(rest) == _LONGEST and not rest.endswith(b"\n"):
                        rest = stream.readline(_LONGEST)  # The tail is no line of its own.
                    hand_over(line.decode(sys.stdin.encoding, "replace").rstrip("\r\n"))
            hand_over(None)

    async def read(
        self, completions: Callable[[], list[str]] = list, secret: bool = False
    ) -> str | None:
        if (line := await self._lines.get()) is None:
            self._lines.put_nowait(None)
        return line


@contextmanager
def console() -> Iterator[Console]:
    terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    if terminal and os.environ.get("TERM") != "dumb":
        with patch_stdout():
            yield _Editing()
    else:
        yield _Stream()
