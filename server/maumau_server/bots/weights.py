"""What each trait of a move adds to its score.

The figures were fitted by gradient ascent, to choose the moves that won most often when some 60,000
decisions against `casual` bots, under all the presets, were played out in imagined deals.
"""

# For rules that the fitting did not cover. They were chosen by trial.
EACH_CARD_SHED = 15.0  # In a set, besides the first.
EACH_CARD_SWAPPED_AWAY = 15.0
SWAP_CARD_GIVEN = -15.0  # Whoever gets our hand could swap straight back.
DEMAND_HELD = 10.0
# Without a refill, played cards never return, so a suit that runs out makes others draw.
EACH_OF_SUIT_GONE = 4.0
SUIT_LACKED_FOR_GOOD = 20.0


class Weights:
    def __init__(self, duel: bool) -> None:
        def weight(with_two_players: float, with_more: float) -> float:
            return with_two_players if duel else with_more

        # The hand that is left. Wild cards go on anything, and count for no rank or suit.
        self.each_rank = weight(-15.6, -4.1)
        self.each_suit = weight(-0.1, 2.3)
        self.rank_times_suit = weight(-1.1, 1.0)
        self.any_wild = weight(14.2, 5.5)
        self.each_wild = weight(0.1, 9.0)
        self.only_a_wild = weight(-6.3, 1.3)
        self.each_to_cover = weight(0.9, 18.1)
        self.each_to_cover_alone = weight(-4.6, -6.4)  # No other card of its suit.
        self.each_skip = weight(14.1, 3.0)
        self.each_skip_alone = weight(9.1, 4.3)
        self.each_draw = weight(3.2, 1.7)
        self.any_answer = weight(2.2, 8.4)
        self.each_cannot_win = weight(0.3, -9.8)
        self.none_can_win = weight(-17.6, -10.5)
        # The card that is played, unless it is wild or wishes.
        self.each_same_suit = weight(2.6, 7.5)
        self.each_same_rank = weight(1.6, 5.8)
        self.skip_in_same_suit = weight(-6.0, -0.7)
        # The suit to follow is one on which the next player has just drawn.
        self.suit_lacked = weight(7.7, 3.6)
        self.wish = weight(-5.6, -8.4)
        self.wish_at_threat = weight(21.8, 5.3)  # A threat is a next player with one card.
        self.wish_each_in_suit = weight(0.7, 0.2)
        self.draw = weight(0.1, -1.7)
        self.draw_by_rival = weight(17.3, 9.4)  # Divided by the next player's cards.
        self.draw_size_by_rival = weight(7.5, 8.1)
        self.draw_by_hand = weight(-8.4, 9.9)  # Divided by our own.
        self.draw_at_threat = weight(-1.6, 3.5)
        self.answerable = weight(-6.1, -1.2)
        self.answerable_but_backed = weight(-4.6, -5.5)  # We hold an answer to the answer.
        self.previous_draws = weight(0.0, -2.8)
        self.skip_at_threat = weight(13.8, 10.3)
        self.skip_followed = weight(16.1, 0.0)
        self.skip_followed_by_wild = weight(4.1, 0.0)
        self.cover_followed = weight(9.6, 11.1)
        self.cover_followed_of_two = weight(10.3, 24.6)
        self.cover_by_wild = weight(5.0, 0.1)
        self.goes_out_at_once = weight(22.7, 30.2)
        self.reverse_at_threat = weight(0.0, 2.8)
        # Drawing or passing instead.
        self.decline = weight(-2.5, -24.6)
        self.decline_by_hand = weight(-28.0, -11.8)
        self.decline_by_rival = weight(-24.6, -2.9)
