"""A standby's copy of the database, which changes only as the host's does."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from maumau_protocol.codec import ProtocolError

from .migrations import DATABASE
from .opening import connect_to_write, explained, identity_in, lock, open_to_read
from .store import Statement

# The host's statements may change rows, and nothing else on this computer.
_ALLOWED = (
    sqlite3.SQLITE_INSERT,
    sqlite3.SQLITE_UPDATE,
    sqlite3.SQLITE_DELETE,
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_TRANSACTION,
)


class Replica:
    """Its methods raise StoreError."""

    def __init__(self, folder: Path) -> None:
        """Leaves what is in the folder as it is."""
        self.path = folder / DATABASE
        self.identity: str | None = None  # None: there are no games here.
        self._received = folder / f"{DATABASE}.part"
        self._db: sqlite3.Connection | None = None
        self._lock = lock(folder)
        try:
            if self.path.stat().st_size:
                with open_to_read(self.path) as db:
                    self.identity = identity_in(db)
        except BaseException:
            self._lock.close()
            raise

    def close(self) -> None:
        self._close_database()
        self._lock.close()

    def _close_database(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    @contextmanager
    def receiving(self) -> Iterator[Callable[[bytes], int]]:
        """Gives a function that takes the new copy piece by piece."""
        try:
            with explained(self.path, (OSError,)):
                self._received.touch(mode=0o600)
                with self._received.open("wb") as file:
                    yield file.write
        except BaseException:
            with suppress(OSError):
                self._received.unlink()
            raise

    def keep_aside(self) -> Path | None:
        """Move the database into a folder of its own, which `--data` can name."""
        if self.identity is None:
            return None
        self._close_database()
        kept = self.path.with_name(f"kept-{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() % 999}")
        with explained(self.path):
            kept.mkdir(mode=0o700)
            for file in self._files():
                if file.exists():
                    file.rename(kept / file.name)
        return kept

    def use_received(self) -> None:
        self._close_database()
        with explained(self.path):
            for side_file in self._files()[1:]:
                side_file.unlink(missing_ok=True)
            self._received.replace(self.path)
            self._db = connect_to_write(self.path)
            self.identity = identity_in(self._db)
            self._db.set_authorizer(_authorise)

    def _files(self) -> list[Path]:
        return [self.path.with_name(DATABASE + ending) for ending in ("", "-wal", "-shm")]

    def apply(self, statements: list[Statement]) -> None:
        """All or nothing: a commit that fails is never finished, as the caller then closes."""
        assert self._db
        with explained(self.path):
            self._db.execute("BEGIN")
            try:
                for statement, rows in statements:
                    self._db.executemany(statement, rows)
            except (TypeError, ValueError, OverflowError):
                raise ProtocolError("the host has sent something that is no statement") from None
            self._db.execute("COMMIT")


def _authorise(action: int, *_: object) -> int:
    return sqlite3.SQLITE_OK if action in _ALLOWED else sqlite3.SQLITE_DENY
