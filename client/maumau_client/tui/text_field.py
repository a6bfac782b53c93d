"""One line of text being typed. prompt_toolkit does the editing, with the keys of a shell."""

from functools import cached_property

from prompt_toolkit.application import Application
from prompt_toolkit.application.current import set_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.input import DummyInput
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.output import DummyOutput

from maumau_protocol.text import scrub

from .canvas import Canvas
from .cells import cells_of, width_of
from .keyboard import key_presses


class TextField:
    def __init__(self, limit: int, suggestion: str = "", secret: bool = False) -> None:
        self._limit = limit
        self._secret = secret
        self._buffer = Buffer(multiline=False)
        self.set(suggestion)
        self._suggested = bool(suggestion)  # Typing replaces a suggestion.

    @cached_property
    def _editor(self) -> Application[None]:
        """Never run: it is only there to apply its key bindings to the buffer."""
        layout = Layout(Window(BufferControl(self._buffer)))
        editor: Application[None] = Application(layout, input=DummyInput(), output=DummyOutput())
        editor.timeoutlen = None  # type: ignore[assignment]  # Documented, and starts no timer.
        return editor

    @property
    def text(self) -> str:
        return self._buffer.text

    def set(self, text: str) -> None:
        self._buffer.reset(Document(text))

    def insert(self, text: str) -> None:
        if self._suggested:
            self.set("")
        self._buffer.insert_text(text)
        self._tidy()

    def press(self, name: str) -> None:
        if len(name) == 1:
            self.insert(name)
            return
        with set_app(self._editor):
            keys = self._editor.key_processor
            keys.feed_multiple(key_presses(name))
            keys.process_keys()
            keys.reset()  # No key waits for a second one.
        self._tidy()

    def _tidy(self) -> None:
        """Whatever was typed, pasted or yanked: it stays printable and within the limit."""
        document = self._buffer.document
        after = scrub(document.text_after_cursor)[: self._limit]
        before = scrub(document.text_before_cursor)[: self._limit - len(after)]
        self._buffer.document = Document(before + after, len(before))
        self._buffer.exit_selection()
        self._suggested = False

    def draw(self, canvas: Canvas) -> None:
        text = "*" * len(self.text) if self._secret else self.text
        at = self._buffer.cursor_position
        before = text[:at]
        while before and width_of(before) > canvas.width - 3:
            before = before[1:]
        cursor, *after = cells_of(text[at:] + " ")
        style = "chosen" if self._suggested else ""
        canvas.spans(0, 0, [(style, before), ("chosen", cursor), ("", "".join(after).rstrip())])
