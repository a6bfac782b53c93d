"""What each trait of a move adds to the chance of winning, in percentage points.

The figures are a least-squares fit to decisions played out under all the presets.
"""

from typing import NamedTuple


class Weights(NamedTuple):
    # The hand that is left. Wild cards go on anything, and count for no rank or suit.
    each_rank: float
    each_suit: float
    rank_times_suit: float
    any_wild: float
    each_wild: float
    only_a_wild: float
    each_to_cover: float
    each_to_cover_alone: float  # No other card of its suit.
    each_skip: float
    each_skip_alone: float
    each_draw: float
    any_answer: float
    each_cannot_win: float
    none_can_win: float
    # The card that is played, unless it is wild or wishes.
    each_same_suit: float
    each_same_rank: float
    skip_in_same_suit: float
    # The suit to follow is one on which the next player has just drawn.
    suit_lacked: float
    wish: float
    wish_at_threat: float  # A threat is a next player with one card.
    wish_each_in_suit: float
    draw: float
    draw_by_rival: float  # Divided by the next player's cards.
    draw_size_by_rival: float
    draw_by_hand: float  # Divided by our own.
    draw_at_threat: float
    answerable: float
    answerable_but_backed: float  # We hold an answer to the answer.
    previous_draws: float
    skip_at_threat: float
    skip_followed: float
    skip_followed_by_wild: float
    cover_followed: float
    cover_followed_of_two: float
    cover_by_wild: float
    goes_out_at_once: float
    reverse_at_threat: float
    # Drawing or passing instead.
    decline: float
    decline_by_hand: float
    decline_by_rival: float


DUEL = Weights(
    each_rank=-8.2,
    each_suit=-0.2,
    rank_times_suit=0.1,
    any_wild=7.0,
    each_wild=-3.1,
    only_a_wild=-3.7,
    each_to_cover=7.3,
    each_to_cover_alone=0.4,
    each_skip=11.1,
    each_skip_alone=7.0,
    each_draw=-1.7,
    any_answer=2.2,
    each_cannot_win=-2.1,
    none_can_win=-8.1,
    each_same_suit=0.3,
    each_same_rank=3.6,
    skip_in_same_suit=-2.1,
    suit_lacked=4.0,
    wish=0.0,
    wish_at_threat=11.4,
    wish_each_in_suit=-2.2,
    draw=2.2,
    draw_by_rival=6.9,
    draw_size_by_rival=1.8,
    draw_by_hand=-12.5,
    draw_at_threat=3.4,
    answerable=-3.6,
    answerable_but_backed=-3.1,
    previous_draws=0.0,
    skip_at_threat=6.1,
    skip_followed=8.8,
    skip_followed_by_wild=4.6,
    cover_followed=8.0,
    cover_followed_of_two=9.8,
    cover_by_wild=5.6,
    goes_out_at_once=16.7,
    reverse_at_threat=0.0,
    decline=-1.6,
    decline_by_hand=-3.0,
    decline_by_rival=-8.8,
)
TABLE = Weights(
    each_rank=-1.6,
    each_suit=-0.3,
    rank_times_suit=1.5,
    any_wild=5.7,
    each_wild=5.0,
    only_a_wild=3.1,
    each_to_cover=10.5,
    each_to_cover_alone=-0.1,
    each_skip=1.8,
    each_skip_alone=1.1,
    each_draw=-0.5,
    any_answer=2.9,
    each_cannot_win=-3.5,
    none_can_win=-7.1,
    each_same_suit=-0.6,
    each_same_rank=-1.9,
    skip_in_same_suit=0.0,
    suit_lacked=1.9,
    wish=-6.9,
    wish_at_threat=2.3,
    wish_each_in_suit=-0.3,
    draw=0.5,
    draw_by_rival=2.1,
    draw_size_by_rival=1.4,
    draw_by_hand=3.3,
    draw_at_threat=2.9,
    answerable=-2.6,
    answerable_but_backed=-2.3,
    previous_draws=0.0,
    skip_at_threat=2.3,
    skip_followed=0.0,
    skip_followed_by_wild=0.0,
    cover_followed=9.8,
    cover_followed_of_two=15.2,
    cover_by_wild=4.8,
    goes_out_at_once=30.2,
    reverse_at_threat=-0.9,
    decline=-16.9,
    decline_by_hand=-6.7,
    decline_by_rival=3.5,
)
