"""Rules of thumb: the `normal` bot, and the way `hard` expects itself to play on.

A score is roughly what a card adds to the chance of winning, in percentage points. The figures
come from a linear fit to a million decisions played out under classic rules, then rounded.
Those for what classic lacks were chosen by playing the presets.
"""

import random
from collections.abc import Sequence
from functools import lru_cache

from maumau_protocol.cards import JOKER, SUITS, Card, Suit, rank_of, suit_of
from maumau_protocol.rules import Rules

from ..game.actions import Action
from ..game.views import BotView
from .baselines import decline, legal_of, play

W = {"dead": 3, "alldead": 20, "answer": 0, "backed": 0, "decline": 21, "size": 0.0, "suit": 0.0, "rank": 0.0, "wild": 0, "draw": 0}


class Heuristic:
    def __init__(self, rules: Rules) -> None:
        self._table = table = rules.card_table()
        self._suit = {card: suit_of(card) for card in table}
        self._rank = {card: rank_of(card) for card in table}
        self._wild = {card for card in table if table[card].on != "match"}
        self._covered = {card for card in table if table[card].again != "no"}
        self._skips = {card for card in table if table[card].skip}
        self._cannot_win = {card for card in table if not table[card].wins} - self._covered
        self._answers = {card for does in table.values() for card in does.stack | does.cancel}
        self.worth_keeping = (self._wild | self._covered | self._skips) - self._cannot_win
        if rules.draw_until_fits or any(does.again == "until" for does in table.values()):
            self.worth_keeping = set()  # A draw can cost many cards.

    def best(
        self, cards: Sequence[Card], hand: Sequence[Card], may_decline: bool, rival: int, duel: bool
    ) -> Card | None:
        """None to draw or pass. `rival` is the next player's card count; in a `duel` there is
        nobody else."""
        may_decline = may_decline and self.worth_keeping.issuperset(cards)
        if len(cards) == 1 and not may_decline:
            return cards[0]
        scores = [self._score(card, hand, rival, duel) for card in cards]
        # With a long way to go, a good card is worth more later than one card fewer is now.
        if may_decline and max(scores) < -W["decline"] - (6 if duel and rival == 1 else 0):
            return None
        return cards[scores.index(max(scores))]

    def wish(self, hand: Sequence[Card]) -> Suit:
        held = [self._suit[card] for card in hand if card not in self._wild and card != JOKER]
        return max(held or SUITS, key=held.count)

    def _score(self, card: Card, hand: Sequence[Card], rival: int, duel: bool) -> float:
        rest = list(hand)
        rest.remove(card)
        plain = [other for other in rest if other not in self._wild]
        suits, ranks = [self._suit[c] for c in plain], [self._rank[c] for c in plain]
        suit, effect, has_wild = self._suit[card], self._table[card], len(plain) < len(rest)

        # Pairs let us change suit. A card that needs covering is good with its suit, else bad.
        score = -(3+W["rank"]) * len(set(ranks)) - ((1.5 if duel else 0.5)+W["suit"]) * len(set(suits))
        for other in plain:
            if other in self._covered:
                score += (2 if duel else 3.5) - (9 if suits.count(self._suit[other]) == 1 else 0)
            elif duel and other in self._skips and self._suit[other] == suit:
                score -= 4  # Played first, it would have taken this card along.
        if self._cannot_win and (stuck := len([c for c in rest if c in self._cannot_win])):
            score -= W["dead"] * stuck + (W["alldead"] if stuck == len(rest) else 0)
        if card in self._answers:
            score -= W["answer"]
        if effect.stack and not effect.stack.isdisjoint(rest):
            score += W["backed"]

        if effect.draw:  # It also keeps the next player off the suit that we hold.
            score += _draw_bonus(len(hand), rival, duel) + W["draw"] + W["size"]*(effect.draw-2)
        if card in self._wild:
            return score + _wild_bonus(len(rest), has_wild, rival, duel) + W["wild"]
        in_suit, in_rank = suits.count(suit), ranks.count(self._rank[card])
        followed = in_suit + in_rank > 0
        score += 0.5 * (in_suit - in_rank) if duel else in_suit + 1.5 * in_rank
        if card in self._covered:
            score += _cover_bonus(len(rest), followed, has_wild)
        elif effect.skip and duel:
            score += (1 if followed else -3 if has_wild else -8) + (6 if rival == 1 else 0)
        elif effect.skip:
            score += 0 if rival == 1 else -2
        elif effect.reverse and not duel and rival == 1:
            score += 2
        return score


def _draw_bonus(held: int, rival: int, duel: bool) -> float:
    if duel:
        return 13 / rival - 1
    return 40 / held - (2 if rival == 1 else 6)


def _wild_bonus(left: int, has_another: bool, rival: int, duel: bool) -> float:
    """A card that goes on anything is best kept for the end, unless the end is here."""
    base, spare, threat, nearly_out = (-11, 5, 10, 3) if duel else (-9, 3, 6, -6)
    if has_another:
        base += spare
    if rival == 1:
        base += threat
    return base + nearly_out if left == 1 else base


def _cover_bonus(left: int, followed: bool, has_wild: bool) -> float:
    going_out = 40 if left == 1 and (followed or has_wild) else 0
    if followed:
        return going_out + (12 if left == 2 else 2)
    return going_out + (-4 if has_wild else -6)


heuristic_for = lru_cache(maxsize=32)(Heuristic)


def is_duel(view: BotView) -> bool:
    return len(view.round.counts) - view.round.counts.count(0) == 2


def choose_normal(view: BotView, rng: random.Random) -> Action:
    legal, hand, heuristic = legal_of(view), view.hand.cards, heuristic_for(view.rules)
    if not legal.cards:
        return decline(view)
    # A debt is always answered.
    may_decline = (legal.can_draw or legal.can_pass) and not view.round.source
    rival = view.round.counts[view.round.next]
    card = heuristic.best(legal.cards, hand, may_decline, rival, is_duel(view))
    if card is None:
        return decline(view)
    rest = list(hand)
    rest.remove(card)
    return play(view, card, heuristic.wish(rest))
