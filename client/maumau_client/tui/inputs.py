"""Tells typed keys, pasted text and the mouse apart, and hands each to the program."""

import re
from collections.abc import Iterable
from typing import Protocol

from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from .canvas import Canvas
from .keyboard import ALT, ESCAPE_SECONDS, key_name

# Not every terminal marks a paste. But no fingers type so many characters with such small gaps.
_PASTE_LENGTH = 3
_PASTE_GAP_SECONDS = 0.004
_IN_TEXT = {"enter": "\n", "tab": "\t"}
_WHEEL_LINES = 3

_BUTTONS = {0: "LEFT;MOUSE_DOWN", 64: "NONE;SCROLL_UP", 65: "NONE;SCROLL_DOWN"}
_XTERM_MOUSE = re.compile(r"\x1b\[(<?)(\d{1,5});(\d{1,5});(\d{1,5})M")


class Program(Protocol):
    """What runs on the terminal."""

    def press(self, key: str) -> None: ...

    def paste(self, text: str, enter: bool = False) -> None: ...

    def click(self, x: int, y: int) -> None: ...

    def scroll(self, rows: int) -> None: ...

    def frame(self, width: int, height: int) -> Canvas:
        """The picture to show now."""


def _mouse_event(press: KeyPress) -> tuple[str, int, int]:
    """What happened, as prompt_toolkit words it on Windows, and in which cell."""
    if press.key == Keys.WindowsMouseEvent:
        what, column, row = press.data.rsplit(";", 2)
        return what, int(column), int(row)
    if found := _XTERM_MOUSE.fullmatch(press.data):
        button, x, y = map(int, found.groups()[1:])
        return _BUTTONS.get(button if found[1] else button - 32, ""), x - 1, y - 1
    if press.data.startswith("\x1b[M"):  # The oldest form, with a byte for each number.
        button, x, y = (ord(char) % 256 - 32 for char in press.data[3:])
        return _BUTTONS.get(button, ""), x - 1, y - 1
    return "", 0, 0


class Inputs:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._burst: list[str] = []  # The characters that came since the last gap.
        self._alt = False

    @property
    def _pasting(self) -> bool:
        return len(self._burst) - self._burst.count("tab") >= _PASTE_LENGTH

    @property
    def gap(self) -> float:
        """After so many seconds of silence, call `end_burst`."""
        return ESCAPE_SECONDS if self._pasting else _PASTE_GAP_SECONDS

    def take(self, presses: Iterable[KeyPress]) -> bool:
        """False if the screen cannot have changed."""
        changed = False
        for press in presses:
            alt, self._alt, name = self._alt, press is ALT, key_name(press)
            if press is ALT or press.key == Keys.CPRResponse:
                continue
            if press.key in (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent):
                changed |= self._mouse(*_mouse_event(press))
            elif not alt and (len(name) == 1 or name in _IN_TEXT):
                self._burst.append(name)
            else:
                self.end_burst()
                self._special_key(press, f"alt-{name}" if alt else name)
                changed = True
        return changed

    def end_burst(self) -> bool:
        """False if there was none."""
        pasted, names, self._burst = self._pasting, self._burst, []
        if pasted:
            text = "".join(_IN_TEXT.get(name, name) for name in names)
            # One line and its Enter may also be typing that a slow link has bunched.
            self._program.paste(text, enter=text.count("\n") == 1 and text.endswith("\n"))
        else:
            for name in names:
                self._program.press(name)
        return bool(names)

    def _special_key(self, press: KeyPress, name: str) -> None:
        if press.key == Keys.BracketedPaste:
            self._program.paste(press.data)
        elif press.key in (Keys.ScrollUp, Keys.ScrollDown):
            self._program.scroll(-_WHEEL_LINES if press.key == Keys.ScrollUp else _WHEEL_LINES)
        else:
            self._program.press(name)

    def _mouse(self, what: str, x: int, y: int) -> bool:
        if what.endswith(("SCROLL_UP", "SCROLL_DOWN")):
            self._program.scroll(-_WHEEL_LINES if what.endswith("UP") else _WHEEL_LINES)
        elif what == "LEFT;MOUSE_DOWN":
            self.end_burst()
            self._program.click(x, y)
        else:
            return False
        return True
