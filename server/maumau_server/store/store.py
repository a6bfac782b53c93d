"""Saving a party's changes, each batch in one commit that waits for the disk, and loading it."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import assert_never

from maumau_protocol.codec import ProtocolError, pack, read
from maumau_protocol.text import name_key

from .. import saved_format as saved
from ..saved_format import Change, Loaded, LoadedTable, Player
from .errors import UnwritableChange, fields_in, is_bug
from .history_writer import HistoryWriter
from .migrations import DATABASE
from .opening import explained, identity_in, in_memory, lock, open_to_write

_ARRIVALS_KEPT = 1000
_ARRIVALS_MATTER_SECONDS = 24 * 60 * 60
_ENTRIES_BETWEEN_PRUNINGS = 50


class Store(HistoryWriter):
    def __init__(self, folder: Path | None, clock: Callable[[], float] = time.time) -> None:
        """With no folder, nothing outlasts the process. Raises StoreError."""
        self.path = (folder or Path()) / DATABASE
        self._lock = lock(folder) if folder else None
        try:
            super().__init__(open_to_write(self.path) if folder else in_memory(), clock)
        except BaseException:
            if self._lock:
                self._lock.close()
            raise

    def close(self) -> None:
        self.db.close()
        if self._lock:
            self._lock.close()

    def load(self) -> Loaded:
        """Load the live state. No finished round is read, so a long history does not slow it."""
        with explained(self.path):
            meta = dict(self.db.execute("SELECT key, value FROM meta"))
            party = read(saved.SavedParty, fields_in(meta["party"])) if "party" in meta else None
            last = self._one("SELECT coalesce(max(number), 0) FROM rounds")
            loaded = Loaded(meta["identity"], [], None, party, self._load_arrivals(), last, {})
            for id, saved_at, state in self.db.execute("SELECT * FROM tables").fetchall():
                try:
                    loaded.tables.append(self._load_table(id, saved_at, state))
                except ProtocolError as error:
                    loaded.unreadable[id] = error
        if "tournament" in meta:
            try:
                loaded.tournament = read(saved.SavedTournament, fields_in(meta["tournament"]))
            except ProtocolError as error:
                loaded.unreadable[0] = error
        return loaded

    def _load_table(self, id: int, saved_at: float, state: object) -> LoadedTable:
        query = "SELECT at, entry FROM journal WHERE table_id = ? ORDER BY number"
        rows = self.db.execute(query, [id]).fetchall()
        journal = [read(saved.JournalEntry, fields_in(entry)) for _, entry in rows]
        age = self.clock() - max([saved_at, *(at for at, _ in rows[-1:])])
        return LoadedTable(read(saved.SavedTable, fields_in(state)), journal, max(0, age))

    def _load_arrivals(self) -> list[saved.Arrived]:
        query = "SELECT * FROM arrivals WHERE at > ? ORDER BY rowid"
        rows = self.db.execute(query, [self.clock() - _ARRIVALS_MATTER_SECONDS])
        return [
            saved.Arrived(Player(name, token), ip, bool(own)) for token, name, ip, own, _ in rows
        ]

    def commit(self, changes: list[Change], afresh: bool = False) -> None:
        """Write the changes in one transaction. With `afresh`, they replace every game table."""
        if afresh:  # A checkpoint lets SQLite reuse the write-ahead log's space on a full disk.
            with suppress(sqlite3.Error):
                self.db.execute("PRAGMA wal_checkpoint")
        self.db.execute("BEGIN")
        try:
            if afresh:
                for change in changes:
                    if isinstance(change, saved.SetAside):
                        self._set_aside(change.table)
                self._run("DELETE FROM tables")
                self._run("DELETE FROM journal")
            for change in changes:
                try:
                    self._write(change)
                except Exception as error:
                    if is_bug(error):
                        raise UnwritableChange(change, error) from error
                    raise
            self.db.execute("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):  # A full disk rolls back by itself.
                self.db.execute("ROLLBACK")
            raise

    def _write(self, change: Change) -> None:
        run = self._run
        match change:
            case saved.JournalEntry():
                self._write_entry(change)
            case saved.SavedTable():
                run(
                    "INSERT OR REPLACE INTO tables VALUES (?,?,?)",
                    change.id,
                    self.clock(),
                    pack(change),
                )
            case saved.Closed():
                self._delete_table(change.table)
            case saved.SetAside():
                self._set_aside(change.table)
            case saved.SavedTournament():
                run("INSERT OR REPLACE INTO meta VALUES ('tournament', ?)", pack(change))
            case saved.SavedParty():
                run("INSERT OR REPLACE INTO meta VALUES ('party', ?)", pack(change))
                run("DELETE FROM hidden")
                for name in change.hidden:
                    run("INSERT OR IGNORE INTO hidden VALUES (?)", name_key(name))
            case saved.Arrived():
                self._write_arrival(change)
            case saved.Finished():
                self._write_round(change)
            case saved.MatchWon():
                self._write_match_win(change)
            case saved.TournamentFinished():
                self._write_tournament(change)
            case saved.PartyBegan():
                run(
                    "INSERT INTO parties VALUES (NULL, ?, ?, NULL, 0)",
                    change.title,
                    int(self.clock()),
                )
            case saved.PartyEnded():
                self._end_party()
            case saved.ChangedComputers():
                self._carry_results(change.old, change.token_hash)
            case saved.LinesMerged():
                self._merge(change.line, change.into)
            case _:
                assert_never(change)

    def _write_entry(self, entry: saved.JournalEntry) -> None:
        """Append to a table's journal. Now and then, prune old entries not of the running round."""
        table, number = entry.table, entry.number
        round = entry.round if entry.actions or entry.deal else 0
        self._run(
            "INSERT INTO journal VALUES (?,?,?,?,?)",
            table,
            number,
            round,
            int(self.clock()),
            pack(entry),
        )
        if number % _ENTRIES_BETWEEN_PRUNINGS == 0:
            self._run(
                "DELETE FROM journal WHERE table_id = ? AND number <= ? AND round != ?",
                table,
                number - saved.LOG_LENGTH,
                entry.round or -1,
            )

    def _write_arrival(self, arrival: saved.Arrived) -> None:
        player, now = arrival.player, self.clock()
        self._run(
            "INSERT OR REPLACE INTO arrivals VALUES (?,?,?,?,?)",
            player.token_hash,
            player.name,
            arrival.address,
            arrival.is_local,
            now,
        )
        newest = self._one("SELECT max(rowid) FROM arrivals")
        self._run(
            "DELETE FROM arrivals WHERE at < ? OR rowid <= ?",
            now - _ARRIVALS_MATTER_SECONDS,
            newest - _ARRIVALS_KEPT,
        )
        self._claim_old_line(player)

    def _delete_table(self, id: int) -> None:
        self._run("DELETE FROM tables WHERE id = ?", id)
        self._run("DELETE FROM journal WHERE table_id = ?", id)

    def _set_aside(self, id: int) -> None:
        """Move a game table's saved state to `set_aside`. The id 0 stands for the tournament."""
        keep, now = "INSERT INTO set_aside SELECT ?, ?, ", self.clock()
        if id:
            self._run(keep + "NULL, state FROM tables WHERE id = ?", id, now, id)
            self._run(keep + "number, entry FROM journal WHERE table_id = ?", id, now, id)
            self._delete_table(id)
        else:
            self._run(keep + "NULL, value FROM meta WHERE key = 'tournament'", id, now)
            self._run("DELETE FROM meta WHERE key = 'tournament'")

    def identity(self) -> str:
        with explained(self.path):
            return identity_in(self.db) or ""
