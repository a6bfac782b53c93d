import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from maumau_server.store import opening
from maumau_server.store.errors import StoreError
from maumau_server.store.opening import uri_of
from maumau_server.store.store import Store
from tests.support.stores import ANN, BO, TimedStore, sql


def test_a_second_server_on_the_same_data_is_refused(folder):
    with closing(Store(folder)), pytest.raises(StoreError, match=r"Another .* its own --data"):
        Store(folder)
    Store(folder).close()


def zero_the_page_of(table):
    def change(path):
        with closing(sqlite3.connect(path)) as db:
            (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
        with path.open("r+b") as file:
            file.seek(4096 * (page[0] - 1))
            file.write(bytes(4096))

    return change


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda path: path.write_bytes(b"Dear diary" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (sql("PRAGMA application_id = 7"), "not a Mau-Mau database"),
        (lambda path: path.write_bytes(path.read_bytes()[:-3000]), "damaged"),
        (zero_the_page_of("scores"), "damaged"),
        (zero_the_page_of("rounds"), "damaged"),
        (sql("DELETE FROM meta"), "damaged"),
        (sql("PRAGMA user_version = 99"), "newer release"),
    ],
    ids=range(8),
)
def test_a_damaged_or_newer_database_is_left_untouched(folder, command, spoil, says):
    spoil(folder / "server.db")
    before = (folder / "server.db").read_bytes()
    code, _, complaint = command("--bind", "127.0.0.1", "--port", 0, "--data", folder)
    assert (code, complaint.count("\n")) == (1, 1)
    assert says in complaint
    assert "--data" in complaint
    assert (folder / "server.db").read_bytes() == before
    assert command("export", "--data", folder) == (1, "", complaint)


def test_a_windows_share_has_no_host_in_its_uri():
    share = SimpleNamespace(as_uri=lambda: "file://nas/games/server.db")
    assert uri_of(share) == "file:////nas/games/server.db"


def test_a_folder_that_cannot_be_used(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="Cannot keep data"):
        Store(tmp_path / "file" / "data")


@pytest.mark.parametrize("name", ["export", "scores"])
def test_a_wrong_folder_is_not_created(name, command, tmp_path):
    code, _, complaint = command(name, "--data", tmp_path / "typo")
    assert (code, (tmp_path / "typo").exists()) == (1, False)
    assert "no server.db" in complaint


@pytest.mark.parametrize("in_the_log", [False, True])
def test_a_folder_that_cannot_be_written_is_read_whole(tmp_path, monkeypatch, in_the_log):
    live, killed, connect = tmp_path / "live", tmp_path / "killed", opening._connect
    with closing(TimedStore(live)) as store:
        store.win(ANN, BO)
        shutil.copytree(live, killed, ignore=shutil.ignore_patterns("*-shm", "*.lock"))
    database = (killed if in_the_log else live) / "server.db"

    def without_side_files(path, how):
        if (path, how) == (database, "mode=ro"):
            raise sqlite3.OperationalError("unable to open database file")
        return connect(path, how)

    monkeypatch.setattr(opening, "_connect", without_side_files)
    with opening.open_to_read(database) as db:
        assert db.execute("SELECT winner FROM rounds").fetchall() == [("Ann",)]


@pytest.mark.parametrize("size", ["empty", "whole"])
def test_a_reader_is_closed_and_leaves_the_callers_errors_alone(folder, size):
    if size == "empty":
        (folder / "server.db").write_bytes(b"")
    with pytest.raises(BrokenPipeError), opening.open_to_read(folder / "server.db") as db:
        assert db.execute("SELECT count(*) FROM rounds").fetchone() == (size == "whole",)
        raise BrokenPipeError
    with pytest.raises(sqlite3.ProgrammingError):
        db.execute("SELECT 1")


def test_a_database_that_another_program_is_writing_is_refused_at_the_start(folder):
    with closing(sqlite3.connect(folder / "server.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked"):
            Store(folder)


def test_no_connection_is_handed_out_that_could_not_be_set_up(tmp_path):
    (tmp_path / "server.db").write_bytes(b"Dear diary" * 100)
    with pytest.raises(sqlite3.DatabaseError):
        opening.connect_to_write(tmp_path / "server.db")
