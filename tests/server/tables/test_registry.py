from dataclasses import replace

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.requests import Adjust, Join, Leave, Start
from maumau_protocol.rules import Rules
from maumau_protocol.views import Settings
from maumau_server.game.round import Round
from maumau_server.saved_format import Setup
from maumau_server.tables import registry
from tests.support.party import Party
from tests.support.tables import DAY, NO_CALLS, TWO, restart_unseen, seated, win, wins_and_points


def test_deserted_tables_give_way_and_real_games_go_last():
    party = Party(max_tables=4)
    ann = party.guest("Ann", Join("Attic", create=True))
    ann.send(requests.AddBot())
    ann.send(Start())
    ann.drop()
    for number in range(20):
        party.wait(1)
        party.guest(f"Pest {number}", Join(f"T{number}", create=True)).drop()
    party.restart()
    assert party.guest("Bo", Join("Cellar", create=True)).model.table
    assert [table.state.name for table in party.core.tables] == ["Main", "Attic", "T19", "Cellar"]
    assert sorted(person.name for person in party.core.people) == ["Ann", "Bo", "Pest 19"]
    assert ann.connect().model.hand


def test_a_table_where_someone_is_present_never_gives_way():
    party = Party(max_tables=2)
    party.guest("Ann", Join("Attic", create=True))
    assert party.guest("Bo", None).ask(Join("Cellar", create=True)) == "too_many_tables"


def test_bots_are_bounded_across_the_server(monkeypatch):
    monkeypatch.setattr(registry, "MOST_SEATS_FOR_BOTS", 3)
    party = Party(bots=["casual"])
    ann = party.guest("Ann", Join("Attic", create=True))
    assert [ann.ask(requests.AddBot()) for _ in range(2)] == [None, "too_many_bots"]


def test_a_table_that_everyone_has_left_stops_its_round_and_is_then_laid_afresh():
    party = Party(bots=["casual"] * 2)
    ann = party.guest("Ann")
    ann.send(Start())
    ann.send(Leave())
    party.wait(59)
    assert (ann.model.lobby.tables[0].round, len(party.store.rounds(None, 9))) == (1, 1)
    party.wait(2)
    (table,) = ann.model.lobby.tables
    assert (table.round, len(table.seats)) == (0, 2)


@pytest.mark.parametrize("restarts", [0, 3])
def test_tables_abandoned_for_a_day_are_cleared(restarts):
    party = Party()
    party.guest("Ann", Join("Attic", create=True)).drop()
    for _ in range(restarts):
        party.wait(3600)
        party.restart()
    party.wait(DAY - 3600 * restarts - 1)
    assert party.core.tables.named("Attic")
    party.wait(2)
    party.restart()
    assert not party.core.tables.named("Attic")
    assert not party.core.people.has("Ann")


def test_a_solo_round_waits_for_weeks():
    party = Party(bots=["casual"], solo=True)
    ann = party.guest("Ann")
    ann.send(requests.Start())
    cards, party.now = ann.cards, party.now + 30 * 86400
    party.restart()
    assert ann.connect().cards == cards


def test_main_keeps_its_rules_while_everyone_plays_elsewhere():
    party = Party()
    ann = party.guest("Ann")
    ann.send(Adjust(preset="skat"))
    settings = ann.model.table.settings
    ann.send(Leave())
    party.wait(3600)
    party.restart()
    ann.connect().send(Join("Main"))
    assert ann.model.table.settings == settings


def restart_with(party, settings):
    party.options = replace(party.options, setup=Setup(settings))
    party.restart()
    for guest in party.guests:
        guest.connect()


def test_new_flags_change_no_terms_of_a_running_match():
    party = Party(NO_CALLS)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(match_rounds=2))
    win(party, bo, "7S 8S", "AH KH")
    collecting = Settings(replace(NO_CALLS, score="collect"), match_rounds=2)
    restart_with(party, collecting)
    win(party, bo, "7S 8S", "AH KH")
    assert ann.model.table.winners == ("Bo",) and ann.model.rules == NO_CALLS
    restart_with(party, collecting)
    assert ann.model.table.settings == collecting


def test_new_flags_that_score_differently_begin_at_zero():
    party = Party(NO_CALLS)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    win(party, bo, "7S 8S", "AH KH")
    restart_with(party, Settings(replace(NO_CALLS, score="collect")))
    assert wins_and_points(ann) == {"Ann": (0, 0), "Bo": (0, 0)}


def test_the_hosts_settings_at_main_stay_until_the_flags_change():
    party = Party()
    ann = party.guest("Ann")
    ann.send(requests.Configure(Settings(TWO)))
    restart_unseen(party)
    party.options = Party(Rules(hand_size=7)).options
    party.restart()
    assert ann.connect().model.table.settings.rules == Rules(hand_size=7)


