"""Small boxes over the table: a yes or no, the wish, the help."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from maumau_protocol import replies
from maumau_protocol.cards import SUITS, Card, rank_of, suit_of
from maumau_protocol.rules import CLASSIC

from ..phrases import rules
from .base import Cursor, Key, Screen
from .canvas import Action, Canvas, Span, width_of, wrap
from .chrome import key_cap, with_suits

if TYPE_CHECKING:
    from .ui import Ui


class Confirm(Screen):
    """Enter does nothing here, so that a key meant for a card confirms nothing."""

    covers = False

    def __init__(self, ui: Ui, question: str, yes: Action, others: Sequence[Key] = ()) -> None:
        super().__init__(ui)
        self._question = question
        self._yes = yes
        self._others = others

    def keys(self) -> list[Key]:
        letter = self.words("letter.yes").lower()
        return [
            Key(letter, self._confirm, "yes"),
            Key("y", self._confirm),
            Key("n", self.close, "no"),
            Key("escape", self.close),
            *self._others,
        ]

    def _confirm(self) -> None:
        self.close()
        self._yes()

    def draw(self, canvas: Canvas) -> None:
        lines = wrap(self._question, min(64, canvas.width - 4))
        answers: list[Span] = []
        for key in self.keys():
            if key.label:
                answers += [
                    ("key", key.name.upper()),
                    ("", f" {self.words(f'key.{key.label}')}   "),
                ]
        width = max(*map(width_of, lines), sum(width_of(text) for _, text in answers) - 3)
        box = self.dialog(canvas, "", width, len(lines) + 2)
        for y, line in enumerate(lines):
            box.put(0, y, line, "strong")
        box.spans(0, len(lines) + 1, [*answers[:-1], ("", answers[-1][1].rstrip())])


class WishPicker(Screen):
    covers = False

    def __init__(self, ui: Ui, card: Card) -> None:
        super().__init__(ui)
        model = self.model
        self._card = card
        self._decision = model.round.decision if model.round else None
        cards = model.hand.cards if model.hand else ()
        suits = [suit_of(held) for held in cards if rank_of(held) != rank_of(card)]
        self._held = [suits.count(suit) for suit in SUITS]
        self._chosen = self._held.index(max(self._held))

    def received(self, message: replies.Reply) -> None:
        if not self.model.round or self.model.round.decision != self._decision:
            self.close()

    def keys(self) -> list[Key]:
        return [
            Key("up", partial(self._step, -1), "choose", "↑↓"),
            Key("left", partial(self._step, -1)),
            *(Key(name, partial(self._step, 1)) for name in ("down", "right", "tab")),
            Key("enter", lambda: self._wish(self._chosen), "wish"),
            *(Key(str(index + 1), partial(self._wish, index)) for index in range(len(SUITS))),
            Key("m", self.ui.session.call, "call"),
            *self.back_keys(),
        ]

    def _step(self, step: int) -> None:
        self._chosen = (self._chosen + step) % len(SUITS)

    def _wish(self, index: int) -> None:
        self.close()
        self.ui.session.play(self._card, SUITS[index])

    def draw(self, canvas: Canvas) -> None:
        words = self.words
        box = self.dialog(
            canvas, f"{words.card(self._card)}: {words('title.wish')}", 30, len(SUITS)
        )
        first = max(0, self._chosen - box.height + 1)
        for y, index in enumerate(range(first, len(SUITS))):
            chosen = index == self._chosen
            text = f"{'▶' if chosen else ' '} {index + 1}  {words.suit(SUITS[index])}"
            box.spans(0, y, with_suits(text, "strong" * chosen))
            box.right(box.width, y, words("wish.held", count=self._held[index]), "faint")
            box.on_click(0, y, box.width, 1, partial(self._wish, index))


_KEYS = [
    ("←→", "keys.choose"),
    ("↑↓", "keys.jump"),
    ("Enter", "keys.play"),
    ("1-9", "keys.number"),
    ("D", "keys.draw"),
    ("M", "keys.call"),
    ("C", "keys.catch"),
    ("H", "keys.hint"),
    ("T", "key.talk"),
    ("+-*!=", "keys.react"),
    ("P", "key.players"),
    ("S", "key.scores"),
    ("F", "key.replays"),
    ("U", "key.tournament"),
    ("O", "keys.options"),
    ("L Q", "keys.leave"),
]


class Help(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._cursor = Cursor()

    def title(self) -> list[str]:
        return [self.words("title.help")]

    def keys(self) -> list[Key]:
        return self._cursor.keys("scroll") + self.back_keys("?", "enter")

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
        for y, index in self._cursor.scrolled(canvas, len(lines)):
            canvas.spans(0, y, lines[index])
