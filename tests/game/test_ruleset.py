import pytest

from maumau_protocol.rules import Rules
from maumau_server.game.ruleset import has_enough_cards, packs_for


@pytest.mark.parametrize(
    ("rules", "players", "packs"),
    [
        (Rules(), 4, 1),
        (Rules(), 5, 2),
        (Rules(), 100, 25),
        (Rules(hand_size=7), 4, 2),
        (Rules(hand_size=7, jokers=2), 4, 1),
    ],
)
def test_packs(rules, players, packs):
    assert packs_for(rules, players) == packs


@pytest.mark.parametrize(("jokers", "packs"), [(3, 2), (4, 1)])
def test_a_pack_is_added_unless_five_cards_are_left_to_draw(jokers, packs):
    assert packs_for(Rules(hand_size=10, jokers=jokers), 3) == packs


@pytest.mark.parametrize(("jokers", "enough"), [(1, False), (2, True)])
def test_the_hands_and_one_card_to_turn_up_are_enough(jokers, enough):
    assert has_enough_cards(Rules(hand_size=11, decks=1, jokers=jokers), 3) == enough
