"""Before the table: a line while connecting, and the search for a game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from maumau_protocol.link.discovery import Found

from ..failure import Failure
from ..start.connect import parse_address
from ..start.options import StartOptions
from ..text import party
from ..tui.canvas import Canvas
from ..tui.dialogs import Question
from ..tui.layer import Key
from ..tui.lists import Cursor, Item
from .base import Screen, Ui
from .drawing.cards import draw_emblem


def quit_keys(ui: Ui) -> list[Key]:
    """Return the keys that quit without a question, for screens where the player has no seat."""
    quit = partial(ui.exit, False)
    return [Key("q", quit, "quit", "Q"), Key("escape", quit)]


class StartScreen(Screen):
    status = ""

    def keys(self) -> list[Key]:
        return quit_keys(self.ui)

    def draw(self, canvas: Canvas) -> None:
        draw_emblem(canvas.area(0, max(9, canvas.height // 3)), self.words)
        canvas.centre(canvas.height // 4, self.status)


class ServerList(Screen):
    """The games on the network, and what else one can do."""

    def __init__(
        self, ui: Ui, options: StartOptions, problem: str, chosen: Callable[[StartOptions], None]
    ) -> None:
        super().__init__(ui)
        self.found: list[Found] = []
        self.untouched = not problem  # Until then, a game that appears may be joined unasked.
        self._options = options
        self._problem = problem
        self._chosen = chosen
        self._cursor = Cursor()

    def _items(self) -> list[Item]:
        ways = party.ways_to_play(self.words, self._options, self.found)
        choices = [(label, partial(self._chosen, options)) for label, options in ways]
        choices.append((self.words("find.address"), partial(self._ask_address, "", "")))
        return [
            Item([str(number), label], action, identity=label)
            for number, (label, action) in enumerate(choices, 1)
        ]

    def _ask_address(self, problem: str, typed: str) -> None:
        def answered(text: str | None) -> None:
            try:
                if text:
                    self._chosen(replace(self._options, address=parse_address(self.words, text)))
            except Failure as failure:
                self._ask_address(str(failure), text or "")

        self.ui.open(Question(self.ui, self.words("ask.address"), answered, problem, typed))

    def keys(self) -> list[Key]:
        items = self._items()
        numbers = [Key(str(n), item.action) for n, item in enumerate(items, 1) if item.action]
        return self._cursor.keys(items) + numbers + quit_keys(self.ui)

    def press(self, name: str) -> bool:
        self.untouched = False
        return super().press(name)

    def draw(self, canvas: Canvas) -> None:
        y = canvas.paragraph(1, self._problem, "alert") + 1 if self._problem else 1
        canvas.put(0, y, self.words("find.choose" if self.found else "find.none"), "strong")
        self._cursor.draw(canvas.area(0, y + 2), items := self._items())
        if not self.found:
            canvas.paragraph(y + 3 + len(items), self.words("find.help"), "faint")
