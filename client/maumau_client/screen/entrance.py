"""Before the table: a question, the search for a game, and a line while connecting."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from maumau_protocol.discovery import Found

from ..connect import parse_address
from ..phrases import party
from ..start_options import Failure, StartOptions
from .base import Cursor, Key, Screen
from .canvas import Action, Canvas, wrap
from .cards import NORMAL, draw_face
from .editor import Editor

if TYPE_CHECKING:
    from .ui import Ui

_WIDTH = 56
_LONGEST_ANSWER = 200


class Doorstep(Screen):
    status = ""

    def keys(self) -> list[Key]:
        return [Key("q", self.ui.quit, "quit"), Key("escape", self.ui.quit)]

    def draw(self, canvas: Canvas) -> None:
        y = canvas.height - NORMAL.height - 2
        if y >= 10:
            for n, card in enumerate(("7H", "8S", "JD", "QC", "AH")):
                x = (canvas.width - 27) // 2 + 5 * n
                draw_face(canvas.area(x, y + abs(n - 2) // 2, *NORMAL), self.words, card)
        canvas.centre(canvas.height // 4, self.status)


class Question(Screen):
    """`answered` gets None if the player backs out."""

    covers = False

    def __init__(
        self,
        ui: Ui,
        question: str,
        answered: Callable[[str | None], None],
        problem: str = "",
        suggestion: str = "",
        secret: bool = False,
    ) -> None:
        super().__init__(ui)
        self._question = question
        self._answered = answered
        self._problem = wrap(problem, _WIDTH) if problem else []
        self._editor = Editor(_LONGEST_ANSWER, suggestion, secret)

    def keys(self) -> list[Key]:
        return [
            Key("enter", lambda: self._answer(self._editor.text), "ok"),
            Key("escape", partial(self._answer, None), "back", "Esc"),
        ]

    def _answer(self, text: str | None) -> None:
        self.close()
        self._answered(text)

    def press(self, name: str) -> bool:
        if not super().press(name):
            self._editor.press(name)
        return True

    def paste(self, text: str) -> None:
        self._editor.insert(text.strip())

    def draw(self, canvas: Canvas) -> None:
        box = self.dialog(canvas, self._question, _WIDTH, 3 + len(self._problem))
        self._editor.draw(box.area(box.put(0, 1, "> "), 1))
        for y, line in enumerate(self._problem, 3):
            box.put(0, y, line, "alert")


class Finder(Screen):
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

    def update(self, found: list[Found]) -> None:
        """The choice stays on its line."""
        if not self.untouched and self._cursor.index >= len(self.found):
            self._cursor.go(self._cursor.index + len(found) - len(self.found))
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
            *self._cursor.keys(),
            Key("enter", choices[self._cursor.fit(len(choices))][1], "ok"),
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
        body, choices = canvas.area(0, y + 2), self._choices()
        for row, index in self._cursor.rows(body, len(choices)):
            label, action = choices[index]
            chosen = index == self._cursor.index
            body.put(0, row, f"{'▶' if chosen else ' '} {index + 1}  {label}", "strong" * chosen)
            body.on_click(0, row, body.width, 1, action)
