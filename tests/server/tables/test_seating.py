from types import SimpleNamespace

import pytest

from maumau_protocol import events, requests
from maumau_protocol.requests import Join, Leave, Say, Start
from maumau_protocol.rules import Rules
from maumau_server.saved_format import SavedSeat
from maumau_server.tables import match, seating
from maumau_server.tables.seating import Seat
from tests.support.party import Party


def test_offline_seats_give_way_to_newcomers(monkeypatch):
    monkeypatch.setattr(seating, "MAX_OFFLINE_SEATS", 3)
    party = Party()
    ann = party.guest("Ann")
    for number in range(10):
        party.wait(1)
        party.guest(f"P{number}").drop()
    assert [seat.name for seat in ann.model.table.seats] == ["Ann", "P7", "P8", "P9"]
    assert len(party.core.people) == 4


def test_a_table_remembers_only_its_latest_leavers_and_rounds(monkeypatch):
    monkeypatch.setattr(match, "LEAVERS_REMEMBERED", 3)
    party = Party(Rules(hand_size=2))
    ann = party.guest("Ann")
    for number in range(25):
        passing = party.guest(f"P{number}")
        ann.send(Start())
        passing.send(Leave())
    (saved,) = party.store.load().tables
    assert [tally.name for tally in saved.table.match.tallies] == [
        "P21",
        "P22",
        "P23",
        "Ann",
        "P24",
    ]
    assert [line.round for line in ann.model.table.sheet] == list(range(6, 26))


def test_a_watcher_can_sit_down_and_keeps_watching_through_a_drop():
    party = Party()
    ann, wes = party.guest("Ann"), party.guest("Wes", Join(watch=True))
    wes.drop()
    ann.send(Say("hello?"))
    wes.connect()
    assert (ann.model.table.watchers, wes.saw(events.Said)) == (1, [events.Said("Ann", "hello?")])
    assert wes.ask(Start()) == "not_seated"
    wes.send(Join("Main"))
    assert (ann.model.table.watchers, wes.ask(Join("Main"))) == (0, "already_at_table")


def test_a_watcher_goes_on_watching_when_main_is_laid_afresh():
    party = Party()
    ann, watcher = party.guest("Ann"), party.guest("Wim", requests.Join(watch=True))
    before = watcher.model.table.id
    ann.send(requests.Leave())
    party.wait(61)
    assert watcher.model.table.name == "Main" and watcher.model.table.id != before


@pytest.mark.parametrize("online", [False, True])
def test_a_return_ends_a_stand_in_unless_it_came_for_idleness(online):
    seat = Seat(SavedSeat("Ann"), SimpleNamespace(connection=object() if online else None))
    seat.begin_stand_in()
    seat.person.connection = object()
    seat.came_or_went(5)
    assert (seat.stand_in, seat.since, seat.active_at) == (online, 5, 5)
    seat.end_stand_in(9)
    assert (seat.stand_in, seat.idle, seat.since) == (False, False, 9)
