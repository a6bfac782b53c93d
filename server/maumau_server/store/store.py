"""Saving and loading what is live.

A table is saved whole when anything but its round changes. In between, each action is one small
row, which is what keeps a commit per move cheap.
"""

import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from maumau_protocol.codec import ProtocolError, pack, read, unpack
from maumau_protocol.text import name_key

from ..game.record import RecordError
from ..refusal import Refusal
from ..saved import (
    Change,
    Closed,
    Finished,
    Loaded,
    LoadedTable,
    Moved,
    SavedMove,
    SavedTable,
    SavedTournament,
)
from .history import History, history_in
from .schema import DATABASE, damaged, lock, migrate, unusable, version_of


class Store(History):
    def __init__(
        self,
        folder: Path | None,
        clock: Callable[[], float] = time.time,
        check: Callable[[Loaded], object] = lambda loaded: None,
    ) -> None:
        """With no folder, nothing outlasts the process. Raises StoreError.

        `check` tries out what was loaded, before anything is written.
        """
        self.clock = clock
        self._lock = lock(folder) if folder else None
        try:
            self.db = self._open(folder, check) if folder else _in_memory()
        except BaseException:
            if self._lock:
                self._lock.close()
            raise

    def _open(self, folder: Path, check: Callable[[Loaded], object]) -> sqlite3.Connection:
        path = folder / DATABASE
        with history_in(folder) as untouched:
            try:
                check(_load(untouched.db, self.clock()))
            except (ProtocolError, RecordError, Refusal, LookupError, TypeError) as error:
                raise damaged(path, f"a saved table cannot be resumed: {error}") from None
        try:
            db = sqlite3.connect(path, isolation_level=None, timeout=0.05)
            # NORMAL survives a killed process. A power cut may lose the last moves.
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            migrate(db, version_of(db, path))
        except sqlite3.Error as error:
            raise unusable(folder, error) from None
        return db

    def load(self) -> Loaded:
        return _load(self.db, self.clock())

    def commit(self, changes: list[Change], afresh: bool = False) -> None:
        """All or nothing. With `afresh`, they replace every table. Raises sqlite3.Error."""
        if len(changes) == 1 and isinstance(changes[0], Moved) and not afresh:
            self._write(changes)  # One statement is a transaction by itself.
            return
        self.db.execute("BEGIN")
        try:
            if afresh:
                self.db.execute("DELETE FROM tables")
                self.db.execute("DELETE FROM moves")
            self._write(changes)
            self.db.execute("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):  # A full disk rolls back by itself.
                self.db.execute("ROLLBACK")
            raise

    def _write(self, changes: Iterable[Change]) -> None:
        run = self.db.execute
        for change in changes:
            match change:
                case Moved():
                    row = (change.table, change.seq, pack(change.move))
                    run("INSERT INTO moves VALUES (?, ?, ?)", row)
                case SavedTable():
                    state = (change.id, self.clock(), pack(change))
                    run("INSERT OR REPLACE INTO tables VALUES (?, ?, ?)", state)
                    run("DELETE FROM moves WHERE table_id = ?", [change.id])
                case Closed():
                    run("DELETE FROM tables WHERE id = ?", [change.table])
                    run("DELETE FROM moves WHERE table_id = ?", [change.table])
                case Finished():
                    self._write_round(change)
                case SavedTournament():
                    run("INSERT OR REPLACE INTO meta VALUES ('tournament', ?)", [pack(change)])

    def _write_round(self, round: Finished) -> None:
        evening, players = self.evening(), len(round.record.players)
        info = (round.number, round.table, int(self.clock()), players, round.winner, evening)
        self.db.execute("INSERT INTO rounds VALUES (?,?,?,?,?,?,?)", (*info, pack(round.record)))
        self.db.executemany(
            "INSERT INTO scores VALUES (?,?,?,?,?,?,?,?) ON CONFLICT (evening, key, bot) DO UPDATE "
            "SET rounds = rounds + 1, wins = wins + excluded.wins, "
            "points = points + excluded.points, "
            "missed_calls = missed_calls + excluded.missed_calls",
            [
                (evening, name_key(s.name), s.bot, s.name, 1, s.wins, s.points, s.missed_calls)
                for s in round.scores
            ],
        )

    def close(self) -> None:
        self.db.close()
        if self._lock:
            self._lock.close()


def _in_memory() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    migrate(db, 0)
    return db


def _load(db: sqlite3.Connection, now: float) -> Loaded:
    """Reads no finished round, so it takes the same time however many there are."""
    meta = dict(db.execute("SELECT key, value FROM meta"))
    tables = []
    for id, saved_at, state in db.execute("SELECT * FROM tables").fetchall():
        rows = db.execute("SELECT move FROM moves WHERE table_id = ? ORDER BY seq", [id])
        moves = [read(SavedMove, unpack(move)) for (move,) in rows]
        tables.append(LoadedTable(read(SavedTable, unpack(state)), moves, max(0, now - saved_at)))
    tournament = None
    if "tournament" in meta:
        fields = unpack(meta["tournament"])
        # Database 1 has most of them inside "view".
        tournament = read(SavedTournament, fields.get("view", {}) | fields)
    (last,) = db.execute("SELECT coalesce(max(number), 0) FROM rounds").fetchone()
    return Loaded(meta["identity"], tables, tournament, last)
