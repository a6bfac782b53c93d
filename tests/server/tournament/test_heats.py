from collections import Counter

import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.requests import EnterTournament, Join, OpenTournament, StartTournament
from maumau_server.game.round import Round
from maumau_server.saved_format import ALL_TIME
from tests.support.party import Party
from tests.support.tables import restart_unseen
from tests.support.tournaments import finish, league, mid_round_at_main, running, view


@pytest.mark.parametrize("count", [1, 5])
def test_bots_fill_the_tables_and_are_not_ranked(count):
    party, _ = league(count, bots="casual")
    over = finish(party)
    assert {len(heat.standings) for stage in over.stages for heat in stage.heats} == {4}
    assert sorted(row.name for row in over.standings) == [f"P{n}" for n in range(count)]


def test_a_heat_that_crashes_before_its_first_round_is_a_tie(monkeypatch):
    party, _ = league(40, stages=1)
    party.may_crash = True
    monkeypatch.setattr(Round, "__init__", lambda *_, **__: 1 / 0)
    over = finish(party)
    assert len(party.crashes) == 10
    assert Counter(row.score for row in over.standings) == {50: 40}


def test_bots_go_on_finishing_a_slow_heat():
    party, guests = running(2, turn_seconds=3600)
    party.wait(8 * 60)
    assert guests[0].model.table.hurried
    restart_unseen(party)


@pytest.mark.parametrize("offline", [False, True])
def test_being_removed_from_a_side_game_costs_no_place(offline):
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(OpenTournament())
    bo.send(EnterTournament())
    if offline:
        bo.drop()
    ann.send(requests.Remove("Bo"))
    if offline:
        bo.connect()
    assert (bo.model.table, bo.last(replies.Notice).code) == (None, "removed")
    ann.send(StartTournament())
    assert bo.model.table.name == "Final"


def test_players_are_fetched_from_a_side_game():
    party, guests = running(8)
    first, second = ([g for g in guests if g.model.table.name == f"Heat 1.{n}"] for n in (1, 2))
    party.guests = first
    party.play_until(lambda: first[0].model.table.winners)
    party.wait(1)
    best = next(guest for guest in first if guest.model.in_tournament)
    best.send(requests.Leave())
    best.send(Join("Side", create=True))
    best.send(requests.AddBot())
    best.send(requests.Start())
    party.guests = second
    party.play_until(lambda: len(view(party).stages) == 2)
    assert best.model.table.name == "Final"


def test_a_table_where_everyone_has_dropped_plays_on_while_others_wait():
    party, guests = running(8)
    for guest in [guest for guest in guests if guest.model.table.name == "Heat 1.1"]:
        guest.drop()
    assert finish(party).champion


def test_a_dawdler_cannot_stall_it():
    party, guests = running(2, turn_seconds=3600)
    party.wait(8 * 60 - 1)
    assert not guests[0].model.table.hurried
    party.wait(1)
    party.restart()
    guests[0].connect()
    party.wait(300)
    assert view(party).champion


def test_a_crashed_table_does_not_stall_it(monkeypatch):
    party, guests = running(8)
    party.wait(6)
    party.may_crash = True
    monkeypatch.setattr(Round, "apply", lambda self, action: 1 / 0)
    next(guest for guest in guests if guest.model.legal).draw()
    monkeypatch.undo()
    assert len(party.crashes) == 1
    assert finish(party).champion


def test_a_round_that_loses_its_players_to_the_tournament_is_ranked_as_it_stands():
    party, guests = mid_round_at_main(("Ann", "Bo", "Cy"))
    assert guests[0].model.tournament.mid_round == ("Ann", "Bo", "Cy")
    party.order("tournament start now")
    assert guests[0].model.table.name == "Final"
    assert (party.table.running, party.table.state.result.stopped) == (None, True)
    assert {s.name: s.rounds for s in party.store.scores(ALL_TIME)}["Ann"] == 1


def test_the_others_play_on_and_stand_ins_play_for_whoever_was_called_away():
    party, guests = mid_round_at_main(("Ann", "Bo"), ("Cy", "Di"))
    party.order("tournament start now")
    party.restart()
    party.guests = [guest.connect() for guest in guests[2:]]
    party.finish_round()
    assert not guests[2].saw(events.Forfeited)
    assert {score.name for score in party.store.scores(ALL_TIME)} == {"Ann", "Bo", "Cy", "Di"}


@pytest.mark.parametrize(("usual", "limit"), [(0, 45), (20, 20)])
def test_a_heat_has_a_turn_limit_and_deals_after_a_moment(usual, limit):
    party, (guest, _) = running(2, rounds=2, turn_seconds=usual)
    settings = guest.model.table.settings
    assert (settings.turn_seconds, settings.match_rounds) == (limit, 2)
    party.wait(5.5)
    assert guest.model.round is None
    party.wait(0.5)
    assert guest.model.round


def test_a_watcher_is_fetched_and_a_table_that_has_the_finals_name_is_left_alone():
    party = Party()
    cy = party.guest("Cy", requests.Join("Final", create=True))
    ann, bo = party.guest("Ann", None), party.guest("Bo", requests.Join("Final", watch=True))
    ann.send(requests.OpenTournament())
    bo.send(requests.EnterTournament())
    ann.send(requests.StartTournament())
    assert bo.model.table.name == "Final 2"
    assert (cy.model.table.name, cy.model.table.watchers) == ("Final", 0)


def test_whoever_leaves_a_heat_is_beaten_by_all_who_stay():
    party, guests = running(3)
    guests[0].send(requests.Leave())
    [heat] = party.core.director.tournament.state.stages[0].heats
    lines = [(line.score, line.withdrawn) for line in heat.standings]
    assert lines == [(75, False), (75, False), (0, True)]


def test_whoever_fills_the_standing_tournament_walks_out_of_their_round():
    party = Party(tournament_at=2)
    ann, bo, cy = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(requests.Start())
    for guest in (ann, bo):
        guest.send(requests.EnterTournament())
    seats = [(seat.name, seat.stand_in) for seat in cy.model.table.seats]
    assert seats == [("Ann", True), ("Cy", False)]
