"""The rules of this table, and the keys that work at this moment."""

from collections.abc import Sequence

from ..text import party, rules
from ..tui.canvas import Canvas, Line
from ..tui.cells import wrap
from ..tui.layer import Key
from ..tui.lists import Item, Scroll, Table
from .base import Screen, Ui
from .drawing.cards import with_suits
from .frame import cap_of


class HelpScreen(Screen):
    def __init__(self, ui: Ui, keys: Sequence[Key]) -> None:
        super().__init__(ui)
        self._keys = [key for key in keys if key.name and key.label]
        self._scroll = Scroll()

    def title(self) -> list[str]:
        return [self.words("title.help")]

    def keys(self) -> list[Key]:
        return self._scroll.keys(self.ui) + self.back_keys("?", "enter")

    def _key_lines(self, width: int) -> list[Line]:
        words, cells = self.words, []
        for key in self._keys:
            text = f"help.{key.label}" if words.has(f"help.{key.label}") else f"key.{key.label}"
            cells.append([[("key", cap_of(words, key))], [("", words(text))]])
        rows = (len(cells) + 1) // 2 if width >= 76 else len(cells)
        items = [Item([cell for pair in cells[y::rows] for cell in pair]) for y in range(rows)]
        return list(map(Table(items, width - 1).line, items))

    def draw(self, canvas: Canvas) -> None:
        def wrapped(sentences: list[str], style: str = "") -> list[Line]:
            lines = (line for s in sentences for line in wrap(s, canvas.width - 1, "  "))
            return [with_suits(line, style) for line in lines]

        words, session = self.words, self.ui.session
        lines = [
            *wrapped(rules.explain(words, self.model.rules)),
            [],
            *self._key_lines(canvas.width),
        ]
        if not session.options.solo:
            lines += [[], *wrapped(party.about_server(words, session), "faint")]
        self._scroll.draw(canvas, lines)
