"""Which cards are in play."""

import math
import random
from collections.abc import Callable

from maumau_protocol.cards import Card, cards_in
from maumau_protocol.rules import Rules

# Returns the same cards in a new order, top first.
Shuffle = Callable[[list[Card]], list[Card]]

_PLAYERS_PER_PACK = 4
_LEAST_PILE = 5


def shuffler(rng: random.Random) -> Shuffle:
    return lambda cards: rng.sample(cards, len(cards))


def _needed(rules: Rules, players: int) -> int:
    return players * rules.cards_dealt(players) + 1


def packs_for(rules: Rules, players: int) -> int:
    if isinstance(rules.decks, int):
        return rules.decks
    by_players = math.ceil(players / _PLAYERS_PER_PACK)
    by_cards = math.ceil((_needed(rules, players) + _LEAST_PILE) / (rules.pack + rules.jokers))
    return max(by_players, by_cards)


def can_deal(rules: Rules, players: int) -> bool:
    return packs_for(rules, players) * (rules.pack + rules.jokers) >= _needed(rules, players)


def full_deck(rules: Rules, players: int) -> list[Card]:
    return cards_in(rules.pack, rules.jokers) * packs_for(rules, players)
