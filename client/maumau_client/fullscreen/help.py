"""The rules of this table, the keys, and what there is to know of the server."""

from ..text import party, rules
from ..tui.canvas import Canvas, Line
from ..tui.cells import fill, wrap
from ..tui.lists import ListView
from .base import Key, Screen, Ui
from .drawing.cards import with_suits
from .frame import key_cap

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
    ("PgUp", "keys.log"),
    ("P", "key.players"),
    ("S", "key.scores"),
    ("F", "key.replays"),
    ("U", "key.tournament"),
    ("O", "key.options"),
    ("L Q", "keys.leave"),
]
_LEFT_COLUMN = 36


class HelpScreen(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._list = ListView()

    def title(self) -> list[str]:
        return [self.words("title.help")]

    def keys(self) -> list[Key]:
        return self._list.keys("scroll") + self.back_keys("?", "enter")

    def _key_lines(self, width: int) -> list[Line]:
        words, call = self.words, self.model.rules.call
        of_use = {"M": call != "off", "C": call == "catch", "H": self.model.welcome.hints}
        lines = [
            [("key", f"{key_cap(words, cap):7}"), ("", words(text))]
            for cap, text in _KEYS
            if of_use.get(cap, True)
        ]
        if width < 76:
            return lines
        half = (len(lines) + 1) // 2
        return [
            [cap, ("", fill(text, _LEFT_COLUMN)), *right]
            for (cap, (_, text)), right in zip(lines[:half], [*lines[half:], []], strict=False)
        ]

    def draw(self, canvas: Canvas) -> None:
        def wrapped(sentences: list[str], style: str = "") -> list[Line]:
            return [
                with_suits(line, style)
                for s in sentences
                for line in wrap(s, canvas.width - 1, "  ")
            ]

        lines = [
            *wrapped(rules.explain(self.words, self.model.rules)),
            *wrapped(party.server_lines(self.words, self.ui.session), "faint"),
            [],
            *self._key_lines(canvas.width),
        ]
        for y, index in self._list.scrolled(canvas, len(lines)):
            canvas.spans(0, y, lines[index])
