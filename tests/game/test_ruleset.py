import pytest

from maumau_protocol.rules import Rules
from maumau_server.game.ruleset import packs_for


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
