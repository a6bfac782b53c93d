"""A list that scrolls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..fullscreen.base import Key
from ..fullscreen.drawing.cards import with_suits
from .canvas import Action, Canvas


class Item(NamedTuple):
    text: str
    action: Action
    note: str = ""  # Faint, at the right.


class ListView:
    """Which item of a list is chosen, and which are in sight if it is longer than its room."""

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

    def draw(self, canvas: Canvas, items: Sequence[Item]) -> None:
        """A plain list of things to choose from."""
        for y, index in self.rows(canvas, len(items)):
            item, chosen = items[index], index == self.index
            end = canvas.right(canvas.width - 2, y, item.note, "faint")
            line = [("strong", "▶ " if chosen else "  ")]
            line += with_suits(item.text, "strong" if chosen else "")
            canvas.area(0, y, end - 1, 1).spans(0, 0, line)
            canvas.on_click(0, y, canvas.width, 1, item.action)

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
