"""Wishing a suit."""

from collections import Counter
from functools import partial

from maumau_protocol import replies
from maumau_protocol.cards import SUITS, Card, suit_of

from ..tui.canvas import Canvas
from ..tui.dialogs import Dialog
from ..tui.lists import Item, ListView
from .base import Key, Ui


class WishPicker(Dialog):
    def __init__(self, ui: Ui, card: Card) -> None:
        super().__init__(ui)
        model = self.model
        self._card = card
        self._decision = model.round.decision if model.round else None
        suits = Counter(map(suit_of, model.hand.cards if model.hand else ()))
        suits[suit_of(card)] -= 1
        self._held = [suits[suit] for suit in SUITS]
        self._list = ListView()
        self._list.go(self._held.index(max(self._held)))

    def received(self, message: replies.Reply) -> None:
        if not self.model.round or self.model.round.decision != self._decision:
            self.close()

    def went_offline(self) -> None:
        self.close()

    def keys(self) -> list[Key]:
        initials = [self.words.suit_name(suit)[0].lower() for suit in SUITS]
        return [
            Key("up", partial(self._step, -1), "choose", "↑↓"),
            Key("left", partial(self._step, -1)),
            *(Key(name, partial(self._step, 1)) for name in ("down", "right")),
            Key("enter", lambda: self._wish(self._list.index), "wish"),
            *(Key(str(index + 1), partial(self._wish, index)) for index in range(len(SUITS))),
            *(Key(letter, partial(self._pick, initials, letter)) for letter in initials),
            Key("m", self.ui.session.call, "call"),
            *self.back_keys(),
        ]

    def _step(self, step: int) -> None:
        self._list.go((self._list.index + step) % len(SUITS))

    def _pick(self, initials: list[str], letter: str) -> None:
        """Where two suits share a letter, it goes from one to the other and Enter wishes."""
        meant = [index for index, initial in enumerate(initials) if initial == letter]
        if len(meant) == 1:
            self._wish(meant[0])
        else:
            self._list.go(next((index for index in meant if index > self._list.index), meant[0]))

    def _wish(self, index: int) -> None:
        self.close()
        self.ui.session.play(self._card, SUITS[index])

    def draw(self, canvas: Canvas) -> None:
        words = self.words
        items = [
            Item(
                f"{index + 1}  {words.suit(suit)}",
                partial(self._wish, index),
                words("wish.held", count=self._held[index]),
            )
            for index, suit in enumerate(SUITS)
        ]
        title = f"{words.card(self._card)}: {words('title.wish')}"
        self._list.draw(self.box(canvas, title, 34, len(items)), items)
