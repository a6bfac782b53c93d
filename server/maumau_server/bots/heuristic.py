"""Rules of thumb that score one card. `normal` plays by them, and `hard` expects itself to."""

from collections.abc import Sequence
from functools import lru_cache

from maumau_protocol.cards import JOKER, SUITS, Card, Suit, rank_of, suit_of
from maumau_protocol.rules import Rules

from ..game.ruleset import ruleset_for
from .weights import Weights


class Heuristic:
    """Scores moves under one set of rules. In a `duel`, only two players are left.

    The methods are told two things about the next player: `rival` is their number of cards, and
    `lack` is the suit that they seem to lack, or "".
    """

    def __init__(self, rules: Rules, duel: bool) -> None:
        ruleset = ruleset_for(rules)
        self._duel, self._weights = duel, Weights(duel)
        self._table = table = ruleset.effects
        self._suit = {card: suit_of(card) for card in table}
        self._rank = {card: rank_of(card) for card in table}
        self._wild = {card for card in table if table[card].on != "match" or card == JOKER}
        self._to_cover = {card for card in table if table[card].again != "no"}
        self._cannot_win = {card for card in table if not table[card].wins}
        self._debts = {card: debt for card in table if (debt := ruleset.debt_after(None, card))}
        self._draws = {card for card, debt in self._debts.items() if debt.cards}
        # Every card that costs the next player the turn counts as a skip.
        self._skips = {card for card, debt in self._debts.items() if ruleset.costs_the_turn(debt)}
        if duel and rules.two_player_reverse_skips:
            self._skips |= {card for card in table if table[card].reverse} - self._draws
        self._answers = {card for source in self._draws for card in ruleset.answers[source]}
        self._answerable = {card for card in self._draws if table[card].stack}
        self.worth_keeping = self._wild | self._to_cover | self._skips | self._answers
        if rules.draw_until_fits or any(effect.again == "until" for effect in table.values()):
            self.worth_keeping = set()  # A draw can cost many cards.

    def best(
        self, cards: Sequence[Card], hand: Sequence[Card], may_decline: bool, rival: int, lack: str
    ) -> Card | None:
        """Pick the best of `cards`, or None to draw or pass and keep a good card for later."""
        may_decline = may_decline and len(hand) > 2 and self.worth_keeping.issuperset(cards)
        if len(cards) == 1 and not may_decline:
            return cards[0]
        scores = [self.playing(card, hand, rival, lack) for card in cards]
        if may_decline and self.declining(hand, rival) > max(scores):
            return None
        return cards[scores.index(max(scores))]

    def wish(self, hand: Sequence[Card], lack: str) -> Suit:
        held = [self._suit[card] for card in hand if card not in self._wild]
        return max(held or SUITS, key=lambda suit: (held.count(suit), suit == lack))

    def declining(self, hand: Sequence[Card], rival: int) -> float:
        """Score drawing or passing, on the same scale as `playing`."""
        w = self._weights
        keeping = self._holding(hand, *self._suits_and_ranks(hand))
        return keeping + w.decline + w.decline_by_hand / len(hand) + w.decline_by_rival / rival

    def _suits_and_ranks(self, hand: Sequence[Card]) -> tuple[list[str], list[str]]:
        plain = [card for card in hand if card not in self._wild]
        return [self._suit[card] for card in plain], [self._rank[card] for card in plain]

    def _holding(self, hand: Sequence[Card], suits: list[str], ranks: list[str]) -> float:
        """Score the hand that is left after a move."""
        w = self._weights
        suit_count, rank_count, wilds = len(set(suits)), len(set(ranks)), len(hand) - len(suits)
        score = (
            w.each_suit * suit_count + (w.each_rank + w.rank_times_suit * suit_count) * rank_count
        )
        if wilds:
            score += (w.only_a_wild if len(hand) == 1 else w.any_wild) + w.each_wild * wilds
        for card in hand:
            if card in self._to_cover:
                alone = suits.count(self._suit[card]) == 1
                score += w.each_to_cover_alone if alone else w.each_to_cover
            elif card in self._skips:
                score += w.each_skip_alone if suits.count(self._suit[card]) == 1 else w.each_skip
            if card in self._draws:
                score += w.each_draw
        if not self._answers.isdisjoint(hand):
            score += w.any_answer
        if not self._cannot_win.isdisjoint(hand):
            stuck = [card for card in hand if card in self._cannot_win]
            score += w.each_cannot_win * len(set(stuck) - self._to_cover)
            score += w.none_can_win if len(stuck) == len(hand) else 0
        return score

    def playing(self, card: Card, hand: Sequence[Card], rival: int, lack: str) -> float:
        """Score playing `card` from `hand`. Higher is better."""
        w, effect = self._weights, self._table[card]
        rest = list(hand)
        rest.remove(card)
        suits, ranks = self._suits_and_ranks(rest)
        score = self._holding(rest, suits, ranks)
        if effect.wish:
            suit = self.wish(rest, lack)
            followers = suits.count(suit)
            score += (w.wish_at_threat if rival == 1 else w.wish) + w.wish_each_in_suit * followers
        elif effect.next == "match":
            suit = self._suit[card]
            same_suit, same_rank = suits.count(suit), ranks.count(self._rank[card])
            followers = same_suit + same_rank
            score += w.each_same_suit * same_suit + w.each_same_rank * same_rank
            if card not in self._skips and any(
                self._suit[c] == suit for c in self._skips.intersection(rest)
            ):
                score += w.skip_in_same_suit
        else:
            suit, followers = JOKER, len(rest)
        if effect.is_special:
            score += self._attacking(card, rest, rival)
        if card in self._to_cover or (self._duel and card in self._skips):
            return score + self._moving_again(card, rest, followers, len(suits) < len(rest))
        return score + w.suit_lacked if suit == lack else score

    def _attacking(self, card: Card, rest: Sequence[Card], rival: int) -> float:
        w, effect, score = self._weights, self._table[card], 0.0
        if card in self._draws or (effect.draw and self._duel):
            score += w.draw + w.draw_by_hand / (len(rest) + 1)
            score += (w.draw_by_rival + w.draw_size_by_rival * effect.draw) / rival
            score += w.draw_at_threat if rival == 1 else 0
        elif effect.draw:
            score += w.previous_draws
        if card in self._answerable:
            score += w.answerable if self._answers.isdisjoint(rest) else w.answerable_but_backed
        if rival == 1 and card in self._skips:
            score += w.skip_at_threat
        elif rival == 1 and effect.reverse and not self._duel:
            score += w.reverse_at_threat
        return score

    def _moving_again(self, card: Card, rest: Sequence[Card], followers: int, wild: bool) -> float:
        """Score a card after which we move again. `followers` counts our cards that fit on it."""
        w = self._weights
        if not followers and not wild:
            return 0
        if len(rest) == 1 and rest[0] not in self._cannot_win:
            return w.goes_out_at_once
        if card in self._skips:
            return w.skip_followed if followers else w.skip_followed_by_wild
        if followers:
            return w.cover_followed_of_two if len(rest) == 2 else w.cover_followed
        return w.cover_by_wild


heuristic_for = lru_cache(maxsize=32)(Heuristic)
