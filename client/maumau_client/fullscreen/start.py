"""Before the table: a line while connecting, and the search for a game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from maumau_protocol.link.discovery import Found

from ..connect import parse_address
from ..start_options import Failure, StartOptions
from ..text import party
from ..tui.canvas import Action, Canvas
from ..tui.dialogs import Question
from ..tui.lists import Item, ListView
from .base import Key, Screen, Ui
from .drawing.cards import draw_emblem


class StartScreen(Screen):
    status = ""

    def keys(self) -> list[Key]:
        return [Key("q", self.ui.quit, "quit"), Key("escape", self.ui.quit)]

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
        self._list = ListView()

    def update(self, found: list[Found]) -> None:
        """The choice stays on its line."""
        if not self.untouched and self._list.index >= len(self.found):
            self._list.go(self._list.index + len(found) - len(self.found))
        self.found = found

    def _choices(self) -> list[tuple[str, Action]]:
        ways = party.ways_to_play(self.words, self._options, self.found)
        return [
            *((label, partial(self._chosen, options)) for label, options in ways),
            (self.words("find.address"), partial(self._ask_address, "", "")),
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
        choices = self._choices()
        return [
            *self._list.keys(),
            Key("enter", choices[self._list.fit(len(choices))][1], "ok"),
            *(Key(str(n), action) for n, (_, action) in enumerate(choices[:9], 1)),
            Key("q", self.ui.quit, "quit"),
            Key("escape", self.ui.quit),
        ]

    def press(self, name: str) -> bool:
        self.untouched = False
        return super().press(name)

    def draw(self, canvas: Canvas) -> None:
        y = canvas.paragraph(1, self._problem, "alert") + 1 if self._problem else 1
        canvas.put(0, y, self.words("find.choose" if self.found else "find.none"), "strong")
        items = [
            Item(f"{number}  {label}", action)
            for number, (label, action) in enumerate(self._choices(), 1)
        ]
        self._list.draw(canvas.area(0, y + 2), items)
        if not self.found:
            canvas.paragraph(y + 3 + len(items), self.words("find.help"), "faint")
