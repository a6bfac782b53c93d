import random

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.requests import EnterTournament, Join, OpenTournament, StartTournament
from maumau_protocol.rules import Rules
from maumau_server.saved_format import SavedTournament
from maumau_server.tournament import heats, tournament
from tests.support.party import Party
from tests.support.rounds import random_game
from tests.support.tables import STRANGER
from tests.support.tournaments import (
    QUICK,
    finish,
    league,
    mid_round_at_main,
    running,
    started_league,
    view,
)


def test_who_may_do_what():
    party = Party()
    ann, bo, cy = (party.guest(name, None) for name in ("Ann", "Bo", "Cy"))
    assert bo.ask(EnterTournament()) == "no_tournament"
    assert ann.ask(OpenTournament(table_size=1)) == "bad_settings"
    assert ann.ask(OpenTournament(Rules(decks=1), table_size=8)) == "too_few_cards"
    ann.send(OpenTournament())
    assert (bo.ask(OpenTournament()), ann.ask(StartTournament())) == (
        "tournament_exists",
        "too_few_players",
    )
    bo.send(EnterTournament())
    assert bo.ask(StartTournament()) == "not_opener"
    ann.drop()
    assert bo.ask(StartTournament()) is None
    assert (cy.ask(EnterTournament()), cy.ask(Join("Final"))) == (
        "tournament_running",
        "tournament_table",
    )
    assert (cy.ask(Join("Final", watch=True)), bo.ask(requests.AddBot())) == (
        None,
        "tournament_table",
    )


def test_an_open_tournament_lets_go_of_those_who_have_gone():
    party = Party()
    ann, bo = party.guest("Ann", None), party.guest("Bo", None)
    ann.send(OpenTournament())
    bo.send(EnterTournament())
    bo.drop()
    party.wait(601)
    assert (view(party).entrants, party.core.people.has("Bo")) == (("Ann",), False)
    ann.send(requests.Withdraw())
    assert ann.model.tournament.state == "cancelled"


def test_an_idle_opener_cannot_hold_it_up():
    party = Party()
    ann, bo, cy = (party.guest(name, None) for name in ("Ann", "Bo", "Cy"))
    ann.send(OpenTournament())
    party.wait(200)
    bo.send(EnterTournament())
    party.wait(299)
    assert bo.ask(StartTournament()) == "not_opener"
    party.wait(1)
    assert (cy.ask(StartTournament()), bo.ask(StartTournament())) == ("not_opener", None)


def test_a_stage_that_ends_just_in_time_moves_on():
    party, _ = running(4, size=2)
    party.play_until(lambda: all(heat.done for heat in view(party).stages[0].heats))
    party.core.director.tournament._since = party.now + 1 - 8 * 60
    party.core.director.review([])
    party.wait(7)
    assert len(view(party).stages) == 2


def test_leaving_a_table_is_withdrawing():
    party, guests = running(4, size=2)
    guests[0].send(requests.Leave())
    over = finish(party)
    marked = [s.name for heat in over.stages[0].heats for s in heat.standings if s.withdrawn]
    assert marked == ["P0"]
    assert over.champion not in (None, "P0")


def test_with_nobody_there_it_pauses():
    party, guests = running(5)
    for guest in guests:
        guest.drop()
    party.wait(3600)
    assert party.store.rounds(None, 1) == ()
    guests[0].connect()
    assert finish(party).champion


def test_the_start_can_wait_for_the_running_rounds():
    party, (ann, bo) = mid_round_at_main(("Ann", "Bo"))
    ann.send(StartTournament(wait=True))
    party.wait(1)
    assert (bo.model.tournament.waiting, bo.model.table.name) == (True, "Main")
    party.finish_round()
    assert (bo.model.table.name, len(party.store.rounds(None, 9))) == ("Final", 1)


