"""The one place that tells storage errors apart, so that each gets its own cause and way out."""

import errno
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from maumau_protocol.codec import ProtocolError, unpack

from ..saved_format import Change


class StoreError(Exception):
    """The data folder cannot be used. The message says why, and the way out."""


class Damage(Exception):
    """Found by our own checks, in a file that SQLite can open."""


class UnwritableChange(Exception):
    """Writing one change has hit a bug of ours. The disk and the database are sound."""

    def __init__(self, change: Change, error: Exception) -> None:
        super().__init__(f"{type(change).__name__}: {error!r}")
        self.change = change
        self.error = error


def is_bug(error: Exception) -> bool:
    """Whether the error comes from our own code, and not from the disk or the database."""
    if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
        return True
    return not isinstance(error, OSError | sqlite3.Error | Damage | ProtocolError)


def fields_in(blob: object) -> dict[str, Any]:
    """Unpack a stored value. Its type is checked, since a damaged column can hold any."""
    if not isinstance(blob, bytes):
        raise ProtocolError("a saved value is missing")
    return unpack(blob)


class Trouble(NamedTuple):
    cause: str
    way_out: str

    @property
    def is_damage(self) -> bool:
        return self.way_out == _START_AFRESH

    def __str__(self) -> str:
        return f"{self.cause}: {self.way_out}."


_START_AFRESH = "move it and its -wal file away to start afresh, or use another --data folder"
_LITTLE_SPACE = 2**20
# A plain SQLITE_ERROR from our fixed statements means that a table or column is missing.
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_DENIED = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
_NO_LOCKS = (sqlite3.SQLITE_IOERR_LOCK, sqlite3.SQLITE_IOERR_SHMMAP, sqlite3.SQLITE_PROTOCOL)


def diagnose(error: Exception, database: Path) -> Trouble:
    folder = database.parent
    extended = getattr(error, "sqlite_errorcode", 0)
    code, number = extended & 0xFF, getattr(error, "errno", None)
    if isinstance(error, Damage | ProtocolError) or code in _DAMAGED:
        return Trouble(f"{database} is damaged ({error}) and was left untouched", _START_AFRESH)
    # With no room for its side files, SQLite only says that it cannot open or write them.
    vague = code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
    full = code == sqlite3.SQLITE_FULL or number in (errno.ENOSPC, errno.EDQUOT)
    if full or (vague and _is_nearly_full(folder)):
        return Trouble(f"The disk that holds {folder} is full", "free some space")
    if code in _DENIED or number in (errno.EROFS, errno.EACCES, errno.EPERM):
        return Trouble(
            f"{folder} is read-only, or not this user's",
            "make it writable, or copy it and name the copy with --data",
        )
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return Trouble(f"Another program has locked {database}", "close it")
    if extended in _NO_LOCKS:
        return Trouble(f"SQLite needs a local disk, unlike {folder}", "choose one with --data")
    cause = error.strerror if isinstance(error, OSError) else error
    return Trouble(f"Cannot keep data in {folder} ({cause})", "choose another with --data")


def _is_nearly_full(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < _LITTLE_SPACE
    return False
