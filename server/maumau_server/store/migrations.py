"""The database's layout and its version."""

import sqlite3
from pathlib import Path

from .errors import Damage, StoreError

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
    # Version 2 may hold card tables, which the first release would take for damage.
    # Evening 0 in `scores` is all time, so that no leaderboard has to be added up or sorted.
    """
    ALTER TABLE scores ADD COLUMN match_wins INTEGER NOT NULL DEFAULT 0;
    INSERT INTO scores SELECT 0, key, bot, name, r, w, p, m, 0 FROM (
        SELECT key, bot, name, sum(rounds) r, sum(wins) w, sum(points) p, sum(missed_calls) m,
        max(evening) FROM scores GROUP BY key, bot
    );
    CREATE INDEX ranking ON scores (evening, wins DESC, 1.0 * points / rounds, key);
    CREATE TABLE parties (evening INTEGER PRIMARY KEY, title TEXT NOT NULL, began INTEGER NOT NULL);
    INSERT INTO parties SELECT evening, '', min(ended) FROM rounds GROUP BY evening;
    CREATE TABLE champions (evening INTEGER NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL);
    CREATE INDEX champions_by_evening ON champions (evening);
    CREATE TABLE hidden (key TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE set_aside (table_id INTEGER NOT NULL, at REAL NOT NULL, seq INTEGER, state);
    """,
]


def version_of(db: sqlite3.Connection, path: Path) -> int:
    """Raises for a database that is not ours, or is newer than this release."""
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if application != APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise Damage("it is not a Mau-Mau database")
    if version > len(MIGRATIONS):
        raise StoreError(
            f"{path} was written by a newer release and was left untouched: upgrade "
            "maumau-server, or use another --data folder."
        )
    return int(version)


def migrate(db: sqlite3.Connection, version: int) -> None:
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(
            f"BEGIN; {script}; PRAGMA application_id = {APPLICATION_ID}; "
            f"PRAGMA user_version = {number}; COMMIT"
        )
