"""What an attentive player can tell about the hidden cards, and deals that agree with it."""

import random
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from maumau_protocol import events
from maumau_protocol.cards import Card

from ..game.ruleset import ANYTHING, MATCHING, Debt
from ..game.views import BotView
from .heuristic import suits_lacked
from .playout import Deal, Playout

# One face-down card in a hand, as the odds of each card that it might be. Those left out have 1.
Slot = dict[Card, float]

_PASSED_OVER = 0.6  # The odds of holding a card that fitted when another was played.
_WISHED = 2.0  # The odds of holding a card of the suit that one wished.
_TRIES = 6


def quick_shuffle(cards: list[int], rng: random.Random) -> None:
    """Twice as fast as `rng.shuffle`."""
    chance = rng.random
    cards.sort(key=lambda _: chance())


class Memory:
    """Takes others to play a card when they can. When one proves otherwise, it forgets."""

    def __init__(self, view: BotView, playout: Playout) -> None:
        self._view = view
        self._playout = playout
        self._ruleset = playout.ruleset
        self._slots: list[list[Slot]] = [
            [{} for _ in range(view.rules.hand_size)] for _ in view.round.counts
        ]
        self._discards: list[Card] = []
        self._follow = ANYTHING
        self._debt: Debt | None = None
        self._hits_previous = False  # The next penalty is the previous player's, not the debt.
        self._fitted: int | None = None  # Who is playing or keeping a card just drawn.
        history = view.history
        for event, following in zip(history, [*history[1:], None], strict=True):
            self._notice(event, following)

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
        # The choosiest first, while there is still a card that suits them.
        self._to_fill = sorted(odds, key=lambda entry: len(set(entry[1])))

    def _notice(self, event: events.GameEvent, following: events.GameEvent | None) -> None:
        match event:
            case events.Dealt():
                self._discards = [*event.covered, event.top]
                self._follow = self._ruleset.first_follow(event.top)
                if self._view.rules.first_card_acts:
                    self._acts(event.top)
            case events.Played():
                self._played(event)
            case events.Drew():
                self._drew(event, following)
            case events.Passed() | events.Skipped():
                self._declined_to_answer(event.seat)
                self._fitted = None
            case events.Refilled():
                # A card held since before the shuffle is none of those that lay face up.
                face_up, deck = Counter(self._discards[:-1]), self._playout.deck
                for seat in range(len(self._slots)):
                    self._weigh(seat, [card for card in face_up if face_up[card] == deck[card]], 0)
                del self._discards[:-1]
            case events.Forfeited():
                self._slots[event.seat] = []

    def _weigh(self, seat: int, cards: Iterable[Card], odds: float) -> None:
        if seat != self._view.hand.seat:
            for card in cards:
                for slot in self._slots[seat]:
                    slot[card] = slot.get(card, 1.0) * odds

    def _playable(self) -> frozenset[Card]:
        if self._debt:
            return self._ruleset.answers[self._debt.source]
        return self._ruleset.fitting(self._follow, self._discards[-1])

    def _declined_to_answer(self, seat: int) -> None:
        if self._debt:
            self._weigh(seat, self._playable(), 0)
        self._debt = None

    def _drew(self, event: events.Drew, following: events.GameEvent | None) -> None:
        new: list[Slot] = [{} for _ in range(event.count)]
        if event.why == "turn":
            self._debt = None  # If its debtor has left.
            fitting = self._playable()
            self._weigh(event.seat, fitting, 0)
            is_next = isinstance(following, events.Played | events.Passed)
            fitted = is_next and getattr(following, "seat", None) == event.seat
            misfits = new[:-1] if fitted or not self._view.rules.play_drawn_card else new
            for slot in misfits:
                slot.update(dict.fromkeys(fitting, 0))
            if fitted and new:
                new[-1].update(dict.fromkeys(self._playout.deck.keys() - fitting, 0))
                self._fitted = event.seat
        elif event.why == "penalty" and self._hits_previous:
            self._hits_previous = False
        elif event.why == "penalty":
            self._declined_to_answer(event.seat)
        self._slots[event.seat] += new

    def _played(self, event: events.Played) -> None:
        seat, card, wish_cards = event.seat, event.card, self._ruleset.wish_cards
        slots = self._slots[seat]
        if self._fitted == seat:
            slots.pop()
        else:
            self._give_up_slot(slots, card)
            # A wish card is a last resort.
            self._weigh(seat, self._playable() - wish_cards, 0 if event.wish else _PASSED_OVER)
        if event.wish and slots and seat != self._view.hand.seat:
            # The wish names a suit in the hand, most likely the longest.
            wished = MATCHING[event.wish] - wish_cards
            self._weigh(seat, wished, _WISHED)
            likeliest = max(slots, key=lambda slot: self._share(slot, wished))
            likeliest.update(dict.fromkeys(self._playout.deck.keys() - wished, 0))
        self._discards.append(card)
        self._follow = self._ruleset.follow_after(self._follow, card, event.wish)
        self._fitted = None
        self._acts(card)

    def _acts(self, card: Card) -> None:
        effect = self._ruleset.effects[card]
        self._debt = self._ruleset.debt_after(self._debt, card)
        self._hits_previous = effect.draw > 0 and effect.target == "previous"

    def _give_up_slot(self, slots: list[Slot], card: Card) -> None:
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
