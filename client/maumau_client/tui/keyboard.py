"""From a terminal's bytes to whole keys, for the full screen and line mode alike.

prompt_toolkit reads the terminal and knows the common sequences. Any other reaches us as Esc
and plain keys, which must never count as typed, and so does Alt with a key.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

ESCAPE_SECONDS = 0.03  # After so much silence, Esc is a key of its own.
ALT = KeyPress(Keys.Escape, "")  # Goes before its key, as prompt_toolkit's bindings expect.

# Control sequences, function and keypad keys, and strings such as a terminal's answers.
_UNFINISHED = re.compile(r"\x1b(\[[ -?]*|O[0-9;]*|[\]P_^][^\a\x1b]*\x1b?)")
_KEYPAD = {
    f"\x1bO{code}": KeyPress(key)
    for code, key in zip("jklmnopqrstuvwxyX", "*+,-./0123456789=", strict=True)
} | {"\x1bOM": KeyPress(Keys.Enter, "\r")}
_NAMES = {"c-m": "enter", "c-j": "enter", "c-h": "backspace", "c-i": "tab"}
# Not Enter and Tab, which are the screen's, nor reports such as "<vt100-mouse-event>".
_EDITING_KEYS = {
    key.value: key for key in Keys if key.value not in _NAMES and not key.value.startswith("<")
} | {"backspace": Keys.Backspace}


def terminal_input() -> Input:
    terminal = create_input()
    # On an old Windows console, prompt_toolkit would take any letter and a quick Enter for a paste.
    if reader := getattr(terminal, "console_input_reader", None):
        reader.recognize_paste = False
    return terminal


def key_name(press: KeyPress) -> str:
    """A character, or a name such as "enter", "left" or "c-w". Alt adds "alt-" before it."""
    name = press.key.value if isinstance(press.key, Keys) else press.key
    return _NAMES.get(name, name)


def key_presses(name: str) -> list[KeyPress]:
    """The other way round, for the keys that edit text. None of them inserts anything."""
    if name.startswith("alt-"):
        return [ALT, *key_presses(name.removeprefix("alt-"))]
    if len(name) == 1:
        return [KeyPress(name, "")]
    return [KeyPress(_EDITING_KEYS[name], "")] if name in _EDITING_KEYS else []


def _joined(text: str) -> str:
    """Windows sends an emoji as two surrogates. One without its partner is dropped."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


class Keyboard(Input):
    """An input on which a sequence is the key that it stands for, or nothing."""

    def __init__(self, terminal: Input) -> None:
        self._terminal = terminal
        self._sequence = ""  # From its Esc, as far as it has come.
        self._half = ""  # The first surrogate of a pair.

    def read_keys(self) -> list[KeyPress]:
        return [key for press in self._terminal.read_keys() for key in self._take(press)]

    def flush_keys(self) -> list[KeyPress]:
        """Call this after ESCAPE_SECONDS of silence."""
        keys = [key for press in self._terminal.flush_keys() for key in self._take(press)]
        if self._sequence == "\x1b":
            keys.append(KeyPress(Keys.Escape, "\x1b"))
        # Only a control sequence that is well on its way may take its time.
        if not re.match(r"\x1b\[.", self._sequence):
            self._sequence = ""
        return keys

    def _take(self, press: KeyPress) -> Iterator[KeyPress]:
        begun, self._sequence = self._sequence, ""
        named = isinstance(press.key, Keys)
        text = "\x1b" if press.key == Keys.Escape else press.data
        if begun and _UNFINISHED.fullmatch(begun + text):
            self._sequence = begun + text
        elif press.key == Keys.Escape:
            self._sequence = text
            if begun == "\x1b":
                yield KeyPress(Keys.Escape, "\x1b")
        elif begun == "\x1b":
            # No key with Alt begins with a second Esc, so Esc was pressed just before this one.
            yield KeyPress(Keys.Escape, "\x1b") if text.startswith("\x1b") else ALT
            yield press
        elif begun + text in _KEYPAD:
            yield _KEYPAD[begun + text]
        elif not named and not begun:
            yield from self._character(press.key)
        elif press.key == Keys.BracketedPaste:
            yield KeyPress(press.key, _joined(press.data))
        elif named and press.key != Keys.Ignore and not (begun and text == "\a"):
            yield press

    def _character(self, char: str) -> Iterator[KeyPress]:
        first, self._half = self._half, ""
        if "\ud800" <= char <= "\udbff":
            self._half = char
        elif whole := _joined(first + char):
            yield KeyPress(whole)

    # The rest is the terminal's own.

    @property
    def closed(self) -> bool:
        return self._terminal.closed

    def fileno(self) -> int:
        return self._terminal.fileno()

    def typeahead_hash(self) -> str:
        return self._terminal.typeahead_hash()

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._terminal.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._terminal.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._terminal.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._terminal.detach()
