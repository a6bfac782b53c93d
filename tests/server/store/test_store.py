import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from maumau_protocol import requests
from maumau_protocol.rules import CLASSIC
from maumau_protocol.views import Settings
from maumau_server.game.ruleset import Action
from maumau_server.saved_format import (
    Arrived,
    Closed,
    JournalEntry,
    LoadedTable,
    Player,
    SavedParty,
    SavedTable,
    SavedTournament,
    SetAside,
)
from maumau_server.store.errors import StoreError, UnwritableChange
from maumau_server.store.store import Store
from tests.support.party import Party
from tests.support.stores import ANN, BO, HOUR, mid_round, sql


def test_tokens_are_hashed_and_the_files_private(tmp_path):
    with closing(Store(tmp_path / "data")) as store:
        _, ann = mid_round(store)
        files = list((tmp_path / "data").iterdir())
        assert len(files) == 4
        assert not any(ann.token.encode() in file.read_bytes() for file in files)
        if sys.platform != "win32":
            modes = [stat.S_IMODE(path.stat().st_mode) for path in [tmp_path / "data", *files]]
            assert modes == [0o700, *[0o600] * 4]


@pytest.mark.parametrize(
    ("spoil", "has_a_record"),
    [
        (
            "UPDATE tables SET state = x'c1' WHERE instr(state, CAST('Main' AS BLOB))",
            False,
        ),
        (
            "UPDATE tables SET state = 7 WHERE instr(state, CAST('Main' AS BLOB))",
            False,
        ),
        (
            "INSERT INTO journal SELECT table_id, max(number) + 1, round, at, entry "
            "FROM journal WHERE round",
            True,
        ),
    ],
)
def test_a_table_that_cannot_be_resumed_is_set_aside_and_the_rest_resume(spoil, has_a_record):
    party, ann = mid_round(None)
    bo = party.guest("Bo", requests.Join("Attic", create=True))
    party.store.db.execute(spoil)
    party.may_crash = True
    party.restart()
    assert bo.connect().model.table.name == "Attic"
    assert (ann.connect().model.table.finished, ann.model.round) == (0, None)
    assert [crash.record.players for crash in party.crashes] == [("Robo", "Ann")] * has_a_record
    assert party.store.db.execute("SELECT count(*) FROM set_aside").fetchone()[0] > 3
    assert party.store.load().unreadable == {}


def test_so_is_a_tournament():
    party = Party(tournament_at=2)
    for name in ("Ann", "Bo"):
        party.guest(name, None).send(requests.EnterTournament())
    party.store.db.execute("UPDATE meta SET value = x'c1' WHERE key = 'tournament'")
    party.restart()
    assert [table.state.name for table in party.core.tables] == ["Main"]
    assert party.guests[0].connect().model.tournament.state == "open"


def test_starting_reads_no_finished_round(folder):
    def steps_to_load():
        with closing(Store(folder)) as store:
            steps = []
            store.db.set_progress_handler(lambda: steps.append(1), 1)
            store.load()
            return len(steps)

    with_one = steps_to_load()
    copy = "SELECT NULL, table_name, ended, players, winner, evening, record FROM rounds"
    sql(f"INSERT INTO rounds {copy};" * 10)(folder / "server.db")
    assert steps_to_load() == with_one


def test_every_commit_waits_for_the_disk(tmp_path):
    with closing(Store(tmp_path)) as store:
        asked = [store.db.execute(f"PRAGMA {p}").fetchone() for p in ("synchronous", "fullfsync")]
    assert asked == [(2,), (1,)]  # 2 is FULL.


def saved_table(id):
    return SavedTable(id, f"T{id}", Settings())


def entry(table, number, **more):
    return JournalEntry(table, number, 0, 0, **more)


def rows(store, query):
    return store.db.execute(f"SELECT {query}").fetchall()


