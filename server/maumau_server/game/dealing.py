"""Dealing a round in which there is something to play."""

import random

from maumau_protocol.rules import Rules

from .round import Round
from .ruleset import full_deck, has_enough_cards, shuffler

_MOST_DEALS = 100
_TRIAL_DEALS = 5


def fresh_round(rules: Rules, players: int, dealer: int, rng: random.Random) -> Round | None:
    """Deal a round, or return None if these rules cannot deal to so many players.

    Without `refill`, the deal itself can use up the pile and end the round. Then the cards are
    dealt again.
    """
    if not has_enough_cards(rules, players):
        return None
    for _ in range(_MOST_DEALS):
        if (round := _deal(rules, players, dealer, rng)).winner is None:
            return round
    return None


def can_deal(rules: Rules, players: int) -> bool:
    """Whether `fresh_round` can be relied on for so many players."""
    trials = (_deal(rules, players, 0, random.Random(seed)) for seed in range(_TRIAL_DEALS))
    return has_enough_cards(rules, players) and (
        rules.refill or any(round.winner is None for round in trials)
    )


def _deal(rules: Rules, players: int, dealer: int, rng: random.Random) -> Round:
    shuffle = shuffler(rng)
    return Round(rules, players, dealer, shuffle(full_deck(rules, players)), shuffle)
