"""What one turn of the loop saves and sends, and what a fault in it can reach."""

from contextlib import closing

from maumau_protocol import replies, requests
from maumau_protocol.codec import pack
from maumau_protocol.requests import Join, Leave, ManageTable, Say, Start
from maumau_protocol.rules import Rules
from maumau_server.room import handlers
from maumau_server.saved_format import LOG_LENGTH
from maumau_server.store.store import Store
from maumau_server.tables.table import Table
from maumau_server.tournament.director import Director
from tests.server.test_restart import restart_unseen
from tests.support.party import Party, some_move


def test_every_commit_waits_for_the_disk(tmp_path):
    with closing(Store(tmp_path)) as store:
        asked = [store.db.execute(f"PRAGMA {p}").fetchone() for p in ("synchronous", "fullfsync")]
    assert asked == [(2,), (1,)]  # 2 is FULL.


def test_a_crowd_that_drops_at_once_is_one_update():
    party = Party()
    ann, *others = (party.guest(f"P{n}") for n in range(40))
    ann.heard.clear()
    for guest in others:
        party.core.dropped(guest.person, party.now)
    party.flush()
    (update,) = ann.heard
    assert [event.change for event in update.events] == ["dropped"] * 39


def test_the_answers_of_one_turn_keep_the_order_of_the_requests():
    party = Party()
    ann = party.guest("Ann")
    ann.heard.clear()
    for request in (Say("hi"), Start(), Leave(), requests.Ping()):
        handlers.receive(party.core, ann.person, request, party.now)
    party.flush()
    kinds = [replies.Update, replies.Refused, replies.Lobby, requests.Pong]
    assert list(map(type, ann.heard)) == kinds


def test_nothing_is_saved_twice_however_large_the_round():
    party = Party(Rules(decks=250))
    guests = [party.guest(f"P{n}") for n in range(12)]
    guests[0].send(Start())
    for guest in guests[3:]:
        guest.send(Leave())
    commit, saved = party.commit, []
    party.commit = lambda changes: saved.extend(changes) or commit(changes)
    guests[0].send(Say("hello"))
    guests[1].drop()
    guests[1].connect()
    assert sum(len(pack(change)) for change in saved) < 600
    restart_unseen(party)


def test_a_journal_is_bounded_and_keeps_its_running_round():
    party = Party(turn_seconds=0)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Start())
    mover = ann if ann.model.legal else bo
    mover.send(some_move(mover.model))
    for _ in range(3 * LOG_LENGTH):
        ann.send(Say("Well?"))
    assert party.store.db.execute("SELECT count(*) FROM journal").fetchone()[0] < LOG_LENGTH + 55
    restart_unseen(party)


def test_the_lobby_sees_a_lock_lapse():
    party = Party()
    ann, cy = party.guest("Ann"), party.guest("Cy", None)
    ann.send(ManageTable("lock"))
    ann.drop()
    party.wait(599)
    assert cy.model.lobby.tables[0].locked
    party.wait(2)
    assert not cy.model.lobby.tables[0].locked


def test_a_fault_in_opening_a_tournament_spares_the_askers_table(monkeypatch):
    party = Party(bots=["casual"])
    ann, party.may_crash = party.guest("Ann"), True
    ann.send(Start())
    monkeypatch.setattr(Director, "open", lambda *_: 1 / 0)
    assert (ann.ask(requests.OpenTournament()), bool(ann.model.hand)) == ("server_error", True)


def test_a_fault_in_an_organiser_command_is_answered(monkeypatch):
    party = Party()
    party.may_crash = True
    monkeypatch.setattr(Table, "renumber", lambda table: 1 / 0)
    assert (party.order("pause").code, len(party.crashes)) == ("server_error", 1)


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


def test_the_wall_catches_up_with_a_commit_and_with_a_table_that_closes():
    party = Party(Rules(hand_size=2))
    ann, bo, wall = party.guest("Ann"), party.guest("Bo"), party.guest("Wall", None)
    cy = party.guest("Cy", Join("Attic", create=True))
    wall.send(requests.WatchWall())
    ann.send(Start())
    party.wait(1)
    bo.send(Leave())
    party.wait(1)
    assert [score.name for score in wall.model.wall.evening] == ["Ann", "Bo"]
    cy.send(Leave())
    party.wait(1)
    assert [each.table.name for each in wall.model.wall.tables] == ["Main"]
