from dataclasses import replace

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.requests import Adjust, Join, Leave, Organise, Start
from maumau_protocol.views import MatchWinner, Score, TournamentPlace, Versus
from maumau_server.player_stats import PlayerStats
from maumau_server.saved_format import (
    ALL_TIME,
    ChangedComputers,
    LinesMerged,
    MatchWon,
    PartyEnded,
    TournamentFinished,
)
from tests.support.party import Party
from tests.support.stores import ANN, BO, CY, HOUR, ROBO, board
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


def wins(store):
    return {score.name: score.wins for score in store.scores(ALL_TIME)}


def test_rounds_add_up_for_their_party_and_for_all_time(store):
    store.win(ANN, BO, ROBO)
    store.now += 7 * HOUR
    store.win(ANN, BO)
    store.win(BO, ANN)
    assert store.scores(1) == (
        Score("Ann", False, 1, 1, 0, 2, stars=1, place=1),
        Score("Bo", False, 1, 0, 10, 2, place=2),
        Score("Robo", True, 1, 0, 10, 2),
    )
    assert store.scores(ALL_TIME)[0] == Score("Ann", False, 3, 2, 10, 6, stars=2, place=1)
    assert store._stats(2, "bo") == PlayerStats(
        drawn=2, missed_calls=4, rounds=2, won=(2,), stars=(2,)
    )


def test_a_round_against_bots_earns_no_award_and_counts_against_the_strongest(store):
    hard = replace(ROBO, name="Zap", bot="hard")
    store.win(ANN, hard, ROBO)
    store.win(ANN, ROBO, hard)
    store.win(hard, ANN)
    store.win(ANN, hard)
    assert store._stats(1, "ann") == PlayerStats(won=(1, 2, 4))
    store.win(ANN, BO, hard)
    assert store.versus("Ann") == (Versus("hard", 4, 3, 1, 2),)
    assert store.versus("Zap") == ()


def test_only_a_persons_match_against_people_is_among_the_results(store):
    store.win(ANN, BO, ROBO)
    store.save(MatchWon(ANN.player, True), MatchWon(BO.player), MatchWon(ROBO.player, True))
    for period in (1, ALL_TIME):
        assert [score.match_wins for score in store.scores(period)] == [1, 1, 1]
    assert store.results(store.parties()[0], 9).match_winners == (MatchWinner("Ann", 1),)


def test_ending_twice_ends_one_party(store):
    store.save(PartyEnded(), PartyEnded())
    assert [party.number for party in store.parties()] == [1]


def test_namesakes_are_numbered_past_every_line_that_exists(store):
    namesakes = [replace(ANN, token_hash=str(n)) for n in range(3)]
    store.win(namesakes[0], replace(ROBO, name="Ann (3)"))
    for ann in namesakes[1:]:
        store.win(ann, BO)
    assert [store.line_of(ann.player) for ann in namesakes] == ["Ann", "Ann (2)", "Ann (4)"]


def test_a_new_computer_joins_its_own_results_to_those_that_it_takes_over(store):
    new = replace(ANN, token_hash="new")
    store.win(ANN, BO)
    store.win(new, BO)
    store.save(ChangedComputers(ANN.player, "new"), ChangedComputers(CY.player, "other"))
    store.win(new, BO)
    assert wins(store) == {"Ann": 3, "Bo": 0}


def test_merging_moves_everything_that_a_line_has(store):
    for seat in (ANN, CY, CY):
        store.win(seat, ROBO)
    store.win(CY, BO)
    store.save(TournamentFinished("league", (TournamentPlace("Cy", 1),), (CY.player,)))
    store.save(LinesMerged("Cy", "Ann"), LinesMerged("ANN", "Ann"))
    assert wins(store) == {"Ann": 4, "Bo": 0, "Robo": 0}
    assert (store.versus("Ann"), store.versus("Cy")) == ((Versus("casual", 3, 3, 1, 2),), ())
    assert [store._stats(1, key).won for key in ("ann", "cy")] == [(1, 2, 3, 4), ()]
    assert (store.line_of(CY.player), store.parties()[0].champions) == ("Ann", ("Ann",))
