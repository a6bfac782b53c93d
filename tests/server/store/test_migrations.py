import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from maumau_protocol import events
from maumau_protocol.codec import pack, to_plain
from maumau_protocol.views import Settings
from maumau_server.game.record import record_of
from maumau_server.game.ruleset import Action
from maumau_server.saved_format import Match, SavedSeat, Tally
from maumau_server.store import migrations
from maumau_server.store.store import Store
from maumau_server.tables.journal import resumed_round
from tests.support.cases import after
from tests.support.source import ROOT
from tests.support.stores import ANN, BO


def test_a_migration_keeps_the_data_and_reading_changes_no_file(folder, command, monkeypatch):
    later = [*migrations.MIGRATIONS, "ALTER TABLE rounds ADD COLUMN note TEXT"]
    monkeypatch.setattr("maumau_server.store.migrations.MIGRATIONS", later)
    monkeypatch.setattr("maumau_server.store.opening.MIGRATIONS", later)
    before = (folder / "server.db").read_bytes()
    assert len(command("export", "--data", folder)[1].splitlines()) == 1
    assert (folder / "server.db").read_bytes() == before
    with closing(Store(folder)) as store:
        assert store.db.execute("SELECT note FROM rounds").fetchall() == [(None,)]
        assert store.load().tables[0].journal


@pytest.mark.parametrize("name", ["1.0/knockout", "1.1/league", "2.0/evening"])
def test_a_released_database_is_brought_up_to_date(name, tmp_path):
    facts = json.loads((ROOT / "tests" / "stored" / f"{name}.json").read_bytes())
    with closing(Store(shutil.copytree(ROOT / "tests" / "stored" / name, tmp_path / "a"))) as store:
        loaded = store.load()
        assert store.db.execute("PRAGMA user_version").fetchone() == (len(migrations.MIGRATIONS),)
    tables = {each.table.name: each for each in loaded.tables}
    assert loaded.unreadable == {}
    for seen in facts["views"].values():
        if seen.get("round"):
            journal = tables[seen["table"]["name"]].journal
            assert list(map(len, resumed_round(journal).hands)) == seen["round"]["counts"]
        if seen.get("tournament"):
            assert list(loaded.tournament.entrants) == seen["tournament"]["entrants"]


@pytest.fixture
def old(tmp_path):
    """A database of version 2. `Store(tmp_path)` upgrades it."""
    with closing(sqlite3.connect(tmp_path / "server.db", isolation_level=None)) as db:
        db.executescript("PRAGMA synchronous = OFF;" + ";".join(migrations.MIGRATIONS[:2]))
        db.execute(f"PRAGMA application_id = {migrations.APPLICATION_ID}")
        db.execute("PRAGMA user_version = 2")
        yield db


def add_old_table(db, moves=(), **fields):
    table = {"id": 5, "name": "Attic", "settings": to_plain(Settings()), "seq": 10, "decision": 20}
    table |= {"log": [], "seats": [to_plain(ANN), to_plain(BO)], "tallies": []} | fields
    db.execute("INSERT INTO tables VALUES (5, 1000, ?)", [pack(table)])
    db.executemany("INSERT INTO moves VALUES (5, ?, ?)", enumerate(map(pack, moves)))


def upgraded_table(folder):
    with closing(Store(folder)) as store:
        assert store.db.execute("SELECT * FROM set_aside").fetchall() == []
        [loaded] = store.load().tables
    [entry] = loaded.journal
    assert (entry.table, entry.number) == (5, 1)
    return loaded.table, entry


def test_old_scores_go_to_whoever_has_the_seat(old, tmp_path):
    tallies = [{"name": "ANN", "wins": 2}, {"name": "Cy", "points": 9}]
    add_old_table(old, tallies=tallies, played=2, players=["Ann", "Cy", "Robo"], bots_dealt=[2])
    table, entry = upgraded_table(tmp_path)
    assert table.match == Match(2, (Tally("Ann", 2, 0, ANN.player), Tally("Cy", 0, 9)))
    assert table.dealt == (ANN, SavedSeat("Cy"), SavedSeat("Robo", bot="normal"))
    assert (entry.seq, entry.decision, entry.round, entry.deal) == (10, 20, 0, None)


@pytest.mark.parametrize(
    ("later", "news", "decision", "used"),
    [
        ("", [], 20, 7),
        ("Bo KC, Bo call", [events.Played(1, "KC"), events.Called(1)], 21, 0),
        ("Bo leave", [events.Forfeited(1)], 21, 0),
        ("Cy leave", [events.Forfeited(2)], 20, 0),
    ],
)
def test_an_old_round_and_the_moves_since_become_one_entry(
    old, tmp_path, later, news, decision, used
):
    whole = record_of(after("KH 9S | KC 7C | 7D 8D", f"Ann KH!,{later}"), ["Ann", "Bo", "Cy"])
    moves = [{"action": to_plain(a), "shuffles": whole.shuffles} for a in whole.actions[1:]]
    saved = replace(whole, actions=whole.actions[:1], shuffles=())
    add_old_table(old, moves, round=to_plain(saved), turn_used=7)
    _, entry = upgraded_table(tmp_path)
    assert (entry.round, entry.deal, list(entry.events)) == (1, whole, news)
    assert (entry.seq, entry.decision, entry.turn_used) == (10 + len(news), decision, used)


def test_the_moves_of_an_unreadable_table_are_set_aside(old, tmp_path):
    add_old_table(old, [{"action": to_plain(Action(0, "draw"))}])
    old.execute("UPDATE tables SET state = 7")
    with closing(Store(tmp_path)) as store:
        assert list(store.load().unreadable) == [5]
        assert store.db.execute("SELECT table_id, seq FROM set_aside").fetchall() == [(5, 0)]
        assert not store.db.execute("SELECT 1 FROM sqlite_master WHERE name = 'moves'").fetchall()


@pytest.mark.parametrize(("every", "reports"), [(2, [(0, 3), (2, 3)]), (3, [])])
def test_old_rounds_give_their_party_its_figures(
    old, tmp_path, monkeypatch, caplog, every, reports
):
    monkeypatch.setattr(migrations, "_ROUNDS_BETWEEN_REPORTS", every)
    won = pack(record_of(after("AH KH | 7C 8C", "Ann AH, Ann KH"), ["Ann", "Bo"]))
    old.execute("INSERT INTO parties VALUES (1, '', 0)")
    for record in (won, b"damaged", won):
        old.execute("INSERT INTO rounds VALUES (NULL, 'Main', 0, 2, 'Ann', 1, ?)", [record])
    with closing(Store(tmp_path)) as store:
        ann, bo = store._stats(1, "ann"), store._stats(1, "bo")
        assert (ann.won, ann.stars, bo.won, bo.rounds) == ((1, 3), (1, 3), (), 2)
        assert store._rounds_in(1) == 3
    assert [record.args for record in caplog.records] == reports
