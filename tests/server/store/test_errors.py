import errno
import sqlite3
from pathlib import Path
from types import SimpleNamespace

import pytest

from maumau_protocol.codec import ProtocolError, pack
from maumau_server.saved_format import Closed
from maumau_server.store.errors import Damage, UnwritableChange, diagnose, fields_in, is_bug


def from_sqlite(name):
    error = sqlite3.OperationalError("as SQLite says")
    error.sqlite_errorcode = getattr(sqlite3, f"SQLITE_{name}")
    return error


@pytest.mark.parametrize(
    ("error", "free", "cause"),
    [
        (Damage("torn"), 0, "damaged (torn)"),
        (ProtocolError("torn"), 0, "damaged (torn)"),
        (from_sqlite("CORRUPT_INDEX"), 0, "damaged"),
        (from_sqlite("FULL"), 2**30, "full"),
        (OSError(errno.ENOSPC, "no"), 2**30, "full"),
        (from_sqlite("IOERR_WRITE"), 2**20 - 1, "full"),
        (from_sqlite("CANTOPEN"), 0, "full"),
        (from_sqlite("CANTOPEN"), 2**20, "read-only"),
        (from_sqlite("READONLY"), 0, "read-only"),
        (OSError(errno.EROFS, "no"), 0, "read-only"),
        (from_sqlite("BUSY"), 0, "locked"),
        (from_sqlite("IOERR_LOCK"), 2**30, "local disk"),
        (from_sqlite("IOERR_WRITE"), 2**30, "(as SQLite says)"),
        (OSError(errno.EIO, "as the system says"), 0, "(as the system says)"),
    ],
)
def test_each_error_gets_its_own_cause(error, free, cause, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free))
    trouble = diagnose(error, Path("data", "server.db"))
    assert cause in trouble.cause
    assert trouble.is_damage == cause.startswith("damaged")


def test_a_folder_that_has_gone_is_not_called_full(tmp_path):
    assert "read-only" in diagnose(from_sqlite("CANTOPEN"), tmp_path / "gone" / "server.db").cause


def test_bugs_are_told_from_trouble_with_the_disk():
    assert all(map(is_bug, [KeyError(), sqlite3.IntegrityError(), sqlite3.ProgrammingError()]))
    assert not any(map(is_bug, [OSError(), from_sqlite("FULL"), Damage(), ProtocolError("")]))


def test_an_unwritable_change_names_its_kind_and_its_bug():
    assert str(UnwritableChange(Closed(1), KeyError("x"))) == "Closed: KeyError('x')"


def test_only_bytes_hold_fields():
    assert fields_in(pack({"a": 1})) == {"a": 1}
    with pytest.raises(ProtocolError, match="missing"):
        fields_in(7)