def test_but_not_for_ever():
    party = Party(turn_seconds=0)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(OpenTournament())
    bo.send(EnterTournament())
    ann.send(requests.Start())
    ann.send(StartTournament(wait=True))
    party.wait(599)
    assert view(party).state == "open"
    party.wait(1)
    assert view(party).state == "running"


def test_an_offline_entrant_gives_way_in_a_full_tournament(monkeypatch):
    monkeypatch.setattr(tournament, "MAX_ENTRANTS", 2)
    party = Party()
    ann, bo, cy = (party.guest(name, None) for name in ("Ann", "Bo", "Cy"))
    ann.send(requests.OpenTournament())
    bo.send(requests.EnterTournament())
    assert cy.ask(requests.EnterTournament()) == "tournament_full"
    bo.drop()
    assert cy.ask(requests.EnterTournament()) is None
    assert (view(party).entrants, party.core.people.has("Bo")) == (("Ann", "Cy"), False)


def test_a_return_to_a_tournament_touches_only_that_heat(monkeypatch):
    party, guests = running(40)
    read, saved, with_scores = [], [], heats.with_scores
    monkeypatch.setattr(heats, "with_scores", lambda h, t: read.append(h) or with_scores(h, t))
    party.commit = saved.extend
    guests[7].drop()
    guests[7].connect()
    assert {heat.table for heat in read} == {guests[7].model.table.name}
    assert not [change for change in saved if isinstance(change, SavedTournament)]


def test_a_stranger_cannot_take_a_league_score():
    party, guests = started_league(4)
    party.play_until(lambda: view(party).stages[0].heats[0].done)
    leader = next(guest for guest in guests if guest.name == view(party).standings[0].name)
    leader.send(requests.Withdraw())
    leader.drop()
    party.restart()
    assert party.guest(leader.name, None, STRANGER).last(replies.Bye).code == "name_taken"
    assert leader.connect().ask(requests.EnterTournament()) is None


@pytest.mark.parametrize("word", ["kick", "ban"])
def test_whoever_is_sent_away_from_a_tournament_keeps_their_place(word):
    party, guests = started_league(4)
    party.order(f"{word} P1")
    assert guests[0].model.seat_of("P1").stand_in
    party.play_until(lambda: view(party).champion)
    assert {row.name: row.stages for row in view(party).standings}["P1"] == 3


@pytest.mark.parametrize("seed", range(6))
def test_any_game_is_played_to_a_champion_across_restarts(seed):
    party = Party(random_game(random.Random(seed), 4), seed=seed)
    guests = [party.guest(f"P{n}", None) for n in range(5)]
    guests[0].send(requests.OpenTournament(party.table.rules, 3, 1))
    for guest in guests[1:]:
        guest.send(requests.EnterTournament())
    guests[0].send(requests.StartTournament())
    while not guests[0].model.tournament.champion:
        party.play_until(lambda: party.rng.random() < 0.02)
        party.restart()
        for guest in guests:
            guest.connect()


def entered(*names):
    party = Party()
    guests = [party.guest(name, None) for name in names]
    guests[0].send(OpenTournament(QUICK, rounds=1))
    for guest in guests:
        guest.send(EnterTournament())
    return party, *guests


def test_the_end_is_stored_shown_on_the_wall_and_cleared_after_a_minute():
    party, guests = running(5)
    assert view(party).places == view(party).standings == ()
    over = finish(party)
    assert (over.places[0].name, len(over.places)) == (over.champion, 5)
    assert party.store.tournaments(1)[0].places == over.places
    moments = party.core.tables.moments.latest
    assert [moment.name for moment in moments if moment.kind == "champion"] == [over.champion]
    assert not any(party.core.director.holds(guest.person) for guest in guests)
    party.wait(59)
    assert party.core.tables.named("Final")
    party.wait(1)
    assert [table.state.name for table in party.core.tables] == ["Main"]


