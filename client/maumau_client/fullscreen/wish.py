"""Wishing a suit."""

from collections import Counter
from functools import partial

from maumau_protocol import Offline, replies
from maumau_protocol.cards import SUITS, Card, suit_of

from ..tui.canvas import Canvas
from ..tui.dialogs import Dialog
from ..tui.layer import Key
from ..tui.lists import Cursor, Item
from .base import Screen, Ui
from .drawing.cards import with_suits


class WishPicker(Screen, Dialog):
    actions = ("call",)

    def __init__(self, ui: Ui, card: Card) -> None:
        super().__init__(ui)
        words, model = self.words, self.model
        self._card = card
        self._decision = model.round.decision if model.round else None
        held = Counter(map(suit_of, model.hand.cards if model.hand else ()))
        held[suit_of(card)] -= 1
        self._wishes = [self.closing(partial(ui.play, card, suit)) for suit in SUITS]
        self._items = [
            Item(
                [
                    str(n),
                    with_suits(words.suit(suit)),
                    [("faint", words("wish.held", count=held[suit]))],
                ],
                wish,
                identity=suit,
            )
            for n, (suit, wish) in enumerate(zip(SUITS, self._wishes, strict=True), 1)
        ]
        self._cursor = Cursor(max(SUITS, key=held.__getitem__))

    def received(self, message: replies.Reply | Offline) -> None:
        round = self.model.round
        if not (self.model.online and round and round.decision == self._decision):
            self.close()

    def keys(self) -> list[Key]:
        initials = [self.words.suit_name(suit)[0].lower() for suit in SUITS]
        return [
            *self._cursor.keys(self._items, "wish"),
            Key("left", partial(self._cursor.move, self._items, -1)),
            Key("right", partial(self._cursor.move, self._items, 1)),
            *(Key(str(number), wish) for number, wish in enumerate(self._wishes, 1)),
            *(Key(letter, partial(self._pick, initials, letter)) for letter in initials),
            *self.back_keys(),
        ]

    def _pick(self, initials: list[str], letter: str) -> None:
        """Where two suits share a letter, it goes from one to the other and Enter wishes."""
        meant = [index for index, initial in enumerate(initials) if initial == letter]
        later = [index for index in meant if index > self._cursor.index(self._items)]
        if len(meant) == 1:
            self._wishes[meant[0]]()
        else:
            self._cursor.go(self._items, (later or meant)[0])

    def draw(self, canvas: Canvas) -> None:
        title = f"{self.words.card(self._card)}: {self.words('title.wish')}"
        self._cursor.draw(self.box(canvas, title, 34, len(self._items)), self._items)
