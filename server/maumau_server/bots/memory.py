"""What an attentive player can tell about the hidden cards, and deals that agree with it."""

import random
from bisect import bisect
from collections import Counter, deque
from collections.abc import Iterable
from itertools import accumulate

from maumau_protocol import events
from maumau_protocol.cards import Card

from ..game.ruleset import MATCHING
from ..game.views import BotView
from .normal import suits_lacked
from .playout import Deal, Playout

# A slot is one face-down card in a hand. It maps each card that it might be to a relative weight.
# Cards that are left out have the weight 1.
Slot = dict[Card, float]

_PASSED_OVER = 0.6  # The odds of holding a card that fitted when another was played.
_WISHED = 2.0  # The odds of holding a card of the suit that one wished.
_TRIES = 6


def quick_shuffle(cards: list[int], rng: random.Random) -> None:
    """Twice as fast as `rng.shuffle`."""
    chance = rng.random
    cards.sort(key=lambda _: chance())


class Memory:
    """Tracks which cards each opponent is likely to hold.

    It assumes that others play a card when they can, and forgets what it knew of a hand that proves
    otherwise. It needs no rules of its own: the view says which cards would have fitted at each
    move.
    """

    def __init__(self, view: BotView, playout: Playout) -> None:
        self._view = view
        self._playout = playout
        self._ruleset = playout.ruleset
        seats = len(view.round.counts)
        self._slots: list[list[Slot]] = [
            [{} for _ in range(view.rules.cards_dealt(seats))] for _ in range(seats)
        ]
        self._discards: list[Card] = []
        self._plays_drawn = False  # The next card played is the one just drawn.
        history = view.history
        for index, event in enumerate(history):
            following = history[index + 1] if index + 1 < len(history) else None
            self._notice(event, view.fitted.get(index, frozenset()), following)

        unseen = list((playout.deck - Counter([*self._discards, *view.hand.cards])).elements())
        self._unseen = [playout.unit[card] for card in unseen]
        self._face_up = [playout.unit[card] for card in self._discards]
        self._lacked = suits_lacked(view)
        self._hands = [0 for _ in self._slots]
        self._hands[view.hand.seat] = playout.hand(view.hand.cards)
        odds = [
            (seat, list(accumulate(slot.get(card, 1.0) for card in unseen)))
            for seat, slots in enumerate(self._slots)
            for slot in slots
            if seat != view.hand.seat
        ]
        # Fill first the slots that most cards are ruled out for, while one that fits is left.
        self._to_fill = sorted(odds, key=lambda entry: len(set(entry[1])))

    def _notice(
        self, event: events.GameEvent, fitted: frozenset[Card], following: events.GameEvent | None
    ) -> None:
        match event:
            case events.Dealt():
                self._discards = [*event.covered, event.top]
            case events.Played():
                self._played(event, fitted)
            case events.Drew():
                self._drew(event, fitted, following)
            case events.Skipped():
                self._weigh(event.seat, fitted, 0)
            case events.Refilled():
                # A card held since before the shuffle is none of those that lay face up.
                face_up, deck = Counter(self._discards[:-1]), self._playout.deck
                for seat in range(len(self._slots)):
                    self._weigh(seat, [card for card in face_up if face_up[card] == deck[card]], 0)
                del self._discards[:-1]
            case events.Forfeited():
                self._slots[event.seat] = []
            case events.Swapped(seat, other):
                self._slots[seat], self._slots[other] = self._slots[other], self._slots[seat]
            case events.Rotated(anticlockwise):
                seats = [seat for seat, slots in enumerate(self._slots) if slots]
                hands = deque(self._slots[seat] for seat in seats)
                hands.rotate(-1 if anticlockwise else 1)
                for seat, slots in zip(seats, hands, strict=True):
                    self._slots[seat] = slots

    def _weigh(self, seat: int, cards: Iterable[Card], odds: float) -> None:
        """Multiply the odds that an opponent holds these cards. Odds of 0 rule them out."""
        if seat != self._view.hand.seat:
            for card in cards:
                for slot in self._slots[seat]:
                    slot[card] = slot.get(card, 1.0) * odds

    def _drew(
        self, event: events.Drew, fitted: frozenset[Card], following: events.GameEvent | None
    ) -> None:
        self._weigh(event.seat, fitted, 0)
        new: list[Slot] = [{} for _ in range(event.count)]
        if event.why == "turn" and new:
            plays = (
                isinstance(following, events.Played)
                and following.seat == event.seat
                and not following.jump
            )
            for slot in new[:-1] if plays or not self._view.rules.play_drawn_card else new:
                slot.update(dict.fromkeys(fitted, 0))
            self._plays_drawn = plays
        self._slots[event.seat] += new

    def _played(self, event: events.Played, fitted: frozenset[Card]) -> None:
        seat, wish_cards = event.seat, self._ruleset.wish_cards
        slots = self._slots[seat]
        if self._plays_drawn:
            slots.pop()
        else:
            self._give_up_slot(slots, event.card)
            # A wish card is a last resort.
            self._weigh(seat, fitted - wish_cards, 0 if event.wish else _PASSED_OVER)
        for card in event.more:
            self._give_up_slot(slots, card)
        if event.wish and slots and seat != self._view.hand.seat:
            # The wish names a suit in the hand, most likely the longest.
            wished = MATCHING[event.wish] - wish_cards
            self._weigh(seat, wished, _WISHED)
            likeliest = max(slots, key=lambda slot: self._share(slot, wished))
            likeliest.update(dict.fromkeys(self._playout.deck.keys() - wished, 0))
        self._discards += (event.card, *event.more)
        self._plays_drawn = False

    def _give_up_slot(self, slots: list[Slot], card: Card) -> None:
        """Remove the slot likeliest to have been `card`. If none could be, forget the hand."""
        likeliest = max(slots, key=lambda slot: self._share(slot, [card]))
        slots.remove(likeliest)
        if likeliest.get(card) == 0:
            slots[:] = [{} for _ in slots]

    def _share(self, slot: Slot, cards: Iterable[Card]) -> float:
        """How likely the slot is one of these cards."""
        if not slot:
            return len(list(cards)) / len(self._playout.deck)
        whole = sum(slot.get(card, 1.0) for card in self._playout.deck)
        return sum(slot.get(card, 1.0) for card in sorted(cards)) / whole if whole else 0

    def imagine(self, rng: random.Random) -> Deal:
        """Deal the unseen cards at random, according to the odds."""
        cards, hands, chance = self._unseen.copy(), self._hands.copy(), rng.random
        for seat, odds in self._to_fill:
            for _ in range(_TRIES):
                index = bisect(odds, chance() * odds[-1], hi=len(odds) - 1)
                if cards[index]:
                    break
            else:
                left = [index for index, card in enumerate(cards) if card]
                likely = [i for i in left if odds[i] > (odds[i - 1] if i else 0)]
                index = rng.choice(likely or left)
            hands[seat] += cards[index]
            cards[index] = 0
        pile = [card for card in cards if card]
        quick_shuffle(pile, rng)
        return Deal(hands, pile, self._face_up, self._lacked, 1 + int(chance() * 65536))
