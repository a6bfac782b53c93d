"""Reading finished rounds and scores. Safe beside a running server."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from maumau_protocol.codec import MAX_NUMBER, ProtocolError, read, unpack
from maumau_protocol.views import RoundInfo, Score

from ..game.record import Record
from .schema import (
    DATABASE,
    MIGRATIONS,
    StoreError,
    damaged,
    migrated_copy,
    open_to_read,
    version_of,
)

# A round that ends this long after the one before begins a new evening.
EVENING_GAP_SECONDS = 6 * 60 * 60

_INFO = "number, table_name, ended, players, winner"


class History:
    def __init__(self, db: sqlite3.Connection, clock: Callable[[], float] = time.time) -> None:
        self.db = db
        self.clock = clock

    def evening(self) -> int:
        """The number of the evening that a round ending now belongs to."""
        query = "SELECT evening, ended FROM rounds ORDER BY number DESC LIMIT 1"
        evening, ended = self.db.execute(query).fetchone() or (0, -EVENING_GAP_SECONDS)
        return int(evening + (self.clock() - ended >= EVENING_GAP_SECONDS))

    def scores(self, all_time: bool) -> tuple[Score, ...]:
        # With max(), SQLite takes the name as it was spelled on the latest evening.
        rows = self.db.execute(
            "SELECT name, bot, sum(rounds) r, sum(wins) w, sum(points) p, sum(missed_calls), "
            "max(evening) FROM scores WHERE evening >= ? GROUP BY key, bot "
            "ORDER BY w DESC, 1.0 * p / r, key",
            [0 if all_time else self.evening()],
        )
        return tuple(Score(name, bool(bot), *figures) for name, bot, *figures, _ in rows)

    def rounds(self, before: int | None, limit: int) -> tuple[RoundInfo, ...]:
        query = f"SELECT {_INFO} FROM rounds WHERE number < ? ORDER BY number DESC LIMIT ?"
        rows = self.db.execute(query, [MAX_NUMBER if before is None else before, limit])
        return tuple(RoundInfo(*row) for row in rows)

    def round(self, number: int) -> tuple[RoundInfo, Record] | None:
        return next(self._records("WHERE number = ?", number), None)

    def records(self) -> Iterator[tuple[RoundInfo, Record]]:
        return self._records("ORDER BY number")

    def _records(self, clause: str, *values: int) -> Iterator[tuple[RoundInfo, Record]]:
        for *info, blob in self.db.execute(f"SELECT {_INFO}, record FROM rounds {clause}", values):
            yield RoundInfo(*info), read(Record, unpack(blob))


@contextmanager
def history_in(folder: Path) -> Iterator[History]:
    """Never writes. Whatever is wrong with the database becomes a StoreError."""
    path = folder / DATABASE
    if not path.is_file():
        raise StoreError(
            f"There is no {DATABASE} in {folder}: name the server's folder with --data."
        )
    try:
        with closing(open_to_read(path)) as db:
            version = version_of(db, path)
            current = db if version == len(MIGRATIONS) else migrated_copy(db, version)
            with closing(current):
                yield History(current)
    except (sqlite3.Error, ProtocolError) as error:
        raise damaged(path, error) from None
