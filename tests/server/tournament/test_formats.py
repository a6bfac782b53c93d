import random
from collections import Counter
from dataclasses import astuple, replace

import pytest

from maumau_protocol import requests
from maumau_protocol.requests import EnterTournament, Leave, Withdraw
from maumau_protocol.rules import Rules
from maumau_protocol.views import TournamentPlace
from maumau_server.saved_format import Player, SavedHeat, SavedStage, SavedStanding, SavedTournament
from maumau_server.tournament.formats import Knockout, League, champion, standings
from tests.support.party import Party, set_dealer
from tests.support.rounds import stacked_deck
from tests.support.seeds import seeds
from tests.support.tournaments import QUICK, finish, league, running, started_league, view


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


@pytest.mark.slow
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


def end_stage(party):
    party.play_until(lambda: all(heat.done for heat in view(party).stages[-1].heats))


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


def test_shares_are_added_before_they_are_rounded():
    def stage(*names):
        lines = (
            SavedStanding(name, score=s) for name, s in zip(names, (100, 67, 33, 0), strict=True)
        )
        return SavedStage((SavedHeat("League", tuple(lines), done=True),), 4)

    stages = stage(*"ABCD"), stage(*"ABCD"), stage(*"BCAD")
    state = SavedTournament(1, QUICK, 4, 1, entrants=tuple("ABCD"), stages=stages)
    assert [(row.name, row.score) for row in standings(state)[:2]] == [("A", 233), ("B", 233)]


@pytest.mark.parametrize("seed", seeds(quick=1, total=4))
@pytest.mark.parametrize(("count", "size"), [(5, 2), (3, 2), (7, 4)])
def test_a_bye_goes_round(count, size, seed):
    party, _ = started_league(count, seed, table_size=size, stages=5, bots="casual")
    party.play_until(lambda: view(party).champion)
    byes = Counter(dict.fromkeys(view(party).entrants, 0))
    for stage in party.core.director.tournament.state.stages:
        for heat in (heat for heat in stage.heats if any(line.bot for line in heat.standings)):
            byes.update(line.name for line in heat.standings if not line.bot)
    assert max(byes.values()) - min(byes.values()) <= 1


def test_a_league_against_bots_alone_has_no_champion():
    party = Party()
    ann = party.guest("Ann")
    ann.send(requests.OpenTournament(QUICK, 2, 1, format="league", stages=1, bots="casual"))
    ann.send(requests.StartTournament())
    party.play_until(lambda: ann.model.tournament.state == "over")
    assert (ann.model.tournament.champion, party.store.parties()[0].champions) == (None, ())


@pytest.mark.parametrize(("count", "size"), [(2, 4), (3, 2), (23, 4), (40, 6)])
def test_the_best_go_through_to_a_champion(count, size):
    party, guests = running(count, size, rounds=2)
    over = finish(party)
    for stage, following in zip(over.stages, [*over.stages[1:], None], strict=True):
        best = {s.name for heat in stage.heats for s in heat.standings[: stage.through]}
        seated = (
            {s.name for h in following.heats for s in h.standings} if following else {over.champion}
        )
        assert best == seated
        for heat in stage.heats:
            keys = [(standing.points, -standing.wins) for standing in heat.standings]
            assert (keys, heat.played) == (sorted(keys), 2)
    party.wait(59)
    assert party.core.tables.named("Final").state.result
    party.wait(1)
    assert all(guest.model.tournament == over and guest.model.lobby for guest in guests)
    assert [table.state.name for table in party.core.tables] == ["Main"]


def test_nobody_who_is_out_moves_up_when_a_winner_withdraws():
    party, guests = running(6, size=2)
    party.play_until(lambda: all(heat.done for heat in view(party).stages[0].heats))
    first, *others = (heat.standings[0].name for heat in view(party).stages[0].heats)
    next(guest for guest in guests if guest.name == first).send(requests.Withdraw())
    (final,) = finish(party).stages[1].heats
    assert {standing.name for standing in final.standings} == set(others)


def heat_of(*lines):
    """Each line is a standing, or a name and a score."""
    standings = (SavedStanding(x[0], score=x[1]) if type(x) is tuple else x for x in lines)
    return SavedHeat("", tuple(standings), done=True)


def test_a_knockout_places_by_stage_and_in_the_final_by_score():
    gone = SavedStanding("E", score=50, withdrawn=True)
    first = heat_of(("A", 100), ("B", 50), ("C", 0)), heat_of(("D", 100), gone, ("F", 0))
    final = heat_of(("D", 100), ("A", 25), ("B", 25))
    state = SavedTournament(1, QUICK, 4, 1, stages=(SavedStage(first, 2), SavedStage((final,), 1)))
    assert list(map(astuple, Knockout().places(state))) == [
        ("D", 1, 2, False),
        ("A", 2, 2, False),
        ("B", 2, 2, False),
        ("C", 4, 1, False),
        ("E", 4, 1, True),
        ("F", 4, 1, False),
    ]
    final = heat_of(("D", 100), ("A", 50), ("B", 0))
    places = Knockout().places(replace(state, stages=(SavedStage((final,), 1),)))
    assert [(each.name, each.place) for each in places] == [("D", 1), ("A", 2), ("B", 3)]


def test_the_names_of_the_tables():
    names = [Knockout().table_name(3, *table) for table in [(1, 2), (1, 1), (2, 1)]]
    assert names == ["Heat 3.1", "Final", "Final 2"]


@pytest.mark.parametrize(("score", "level"), [("penalty", "CD"), ("collect", "DC")])
def test_a_league_goes_by_score_wins_and_points_and_whoever_left_is_last(score, level):
    heats = (
        heat_of(SavedStanding("E", score=100, withdrawn=True), ("F", 0)),
        heat_of(SavedStanding("B", 1, 9, score=50), SavedStanding("D", 0, 7, score=50)),
        heat_of(("A", 100), SavedStanding("Robo", bot=True)),
        heat_of(SavedStanding("C", 0, 5, score=50), SavedStanding("Zap", bot=True, score=50)),
    )
    state = SavedTournament(1, Rules(score=score), 2, 1, "over", entrants=tuple("GFEDCBA"))
    state = replace(state, stages=(SavedStage(heats, 2),))
    assert "".join(each.name for each in League().places(state)) == f"AB{level}FE"
    state = replace(state, state="running", remaining=tuple(map(Player, "ABCDFG")))
    assert "".join(row.name for row in standings(state)) == f"AB{level}FGE"


@pytest.mark.parametrize(("bots", "through"), [(None, 3), ("casual", 4)])
def test_a_league_seats_everyone_and_all_go_on(bots, through):
    state = SavedTournament(1, QUICK, 4, 1, entrants=tuple("ABCDE"), bots=bots)
    groups = League().seat(state, state.entrants, random.Random(0))
    assert (list(map(len, groups)), League().through(state, groups)) == ([3, 2], through)


@pytest.mark.parametrize(
    ("second", "withdrawn", "winner"), [(2, False, "Ann"), (1, False, None), (2, True, None)]
)
def test_a_champion_has_stayed_and_beaten_someone(second, withdrawn, winner):
    places = [TournamentPlace("Ann", 1, withdrawn=withdrawn), TournamentPlace("Bo", second)]
    assert champion(places) == winner
