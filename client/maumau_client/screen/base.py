"""What every screen and dialog has in common."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from maumau_protocol import replies

from ..model import Model
from .canvas import Action, Canvas

if TYPE_CHECKING:
    from .ui import Ui


class Key(NamedTuple):
    """With a label, the key is listed at the foot of the screen, as `cap` or else its name."""

    name: str
    action: Action
    label: str = ""
    cap: str = ""


class Screen:
    covers = True  # A dialog does not: it is drawn over what lies beneath.

    def __init__(self, ui: Ui) -> None:
        self.ui = ui
        self.words = ui.words

    @property
    def model(self) -> Model:
        return self.ui.session.model

    def title(self) -> list[str]:
        return []

    def keys(self) -> list[Key]:
        return []

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def press(self, name: str) -> bool:
        """False if the key means nothing here."""
        key = next((key for key in self.keys() if key.name == name.lower()), None)
        if key:
            key.action()
        return key is not None

    def paste(self, text: str) -> None:
        """Only a text field takes pasted text. Anywhere else it must not count as keys."""

    def received(self, message: replies.Reply) -> None:
        pass

    def close(self) -> None:
        self.ui.close(self)

    def back_keys(self, *others: str) -> list[Key]:
        """Esc closes this screen, and so do Q and the others."""
        return [Key("escape", self.close, "back", "Esc")] + [
            Key(name, self.close) for name in ("q", *others)
        ]

    def dialog(self, canvas: Canvas, title: str, width: int, height: int) -> Canvas:
        """A box near the top, so that the hand stays in sight. Returns its inside."""
        width, height = min(width + 4, canvas.width), min(height + 2, canvas.height)
        x, y = (canvas.width - width) // 2, max(0, (canvas.height - height) // 5)
        return canvas.area(x, y, width, height).box(title)


class Cursor:
    """A place in a list that is longer than its room."""

    def __init__(self) -> None:
        self.index = 0
        self._first = 0
        self._page = 1
        self._length = 0

    def keys(self, label: str = "choose") -> list[Key]:
        return [
            Key("up", lambda: self.move(-1), label, "↑↓"),
            Key("down", lambda: self.move(1)),
            Key("pageup", lambda: self.move(-self._page)),
            Key("pagedown", lambda: self.move(self._page)),
            Key("home", lambda: self.move(-self._length)),
            Key("end", lambda: self.move(self._length)),
        ]

    def move(self, step: int) -> None:
        self.index = max(0, min(self._length - 1, self.index + step))

    def go(self, index: int) -> None:
        self.index = index

    def fit(self, length: int) -> int:
        """The index, within a list that may have changed."""
        self._length = length
        self.move(0)
        return self.index

    def rows(self, canvas: Canvas, length: int) -> Iterator[tuple[int, int]]:
        """The row and the index of each item in sight, with the chosen one among them."""
        self.fit(length)
        self._first = min(max(self._first, self.index - canvas.height + 1), self.index)
        return self._in_sight(canvas, length)

    def scrolled(self, canvas: Canvas, length: int) -> Iterator[tuple[int, int]]:
        """The same for text, where nothing is chosen and the keys move the page."""
        self._first = self.fit(length - canvas.height + 1)
        return self._in_sight(canvas, length)

    def _in_sight(self, canvas: Canvas, length: int) -> Iterator[tuple[int, int]]:
        self._page = max(1, canvas.height)
        first = self._first = max(0, min(self._first, length - canvas.height))
        yield from enumerate(range(first, min(length, first + canvas.height)))
        if first:
            canvas.right(canvas.width, 0, "▲", "faint")
        if first + canvas.height < length:
            canvas.right(canvas.width, canvas.height - 1, "▼", "faint")
