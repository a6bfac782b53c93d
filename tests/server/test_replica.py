"""The standby's parts that need no second program: its copy, its file, its code and its flags."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from maumau_protocol.codec import REPLY_LIMITS, ProtocolError, pack
from maumau_server.saved_format import Finished, PartyBegan, SavedSeat
from maumau_server.standby.folder import RoleFile
from maumau_server.standby.roles import HOST, STANDBY
from maumau_server.standby.stream import new_code, parse_code
from maumau_server.store import replica
from maumau_server.store.store import Store
from tests.support.source import ROOT

OWN = ["--bind", "127.0.0.1", "--port", 0]


@pytest.fixture
def stores(tmp_path):
    """A released host's database, and a standby's that is still empty."""
    shutil.copytree(ROOT / "tests/stored/1.1/league", tmp_path / "a")
    with closing(Store(tmp_path / "a")) as host, closing(Store(tmp_path / "b")) as standby:
        yield host, standby


def copy(batches, standby):
    with closing(replica.empty_copy()) as received:
        for table, rows in list(batches)[:-1]:
            assert len(pack(rows)) < REPLY_LIMITS.frame / 100
            replica.add_rows(received, table, rows)
        return replica.replace_with(standby, received)


def test_a_copy_and_the_commits_since_give_the_same_database(stores):
    host, standby = stores
    host.clock = lambda: 5.0
    batches = replica.rows_of(host, [])
    host.commit([PartyBegan("After")])
    assert copy(batches, standby) is None
    replica.apply(standby, 5.0, [PartyBegan("After")])
    assert list(standby.db.iterdump()) == list(host.db.iterdump())


@pytest.mark.slow
def test_thousands_of_unsaved_rounds_come_along_and_are_kept_aside_later(stores):
    host, standby = stores
    before, _ = replica.rounds_and_age(host)
    _, record = host.round(1)
    seats = tuple(map(SavedSeat, record.players))
    unsaved = [
        Finished(
            100 + n, "Main", replace(record, players=(str(n), *record.players[1:])), "", seats, ()
        )
        for n in range(2500)
    ]
    copy(replica.rows_of(host, unsaved), standby)
    assert replica.rounds_and_age(standby)[0] == before + 2500
    kept = copy(replica.rows_of(host, []), standby)
    with closing(sqlite3.connect(kept / "server.db")) as aside:
        assert aside.execute("SELECT count(*) FROM rounds").fetchone() == (before + 2500,)


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("meta; ATTACH 'x' AS x", []),
        ("sqlite_master", [[1]]),
        ("meta", [[1]]),
        ("meta", [5]),
        ("meta", [[{}, 1]]),
    ],
)
def test_a_host_can_send_only_rows_that_fit(table, rows):
    with closing(replica.empty_copy()) as received, pytest.raises(ProtocolError):
        replica.add_rows(received, table, rows)


def test_released_role_files_give_two_partners(tmp_path):
    for name in ("league", "standby"):
        shutil.copytree(ROOT / "tests/stored/1.1" / name, tmp_path / name)
    host, standby = (RoleFile(tmp_path / name, "shared") for name in ("league", "standby"))
    assert (host.role_state.role, standby.role_state.role) == (HOST, STANDBY)
    assert [i.code for i in host.role_state.codes_for("new", "shared")] == ["RGY1-YV51-KCZJ-SWY2"]
    assert (str(standby.addresses[0]), standby.settings.access.password) == (
        "127.0.0.1:16286",
        "kiwi",
    )
    standby.change(standby.role_state.take_over())
    saved = RoleFile(tmp_path / "standby", "shared")
    assert (saved.role_state, saved.settings) == (standby.role_state, standby.settings)
    assert host.role_state.meet("pc", "shared", saved.role_state.deeds)


@pytest.mark.parametrize(
    ("name", "content", "words", "cause"),
    [
        ("standby.json", "{", OWN, "is damaged"),
        ("standby.json", '{"format": 3}', OWN, "is in a format"),
        ("standby.json", '{"format": 1, "peer": "a b", "joined_with": "X"}', OWN, "is damaged"),
        ("organiser.json", "{", ["admin", "who"], "is damaged"),
    ],
)
def test_a_spoiled_file_is_named(command, tmp_path, name, content, words, cause):
    (tmp_path / name).write_text(content)
    code, _, complaint = command(*words, "--data", tmp_path)
    assert (code, f"{name} {cause}" in complaint) == (1, True)


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("--follow pc", "needs a --code"),
        ("--follow pc --code 1234", "needs a --code"),
        ("--follow pc:x --code 1234", "not a HOST"),
        ("--take-over-after 5", "go with --follow"),
        ("--follow pc --no-save", "cannot go with --no-save"),
    ],
)
def test_a_bad_flag_gets_one_sentence(command, words, says):
    code, _, complaint = command(*words.split())
    assert (code, complaint.count("\n")) == (2, 1)
    assert says in complaint


def test_a_code_as_people_copy_it():
    assert parse_code(" 0abc defg–hjk1\u200b MNPQ") == parse_code("OABC-DEFG-HJKl-MNPQ")
    assert new_code() != new_code()
