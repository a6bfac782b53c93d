import pytest

from maumau_protocol import replies, requests
from maumau_protocol.requests import Adjust, Join, Leave, Organise, Start
from maumau_protocol.views import Versus
from maumau_server.saved_format import ALL_TIME
from tests.support.party import Party
from tests.support.stores import board
from tests.support.tables import NO_CALLS, STRANGER, ann_wins_and_goes, win, wins_and_points


def test_a_record_against_bots_counts_streaks_and_no_round_with_another_person():
    party = Party(NO_CALLS, bots=["casual"], solo=True)
    ann = party.guest("Ann")
    for hands in ["7S 8S|AH KH"] * 2 + ["AH KH|7S 8S", "7S 8S|AH KH"]:
        party.deal(*hands.split("|"), pile="7C 8C 7D 8D")
        party.finish_round()
    party.guest("Bo")
    ann.send(requests.Start())
    party.finish_round()
    ann.send(requests.AskScores())
    assert ann.last(replies.Scores).versus == (Versus("casual", 4, 3, 1, 2),)


def test_a_stranger_with_a_free_name_gets_none_of_its_results():
    party, ann, bo = ann_wins_and_goes()
    stranger = party.guest("Ann", token=STRANGER)
    assert wins_and_points(bo)["Ann"] == (0, 0)
    assert bo.model.table.sheet[0].winner == "Ann (2)"
    win(party, bo, "AH KH", "7S 8S")
    stranger.send(requests.AskScores())
    assert stranger.last(replies.Scores).you == "Ann (2)"
    assert board(party) == {"Ann": (1, 1), "Ann (2)": (1, 0), "Bo": (2, 1)}

    stranger.send(Leave())
    stranger.drop()
    party.restart()
    bo.connect()
    ann.connect().send(Join("Main"))
    assert wins_and_points(bo)["Ann"] == (1, 0)


def test_a_move_code_carries_the_results_along():
    party = Party(NO_CALLS)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(match_rounds=3))
    win(party, ann, "AH KH", "7S 8S")
    new = party.guest("Ann", token=STRANGER, move_code=party.order("move Ann").secret)
    win(party, new, "AH KH", "7S 8S")
    assert (board(party)["Ann"], wins_and_points(bo)["Ann"]) == ((2, 2), (2, 0))


def test_the_organiser_joins_two_lines_of_one_person():
    party, _, bo = ann_wins_and_goes()
    again = party.guest("Ann", token=STRANGER)
    win(party, again, "7S 8S", "AH KH")
    party.order("organiser Ann")
    again.send(Organise("merge", "Bo into Ann (2)"))
    assert again.last(replies.Organised).code == "own_result"
    assert party.order("merge ann (2) into Ann").code == "done"
    win(party, bo, "AH KH", "7S 8S")
    assert board(party) == board(party, 1) == {"Ann": (3, 2), "Bo": (3, 1)}


def test_a_line_without_an_owner_goes_to_whoever_first_comes_with_its_name():
    party, _, bo = ann_wins_and_goes()
    party.store.db.execute("DELETE FROM owners WHERE name = 'ann'")
    party.guest("ANN", None, STRANGER).drop()
    party.guest("Ann", token=STRANGER * 2)
    win(party, bo, "AH KH", "7S 8S")
    assert board(party) == {"Ann": (1, 1), "Ann (2)": (1, 0), "Bo": (2, 1)}


@pytest.mark.parametrize("lines", ["Robo into Ann", "Ann into Robo"])
def test_a_bot_is_not_merged(lines):
    party = Party(NO_CALLS, bots=["normal"])
    party.guest("Ann").send(Start())
    party.finish_round()
    before = party.store.scores(ALL_TIME)
    assert party.order(f"merge {lines}").code == "no_such_name"
    assert party.store.scores(ALL_TIME) == before