def test_new_flags_show_only_from_the_next_round():
    party = Party()
    ann, _ = party.guest("Ann"), party.guest("Bo")
    ann.send(requests.Start())
    party.options = Party(TWO).options
    party.restart()
    for guest in party.guests:
        guest.connect()
    assert ann.model.table.settings.rules == Rules()
    party.finish_round()
    assert ann.model.table.settings.rules == TWO


@pytest.mark.parametrize("on_a_clock", [False, True])
def test_a_bug_stops_one_table_and_keeps_its_record(monkeypatch, on_a_clock):
    party, ann, _ = seated(turn_seconds=10)
    cy = party.guest("Cy", Join("Other", create=True))
    party.deal("7S 8S", "7C 8C")
    party.may_crash = True
    monkeypatch.setattr(Round, "_draw", lambda self: 1 / 0)
    party.wait(10) if on_a_clock else ann.draw()
    monkeypatch.undo()
    (crash,) = party.crashes
    assert [action.do for action in crash.record.actions] == ["draw"]
    assert ann.saw(replies.Notice) == [replies.Notice("table_crashed")]
    assert (cy.model.table.name, ann.model.table) == ("Other", None)
    assert ann.ask(Join("Main")) is None


def test_a_fault_in_the_history_stops_no_table():
    party, ann, _ = seated()
    party.deal("7S 8S", "7C 8C")
    party.may_crash = True
    wall = party.guest("Wall", None)
    party.store.db.executescript("DROP TABLE rounds; DROP TABLE scores")
    wall.send(requests.WatchWall())
    for request in (requests.AskScores(), requests.AskRounds(), requests.AskReplay(1)):
        assert ann.ask(request) == "server_error"
    assert (ann.draw(), len(wall.model.wall.tables)) == (None, 1)


def test_who_holds_a_name():
    party, ann, bo, cy = seated(NO_CALLS, ["Ann", "Bo", "Cy"], bots=["casual"])

    def held():
        names = ["ann", "bo", "cy", "robo"]
        return [name for name in names if any(party.core.tables.holders_of(name))]

    assert held() == ["robo"]
    ann.send(requests.Adjust(match_rounds=2))
    ann.send(requests.Start())
    cy.send(requests.Leave())
    assert held() == ["cy", "robo"]
    party.finish_round()
    assert held() == ["ann", "bo", "cy", "robo"]
    ann.send(requests.Start())
    ann.send(requests.Remove("Bo"))
    assert set(party.core.tables.holders_of("BO")) == {bo.person.player}
    party.finish_round()
    assert held() == ["robo"]


def test_bots_get_the_first_names_that_nobody_has_or_has_scored_under():
    party, ann, robo = seated(NO_CALLS, ["Ann", "Robo"])
    win(party, ann, "AH KH", "7S 8S")
    robo.send(requests.Leave())
    robo.drop()
    party.guest("Bleep", None)
    for _ in range(7):
        ann.send(requests.AddBot())
    names = [seat.name for seat in ann.model.table.seats]
    assert (names[1], names[-2:]) == ("Gizmo", ["Zap", "Robo 2"])


@pytest.mark.parametrize("bots", [(), ("hard",), ("hard", "casual", "normal")])
def test_mains_bots_follow_the_flags(bots):
    party = Party(bots=["casual", "casual"])
    party.options = replace(party.options, setup=replace(party.options.setup, bots=bots))
    party.restart()
    assert tuple(seat.bot for seat in party.table.state.seats) == bots


def test_a_tables_bots_are_bounded(monkeypatch):
    monkeypatch.setattr("maumau_server.tables.registry.MAX_BOTS", 2)
    _, ann, _ = seated()
    assert [ann.ask(requests.AddBot()) for _ in range(3)] == [None, None, "too_many_bots"]


def test_outdated_alarms_do_not_pile_up_or_hide_the_next(monkeypatch):
    party = Party()
    tables = party.core.tables
    for time in range(-1, -200, -1):
        monkeypatch.setattr(party.table, "deadline", lambda time=time: time)
        tables.set_alarm(party.table)
        assert tables.deadline() == time
        assert len(tables._alarm_heap) <= 72


def test_a_fault_on_the_clock_closes_only_its_table(monkeypatch):
    party, ann, _ = seated()
    cy = party.guest("Cy", requests.Join("Attic", create=True))
    ann.send(requests.Start())
    party.may_crash = True
    monkeypatch.setattr(party.table, "tick", lambda: 1 / 0)
    party.wait(46)
    assert [type(crash.error) for crash in party.crashes] == [ZeroDivisionError]
    assert (ann.model.table, cy.model.table.name) == (None, "Attic")
    assert sorted(each.table.name for each in party.store.load().tables) == ["Attic", "Main"]
