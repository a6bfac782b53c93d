import pytest

from maumau_protocol import replies, requests
from maumau_protocol.requests import EnterTournament, Join, OpenTournament, StartTournament
from maumau_protocol.rules import PRESETS, Rules
from maumau_server.tables.table import Table
from tests.support.party import Party
from tests.support.tournaments import QUICK, finish, league, running, view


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


@pytest.mark.parametrize("restart", [False, True])
def test_one_that_starts_by_itself_and_the_next(restart):
    party = Party(QUICK, tournament_at=3)
    guests = [party.guest(name, None) for name in ("Ann", "Bo", "Cy")]
    for guest in guests:
        assert view(party).state == "open"
        guest.send(EnterTournament())
    champion = finish(party).champion
    party.wait(50)
    assert view(party).champion == champion
    party.restart() if restart else party.wait(10)
    assert (view(party).state, view(party).number, view(party).last_champion) == (
        "open",
        2,
        champion,
    )


def test_new_flags_reach_the_open_one_and_no_new_bot_takes_an_entrants_name():
    party = Party(tournament_at=3)
    party.guest("Robo", None).send(EnterTournament())
    party.options = Party(QUICK, bots=["casual"], tournament_at=4).options
    party.restart()
    assert (view(party).rules, view(party).starts_at) == (QUICK, 4)
    assert [seat.name for seat in party.table.seating.seats] == ["Bleep"]


def test_an_empty_final_is_cleared_at_once():
    party, guests = running(2)
    finish(party)
    for guest in guests:
        guest.send(requests.Leave())
    assert party.guest("Late").model.table.name == "Main"


def test_a_deserted_standing_one_gives_way_to_whoever_enters():
    party = Party(tournament_at=2)
    guests = [party.guest(name, None) for name in ("Ann", "Bo", "Cy")]
    for guest in guests[:2]:
        guest.send(EnterTournament())
    for guest in guests[:2]:
        guest.drop()
    party.wait(600)
    assert (guests[2].ask(EnterTournament()), view(party).entrants) == (None, ("Cy",))


@pytest.mark.parametrize("begun", [False, True])
def test_a_deserted_one_gives_way(begun):
    party = Party()
    guests = [party.guest(name, None) for name in ("Ann", "Bo", "Cy")]
    guests[0].send(OpenTournament())
    guests[1].send(EnterTournament())
    if begun:
        guests[0].send(StartTournament())
    for guest in guests[:2]:
        guest.drop()
    party.wait(599)
    assert guests[2].ask(OpenTournament()) == "tournament_exists"
    party.wait(1)
    assert guests[2].ask(OpenTournament()) is None
    assert ([t.state.name for t in party.core.tables], party.core.people.has("Ann")) == (
        ["Main"],
        False,
    )


def test_it_resumes_after_a_kill_at_any_moment():
    party, guests = running(9, size=3)
    while (before := view(party)).state == "running":
        party.restart()
        assert view(party) == before
        for guest in guests:
            guest.connect()
        end = party.now + 7
        party.play_until(lambda end=end: party.now >= end or party.rng.random() < 0.1)
    assert before.champion
    assert len(party.store.rounds(None, 99)) == 4


def entered(count):
    party = Party()
    guests = [party.guest(f"P{n}", Join(f"T{n // 4}", create=True)) for n in range(count)]
    guests[0].send(requests.OpenTournament())
    for guest in guests[1:]:
        guest.send(requests.EnterTournament())
    return party, guests


def test_a_stage_is_seated_in_one_commit_without_a_glimpse_of_the_lobby():
    party, guests = entered(40)
    commit, commits = party.commit, []
    party.commit = lambda changes: commits.append(changes) or commit(changes)
    guests[0].send(requests.StartTournament())
    assert len(list(filter(None, commits))) == 1
    assert {(guest.model.table.stage, guest.last(replies.Lobby)) for guest in guests} == {(1, None)}


def test_a_fault_in_seating_shows_everyone_the_lobby(monkeypatch):
    party, guests = entered(8)
    party.may_crash = True
    monkeypatch.setattr(Table, "sit", lambda *_: 1 / 0)
    guests[0].send(requests.StartTournament())
    assert {(g.model.table, g.model.tournament.state) for g in guests} == {(None, "cancelled")}
    assert [table.state.name for table in party.core.tables] == ["Main"]


@pytest.mark.parametrize(
    ("plan", "code"),
    [
        ({"table_size": 2, "rounds": 1, "stages": 1}, None),
        ({"table_size": 12, "rounds": 20, "stages": 10}, None),
        ({"table_size": 1}, "bad_settings"),
        ({"table_size": 13}, "bad_settings"),
        ({"rounds": 0}, "bad_settings"),
        ({"rounds": 21}, "bad_settings"),
        ({"stages": 0}, "bad_settings"),
        ({"rules": Rules(hand_size=1)}, "bad_settings"),
        ({"bots": "godlike"}, "no_such_level"),
        ({"preset": "chess"}, "no_such_preset"),
        ({"rules": Rules(hand_size=11, decks=1), "table_size": 2}, "too_few_cards"),
        ({"rules": Rules(hand_size=10, decks=1), "table_size": 2}, None),
    ],
)
def test_the_limits_of_a_plan(plan, code):
    assert Party().guest("Ann", None).ask(OpenTournament(**plan)) == code


def test_a_knockout_takes_its_preset_but_no_stages_or_bots():
    ann = Party().guest("Ann", None)
    assert ann.ask(EnterTournament()) == "no_tournament"
    ann.send(OpenTournament(preset="prsi", stages=5, bots="casual"))
    told = ann.model.tournament
    assert (told.number, told.rules, told.stage_count, told.bots) == (1, PRESETS["prsi"], 0, None)
    ann.send(requests.Withdraw())
    assert ann.model.tournament.state == "cancelled"
    assert ann.ask(EnterTournament()) == "no_tournament"


@pytest.mark.parametrize(
    ("before", "format", "stages"), [("knockout", "league", 3), ("league", "knockout", 0)]
)
def test_the_standing_one_follows_a_new_format(before, format, stages):
    party = Party(tournament_at=3, tournament_format=before)
    party.options = Party(tournament_at=3, tournament_format=format).options
    party.restart()
    assert (view(party).format, view(party).stage_count) == (format, stages)


def test_entries_are_told_four_times_a_second_and_saved_once_each():
    party, saved = Party(), []
    ann, bo, cy = (party.guest(name, None) for name in ("Ann", "Bo", "Cy"))
    ann.send(OpenTournament())
    party.commit = saved.extend
    for guest in (bo, cy):
        guest.send(EnterTournament())
    party.wait(0.125)
    assert ann.model.tournament.entrants == ("Ann",)
    party.wait(0.125)
    assert ann.model.tournament.entrants == ("Ann", "Bo", "Cy")
    assert [len(change.entrants) for change in saved] == [2, 3]


def test_a_fault_in_a_review_is_reported_and_the_next_one_opens(monkeypatch):
    party, (ann, _) = running(2)
    party.may_crash = True
    monkeypatch.setattr(party.core.director.tournament, "_review_stage", lambda: 1 / 0)
    party.wait(6)
    assert [type(crash.error) for crash in party.crashes] == [ZeroDivisionError]
    assert (ann.model.tournament.state, ann.ask(OpenTournament())) == ("cancelled", None)
