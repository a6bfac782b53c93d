from contextlib import closing
from dataclasses import replace

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.views import (
    MatchWinner,
    PartyInfo,
    RoundInfo,
    TournamentPlace,
    TournamentResult,
)
from maumau_server.room.history import leaderboard
from maumau_server.saved_format import (
    ALL_TIME,
    Arrived,
    MatchWon,
    PartyBegan,
    PartyEnded,
    Player,
    SavedParty,
    TournamentFinished,
)
from maumau_server.store.errors import StoreError
from maumau_server.store.history import history_in
from maumau_server.store.store import Store
from tests.support.party import Party
from tests.support.stores import ANN, BO, CY, HOUR, ROBO, board, sql
from tests.support.tables import NO_CALLS, STRANGER, ann_wins_and_goes, order, win
from tests.support.tournaments import running, view


def test_a_hidden_name_stays_hidden_under_a_new_token():
    party, _, bo = ann_wins_and_goes()
    party.order("hide Ann")
    party.guest("Ann", token=STRANGER)
    win(party, bo, "AH KH", "7S 8S")
    assert list(board(party)) == ["Bo"]


def test_one_round_under_a_wrong_clock_does_not_keep_a_party_going():
    party = Party(NO_CALLS)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    for offset in (10 * 365 * 86400, 0, 86400):
        party.store.clock = lambda offset=offset: 1e9 + offset
        win(party, ann, "AH KH", "7S 8S")
    assert [info.number for info in party.store.parties()] == [3, 2, 1]


def test_a_hidden_name_does_not_hide_the_line_that_it_is_merged_into():
    party = Party(NO_CALLS)
    party.guest("Ann")
    win(party, party.guest("Rude"), "7S 8S", "AH KH")
    party.order("hide Rude")
    party.order("merge Rude into Ann")
    assert board(party) == {"Ann": (2, 1)}


def scores(guest, party=None):
    guest.send(requests.AskScores(party))
    return guest.last(replies.Scores)


def test_a_new_party_has_a_fresh_board_and_the_old_one_stays():
    party, (ann, _) = running(2)
    party.play_until(lambda: view(party).champion)
    order(party, "party Winter LAN")
    party.wait(24 * 3600)
    party.restart()
    now = scores(ann.connect())
    assert (now.party.title, now.evening, len(now.all_time)) == ("Winter LAN", (), 2)
    assert ann.last(replies.Party).title == "Winter LAN"
    earlier = scores(ann, now.parties[1].number)
    assert (earlier.party.champions, earlier.evening) == ((view(party).champion,), now.all_time)


def test_a_hidden_name_is_on_no_board():
    party, (ann, _) = running(2)
    party.play_until(lambda: view(party).champion)
    wall, champion = party.guest("Wall", None), view(party).champion
    wall.send(requests.WatchWall())
    order(party, f"hide {champion.lower()}")
    party.wait(1)
    assert champion not in repr((replace(scores(ann), you=None), wall.model.wall.evening))
    order(party, f"unhide {champion}")
    assert scores(ann).all_time[0].name == champion


def test_a_leaderboard_costs_the_same_however_much_is_stored(folder):
    def steps():
        with closing(Store(folder)) as store:
            taken = []
            store.db.set_progress_handler(lambda: taken.append(1), 1)
            leaderboard(store, None, Player("Ann"))
            return len(taken)

    def grow(first, count):
        sql(
            f"WITH RECURSIVE n(i) AS (SELECT {first} UNION SELECT i + 1 FROM n LIMIT {count}) "
            "INSERT INTO scores SELECT e, i, 0, i, 1, i, 0, 0, 0, i "
            "FROM n, (SELECT 0 e UNION SELECT 1)"
        )(folder / "server.db")

    grow(0, 300)
    with_few = steps()
    grow(300, 5000)
    assert steps() == with_few


