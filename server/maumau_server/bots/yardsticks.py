"""The two fixed levels that the better bots are measured against. Do not tune them."""

import random
from collections.abc import Sequence

from maumau_protocol.cards import SUITS, Card, Suit, rank_of, suit_of
from maumau_protocol.views import Legal

from ..game.actions import Action
from ..views import Sight


def legal_of(sight: Sight) -> Legal:
    assert sight.hand.legal is not None, "a bot is only asked on its turn"
    return sight.hand.legal


def play(sight: Sight, card: Card, wish: Suit) -> Action:
    """Bots never forget the call, and the rules ignore one that is not owed."""
    needed = card in legal_of(sight).need_wish
    return Action(sight.hand.seat, "play", card, wish if needed else None, call=True)


def decline(sight: Sight) -> Action:
    return Action(sight.hand.seat, "draw" if legal_of(sight).can_draw else "pass")


def longest_suit(cards: Sequence[Card], wish_rank: str, rng: random.Random) -> Suit:
    held = [suit_of(card) for card in cards if rank_of(card) != wish_rank]
    return max(rng.sample(SUITS, len(SUITS)), key=held.count)


def choose_random(sight: Sight, rng: random.Random) -> Action:
    cards = legal_of(sight).cards
    return play(sight, rng.choice(cards), rng.choice(SUITS)) if cards else decline(sight)


def choose_casual(sight: Sight, rng: random.Random) -> Action:
    cards, wish_rank = legal_of(sight).cards, sight.rules.wish_rank
    if not cards:
        return decline(sight)
    card = rng.choice([card for card in cards if rank_of(card) != wish_rank] or cards)
    return play(sight, card, longest_suit(sight.hand.cards, wish_rank, rng))
