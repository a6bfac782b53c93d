"""Rules of thumb: the `normal` bot, and the way `hard` expects itself to play on.

A score is roughly what a card adds to the chance of winning, in percentage points. The figures
come from a linear fit to a million decisions played out under classic rules, then rounded.
"""

import random
from collections.abc import Sequence
from functools import lru_cache

from maumau_protocol.cards import ALL_CARDS, JOKER, SUITS, Card, Suit, rank_of, suit_of
from maumau_protocol.rules import Rules

from ..game.actions import Action
from ..game.views import BotView
from .baselines import decline, legal_of, play


class Heuristic:
    def __init__(self, rules: Rules) -> None:
        self._effect = {card: rules.effect_of(card) for card in ALL_CARDS}

    def best(
        self, cards: Sequence[Card], hand: Sequence[Card], may_decline: bool, rival: int, duel: bool
    ) -> Card | None:
        """None to draw or pass. `rival` is the next player's card count; in a `duel` there is
        nobody else."""
        scores = [self._score(card, hand, rival, duel) for card in cards]
        precious = all(self._effect[card] in ("wish", "again", "skip") for card in cards)
        # With a long way to go, a good card is worth more later than one card fewer is now.
        if may_decline and precious and max(scores) < -21 - 6 * (duel and rival == 1):
            return None
        return cards[scores.index(max(scores))]

    def wish(self, hand: Sequence[Card]) -> Suit:
        held = [suit_of(card) for card in hand if self._effect[card] != "wish" and card != JOKER]
        return max(held or SUITS, key=held.count)

    def _score(self, card: Card, hand: Sequence[Card], rival: int, duel: bool) -> float:
        effects, effect = self._effect, self._effect[card]
        rest = list(hand)
        rest.remove(card)
        plain = [other for other in rest if effects[other] != "wish"]
        has_wild = len(plain) < len(rest)
        suits, ranks = list(map(suit_of, plain)), list(map(rank_of, plain))

        # Pairs let us change suit. An Ace is good with a card to follow it, and bad without.
        score = -3 * len(set(ranks)) - (1.5 if duel else 0.5) * len(set(suits))
        for other in plain:
            if effects[other] == "again":
                score += (2 if duel else 3.5) - 9 * (suits.count(suit_of(other)) == 1)
            elif duel and effects[other] == "skip" and suit_of(other) == suit_of(card):
                score -= 4  # Played first, it would have taken this card along.

        if effect == "wish":  # Best kept for the end, unless the end is here.
            if duel:
                return score - 11 + 5 * has_wild + 10 * (rival == 1) + 3 * (len(rest) == 1)
            return score - 9 + 3 * has_wild + 6 * (rival == 1) - 6 * (len(rest) == 1)
        in_suit, in_rank = suits.count(suit_of(card)), ranks.count(rank_of(card))
        followed = in_suit + in_rank > 0
        score += 0.5 * (in_suit - in_rank) if duel else in_suit + 1.5 * in_rank
        if effect == "again":
            goes_out = len(rest) == 1 and (followed or has_wild)
            score += 40 * goes_out + (2 + 10 * (len(rest) == 2) if followed else 2 * has_wild - 6)
        elif effect == "draw":  # It also keeps the next player off the suit that we hold.
            score += 13 / rival - 1 if duel else 40 / len(hand) - 6 + 4 * (rival == 1)
        elif effect == "skip" and duel:
            score += (1 if followed else 5 * has_wild - 8) + 6 * (rival == 1)
        elif effect == "skip":
            score += 2 * (rival == 1) - 2
        elif effect == "reverse" and not duel:
            score += 2 * (rival == 1)
        return score


heuristic_for = lru_cache(maxsize=32)(Heuristic)


def is_duel(view: BotView) -> bool:
    return len(view.round.counts) - view.round.counts.count(0) == 2


def choose_normal(view: BotView, rng: random.Random) -> Action:
    legal, hand, heuristic = legal_of(view), view.hand.cards, heuristic_for(view.rules)
    if not legal.cards:
        return decline(view)
    # A stacked card is always answered.
    may_decline = (legal.can_draw or legal.can_pass) and not view.round.phase.startswith("answer")
    rival = view.round.counts[view.round.next]
    card = heuristic.best(legal.cards, hand, may_decline, rival, is_duel(view))
    return play(view, card, heuristic.wish(hand)) if card else decline(view)
