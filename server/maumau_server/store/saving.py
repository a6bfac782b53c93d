"""Saving and loading what is live.

A table is saved whole when anything but its round changes. In between, each action is one small
row, which is what keeps a commit per move cheap.
"""

import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from maumau_protocol.codec import ProtocolError, pack, read, unpack
from maumau_protocol.text import name_key

from ..saved_format import (
    ALL_TIME,
    Change,
    Closed,
    Crowned,
    Finished,
    Loaded,
    LoadedTable,
    MatchWon,
    Moved,
    PartyBegan,
    SavedMove,
    SavedParty,
    SavedTable,
    SavedTournament,
    SetAside,
)
from .checkpoints import Checkpoints
from .history import History
from .migrations import DATABASE
from .opening import explained, identity_in, in_memory, lock, open_snapshot, open_to_write

# SQL, and the values for each time that it is run.
Statement = tuple[str, list[tuple[object, ...]]]

# More decisions than a table can have made that its standby does not know of.
_DECISIONS_SKIPPED = 1_000_000


class Store(History):
    def __init__(self, folder: Path | None, clock: Callable[[], float] = time.time) -> None:
        """With no folder, nothing outlasts the process. Raises StoreError."""
        self.path = (folder or Path()) / DATABASE
        self.on_commit: Callable[[list[Statement]], None] | None = None
        self._statements: list[Statement] = []
        self._lock = lock(folder) if folder else None
        try:
            super().__init__(open_to_write(self.path) if folder else in_memory(), clock)
        except BaseException:
            if self._lock:
                self._lock.close()
            raise
        self._checkpoints = Checkpoints(self.db, self.path) if folder else None

    def close(self) -> None:
        if self._checkpoints:
            self._checkpoints.wait()
        self.db.close()
        if self._lock:
            self._lock.close()

    def load(self) -> Loaded:
        """Reads no finished round, so it takes the same time however many there are."""
        with explained(self.path):
            meta = dict(self.db.execute("SELECT key, value FROM meta"))
            party = read(SavedParty, _fields(meta["party"])) if "party" in meta else None
            (last,) = self.db.execute("SELECT coalesce(max(number), 0) FROM rounds").fetchone()
            loaded = Loaded(meta["identity"], [], None, party, last, {})
            for id, saved_at, state in self.db.execute("SELECT * FROM tables").fetchall():
                try:
                    loaded.tables.append(self._load_table(id, saved_at, state))
                except ProtocolError as error:
                    loaded.unreadable[id] = error
        if "tournament" in meta:
            try:
                fields = _fields(meta["tournament"])
                # Database 1 has most of them inside "view".
                loaded.tournament = read(SavedTournament, fields.get("view", {}) | fields)
            except ProtocolError as error:
                loaded.unreadable[0] = error
        return loaded

    def _load_table(self, id: int, saved_at: float, state: object) -> LoadedTable:
        rows = self.db.execute("SELECT move FROM moves WHERE table_id = ? ORDER BY seq", [id])
        moves = [read(SavedMove, _fields(move)) for (move,) in rows]
        return LoadedTable(read(SavedTable, _fields(state)), moves, max(0, self.clock() - saved_at))

    def commit(self, changes: list[Change], afresh: bool = False) -> None:
        """All or nothing. With `afresh`, they replace every table."""
        self._statements = []
        if afresh and self._checkpoints:
            self._checkpoints.start()  # If the disk is full, the log can then be used again.
        if len(changes) == 1 and isinstance(changes[0], Moved) and not afresh:
            self._write(changes)  # One statement is a transaction by itself.
        else:
            self._write_together(changes, afresh)
        if self.on_commit:
            self.on_commit(self._statements)
        if self._checkpoints:
            self._checkpoints.count(len(changes))

    def _write_together(self, changes: list[Change], afresh: bool) -> None:
        self.db.execute("BEGIN")
        try:
            if afresh:
                self._write([change for change in changes if isinstance(change, SetAside)])
                self._run("DELETE FROM tables")
                self._run("DELETE FROM moves")
            self._write(changes)
            self.db.execute("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):  # A full disk rolls back by itself.
                self.db.execute("ROLLBACK")
            raise

    def _run(self, statement: str, *values: object) -> None:
        self._run_for_each(statement, [values])

    def _run_for_each(self, statement: str, rows: list[tuple[object, ...]]) -> None:
        self.db.executemany(statement, rows)
        self._statements.append((statement, rows))

    def _write(self, changes: Iterable[Change]) -> None:
        run = self._run
        moves: list[tuple[object, ...]] = []  # Written together, at the end.
        for change in changes:
            match change:
                case Moved():
                    moves.append((change.table, change.seq, pack(change.move)))
                case SavedTable():
                    state = change.id, self.clock(), pack(change)
                    run("INSERT OR REPLACE INTO tables VALUES (?, ?, ?)", *state)
                    run("DELETE FROM moves WHERE table_id = ?", change.id)
                    moves = [move for move in moves if move[0] != change.id]
                case Finished():
                    self._write_round(change)
                case Closed():
                    self._delete_table(change.table)
                    moves = [move for move in moves if move[0] != change.table]
                case SetAside():
                    self._set_aside(change.table)
                case SavedTournament():
                    run("INSERT OR REPLACE INTO meta VALUES ('tournament', ?)", pack(change))
                case SavedParty():
                    run("INSERT OR REPLACE INTO meta VALUES ('party', ?)", pack(change))
                    run("DELETE FROM hidden")
                    for name in change.hidden:
                        run("INSERT OR IGNORE INTO hidden VALUES (?)", name_key(name))
                case MatchWon():
                    run(
                        "UPDATE scores SET match_wins = match_wins + 1 "
                        "WHERE evening IN (?, ?) AND key = ? AND bot = ?",
                        *(ALL_TIME, self.evening(), name_key(change.name), change.bot),
                    )
                case Crowned():
                    champion = self._begin_evening(), name_key(change.name), change.name
                    run("INSERT INTO champions VALUES (?, ?, ?)", *champion)
                case PartyBegan():
                    run("INSERT INTO parties VALUES (NULL, ?, ?)", change.title, int(self.clock()))
        if moves:
            self._run_for_each("INSERT INTO moves VALUES (?, ?, ?)", moves)

    def _delete_table(self, id: int) -> None:
        self._run("DELETE FROM tables WHERE id = ?", id)
        self._run("DELETE FROM moves WHERE table_id = ?", id)

    def _set_aside(self, id: int) -> None:
        keep = "INSERT INTO set_aside SELECT ?, ?, "
        if id:
            self._run(keep + "NULL, state FROM tables WHERE id = ?", id, self.clock(), id)
            self._run(keep + "seq, move FROM moves WHERE table_id = ?", id, self.clock(), id)
            self._delete_table(id)
        else:
            self._run(keep + "NULL, value FROM meta WHERE key = 'tournament'", id, self.clock())
            self._run("DELETE FROM meta WHERE key = 'tournament'")

    def _begin_evening(self) -> int:
        evening = self.evening()
        self._run("INSERT OR IGNORE INTO parties VALUES (?, '', ?)", evening, int(self.clock()))
        return evening

    def _write_round(self, round: Finished) -> None:
        evening, players = self._begin_evening(), len(round.record.players)
        info = round.number, round.table, int(self.clock()), players, round.winner, evening
        self._run("INSERT INTO rounds VALUES (?,?,?,?,?,?,?)", *info, pack(round.record))
        self._run_for_each(
            "INSERT INTO scores VALUES (?,?,?,?,1,?,?,?,0) "
            "ON CONFLICT (evening, key, bot) DO UPDATE SET name = excluded.name, "
            "rounds = rounds + 1, wins = wins + excluded.wins, "
            "points = points + excluded.points, "
            "missed_calls = missed_calls + excluded.missed_calls",
            [
                (period, name_key(s.name), s.bot, s.name, s.wins, s.points, s.missed_calls)
                for s in round.scores
                for period in (evening, ALL_TIME)
            ],
        )

    # For a standby

    def identity(self) -> str:
        with explained(self.path):
            return identity_in(self.db) or ""

    def snapshot(self) -> Callable[[], bytes]:
        """A function for another thread, which gives the database as it is now."""
        if self._lock is None:
            in_memory_now = self.db.serialize()
            return lambda: in_memory_now
        reader = open_snapshot(self.path)

        def read_all() -> bytes:
            with explained(self.path), closing(reader):
                return reader.serialize()

        return read_all

    def rehearse(self, changes: list[Change]) -> list[Statement]:
        """What committing these afresh would do, worked out without writing to the disk."""
        with explained(self.path), closing(Store(None, self.clock)) as double:
            self.db.backup(double.db)
            double.commit(changes, afresh=True)
            return double._statements

    def skip_decisions(self) -> None:
        """After a crash, so that no move made at the old host can answer a decision here."""
        with explained(self.path):
            self.db.execute("BEGIN")
            for id, state in self.db.execute("SELECT id, state FROM tables").fetchall():
                with suppress(ProtocolError):  # It will be set aside.
                    table = read(SavedTable, _fields(state))
                    later = replace(table, decision=table.decision + _DECISIONS_SKIPPED)
                    self.db.execute("UPDATE tables SET state = ? WHERE id = ?", (pack(later), id))
            self.db.execute("COMMIT")


def _fields(blob: object) -> dict[str, Any]:
    if not isinstance(blob, bytes):
        raise ProtocolError("a saved value is missing")
    return unpack(blob)
