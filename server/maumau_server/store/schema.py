"""The database's layout, its version, and opening it without harm."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

DATABASE = "server.db"
APPLICATION_ID = 0x4D41554D  # "MAUM"

# Entry N takes a database from version N to N + 1. Released entries never change.
MIGRATIONS = [
    """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
    INSERT INTO meta VALUES ('identity', lower(hex(randomblob(8))));
    CREATE TABLE tables (id INTEGER PRIMARY KEY, saved_at REAL NOT NULL, state BLOB NOT NULL);
    CREATE TABLE moves (
        table_id INTEGER NOT NULL, seq INTEGER NOT NULL, move BLOB NOT NULL,
        PRIMARY KEY (table_id, seq)
    ) WITHOUT ROWID;
    CREATE TABLE rounds (
        number INTEGER PRIMARY KEY, table_name TEXT NOT NULL, ended INTEGER NOT NULL,
        players INTEGER NOT NULL, winner TEXT NOT NULL, evening INTEGER NOT NULL,
        record BLOB NOT NULL
    );
    CREATE TABLE scores (
        evening INTEGER NOT NULL, key TEXT NOT NULL, bot INTEGER NOT NULL, name TEXT NOT NULL,
        rounds INTEGER NOT NULL, wins INTEGER NOT NULL, points INTEGER NOT NULL,
        missed_calls INTEGER NOT NULL,
        PRIMARY KEY (evening, key, bot)
    ) WITHOUT ROWID;
    """,
]


class StoreError(Exception):
    """The data folder cannot be used. The message says why, and the way out."""


def damaged(path: Path, cause: object) -> StoreError:
    return StoreError(
        f"{path} is damaged ({cause}) and was left untouched: move it and its -wal file away "
        "to start afresh, or use another --data folder."
    )


def unusable(folder: Path, error: Exception) -> StoreError:
    cause = error.strerror if isinstance(error, OSError) else error
    return StoreError(f"Cannot keep data in {folder} ({cause}): choose another with --data.")


def _create_private(path: Path) -> None:
    """SQLite gives its side files the permissions of the main one."""
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))


def lock(folder: Path) -> sqlite3.Connection:
    """Claim the folder until the connection closes or the process dies, on any system."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _create_private(folder / "server.lock")
        _create_private(folder / DATABASE)
        holder = sqlite3.connect(folder / "server.lock", timeout=0, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise unusable(folder, error) from None
    try:
        holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        holder.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise unusable(folder, error) from None
        raise StoreError(
            f"Another maumau-server is using {folder}: stop it, or give this one its own --data."
        ) from None
    return holder


def version_of(db: sqlite3.Connection, path: Path) -> int:
    """Raises StoreError for a database that is not ours, or is newer than this release."""
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if application != APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise damaged(path, "it is not a Mau-Mau database")
    if version > len(MIGRATIONS):
        raise StoreError(
            f"{path} was written by a newer release and was left untouched: upgrade "
            "maumau-server, or use another --data folder."
        )
    return int(version)


def open_to_read(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def migrated_copy(db: sqlite3.Connection, version: int) -> sqlite3.Connection:
    """An older database in today's layout, in memory, leaving the file as it is."""
    copy = sqlite3.connect(":memory:", isolation_level=None)
    with closing(db):
        if version:
            db.backup(copy)
    migrate(copy, version)
    return copy


def migrate(db: sqlite3.Connection, version: int) -> None:
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(
            f"BEGIN; {script}; PRAGMA application_id = {APPLICATION_ID}; "
            f"PRAGMA user_version = {number}; COMMIT"
        )
