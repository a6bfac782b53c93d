"""A quick copy of the rules for imagined rounds, in which nobody leaves or forgets a call.

`hard` plays thousands of these per move, which the real `Round` is too slow for. A property
test plays both side by side, so a rule that changes there fails until it changes here.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from maumau_protocol.cards import CARDS, SUITS, Card, Suit, rank_of, suit_of
from maumau_protocol.rules import Rules
from maumau_protocol.views import RoundView

from ..game.ruleset import ruleset_for

# Given the seat, its playable cards, its hand, whether it may decline, and the next player's
# card count: the card to play, or None to draw or pass.
Choose = Callable[[int, list[Card], list[Card], bool, int], Card | None]
Wish = Callable[[list[Card]], Suit]

_MAX_MOVES = 2000


class Deal(NamedTuple):
    """A guess at the hidden cards. The top card of each pile is its last."""

    hands: Sequence[Sequence[Card]]
    pile: Sequence[Card]
    discards: Sequence[Card]


class Playout:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.effect = {card: rules.effect_of(card) for card in CARDS}
        self.answers = {top: frozenset(rank_of(top) + suit for suit in SUITS) for top in CARDS}
        # Both are looked up by the top card's rank and the suit to follow, written as a card.
        self.follows = {
            top: frozenset(c for c in CARDS if suit_of(c) == suit_of(top)) | self.answers[top]
            for top in CARDS
        }
        self.fits = {top: ruleset_for(rules).fitting(top, top) for top in CARDS}

    def winner(
        self,
        view: RoundView,
        deal: Deal,
        first: tuple[Card | None, Suit | None],
        choose: Choose,
        wish: Wish,
        shuffle: Callable[[list[Card]], None],
    ) -> int | None:
        """Play on from `view`, starting with the move `first`. None if it takes too long."""
        # One flat loop over local names: this is where the search spends its time.
        rules, effects, fits = self.rules, self.effect, self.fits
        seats = [seat for seat, count in enumerate(view.counts) if count]
        hands = [list(deal.hands[seat]) for seat in seats]
        pile, discards = list(deal.pile), list(deal.discards)
        players, turn = len(seats), seats.index(view.turn)
        step, phase, owed = -1 if view.reversed else 1, view.phase, view.owed
        top = rank_of(view.top) + (view.wish or suit_of(view.top))
        card, wished = first

        def take(hand: list[Card], count: int) -> bool:
            for _ in range(count):
                if not pile:
                    if len(discards) == 1:
                        return False
                    pile.extend(discards[:-1])
                    del discards[:-1]
                    shuffle(pile)
                hand.append(pile.pop())
            return True

        for _ in range(_MAX_MOVES):
            hand = hands[turn]
            if card is None:
                advance = 1
                if phase == "answer_draw":
                    take(hand, owed)
                    owed, advance = 0, not rules.play_after_penalty
                may_draw, phase = phase in ("play", "again"), "play"
                if may_draw and take(hand, 1) and rules.play_drawn_card and hand[-1] in fits[top]:
                    phase, advance = "drawn", 0
            else:
                hand.remove(card)
                discards.append(card)
                effect, top, phase, advance = effects[card], card, "play", 1
                if not hand:
                    if effect != "again" and (effect != "wish" or rules.finish_on_wish):
                        return seats[turn]
                    if effect == "wish":
                        wished = wished or wish(hand)
                    take(hand, 1)
                elif effect == "again":
                    phase, advance = "again", 0
                if effect is None:
                    pass
                elif effect == "wish":
                    top = rules.wish_rank + (wished or wish(hand))
                elif effect == "reverse":
                    step = -step
                    advance += players == 2 and rules.two_player_reverse_skips
                elif effect == "skip":
                    phase, advance = ("answer_skip", 1) if rules.stack_skips else ("play", 2)
                elif effect == "draw" and rules.stack_draws:
                    phase, owed = "answer_draw", owed + rules.draw_count
                elif effect == "draw":
                    take(hands[(turn + step) % players], rules.draw_count)
                    advance += not rules.play_after_penalty
            turn = (turn + step * advance) % players
            hand, wished = hands[turn], None

            if phase == "drawn":
                playable, may_decline = hand[-1:], True
            elif phase in ("play", "again"):
                fitting = fits[top]
                playable = [held for held in hand if held in fitting]
                may_decline = not rules.must_play and (bool(pile) or len(discards) > 1)
                if phase == "again" and not self.follows[top].isdisjoint(playable):
                    may_decline = False
            else:
                playable, may_decline = [c for c in hand if c in self.answers[top]], True
            if playable:
                rival = len(hands[(turn + step) % players])
                card = choose(seats[turn], playable, hand, may_decline, rival)
            else:
                card = None
        return None
