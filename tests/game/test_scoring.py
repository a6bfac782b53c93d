import pytest

from maumau_server.game import scoring
from tests.support.cases import played
from tests.support.records import THREE_PLACES, with_rules


@pytest.mark.parametrize(("rule", "seat"), [("rotate", None), ("winner", 0), ("loser", 1)])
def test_the_next_dealer(rule, seat):
    assert scoring.next_dealer(with_rules(THREE_PLACES, next_dealer=rule)) == seat


@pytest.mark.parametrize(
    ("hands", "dealer", "loser"),
    [
        ("AH 9H | 7C 7D | 8C 8D", 2, 2),
        ("AH 9H | 7C 8D | 8C 7D", 2, 1),
        ("AH 9H | 7C 8D | 8C 7D", 1, 2),
    ],
)
def test_without_places_the_loser_has_most_points_and_sits_nearest_the_dealer(hands, dealer, loser):
    round = played({"hands": hands, "top": "10H", "moves": "Ann AH, Ann 9H"})
    round.dealer = dealer
    assert scoring.loser(round) == loser


@pytest.mark.parametrize(("hand", "charged"), [("7C 7D", 32), ("AC AD", 44)])
def test_a_leaver_pays_for_their_hand_or_the_worst_that_stayed(hand, charged):
    moves = "Bo leave, Ann AH, Ann JS"
    round = played({"hands": f"AH JS | {hand} | 8C 8D", "top": "10H", "moves": moves})
    assert (scoring.points(round), scoring.charges(round)) == ([0, 0, 32], [0, charged, 32])
