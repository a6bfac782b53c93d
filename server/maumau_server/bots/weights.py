"""What each trait of a move adds to its score.

The figures were fitted by gradient ascent, to choose the moves that won most often when some 60,000
decisions against `casual` bots, under all the presets, were played out in imagined deals.
"""

from typing import NamedTuple

# For rules that the fitting did not cover. They were chosen by trial.
EACH_CARD_SHED = 15.0  # In a set, besides the first.
EACH_CARD_SWAPPED_AWAY = 15.0
SWAP_CARD_GIVEN = -15.0  # Whoever gets our hand could swap straight back.
DEMAND_HELD = 10.0
# Without a refill, played cards never return, so a suit that runs out makes others draw.
EACH_OF_SUIT_GONE = 4.0
SUIT_LACKED_FOR_GOOD = 20.0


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
    each_rank=-15.6,
    each_suit=-0.1,
    rank_times_suit=-1.1,
    any_wild=14.2,
    each_wild=0.1,
    only_a_wild=-6.3,
    each_to_cover=0.9,
    each_to_cover_alone=-4.6,
    each_skip=14.1,
    each_skip_alone=9.1,
    each_draw=3.2,
    any_answer=2.2,
    each_cannot_win=0.3,
    none_can_win=-17.6,
    each_same_suit=2.6,
    each_same_rank=1.6,
    skip_in_same_suit=-6.0,
    suit_lacked=7.7,
    wish=-5.6,
    wish_at_threat=21.8,
    wish_each_in_suit=0.7,
    draw=0.1,
    draw_by_rival=17.3,
    draw_size_by_rival=7.5,
    draw_by_hand=-8.4,
    draw_at_threat=-1.6,
    answerable=-6.1,
    answerable_but_backed=-4.6,
    previous_draws=0.0,
    skip_at_threat=13.8,
    skip_followed=16.1,
    skip_followed_by_wild=4.1,
    cover_followed=9.6,
    cover_followed_of_two=10.3,
    cover_by_wild=5.0,
    goes_out_at_once=22.7,
    reverse_at_threat=0.0,
    decline=-2.5,
    decline_by_hand=-28.0,
    decline_by_rival=-24.6,
)
TABLE = Weights(
    each_rank=-4.1,
    each_suit=2.3,
    rank_times_suit=1.0,
    any_wild=5.5,
    each_wild=9.0,
    only_a_wild=1.3,
    each_to_cover=18.1,
    each_to_cover_alone=-6.4,
    each_skip=3.0,
    each_skip_alone=4.3,
    each_draw=1.7,
    any_answer=8.4,
    each_cannot_win=-9.8,
    none_can_win=-10.5,
    each_same_suit=7.5,
    each_same_rank=5.8,
    skip_in_same_suit=-0.7,
    suit_lacked=3.6,
    wish=-8.4,
    wish_at_threat=5.3,
    wish_each_in_suit=0.2,
    draw=-1.7,
    draw_by_rival=9.4,
    draw_size_by_rival=8.1,
    draw_by_hand=9.9,
    draw_at_threat=3.5,
    answerable=-1.2,
    answerable_but_backed=-5.5,
    previous_draws=-2.8,
    skip_at_threat=10.3,
    skip_followed=0.0,
    skip_followed_by_wild=0.0,
    cover_followed=11.1,
    cover_followed_of_two=24.6,
    cover_by_wild=0.1,
    goes_out_at_once=30.2,
    reverse_at_threat=2.8,
    decline=-24.6,
    decline_by_hand=-11.8,
    decline_by_rival=-2.9,
)