@pytest.mark.parametrize(("gap", "party"), [(6 * HOUR - 1, 1), (6 * HOUR, 2), (-6 * HOUR, 2)])
def test_a_party_ends_six_hours_after_its_last_round(store, gap, party):
    assert store.party() == 1
    for _ in range(2):
        store.now += 5 * HOUR
        store.win(ANN, BO)
    store.now += gap
    assert store.party() == store.present_party() == party


def test_a_party_with_a_title_lasts_until_it_is_ended(store):
    began = store.now
    store.save(PartyBegan("Winter"))
    store.now += 100 * HOUR
    assert (store.party(), store.just_ended()) == (1, None)
    store.save(PartyEnded())
    assert (store.party(), store.just_ended(), store.present_party()) == (2, 1, 1)
    store.now += 6 * HOUR
    assert (store.just_ended(), store.present_party()) == (None, 2)
    store.win(ANN, BO)
    assert store.parties() == (PartyInfo(2, "", store.now), PartyInfo(1, "Winter", began))
    assert store.parties(1) == store.parties()[:1]


def test_an_ending_is_missed_by_those_who_played_and_have_not_been_back(store):
    store.win(ANN, BO)
    store.save(PartyEnded())
    store.now += 10
    store.save(Arrived(BO.player, "192.0.2.2"))
    assert [store.missed_ending(seat.player) for seat in (ANN, BO, CY)] == [1, None, None]
    store.now += 6 * HOUR
    assert store.missed_ending(ANN.player) is None


def test_results_hold_the_best_people_and_the_match_winners(store):
    for winner, *losers in [(BO, ANN, CY, ROBO), (ROBO, ANN, BO, CY), (ANN, CY)]:
        store.win(winner, *losers)
    store.save(*(MatchWon(seat.player, True) for seat in (ANN, BO, BO)))
    [party] = store.parties()
    results = store.results(party, 2)
    assert [(each.place, each.score.name) for each in results.standings] == [(1, "Bo"), (2, "Ann")]
    assert [each.stars for each in results.standings] == [(2, 2, 2), (0, 0, 1)]
    assert results.match_winners == (MatchWinner("Bo", 2), MatchWinner("Ann", 1))
    assert (results.over, results.tournaments) == (False, ())
    store.save(PartyEnded())
    assert store.results(party, 2).over


def test_the_results_of_a_party_without_rounds_are_empty(store):
    results = store.results(PartyInfo(1), 10)
    assert (results.standings, list(results.steps)) == ((), [])


def test_tournaments_are_listed_apart_and_without_hidden_names(store):
    places = TournamentPlace("Ann", 1, 2), TournamentPlace("Bo", 2, 1, withdrawn=True)
    league = TournamentFinished("league", places, (ANN.player, BO.player))
    store.save(replace(league, format="knockout"), league, league)
    assert store.tournaments(1) == tuple(
        TournamentResult(format, places) for format in ("knockout", "league", "league")
    )
    assert store.parties()[0].champions == ("Ann",) * 3
    store.save(*[league] * 18, SavedParty(hidden=("ANN",)))
    assert store.tournaments(1) == (TournamentResult("league", places[1:]),) * 20
    assert store.parties()[0].champions == ()
    store.save(SavedParty())
    assert store.tournaments(1)[0].places == places


def test_rounds_come_newest_first_and_in_pages(store):
    for winner in (ANN, BO, CY):
        store.win(winner, ROBO)
    assert [info.record for info in store.rounds(None, 2)] == [3, 2]
    assert store.rounds(2, 2) == (RoundInfo(1, "Main", store.now, 2, "Ann"),)
    assert (store.round(2)[1].players, store.round(4)) == (("Bo", "Robo"), None)
    assert [len(store.scores(ALL_TIME, *limit)) for limit in ([], [2])] == [4, 2]


def test_a_line_is_found_however_it_is_spelled(store):
    store.win(ANN, ROBO)
    assert [store.line_named(name) for name in ("aNN", "robo", "Bo")] == ["Ann", "Robo", None]
    assert store.line_named("Robo", bots=False) is None


def test_reading_needs_a_database(tmp_path):
    with pytest.raises(StoreError, match=r"no server\.db"), history_in(tmp_path):
        pass
