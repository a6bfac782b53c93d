"""Which cards are in play, which fit, and what they count."""

import math
import random
from collections.abc import Callable, Iterable
from functools import cache

from maumau_protocol.cards import CARDS, Card, Suit, cards_in, rank_of, suit_of
from maumau_protocol.rules import Rules

# Returns the same cards in a new order, top first.
Shuffle = Callable[[list[Card]], list[Card]]

_PLAYERS_PER_PACK = 4
_LEAST_PILE = 5


def shuffler(rng: random.Random) -> Shuffle:
    return lambda cards: rng.sample(cards, len(cards))


def _needed(rules: Rules, players: int) -> int:
    return players * rules.hand_size + 1


def packs_for(rules: Rules, players: int) -> int:
    if isinstance(rules.decks, int):
        return rules.decks
    by_players = math.ceil(players / _PLAYERS_PER_PACK)
    return max(by_players, math.ceil((_needed(rules, players) + _LEAST_PILE) / rules.pack))


def can_deal(rules: Rules, players: int) -> bool:
    return packs_for(rules, players) * rules.pack >= _needed(rules, players)


def full_deck(rules: Rules, players: int) -> list[Card]:
    return cards_in(rules.pack) * packs_for(rules, players)


@cache
def all_that_fit(suit: Suit, rank: str, wild: str, wild_on_wild: bool) -> frozenset[Card]:
    if rank == wild and not wild_on_wild:
        return frozenset(c for c in CARDS if suit_of(c) == suit and rank_of(c) != wild)
    return frozenset(c for c in CARDS if suit_of(c) == suit or rank_of(c) in (rank, wild))


def points_of(rules: Rules, hand: Iterable[Card]) -> int:
    return sum(_value(rules, rank_of(card)) for card in hand)


def _value(rules: Rules, rank: str) -> int:
    if rank == rules.wish_rank:
        return 20
    if rank == "A":
        return 11
    return int(rank) if rank.isdigit() else 10
