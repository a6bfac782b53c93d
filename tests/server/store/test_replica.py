import sqlite3
from contextlib import closing

import pytest

from maumau_protocol.codec import ProtocolError
from maumau_protocol.views import Settings
from maumau_server.saved_format import JournalEntry, PartyBegan, SavedTable
from maumau_server.store import replica
from tests.support.stores import ANN, BO, TimedStore, finished

MAIN = SavedTable(1, "Main", Settings())


@pytest.fixture
def standby(tmp_path):
    with closing(TimedStore(tmp_path)) as store:
        yield store


def send(host, standby, unsaved=()):
    *batches, last = replica.rows_of(host, list(unsaved))
    assert last == ("", [])
    with closing(replica.empty_copy()) as copy:
        for table, rows in batches:
            replica.add_rows(copy, table, rows)
        return replica.replace_with(standby, copy)


def test_a_copy_holds_what_the_hosts_disk_has_not_taken(store, standby):
    store.win(ANN, BO)
    assert send(store, standby, [finished(2, BO, ANN)]) is None
    assert (standby.identity(), len(store.rounds(None, 9))) == (store.identity(), 1)
    assert [info.winner for info in standby.rounds(None, 9)] == ["Bo", "Ann"]


def test_rounds_that_a_copy_would_erase_are_kept_aside(store, standby):
    standby.win(BO, ANN)
    store.win(ANN, BO)
    with closing(sqlite3.connect(send(store, standby) / "server.db")) as aside:
        assert aside.execute("SELECT winner FROM rounds").fetchall() == [("Bo",)]
    assert send(store, standby) is None


def test_rows_go_in_batches_of_about_32_kilobytes(store):
    store.db.executemany("INSERT INTO tables VALUES (?, 0, ?)", enumerate([bytes(10_000)] * 9))
    assert [len(rows) for name, rows in replica.rows_of(store, []) if name == "tables"] == [4, 4, 1]


def test_rows_for_an_unknown_table_are_refused():
    with closing(replica.empty_copy()) as copy, pytest.raises(ProtocolError):
        replica.add_rows(copy, "nowhere", [[1]])


def test_changes_are_applied_at_the_hosts_time_and_without_waiting_for_the_disk(standby):
    statements = []
    standby.db.set_trace_callback(statements.append)
    replica.apply(standby, 5, [PartyBegan("Winter")])
    assert [statements[0].split()[-1], statements[-1].split()[-1]] == ["NORMAL", "FULL"]
    assert (standby.parties()[0].began, standby.clock()) == (5, standby.now)


@pytest.mark.parametrize("change", [finished(1, ANN, BO), MAIN])
def test_a_round_or_a_table_is_a_game(store, change):
    assert not replica.has_games(store)
    store.save(change)
    assert replica.has_games(store)


def test_the_age_is_that_of_the_newest_change(store):
    assert replica.rounds_and_age(store) == (0, 0)
    for change in (finished(1, ANN, BO), MAIN, JournalEntry(1, 1, 0, 0)):
        store.save(change)
        store.now += 10
        assert replica.rounds_and_age(store) == (1, 10)
    store.now -= 100
    assert replica.rounds_and_age(store) == (1, 0)
