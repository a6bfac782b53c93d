"""Joins a program to a real terminal: when to read it, and when to paint."""

import asyncio
import math
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import Output

from .inputs import Inputs, Program
from .keyboard import ESCAPE_SECONDS, Keyboard
from .painter import Looks, Painter

_FRAME_SECONDS = 1 / 60  # News is painted no more often than this. A key is painted at once.
_RESIZE_SECONDS = 0.25


class _Timer:
    """A call that is waiting for its time, or is not."""

    def __init__(self, callback: Callable[[], None]) -> None:
        self._callback = callback
        self._handle: asyncio.TimerHandle | None = None

    def set(self, seconds: float) -> None:
        if self._handle:
            self._handle.cancel()
        if seconds < math.inf:
            self._handle = asyncio.get_running_loop().call_later(seconds, self._callback)


class Terminal:
    """`gone` is called when the window has been closed."""

    def __init__(
        self,
        program: Program,
        looks: Callable[[], Looks],
        input: Input,
        output: Output,
        gone: Callable[[], None],
    ) -> None:
        self._program = program
        self._looks = looks
        self._keyboard = Keyboard(input)
        self._inputs = Inputs(program)
        self._output = output
        self._painter = Painter(output)
        self._gone = gone
        self._loop = asyncio.get_running_loop()
        self._painted_at = -math.inf
        self._size = output.get_size()
        self._paint_timer = _Timer(self._paint)
        self._burst_timer = _Timer(self._end_burst)
        self._escape_timer = _Timer(lambda: self._take(self._keyboard.flush_keys()))
        self._size_timer = _Timer(self._watch_size)
        self._held = ExitStack()  # What has been changed about the terminal.
        self._showing = False

    @contextmanager
    def showing(self) -> Iterator[None]:
        with ExitStack() as stack:
            self._take_terminal()
            stack.callback(self._give_terminal_back)
            stack.enter_context(self._keyboard.attach(self._read))
            if sys.platform == "win32":  # It has no signal for a new size.
                self._size_timer.set(_RESIZE_SECONDS)
            else:
                self._loop.add_signal_handler(signal.SIGWINCH, self._repaint)
                self._loop.add_signal_handler(signal.SIGINT, self._take, [KeyPress(Keys.ControlC)])
                stack.callback(self._loop.remove_signal_handler, signal.SIGINT)
                self._loop.add_signal_handler(signal.SIGTSTP, self._suspend)
                stack.callback(self._loop.remove_signal_handler, signal.SIGTSTP)
            self._showing = True
            try:
                self._paint()
                yield
            finally:
                self._showing = False

    def _take_terminal(self) -> None:
        self._held.enter_context(self._keyboard.raw_mode())
        self._held.enter_context(self._painter.whole_window())

    def _give_terminal_back(self) -> None:
        with suppress(OSError):  # There may be no window left to restore.
            self._held.close()

    def _suspend(self) -> None:
        """Ctrl-Z: the shell gets the terminal as it was, until `fg`. Windows has no such thing."""
        if sys.platform != "win32":
            self._give_terminal_back()
            self._loop.remove_signal_handler(signal.SIGTSTP)
            signal.raise_signal(signal.SIGTSTP)  # This returns when the program goes on.
            self._loop.add_signal_handler(signal.SIGTSTP, self._suspend)
            self._take_terminal()
            self._repaint()

    def redraw(self) -> None:
        self._paint_timer.set(self._painted_at + _FRAME_SECONDS - self._loop.time())

    def _read(self) -> None:
        self._take(self._keyboard.read_keys())
        self._escape_timer.set(ESCAPE_SECONDS)
        if self._keyboard.closed:
            self._gone()

    def _take(self, presses: list[KeyPress]) -> None:
        if not (presses and self._showing):
            return
        if any(press.key == Keys.ControlL for press in presses):
            self._repaint()
        if any(press.key == Keys.ControlZ for press in presses):
            self._suspend()
        if self._inputs.take(p for p in presses if p.key not in (Keys.ControlL, Keys.ControlZ)):
            self._paint_timer.set(0)
        self._burst_timer.set(self._inputs.gap)

    def _end_burst(self) -> None:
        if self._showing and self._inputs.end_burst():
            self._paint()

    def _watch_size(self) -> None:
        if self._showing:
            if self._output.get_size() != self._size:
                self._repaint()
            self._size_timer.set(_RESIZE_SECONDS)

    def _repaint(self) -> None:
        self._painter.forget()
        self.redraw()

    def _paint(self) -> None:
        if not self._showing:
            return
        self._painted_at = self._loop.time()
        try:
            self._size = self._output.get_size()
            canvas = self._program.frame(self._size.columns, self._size.rows)
            self._painter.paint(canvas, self._looks())
            self._paint_timer.set(canvas.asked.redraw_in + 0.002)
        except OSError:
            self._gone()
