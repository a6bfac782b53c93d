"""Reading finished rounds, scores and parties."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from maumau_protocol.codec import MAX_NUMBER, read, unpack
from maumau_protocol.text import name_key
from maumau_protocol.views import PartyInfo, RoundInfo, Score

from ..game.actions import Action
from ..game.record import Record
from ..saved_format import ALL_TIME, StoredRound
from .errors import Damage, StoreError
from .migrations import DATABASE
from .opening import open_to_read

# Unless the party has a title, a round that ends this long after the last begins a new evening.
EVENING_GAP_SECONDS = 6 * 60 * 60

_INFO = "number, table_name, ended, players, winner"
_SHOWN = "key NOT IN (SELECT key FROM hidden)"


class History:
    def __init__(self, db: sqlite3.Connection, clock: Callable[[], float] = time.time) -> None:
        self.db = db
        self.clock = clock

    def evening(self) -> int:
        """The number of the party that a round ending now belongs to."""
        last = self.db.execute(
            "SELECT evening, title, (SELECT ended FROM rounds ORDER BY number DESC LIMIT 1), began "
            "FROM parties ORDER BY evening DESC LIMIT 1"
        ).fetchone()
        if last is None:
            return 1
        evening, title, ended, began = last
        goes_on = title or self.clock() - max(ended or 0, began) < EVENING_GAP_SECONDS
        return int(evening if goes_on else evening + 1)

    def scores(self, evening: int, limit: int = -1) -> tuple[Score, ...]:
        rows = self.db.execute(
            "SELECT name, bot, rounds, wins, points, missed_calls, match_wins FROM scores "
            f"WHERE evening = ? AND {_SHOWN} "
            "ORDER BY wins DESC, 1.0 * points / rounds, key LIMIT ?",
            [evening, limit],
        )
        return tuple([Score(name, bool(bot), *figures) for name, bot, *figures in rows])

    def scorer(self, name: str) -> str | None:
        """The name as the leaderboard spells it, if it is there."""
        query = "SELECT name FROM scores WHERE evening = ? AND key = ?"
        found = self.db.execute(query, [ALL_TIME, name_key(name)]).fetchone()
        return str(found[0]) if found else None

    def parties(self, limit: int = -1) -> tuple[PartyInfo, ...]:
        """Newest first. An evening is among them from its first round."""
        champions = f"SELECT name FROM champions WHERE evening = ? AND {_SHOWN} LIMIT 50"
        rows = self.db.execute("SELECT * FROM parties ORDER BY evening DESC LIMIT ?", [limit])
        return tuple(
            PartyInfo(n, title, began, tuple(name for (name,) in self.db.execute(champions, [n])))
            for n, title, began in rows.fetchall()
        )

    def rounds(self, before: int | None, limit: int) -> tuple[RoundInfo, ...]:
        query = f"SELECT {_INFO} FROM rounds WHERE number < ? ORDER BY number DESC LIMIT ?"
        rows = self.db.execute(query, [MAX_NUMBER if before is None else before, limit])
        return tuple(RoundInfo(*row) for row in rows)

    def round(self, number: int) -> StoredRound | None:
        for info, plain in self._rounds("WHERE number = ?", number):
            actions, start = plain["actions"], read(Record, plain | {"actions": []})
            return StoredRound(info, start, len(actions), (read(Action, a) for a in actions))
        return None

    def records(self) -> Iterator[tuple[RoundInfo, Record]]:
        return ((info, read(Record, plain)) for info, plain in self._rounds("ORDER BY number"))

    def _rounds(self, clause: str, *values: int) -> Iterator[tuple[RoundInfo, dict[str, Any]]]:
        for *info, blob in self.db.execute(f"SELECT {_INFO}, record FROM rounds {clause}", values):
            if not isinstance(blob, bytes):
                raise Damage(f"round {info[0]} has no record")
            yield RoundInfo(*info), unpack(blob)


@contextmanager
def history_in(folder: Path) -> Iterator[History]:
    """Never writes. Whatever is wrong with the database becomes a StoreError."""
    path = folder / DATABASE
    if not path.is_file():
        raise StoreError(
            f"There is no {DATABASE} in {folder}: name the server's folder with --data."
        )
    with open_to_read(path) as db:
        yield History(db)
