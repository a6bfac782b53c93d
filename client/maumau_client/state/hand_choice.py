"""The cards that the player has chosen in their hand, and the keys that stand under them."""

from collections.abc import Sequence

from maumau_protocol import Offline, replies
from maumau_protocol.cards import Card
from maumau_protocol.views import CardNote, Legal

from .model import Model, in_order
from .plays import Draft, whole_set

NUMBER_KEYS = "1234567890"
_GROUP_SIZE = 9  # With more cards than number keys, the last key moves on to the next group.


class HandChoice:
    """A card is named by its index in `cards`, since a hand can hold two that are alike."""

    def __init__(self, model: Model) -> None:
        self.cards: list[Card] = []  # In the order in which they are shown.
        self.chosen = 0
        self.picked: list[int] = []  # The set that is being put together, in its order.
        self.by_rank = False  # The hand is sorted by rank, and not by suit.
        self._model = model
        self._legal: Legal | None = None
        self._note: CardNote | None = None  # The server's last word on a set.

    def follow(self, message: replies.Reply | Offline) -> None:
        if isinstance(message, replies.Update | replies.Lobby):
            self._follow_hand()
        elif isinstance(message, replies.Hint) and message.card in self.cards:
            self.chosen = self.cards.index(message.card)
            self.pick(self.indexes((message.card, *message.more)) if message.more else [])
        elif isinstance(message, replies.Note):
            self._note = message.note

    def _follow_hand(self) -> None:
        """The choice stays on its card, and moves to one that fits when a decision comes."""
        hand, legal = self._model.hand, self._model.choices
        cards = in_order(hand.cards, self.by_rank) if hand else []
        if cards != self.cards or legal != self._legal:
            self.picked = []
        if cards != self.cards:
            held = self.cards[self.chosen] if self.cards else None
            near = max(0, min(self.chosen, len(cards) - 1)) if held else 0
            self.cards, self.chosen = cards, cards.index(held) if held in cards else near
        playable = self.playable()
        if legal != self._legal and playable and self.chosen not in playable:
            self.chosen = playable[0]
        self._legal = legal

    def sort(self, by_rank: bool) -> None:
        if by_rank != self.by_rank:
            self.by_rank = by_rank
            self._follow_hand()

    def playable(self) -> list[int]:
        """The cards that fit, or those that may join the set that is being picked."""
        offered = self._model.choices.cards if self._model.choices else ()
        if self.picked:
            offered = whole_set(self._model, self.cards[self.picked[0]])
        return [index for index, card in enumerate(self.cards) if card in offered]

    def groups(self) -> list[list[int]]:
        """Split the playable cards into groups for the number keys.

        The first group holds the chosen card, and has the keys.
        """
        playable = self.playable()
        if len(playable) <= len(NUMBER_KEYS):
            return [playable]
        groups = [playable[at : at + _GROUP_SIZE] for at in range(0, len(playable), _GROUP_SIZE)]
        first = max(0, sum(group[0] <= self.chosen for group in groups) - 1)
        return groups[first:] + groups[:first]

    def numbered(self) -> dict[str, int]:
        return dict(zip(NUMBER_KEYS, self.groups()[0], strict=False))

    def step(self, by: int) -> None:
        self.chosen = (self.chosen + by) % len(self.cards)

    def next_fitting(self, by: int) -> None:
        """Choose the next playable card in that direction."""

        def distance(index: int) -> int:
            return (by * (index - self.chosen) - 1) % len(self.cards)

        self.chosen = min(self.playable(), key=distance, default=self.chosen)

    def set_on_offer(self) -> tuple[Card, ...]:
        """The chosen card with all that may go with it. Empty if none may."""
        cards = whole_set(self._model, self.cards[self.chosen]) if self.cards else ()
        return cards if len(cards) > 1 else ()

    def indexes(self, cards: Sequence[Card]) -> list[int]:
        found: list[int] = []
        for card in cards:
            held = (index for index, own in enumerate(self.cards) if own == card)
            found += [index for index in held if index not in found][:1]
        return found

    def pick(self, picked: list[int]) -> None:
        """Pick these cards as a set, with one that fits first. If none fits, pick nothing."""
        fitting = self._model.choices.cards if self._model.choices else ()
        first = next((index for index in picked if self.cards[index] in fitting), None)
        self.picked = [] if first is None else [first, *(i for i in picked if i != first)]
        self._note = None

    def draft(self) -> Draft:
        return Draft(tuple(self.cards[index] for index in self.picked or [self.chosen]))

    def note_on_set(self) -> CardNote | None:
        """What the picked set would do, once the server has said."""
        note = self._note
        return note if note and (note.card, *note.more) == self.draft().cards else None
