import random

import pytest

from maumau_protocol.rules import Rules
from maumau_server.game.dealing import can_deal, fresh_round

TIGHT = {"hand_size": 10, "decks": 1, "refill": False}  # Three hands leave a pile of one card.


def test_a_fresh_round_has_the_hands_and_the_dealer():
    round = fresh_round(Rules(hand_size=3, first_card_acts=False), 4, 2, random.Random(0))
    assert (list(map(len, round.hands)), round.dealer, round.turn) == ([3] * 4, 2, 3)


def test_a_deal_that_ends_the_round_is_made_again():
    rules = Rules(**TIGHT, first_card_acts=True)
    assert can_deal(rules, 3)
    for seed in range(30):
        assert fresh_round(rules, 3, 0, random.Random(seed)).winner is None


@pytest.mark.parametrize(
    "rules",
    [Rules(hand_size=11, decks=1), Rules(hand_size=11, decks=1, jokers=2, refill=False)],
    ids=["too few cards", "no pile"],
)
def test_what_cannot_be_dealt(rules):
    assert (can_deal(rules, 2), can_deal(rules, 3)) == (True, False)
    assert fresh_round(rules, 3, 0, random.Random(0)) is None


def test_with_refill_a_deal_may_take_every_card():
    assert can_deal(Rules(hand_size=11, decks=1, jokers=2), 3)
