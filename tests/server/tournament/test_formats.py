from collections import Counter

import pytest

from maumau_protocol import requests
from maumau_protocol.requests import EnterTournament, Leave, Withdraw
from maumau_server.saved_format import SavedHeat, SavedStage, SavedStanding, SavedTournament
from maumau_server.tournament.formats import standings
from tests.support.party import Party, set_dealer
from tests.support.rounds import stacked_deck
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


@pytest.mark.parametrize("seed", range(4))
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
