"""Reading lines: with editing and completion on a terminal, as they come from anything else."""

import asyncio
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app_or_none
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.shortcuts import CompleteStyle

from ..tui.cells import wrap
from ..tui.keyboard import ESCAPE_SECONDS, Keyboard, terminal_input

_LONGEST = 4096  # Bytes of a line that are read into memory.
_PASTE_GAP_SECONDS = 0.05  # The rest of a paste comes sooner than this, and a person's Enter later.
_NOT_TEXT = (Keys.Enter, Keys.ControlJ, Keys.CPRResponse)
_ENABLE_ECHO_INPUT = 0x4


class Console(Protocol):
    interactive: bool

    async def read(
        self, completions: Callable[[], list[str]] = list, secret: bool = False
    ) -> str | None:
        """None at the end of the input."""


def say(lines: Iterable[str]) -> None:
    if sys.stdout.isatty():  # Some consoles break a line that touches the last column.
        width = shutil.get_terminal_size().columns - 1
        lines = [part for line in lines for part in wrap(line, width)]
    if text := "\n".join(lines):
        # Not `patch_stdout`: on Windows its thread's letters get mixed with the prompt's.
        if (prompt := get_app_or_none()) and not prompt.is_done:
            prompt.renderer.erase()
            prompt.invalidate()
        print(text, flush=True)


def ring() -> None:
    if sys.__stdout__ and sys.__stdout__.isatty():
        sys.__stdout__.write("\a")
        sys.__stdout__.flush()


class Prompt:
    interactive = True

    def __init__(self, terminal: Input, clock: Callable[[], float] = time.monotonic) -> None:
        self._keyboard = Keyboard(terminal)
        self._clock = clock
        self._paste_ends = 0.0
        self._session = self._new_session()

    def _new_session(self) -> PromptSession[str]:
        keys = KeyBindings()
        keys.add("enter")(self._enter)
        # Completions are printed as a list, which a screen reader can follow.
        session: PromptSession[str] = PromptSession(
            "> ",
            input=self._keyboard,
            key_bindings=keys,
            enable_suspend=True,
            complete_style=CompleteStyle.READLINE_LIKE,
        )
        session.app.ttimeoutlen = ESCAPE_SECONDS
        return session

    def _enter(self, event: KeyPressEvent) -> None:
        """Pasted lines must not run as commands, so they wait at the prompt as one."""
        buffer, queue, now = event.current_buffer, event.key_processor.input_queue, self._clock()
        text_follows = any(press.key not in _NOT_TEXT for press in queue)
        if not text_follows and now >= self._paste_ends:
            queue.clear()
            buffer.validate_and_handle()
        elif text_follows or not event.is_repeat:  # A held Enter must not prolong the paste.
            self._paste_ends = now + _PASTE_GAP_SECONDS
            buffer.insert_text(" ")

    async def read(
        self, completions: Callable[[], list[str]] = list, secret: bool = False
    ) -> str | None:
        try:
            if secret:  # In a session of its own, so that it stays out of the history.
                return await self._new_session().prompt_async(is_password=True)
            completer = WordCompleter(completions, ignore_case=True, sentence=True)
            return await self._session.prompt_async(completer=completer)
        except (EOFError, KeyboardInterrupt):
            return None


@contextmanager
def _no_echo() -> Iterator[None]:
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel32, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        keyboard = ctypes.c_void_p(msvcrt.get_osfhandle(0))
        kernel32.GetConsoleMode(keyboard, ctypes.byref(mode))
        kernel32.SetConsoleMode(keyboard, mode.value & ~_ENABLE_ECHO_INPUT)
        try:
            yield
        finally:
            kernel32.SetConsoleMode(keyboard, mode)
    else:
        import termios

        before = termios.tcgetattr(0)
        termios.tcsetattr(0, termios.TCSANOW, [*before[:3], before[3] & ~termios.ECHO, *before[4:]])
        try:
            yield
        finally:
            termios.tcsetattr(0, termios.TCSANOW, before)


class _Stream:
    def __init__(self) -> None:
        self.interactive = sys.stdin is not None and sys.stdin.isatty()
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        # A line is read only when it is wanted: Windows settles its echo when the read begins.
        self._wanted = threading.Semaphore(0)
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._pump, args=(loop,), daemon=True).start()

    def _pump(self, loop: asyncio.AbstractEventLoop) -> None:
        def hand_over(line: str | None) -> None:
            loop.call_soon_threadsafe(self._lines.put_nowait, line)

        # Not sys.stdin, whose lock a waiting thread would hold when the program exits.
        with suppress(Exception):  # The loop has closed.
            with suppress(OSError), os.fdopen(0, "rb", buffering=0, closefd=False) as stream:
                while self._wanted.acquire() and (line := stream.readline(_LONGEST)):
                    rest = line
                    while len(rest) == _LONGEST and not rest.endswith(b"\n"):
                        rest = stream.readline(_LONGEST)  # The tail is no line of its own.
                    hand_over(line.decode(sys.stdin.encoding, "replace").rstrip("\r\n"))
            hand_over(None)

    async def read(
        self, completions: Callable[[], list[str]] = list, secret: bool = False
    ) -> str | None:
        with _no_echo() if secret and self.interactive else nullcontext():
            self._wanted.release()
            line = await self._lines.get()
        if line is None:
            self._lines.put_nowait(None)
        return line


def console() -> Console:
    terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    return Prompt(terminal_input()) if terminal and os.environ.get("TERM") != "dumb" else _Stream()
