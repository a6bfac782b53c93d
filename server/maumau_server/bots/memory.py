"""What an attentive player can tell about the hidden cards, and deals that agree with it."""

import random
from collections import Counter

from maumau_protocol import events
from maumau_protocol.cards import CARDS, Card, rank_of, suit_of

from ..game.pack import full_deck
from ..game.views import BotView
from .playout import Deal, Playout

# One face-down card in a hand, as the cards that it is thought not to be.
Slot = frozenset[Card]
_ANY: Slot = frozenset()


class Memory:
    """Takes others to play a card when they can. When one proves otherwise, it forgets."""

    def __init__(self, view: BotView, model: Playout) -> None:
        self._view = view
        self._model = model
        seats = len(view.round.counts)
        self._deck = Counter(full_deck(view.rules, seats))
        self._slots = [[_ANY] * view.rules.hand_size for _ in range(seats)]
        self.discards: list[Card] = []
        self._to_follow = ""  # The top card's rank and the suit to follow, written as a card.
        self._fitted: int | None = None  # Who is playing or keeping a card just drawn.
        history = view.history
        for event, following in zip(history, [*history[1:], None], strict=True):
            self._notice(event, following)

        self._unseen = list((self._deck - Counter([*self.discards, *view.hand.cards])).elements())
        slots = [
            (seat, slot)
            for seat, hand in enumerate(self._slots)
            for slot in hand
            if seat != view.hand.seat
        ]
        # The choosiest first, while there is still a card that suits them.
        self._to_fill = sorted(slots, key=lambda entry: -sum(c in entry[1] for c in self._unseen))

    def _notice(self, event: events.GameEvent, following: events.GameEvent | None) -> None:
        match event:
            case events.Dealt():
                self.discards, self._to_follow = [event.top], event.top
            case events.Played():
                self._played(event)
            case events.Drew():
                self._drew(event, following)
            case events.Passed() | events.Skipped():
                if isinstance(event, events.Skipped) and self._view.rules.stack_skips:
                    self._lacks(event.seat, self._model.answers[self._to_follow])
                self._fitted = None
            case events.Refilled():
                # A card held since before the shuffle is none of those that lay face up.
                face_up = Counter(self.discards[:-1])
                gone = frozenset(card for card in face_up if face_up[card] == self._deck[card])
                for seat in range(len(self._slots)):
                    self._lacks(seat, gone)
                del self.discards[:-1]
            case events.Forfeited():
                self._slots[event.seat] = []

    def _lacks(self, seat: int, cards: frozenset[Card]) -> None:
        self._slots[seat] = [slot | cards for slot in self._slots[seat]]

    def _drew(self, event: events.Drew, following: events.GameEvent | None) -> None:
        rules, new = self._view.rules, _ANY
        if event.why == "turn":
            fitting = self._model.fits[self._to_follow]
            self._lacks(event.seat, fitting)
            if (
                isinstance(following, events.Played | events.Passed)
                and following.seat == event.seat
            ):
                self._fitted = event.seat
            elif rules.play_drawn_card:
                new = fitting
        elif event.why == "penalty" and rules.stack_draws:
            self._lacks(event.seat, self._model.answers[self._to_follow])
        self._slots[event.seat] += [new] * event.count

    def _played(self, event: events.Played) -> None:
        slots, card = self._slots[event.seat], event.card
        possible = [slot for slot in slots if card not in slot]
        if possible:
            slots.remove(max(possible, key=len))
        else:
            slots[:] = [_ANY] * (len(slots) - 1)
        if event.wish and slots:
            # A wish card is a last resort, and the wish names a suit in the hand.
            wild = self._model.answers[card]
            if self._fitted != event.seat:
                self._lacks(event.seat, self._model.fits[self._to_follow] - wild)
            others = frozenset(c for c in CARDS if suit_of(c) != event.wish) | wild
            slots = self._slots[event.seat]
            likeliest = max(slots, key=lambda slot: len(set(CARDS) - slot - others))
            slots[slots.index(likeliest)] = likeliest | others
        self.discards.append(card)
        self._to_follow = rank_of(card) + (event.wish or suit_of(card))
        self._fitted = None

    def imagine(self, rng: random.Random) -> Deal:
        cards = self._unseen.copy()
        rng.shuffle(cards)
        hands: list[list[Card]] = [[] for _ in self._slots]
        mine = hands[self._view.hand.seat] = list(self._view.hand.cards)
        for seat, slot in self._to_fill:
            index = next((n for n, card in enumerate(cards) if card not in slot), 0)
            hands[seat].append(cards.pop(index))
        # Or the cards passed over would gather at one end, and the choosiest be played first.
        for hidden in (cards, *(hand for hand in hands if hand is not mine)):
            rng.shuffle(hidden)
        return Deal(hands, cards, self.discards)
