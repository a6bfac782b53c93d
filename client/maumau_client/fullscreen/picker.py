"""Asks for the suit, the rank or the partner that a play needs, and then makes it."""

from collections.abc import Sequence
from functools import partial

from maumau_protocol import Offline, replies

from ..state.plays import Draft, Option, options
from ..tui.canvas import Canvas
from ..tui.cells import width_of
from ..tui.dialogs import Dialog
from ..tui.layer import Key
from ..tui.lists import Cursor, Item, Table
from .base import Screen, Ui
from .drawing.cards import with_suits

_LEAST_WIDTH = 34


def finish_play(ui: Ui, draft: Draft, questions: Sequence[str]) -> None:
    if questions:
        ui.open(Picker(ui, draft, questions))
    else:
        ui.play(draft)


class Picker(Screen, Dialog):
    actions = ("call",)

    def __init__(self, ui: Ui, draft: Draft, questions: Sequence[str]) -> None:
        super().__init__(ui)
        self._draft, (self._field, *self._later) = draft, questions
        self._decision = self.model.round.decision if self.model.round else None
        self._options = options(self.words, self.model, draft, self._field)
        self._cursor = Cursor(max(self._options, key=lambda option: option.merit).label)

    def _choose(self, option: Option) -> None:
        self.close()
        finish_play(self.ui, self._draft._replace(**{self._field: option.value}), self._later)

    def _items(self) -> list[Item]:
        return [
            Item(
                [
                    o.key.upper() if len(o.key) == 1 else "",
                    with_suits(o.label),
                    [("faint", o.remark)],
                ],
                partial(self._choose, o),
                identity=o.label,
            )
            for o in self._options
        ]

    def received(self, message: replies.Reply | Offline) -> None:
        round = self.model.round
        if not (self.model.online and round and round.decision == self._decision):
            self.close()

    def keys(self) -> list[Key]:
        items, suits = self._items(), self._options if self._field == "wish" else []
        initials = [self.words.suit_name(suit.value)[0].lower() for suit in suits]
        return [
            *self._cursor.keys(items, self._field),
            Key("left", partial(self._cursor.move, items, -1)),
            Key("right", partial(self._cursor.move, items, 1)),
            *(Key(option.key, partial(self._choose, option)) for option in self._options),
            *(Key(letter, partial(self._pick, initials, letter)) for letter in initials),
            *self.back_keys(),
        ]

    def _pick(self, initials: list[str], letter: str) -> None:
        """Wish the suit with this initial. If two share it, only move the cursor between them."""
        items = self._items()
        meant = [index for index, initial in enumerate(initials) if initial == letter]
        later = [index for index in meant if index > self._cursor.index(items)]
        if len(meant) == 1:
            self._choose(self._options[meant[0]])
        else:
            self._cursor.go(items, (later or meant)[0])

    def draw(self, canvas: Canvas) -> None:
        items, words = self._items(), self.words
        title = f"{words.card(self._draft.cards[-1])}: {words(f'title.{self._field}')}"
        width = max(_LEAST_WIDTH, width_of(title) + 2, Table(items, canvas.width).width + 3)
        self._cursor.draw(self.box(canvas, title, width, len(items)), items)
