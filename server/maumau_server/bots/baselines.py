"""The two fixed levels that the better bots are measured against. Do not tune them."""

import random
from collections.abc import Sequence

from maumau_protocol.cards import SUITS, Card, Suit, suit_of
from maumau_protocol.views import Legal

from ..game.ruleset import Action, ruleset_for
from ..game.views import BotView


def legal_of(view: BotView) -> Legal:
    assert view.hand.legal is not None, "a bot is only asked on its turn"
    return view.hand.legal


def play(view: BotView, card: Card, wish: Suit) -> Action:
    """Make the action that plays a card. It always calls: the rules ignore a needless call."""
    needed = card in legal_of(view).need_wish
    return Action(view.hand.seat, "play", card, wish if needed else None, call=True)


def decline(view: BotView) -> Action:
    return Action(view.hand.seat, "draw" if legal_of(view).can_draw else "pass")


def longest_suit(cards: Sequence[Card], wish_cards: frozenset[Card], rng: random.Random) -> Suit:
    held = [suit_of(card) for card in cards if card not in wish_cards]
    return max(rng.sample(SUITS, len(SUITS)), key=held.count)


def choose_random(view: BotView, rng: random.Random) -> Action:
    cards = legal_of(view).cards
    return play(view, rng.choice(cards), rng.choice(SUITS)) if cards else decline(view)


def choose_casual(view: BotView, rng: random.Random) -> Action:
    cards, wish_cards = legal_of(view).cards, ruleset_for(view.rules).wish_cards
    if not cards:
        return decline(view)
    card = rng.choice([card for card in cards if card not in wish_cards] or cards)
    return play(view, card, longest_suit(view.hand.cards, wish_cards, rng))
