"""The log of moves and chat, which scrolls back and keeps unread messages in sight."""

from collections import deque
from collections.abc import Iterator, Reversible
from itertools import islice, takewhile
from typing import NamedTuple

from ...model import Entry, Model
from ...text.log import tell
from ...text.words import Words
from ...tui.canvas import Canvas
from ...tui.cells import wrap
from .cards import with_suits


class _Row(NamedTuple):
    entry: Entry
    text: str
    tone: str


def _rows(words: Words, log: Reversible[Entry], me: str, width: int) -> Iterator[_Row]:
    """The newest first."""
    for entry in reversed(log):
        if told := tell(words, entry, me):
            for text in reversed(wrap(told.text, width, "  ")):
                yield _Row(entry, text, told.tone)


def _draw_rows(canvas: Canvas, rows: list[_Row]) -> None:
    for y, row in enumerate(reversed(rows)):
        canvas.spans(0, y, with_suits(row.text, row.tone))


def _draw_divider(canvas: Canvas, y: int, text: str) -> None:
    canvas.put(0, y, "─" * canvas.width, "faint")
    canvas.centre(y, f" {text} ", "chat")


def draw_log(canvas: Canvas, words: Words, log: Reversible[Entry], me: str) -> None:
    """The newest lines that fit."""
    _draw_rows(canvas, list(islice(_rows(words, log, me, canvas.width), canvas.height)))


class LogView:
    def __init__(self) -> None:
        self.height = 0  # As last drawn.
        self._back = 0  # The rows out of sight below.
        self._newest: Entry | None = None

    def scroll(self, rows: int) -> None:
        self._back = max(0, self._back - rows)

    def page(self, step: int) -> None:
        self.scroll(step * max(1, self.height - 2))

    def draw(self, canvas: Canvas, words: Words, model: Model) -> None:
        """What the player has scrolled back to counts as read."""
        log, unread, me, self.height = model.log, model.unread, model.name, canvas.height
        if self._back:  # What is being read stays where it is.
            rows = _rows(words, log, me, canvas.width)
            added = len(list(takewhile(lambda row: row.entry is not self._newest, rows)))
            self._back = self._back + added if self._newest in log else 0
        self._newest = log[-1] if log else None
        shown = list(islice(_rows(words, log, me, canvas.width), self._back + canvas.height + 1))
        if self._back:
            for row in shown[: self._back + canvas.height]:
                if row.entry in unread:
                    unread.remove(row.entry)
        self._back = max(0, min(self._back, len(shown) - canvas.height))
        if self._back:  # One row goes to saying that there is more below.
            _draw_rows(canvas, shown[self._back + 1 : self._back + canvas.height])
            _draw_divider(
                canvas, canvas.height - 1, f"↓ {words('log.newer', count=self._back + 1)}"
            )
        else:
            self._draw_newest(canvas, words, shown, unread, me)

    def _draw_newest(
        self, canvas: Canvas, words: Words, rows: list[_Row], unread: deque[Entry], me: str
    ) -> None:
        """Unread messages that moves have pushed out stay at the top."""

        def buried(height: int) -> list[Entry]:
            in_sight = {id(row.entry) for row in rows[:height]}
            in_sight -= {id(row.entry) for row in rows[height:]}
            return [entry for entry in unread if id(entry) not in in_sight]

        if not buried(canvas.height):
            _draw_rows(canvas, rows[: canvas.height])
            return
        room = max(1, canvas.height * 2 // 5)
        messages = buried(max(0, canvas.height - room - 1))
        pinned = list(islice(_rows(words, messages, me, canvas.width), room))
        _draw_rows(canvas, pinned)
        _draw_divider(canvas, len(pinned), f"↑ {words('log.unread', count=len(messages))} (Esc)")
        rest = canvas.area(0, len(pinned) + 1)
        _draw_rows(rest, rows[: rest.height])
