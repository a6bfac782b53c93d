"""The keys, and the rules of this table."""

from maumau_protocol.rules import CLASSIC

from ...phrases import rules
from ..base import Key, Screen, Ui
from ..frame import key_cap
from ..widgets.canvas import Canvas, Span
from ..widgets.list_view import ListView
from ..widgets.text import wrap

_KEYS = [
    ("←→", "keys.choose"),
    ("↑↓", "keys.jump"),
    ("Enter", "keys.play"),
    ("1-9", "keys.number"),
    ("D", "keys.draw"),
    ("M", "keys.call"),
    ("C", "keys.catch"),
    ("H", "keys.hint"),
    ("Tab", "keys.menu"),
    ("T", "key.talk"),
    ("+-*!=", "key.react"),
    ("P", "key.players"),
    ("S", "key.scores"),
    ("F", "key.replays"),
    ("V", "keys.replay"),
    ("U", "key.tournament"),
    ("O", "keys.options"),
    ("L Q", "keys.leave"),
]


class HelpScreen(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._list = ListView()

    def title(self) -> list[str]:
        return [self.words("title.help")]

    def keys(self) -> list[Key]:
        return self._list.keys("scroll") + self.back_keys("?", "enter")

    def _lines(self, width: int) -> list[list[Span]]:
        words, table = self.words, self.model.table
        lines: list[list[Span]] = []
        for sentence in rules.explain(words, table.settings.rules if table else CLASSIC):
            lines += [[("", line)] for line in wrap(sentence, width - 1, "  ")]
        lines.append([])
        half = len(_KEYS) // 2
        pairs = zip(_KEYS[:half], _KEYS[half:], strict=True) if width >= 76 else zip(_KEYS)
        for row in pairs:
            lines.append([])
            for cap, text in row:
                padding = 36 if (cap, text) != row[-1] else 0
                lines[-1] += [("key", f"{key_cap(words, cap):7}"), ("", words(text).ljust(padding))]
        return lines

    def draw(self, canvas: Canvas) -> None:
        lines = self._lines(canvas.width)
        for y, index in self._list.scrolled(canvas, len(lines)):
            canvas.spans(0, y, lines[index])
