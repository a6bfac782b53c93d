"""What absent people hold is bounded, and a crowd's comings and goings stay cheap."""

from maumau_protocol import requests
from maumau_protocol.requests import Join, Leave, Start
from maumau_protocol.rules import Rules
from maumau_server.saved_format import SavedTournament
from maumau_server.tables import match, registry, seating
from maumau_server.tournament import heats, tournament
from tests.server.test_tournament import running, view
from tests.support.party import Party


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


def test_bots_are_bounded_across_the_server(monkeypatch):
    monkeypatch.setattr(registry, "MOST_SEATS_FOR_BOTS", 3)
    party = Party(bots=["casual"])
    ann = party.guest("Ann", Join("Attic", create=True))
    assert [ann.ask(requests.AddBot()) for _ in range(2)] == [None, "too_many_bots"]
