"""`split`, `gather` and `tournament everyone`."""

from collections import Counter

import pytest

from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.party import Party

NAMES = ["Ann", "Bo", "Cleo", "Dan", "Eve", "Finn", "Gus", "Hana", "Ida"]


@pytest.fixture
def nine():
    party = Party(Rules(hand_size=2))
    return party, [party.guest(name) for name in NAMES]


def sizes(guests):
    return Counter(guest.model.table.name for guest in guests)


def test_split_makes_even_tables_with_mains_rules_and_gather_undoes_it(nine):
    party, guests = nine
    watcher, wall = party.guest("Wim", requests.Join("Main", watch=True)), party.guest("Wall", None)
    wall.send(requests.WatchWall())
    looks = [guest.model.seat.look for guest in guests]
    assert party.order("split").names == ("Main", "Table 2", "Table 3")
    assert sizes(guests) == {"Main": 3, "Table 2": 3, "Table 3": 3}
    assert {guest.model.rules for guest in guests} == {Rules(hand_size=2)}
    assert (watcher.model.seat, wall.model.table) == (None, None)
    assert party.order("gather").code == "done"
    assert sizes(guests) == {"Main": 9} and guests[0].model.is_host
    assert [guest.model.seat.look for guest in guests] == looks and len(set(looks)) == 9
    assert len(party.core.tables) == 1


@pytest.mark.parametrize("restarts", [False, True])
def test_whoever_is_in_a_round_finishes_it_first(nine, restarts):
    party, guests = nine
    guests[0].send(requests.Start())
    party.order("split 5")
    assert sizes(guests) == {"Main": 9}
    if restarts:
        party.restart()
        for guest in guests:
            guest.connect()
    party.finish_round()
    assert party.table.state.finished == 1 and sizes(guests) == {"Main": 9}
    party.wait(party.pace.result_seconds)
    assert sorted(sizes(guests).values()) == [4, 5]


def test_dealing_again_lets_those_go_who_were_waiting_to_move(nine):
    party, guests = nine
    guests[0].send(requests.Start())
    party.order("split")
    party.finish_round()
    guests[0].send(requests.Start())
    assert len(sizes(guests)) == 3 and not party.table.running


def test_a_match_is_broken_up_only_after_a_question_and_nobody_wins_it(nine):
    party, guests = nine
    guests[0].send(requests.Adjust(match_rounds=3))
    guests[0].send(requests.Start())
    party.finish_round()
    assert party.order("gather").code == "done"
    assert party.order("split").code == "contest_running" and party.table.in_match
    party.order("split --yes")
    assert len(sizes(guests)) == 3 and party.table.state.match.winners == ()


def test_a_tournament_that_is_broken_up_finishes_its_rounds(nine):
    party, guests = nine
    for line in ("tournament open league", "tournament everyone", "tournament start"):
        party.order(line)
    party.wait(party.pace.result_seconds)
    assert party.order("gather").code == "contest_running"
    party.order("gather --yes")
    assert all(guest.model.round for guest in guests)
    party.play_until(lambda: sizes(guests) == {"Main": 9})
    guests[0].send(requests.AskScores())
    assert {line.rounds for line in guests[0].heard[-1].evening} == {1}


def test_a_start_names_the_guests_who_are_not_entered(nine):
    party, guests = nine
    party.order("tournament open")
    assert len(party.order("tournament everyone").names) == 9
    guests[8].send(requests.Withdraw())
    party.wait(1)
    assert guests[0].model.tournament.not_entered == ("Ida",)
    assert "Not entered: Ida." in party.order("tournament start").text


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("split 1", "needs_argument"),
        ("split many", "needs_argument"),
        ("split 9", "too_few_to_split"),
    ],
)
def test_a_size_that_makes_no_sense_is_refused(nine, line, code):
    assert nine[0].order(line).code == code


def test_only_the_host_of_a_large_table_may_split_it(nine):
    _, guests = nine
    assert guests[1].ask(requests.ManageTable("split")) == "not_host"
    assert guests[0].ask(requests.ManageTable("split")) is None
    assert guests[0].ask(requests.ManageTable("split")) == "too_few_players"


def test_a_match_in_its_first_round_is_asked_about_too(nine):
    party, guests = nine
    guests[0].send(requests.Adjust(match_rounds=3))
    guests[0].send(requests.Start())
    assert party.order("split").code == "contest_running"


def test_no_new_tournament_cuts_short_the_rounds_of_one_that_was_broken_up(nine):
    party, guests = nine
    for line in ("tournament open", "tournament everyone", "tournament start"):
        party.order(line)
    party.wait(party.pace.result_seconds)
    party.order("gather --yes")
    assert guests[0].ask(requests.OpenTournament()) == "tournament_exists"
    party.play_until(lambda: sizes(guests) == {"Main": 9})
    assert guests[0].ask(requests.OpenTournament()) is None


def test_a_lock_outlasts_a_tournament_and_a_gather_lets_in_whoever_was_removed(nine):
    party, guests = nine
    guests[0].send(requests.Remove("Ida"))
    guests[0].send(requests.ManageTable("lock"))
    for line in ("open", "everyone", "start", "cancel"):
        party.order(f"tournament {line}")
    assert party.table.state.locked and guests[8].model.table is None
    party.order("gather")
    assert sizes(guests) == {"Main": 9} and party.table.state.barred == ()


def test_the_seats_are_drawn_by_lot(nine):
    party, guests = nine
    seatings = set()
    for _ in range(3):
        party.order("split")
        seatings.add(frozenset(seat.name for seat in guests[0].model.table.seats))
        party.order("gather")
    assert len(seatings) > 1


@pytest.mark.parametrize(("match_rounds", "played"), [(3, 0), (0, 1)])
def test_a_split_wipes_a_match_but_not_an_open_ended_score(nine, match_rounds, played):
    party, guests = nine
    guests[0].send(requests.Adjust(match_rounds=match_rounds))
    guests[0].send(requests.Start())
    party.finish_round()
    party.order("split --yes")
    assert party.table.state.match.played == played
