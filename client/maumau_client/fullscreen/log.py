"""The log of moves and chat, and the screens that show it."""

from collections.abc import Iterator, Mapping, Reversible
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple

from maumau_protocol.events import Reacted, Said

from ..actions.table import ACTIONS
from ..state.model import Entry
from ..text.log import describe
from ..text.words import Words
from ..tui.canvas import Canvas, Span
from ..tui.cells import wrap
from ..tui.layer import Key
from ..tui.lists import Scroll
from .base import Screen, Ui
from .drawing.cards import with_suits
from .drawing.people import badges
from .tips import draw_tip

_LEAST_ROWS = 3  # With fewer, scrolling back takes the whole window.


class _Row(NamedTuple):
    entry: Entry
    text: str
    tone: str
    speaker: str  # On the first row of a message.


def _rows(words: Words, log: Reversible[Entry], me: str, width: int) -> Iterator[_Row]:
    """Yield the log's wrapped rows, the newest first."""
    words = words.in_full()
    for entry in reversed(log):
        if told := describe(words, entry, me):
            speaker = entry.what.name if isinstance(entry.what, Said | Reacted) else ""
            badge_width = 2 if speaker else 0
            first, *rest = wrap(told.text, width - badge_width, "  ")
            yield from (_Row(entry, text, told.tone, "") for text in reversed(rest))
            yield _Row(entry, first, told.tone, speaker)


def _draw_rows(canvas: Canvas, rows: list[_Row], looks: Mapping[str, Span] = {}) -> None:
    for y, row in enumerate(reversed(rows)):
        badge = [looks[row.speaker], ("", " ")] if row.speaker in looks else []
        canvas.spans(0, y, badge + with_suits(row.text, row.tone))


def _draw_divider(canvas: Canvas, y: int, text: str) -> None:
    canvas.put(0, y, "─" * canvas.width, "faint")
    canvas.centre(y, f" {text} ", "chat")


def draw_log(canvas: Canvas, words: Words, log: Reversible[Entry], me: str) -> None:
    """The newest lines that fit."""
    _draw_rows(canvas, list(islice(_rows(words, log, me, canvas.width), canvas.height)))


class ScreenWithLog(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        # While the log is scrolled back: its newest entry then, and the rows hidden below.
        self._back: tuple[Entry, int] | None = None

    def catch_up(self) -> None:
        self.model.unread.clear()
        self._back = None

    def _hidden(self, width: int) -> int:
        """Count the rows below the view, so that new entries do not move what is being read."""
        if self._back is None or self._back[0] not in self.model.log:
            return 0
        newest, hidden = self._back
        rows = _rows(self.words, self.model.log, self.model.name, width)
        return hidden + len(list(takewhile(lambda row: row.entry is not newest, rows)))

    def _scroll(self, width: int, height: int, by: int) -> None:
        if height < _LEAST_ROWS and by < 0 and not isinstance(self, LogScreen):
            self.ui.open(LogScreen(self.ui))
            return
        log, wanted = self.model.log, max(0, self._hidden(width) - by)
        rows = len(list(islice(_rows(self.words, log, self.model.name, width), wanted + height)))
        self._back = (log[-1], rows - height) if rows > height else None

    def _mark_read(self, rows: list[_Row]) -> None:
        for entry in {id(row.entry): row.entry for row in rows}.values():
            if entry in self.model.unread:
                self.model.unread.remove(entry)

    def draw_log(self, canvas: Canvas) -> None:
        words, model, hidden = self.words, self.model, self._hidden(canvas.width)
        canvas.on_scroll(partial(self._scroll, canvas.width, canvas.height))
        everything = _rows(words, model.log, model.name, canvas.width)
        rows = list(islice(everything, hidden, hidden + canvas.height))
        looks = badges(model.table.seats) if model.table else {}
        in_sight = [row.entry for row in rows]
        if hidden:  # One row goes to saying that there is more below.
            _draw_rows(canvas, rows := rows[1:], looks)
            _draw_divider(canvas, canvas.height - 1, f"↓ {words('log.newer', count=hidden + 1)}")
        elif buried := [entry for entry in model.unread if entry not in in_sight]:
            # Messages that were never on the screen stay at the top.
            room = max(1, canvas.height * 2 // 5)
            pinned = list(islice(_rows(words, buried, model.name, canvas.width), room))
            _draw_rows(canvas, pinned, looks)
            _draw_divider(canvas, len(pinned), f"↑ {words('log.unread', count=len(buried))} (Esc)")
            rest = canvas.area(0, len(pinned) + 1)
            _draw_rows(rest, rows := rows[: rest.height], looks)
        else:
            _draw_rows(canvas, rows, looks)
        canvas.asked.when_shown.append(partial(self._mark_read, rows))


class LogScreen(ScreenWithLog):
    def title(self) -> list[str]:
        return [self.words("title.log")]

    def keys(self) -> list[Key]:
        return Scroll().keys(self.ui) + self.back_keys()

    def draw(self, canvas: Canvas) -> None:
        self.draw_log(canvas)


class MainScreen(ScreenWithLog):
    """The lobby, the table and its waiting room. All actions work here."""

    actions = ACTIONS

    def draw_log(self, canvas: Canvas) -> None:
        super().draw_log(canvas.area(0, draw_tip(canvas, self.ui)))
