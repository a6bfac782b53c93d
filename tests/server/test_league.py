"""A tournament in which everyone plays every stage."""

import random
from collections import Counter
from itertools import combinations

import pytest

from maumau_protocol.requests import (
    EnterTournament,
    Leave,
    OpenTournament,
    StartTournament,
    Withdraw,
)
from maumau_server.game.round import Round
from maumau_server.saved_format import SavedHeat, SavedStage, SavedStanding, SavedTournament
from maumau_server.tournament.formats import standings
from maumau_server.tournament.seating import by_standing, split
from tests.server.test_tournament import QUICK, finish, view
from tests.support.party import Party, set_dealer
from tests.support.rounds import stacked_deck


def league(count, size=4, stages=3, bots=None):
    party = Party()
    guests = [party.guest(f"P{n}", None) for n in range(count)]
    guests[0].send(OpenTournament(QUICK, size, 1, format="league", stages=stages, bots=bots))
    for guest in guests[1:]:
        guest.send(EnterTournament())
    assert guests[0].ask(StartTournament()) is None
    return party, guests


def end_stage(party):
    party.play_until(lambda: all(heat.done for heat in view(party).stages[-1].heats))


def players(stage):
    return sorted(line.name for heat in stage.heats for line in heat.standings)


@pytest.mark.parametrize(("count", "size"), [(2, 4), (3, 2), (7, 4), (13, 4)])
def test_everyone_plays_every_stage_and_the_best_is_champion(count, size):
    party, guests = league(count, size)
    over = finish(party)
    assert [players(stage) for stage in over.stages] == [sorted(g.name for g in guests)] * 3
    keys = [(-row.score, -row.wins, row.points) for row in over.standings]
    assert (keys, over.champion) == (sorted(keys), over.standings[0].name)
    # Fair between sizes: every table hands out 50 a head, give or take the rounding.
    assert abs(sum(row.score for row in over.standings) - 3 * 50 * count) <= count


def test_200_play_to_the_end():
    party, _ = league(200, stages=2)
    assert [row.stages for row in finish(party).standings] == [2] * 200


def test_a_place_gives_the_share_of_the_table_that_it_beat():
    party, guests = league(4, stages=1)
    party.dealing.deck = stacked_deck(["AH KH", "7C 8C", "7S 8S", "JS JC"], "9H")
    set_dealer(party.core.tables.named("League 1.1"), 3)
    party.wait(6)
    first = next(guest for guest in guests if guest.model.legal)
    first.play("AH")
    first.play("KH")
    assert [row.score for row in view(party).standings] == [100, 50, 50, 0]


def repeats(stages):
    met = Counter(pair for tables in stages for t in tables for pair in combinations(sorted(t), 2))
    return sum(count - 1 for count in met.values())


@pytest.mark.parametrize(
    ("count", "size", "stages", "fewest"),
    [(16, 4, 3, 0), (9, 3, 3, 0), (8, 2, 5, 0), (200, 4, 10, 0), (8, 4, 2, 4), (12, 4, 2, 3)],
)
def test_opponents_repeat_as_little_as_possible(count, size, stages, fewest):
    rng, names, played = random.Random(count), [f"P{n}" for n in range(count)], []
    sizes = list(map(len, split(names, size)))
    for _ in range(stages):
        rng.shuffle(names)
        met = [table for tables in played for table in tables]
        played.append(by_standing(names, sizes, met, rng))
        assert list(map(len, played[-1])) == sizes
    assert repeats(played) == fewest


def test_tables_go_by_standing_as_far_as_that_allows():
    tables = by_standing(list("abcdefgh"), [2] * 4, ["gh"], random.Random(0))
    assert list(map("".join, tables)) == ["ab", "cd", "eh", "fg"]


def test_people_join_and_leave_between_stages():
    party, guests = league(4)
    end_stage(party)
    score = {row.name: row.score for row in view(party).standings}["P3"]
    late = party.guest("Late", None)
    assert (late.ask(EnterTournament()), guests[3].ask(Withdraw())) == (None, None)
    party.restart()
    for guest in party.guests:
        guest.connect()
    party.play_until(lambda: len(view(party).stages) == 2)
    assert players(view(party).stages[1]) == ["Late", "P0", "P1", "P2"]
    gone = next(row for row in view(party).standings if row.name == "P3")
    assert (gone.score, gone.withdrawn, guests[3].ask(EnterTournament())) == (score, True, None)
    party.play_until(lambda: len(view(party).stages) == 3)
    assert party.guest("Later", None).ask(EnterTournament()) == "tournament_running"
    stages = {row.name: row.stages for row in finish(party).standings}
    assert stages == {"P0": 3, "P1": 3, "P2": 3, "P3": 2, "Late": 2}


def test_walking_out_of_a_stage_gives_nothing_and_the_next_is_open():
    party, guests = league(3)
    guests[0].send(Leave())
    guests[0].send(EnterTournament())
    end_stage(party)
    assert (view(party).standings[-1].name, view(party).standings[-1].score) == ("P0", 0)
    assert "P0" in players(finish(party).stages[1])


def test_it_ends_early_when_too_few_are_left():
    party, guests = league(2)
    end_stage(party)
    leader = next(guest for guest in guests if guest.name == view(party).standings[0].name)
    leader.send(Withdraw())
    assert view(party).champion == next(guest.name for guest in guests if guest is not leader)


@pytest.mark.parametrize("count", [1, 5])
def test_bots_fill_the_tables_and_are_not_ranked(count):
    party, _ = league(count, bots="casual")
    over = finish(party)
    assert {len(heat.standings) for stage in over.stages for heat in stage.heats} == {4}
    assert sorted(row.name for row in over.standings) == [f"P{n}" for n in range(count)]


def test_absent_players_get_stand_ins_and_it_resumes_after_any_kill():
    party, guests = league(6, size=3, stages=2)
    while (before := view(party)).state == "running":
        party.restart()
        assert view(party) == before
        for guest in guests[:2]:
            guest.connect()
        end = party.now + 40
        party.play_until(lambda end=end: party.now >= end or party.rng.random() < 0.01)
    assert [row.stages for row in before.standings] == [2] * 6


def test_the_servers_format_is_the_default():
    party = Party(tournament_at=2, tournament_format="league")
    assert (view(party).format, view(party).stage_count) == ("league", 3)
    party = Party(tournament_format="league")
    ann = party.guest("Ann", None)
    for plan in (OpenTournament(format="swiss"), OpenTournament(stages=11)):
        assert ann.ask(plan) == "bad_settings"
    ann.send(OpenTournament())
    assert view(party).format == "league"


def test_a_heat_that_crashes_before_its_first_round_is_a_tie(monkeypatch):
    party, _ = league(40, stages=1)
    party.may_crash = True
    monkeypatch.setattr(Round, "__init__", lambda *_, **__: 1 / 0)
    over = finish(party)
    assert len(party.crashes) == 10
    assert Counter(row.score for row in over.standings) == {50: 40}


def test_shares_are_added_before_they_are_rounded():
    def stage(*names):
        lines = (
            SavedStanding(name, score=s) for name, s in zip(names, (100, 67, 33, 0), strict=True)
        )
        return SavedStage((SavedHeat("League", tuple(lines), done=True),), 4)

    stages = stage(*"ABCD"), stage(*"ABCD"), stage(*"BCAD")
    state = SavedTournament(1, QUICK, 4, 1, entrants=tuple("ABCD"), stages=stages)
    assert [(row.name, row.score) for row in standings(state)[:2]] == [("A", 233), ("B", 233)]