def test_what_is_saved_is_loaded(store):
    empty = store.load()
    assert (empty.party, empty.tournament, empty.last_record) == (None, None, 0)
    party, tournament = SavedParty("Winter"), SavedTournament(1, CLASSIC, 4, 3)
    arrival = Arrived(ANN.player, "192.0.2.1", is_local=True)
    store.save(party, tournament, arrival, saved_table(5), entry(5, 1))
    store.win(ANN, BO)
    loaded = store.load()
    assert (loaded.party, loaded.tournament, loaded.arrivals) == (party, tournament, [arrival])
    assert (loaded.tables, loaded.last_record) == (
        [LoadedTable(saved_table(5), [entry(5, 1)], 0)],
        1,
    )
    assert loaded.identity == store.identity() != ""


def test_a_tables_age_runs_from_its_last_change_and_never_backwards(store):
    for change in (saved_table(5), entry(5, 1), entry(5, 2), saved_table(5)):
        store.save(change)
        store.now += 10
        assert store.load().tables[0].age == 10
    store.now -= 100
    assert store.load().tables[0].age == 0


def test_a_closed_table_leaves_nothing(store):
    store.save(saved_table(5), entry(5, 1), saved_table(6), entry(6, 1), Closed(5))
    assert rows(store, "id FROM tables") == rows(store, "table_id FROM journal") == [(6,)]


def test_a_commit_is_all_or_nothing(store):
    with pytest.raises(UnwritableChange) as raised:
        store.save(saved_table(5), entry(5, 1), entry(5, 1))
    assert (raised.value.change, store.load().tables) == (entry(5, 1), [])


def test_trouble_with_the_database_is_not_blamed_on_a_change(store):
    store.db.execute("DROP TABLE journal")
    with pytest.raises(sqlite3.OperationalError):
        store.save(entry(5, 1))


@pytest.mark.parametrize("afresh", [False, True])
def test_what_is_set_aside_is_kept_but_not_loaded(store, afresh):
    store.save(saved_table(5), entry(5, 1), SavedTournament(1, CLASSIC, 4, 3))
    store.db.execute("UPDATE meta SET value = 7 WHERE key = 'tournament'")
    assert list(store.load().unreadable) == [0]
    store.commit([SetAside(5), SetAside(0)], afresh)
    assert rows(store, "table_id, seq FROM set_aside") == [(5, None), (5, 1), (0, None)]
    assert (store.load().tables, store.load().unreadable) == ([], {})


@pytest.mark.parametrize("running", [False, True])
def test_old_entries_go_but_for_the_actions_of_the_running_round(store, running):
    store.save(entry(5, 1, round=1, actions=(Action(0, "draw"),)))
    store.save(*(entry(5, number, round=int(running)) for number in range(2, 300)))
    kept = [number for (number,) in rows(store, "number FROM journal")]
    assert kept == [1] * running + list(range(51, 300))


def test_arrivals_are_kept_for_a_day_and_up_to_a_thousand(store):
    arrivals = [Arrived(Player(f"P{n}", str(n)), "192.0.2.1") for n in range(1001)]
    store.save(*arrivals)
    store.now += 24 * HOUR - 1
    assert store.load().arrivals == arrivals[1:]
    store.now += 2
    assert store.load().arrivals == []
    store.save(arrivals[0])
    assert rows(store, "name FROM arrivals") == [("P0",)]


def test_closing_gives_up_the_database_and_the_folder(tmp_path):
    store = Store(tmp_path)
    store.close()
    with pytest.raises(sqlite3.ProgrammingError):
        store.db.execute("SELECT 1")
    Store(tmp_path).close()


def test_a_store_that_fails_to_open_gives_up_the_folder(tmp_path):
    (tmp_path / "server.db").write_bytes(b"Dear diary" * 100)
    with pytest.raises(StoreError) as raised:  # Its traceback keeps the store alive.
        Store(tmp_path)
    (tmp_path / "server.db").unlink()
    Store(tmp_path).close()
    assert "damaged" in str(raised.value)