def test_the_terminal_is_told_of_each_stage_and_the_end(monkeypatch):
    (party, ann, _), lines = entered("Ann", "Bo"), []
    monkeypatch.setattr(type(party.core.outbox), "log", lambda _, line: lines.append(line))
    ann.send(StartTournament())
    champion = finish(party).champion
    began, ended = (line for line in lines if "tournament" in line.lower())
    assert "1" in began
    assert champion in ended


def test_the_next_stage_waits_until_the_results_have_been_seen():
    party, _ = running(4, size=2)
    party.play_until(lambda: all(heat.done for heat in view(party).stages[0].heats))
    party.wait(5.5)
    assert len(view(party).stages) == 1
    party.wait(0.5)
    assert sorted(table.state.name for table in party.core.tables) == ["Final", "Main"]


def test_a_result_that_was_up_at_a_restart_is_cleared_too():
    party, guests = running(2)
    finish(party)
    party.restart()
    guests[0].connect()
    party.wait(5.5)
    assert party.core.tables.named("Final")
    party.wait(0.5)
    assert not party.core.tables.named("Final")


def test_it_is_cancelled_after_a_day_without_anyone():
    party, guests = running(2)
    party.wait(1)
    for guest in guests:
        guest.drop()
    party.wait(24 * 3600 - 1)
    assert view(party).state == "running"
    party.wait(1)
    assert (view(party).state, len(party.core.tables)) == ("cancelled", 1)
    assert not party.core.people.has("P0")


def test_whoever_is_sent_away_before_the_start_is_not_in_it():
    party, *_ = entered("Ann", "Bo")
    party.order("kick Bo")
    assert view(party).entrants == ("Ann",)


def test_whoever_was_sent_away_takes_over_from_their_stand_in():
    party, guests = running(3)
    party.order("kick P1")
    assert party.core.director.tournament.state.sent_away == ("P1",)
    table = guests[1].connect().model.table
    assert (table.name, [seat.removed for seat in table.seats]) == ("Final", [False] * 3)
    assert party.core.director.tournament.state.sent_away == ()


def test_each_entry_gives_the_opener_five_more_minutes():
    party, _, bo = entered("Ann", "Bo")
    party.wait(200)
    party.guest("Cy", None).send(EnterTournament())
    party.wait(299)
    assert bo.ask(StartTournament()) == "not_opener"
    party.wait(1)
    assert party.guest("Di", None).ask(StartTournament()) == "not_opener"
    assert [bo.ask(StartTournament()) for _ in range(2)] == [None, "tournament_running"]
    assert (view(party).opener, view(party).waiting) == (None, False)


def test_an_organisers_tournament_has_no_opener_and_waits_although_it_is_empty():
    party = Party()
    party.order("tournament open")
    ann = party.guest("Ann", None)
    assert ann.ask(requests.Withdraw()) == "not_entered"
    ann.send(EnterTournament())
    assert (view(party).opener, ann.ask(StartTournament())) == (None, "not_organiser")


def test_a_full_league_takes_back_only_its_own(monkeypatch):
    monkeypatch.setattr("maumau_server.tournament.tournament.MAX_ENTRANTS", 3)
    party, guests = league(3)
    guests[0].send(requests.Withdraw())
    assert party.core.director.holders_of("p0") == [guests[0].person.player]
    assert party.guest("Late", None).ask(EnterTournament()) == "tournament_full"
    assert guests[0].ask(EnterTournament()) is None
    assert (view(party).entrants, party.core.director.holders_of("P0")) == (("P0", "P1", "P2"), [])


def test_a_start_that_waits_is_forgotten_when_too_few_are_left():
    party, (ann, bo, _) = mid_round_at_main(["Ann", "Bo"], ["Cy"])
    ann.send(StartTournament(wait=True))
    assert view(party).waiting
    bo.send(requests.Withdraw())
    bo.send(EnterTournament())
    assert (view(party).state, view(party).waiting) == ("open", False)
