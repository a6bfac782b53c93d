"""Copying a host's database to its standby. All of these raise StoreError."""

import hashlib
import sqlite3
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from maumau_protocol.codec import ProtocolError

from ..saved_format import Change
from .migrations import DATABASE
from .opening import explained, in_memory
from .store import Store

_BATCH_BYTES = 2**15


def _tables(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def rows_of(store: Store, unsaved: list[Change]) -> Iterator[tuple[str, list[Any]]]:
    """Take a snapshot of the database plus `unsaved`, and return it as batches of rows.

    Each batch is a table's name and some of its rows. The last one is ("", []).
    """
    snapshot = Store(None, store.clock)  # In memory, as the disk may be full.
    with explained(store.path):
        store.db.backup(snapshot.db)
        if unsaved:
            snapshot.commit(unsaved, afresh=True)

    def batches() -> Iterator[tuple[str, list[Any]]]:
        with closing(snapshot):
            for table in _tables(snapshot.db):
                rows, size = [], 0
                for row in snapshot.db.execute(f"SELECT * FROM {table}"):
                    rows.append(row)
                    size += sum(len(value) if type(value) is bytes else 16 for value in row)
                    if size > _BATCH_BYTES:
                        yield table, rows
                        rows, size = [], 0
                yield table, rows
        yield "", []

    return batches()


def empty_copy() -> sqlite3.Connection:
    copy = in_memory()
    copy.execute("DELETE FROM meta")
    return copy


def add_rows(copy: sqlite3.Connection, table: str, rows: list[Any]) -> None:
    """Insert rows from the host. Raises ProtocolError if they do not fit.

    The table's name is checked against the copy's own, so the host cannot inject SQL.
    """
    try:
        (known,) = (name for name in _tables(copy) if name == table)
        for row in rows:
            copy.execute(f"INSERT INTO {known} VALUES ({','.join('?' * len(row))})", row)
    except (sqlite3.Error, ValueError, TypeError, OverflowError):
        raise ProtocolError("the host has sent rows that do not fit the database") from None


def _round_hashes(db: sqlite3.Connection) -> set[bytes]:
    records = db.execute("SELECT CAST(record AS BLOB) FROM rounds")
    return {hashlib.sha256(record).digest() for (record,) in records}


def replace_with(store: Store, copy: sqlite3.Connection) -> Path | None:
    """Overwrite the store's database with the copy.

    If that would lose rounds, the old database is first saved in a new folder, which is returned.
    """
    kept = None
    with explained(store.path):
        if _round_hashes(store.db) - _round_hashes(copy):
            name = f"kept-{time.strftime('%Y%m%d-%H%M')}-"
            kept = Path(tempfile.mkdtemp(prefix=name, dir=store.path.parent))
            with closing(sqlite3.connect(kept / DATABASE)) as aside:
                store.db.backup(aside)
        copy.backup(store.db)
    return kept


def apply(store: Store, at: float, changes: Sequence[Change]) -> None:
    """Commit as the host did at that time, but without a sync, so that a slow disk keeps up."""
    own_clock, store.clock = store.clock, lambda: at
    with explained(store.path):
        store.db.execute("PRAGMA synchronous = NORMAL")
        try:
            store.commit(list(changes))
        finally:
            store.clock = own_clock
            store.db.execute("PRAGMA synchronous = FULL")


def has_games(store: Store) -> bool:
    with explained(store.path):
        query = "SELECT 1 FROM rounds UNION ALL SELECT 1 FROM tables"
        return store.db.execute(query).fetchone() is not None


def rounds_and_age(store: Store) -> tuple[int, float]:
    """How many rounds have been finished, and the seconds since anything happened."""
    times = "SELECT max(ended) t FROM rounds UNION SELECT at FROM journal"
    with explained(store.path):
        (rounds,) = store.db.execute("SELECT count(*) FROM rounds").fetchone()
        (last,) = store.db.execute(
            f"SELECT max(t) FROM ({times} UNION SELECT saved_at FROM tables)"
        ).fetchone()
    return rounds, max(0, store.clock() - (last or store.clock()))
