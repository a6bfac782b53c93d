"""Finished rounds, parties and leaderboards: what is written about them, and reading it back.

A *line* is a row of the leaderboards, and `owners` says which players' results go to it. It is
called by its first owner's name, with a number if that is taken: "Ann (2)". A line without an
owner dates from before results had one, and goes to whoever first comes with its name.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from maumau_protocol.codec import MAX_NUMBER, pack, read
from maumau_protocol.replies import Results
from maumau_protocol.requests import BOT_LEVELS
from maumau_protocol.text import name_key
from maumau_protocol.views import PartyInfo, RoundInfo, Score, Versus

from ..awards import Feats, Line, results
from ..game.record import Record
from ..saved_format import ALL_TIME, Finished, Player
from .errors import StoreError, fields_in
from .migrations import DATABASE
from .opening import open_to_read

# Unless a party has a title, a round that ends this long after the last begins a new one.
PARTY_GAP_SECONDS = 6 * 60 * 60
_INFO = "number, table_name, ended, players, winner"
# Hiding "Ann" also hides "Ann (2)".
_NUMBERED = "SELECT key FROM owners WHERE name IN hidden AND instr(key, name || ' (') = 1"
_SHOWN = f"key NOT IN (SELECT key FROM hidden UNION {_NUMBERED})"
_ADD_UP = (
    "ON CONFLICT (evening, key, bot) DO UPDATE SET name = excluded.name, "
    "rounds = rounds + excluded.rounds, wins = wins + excluded.wins, "
    "points = points + excluded.points, missed_calls = missed_calls + excluded.missed_calls, "
    "match_wins = match_wins + excluded.match_wins"
)


class History:
    """In the database a party's number is called `evening`."""

    def __init__(self, db: sqlite3.Connection, clock: Callable[[], float] = time.time) -> None:
        self.db = db
        self.clock = clock

    def _one(self, query: str, *values: object) -> Any:
        return (self.db.execute(query, values).fetchone() or [None])[0]

    def party(self) -> int:
        """The number of the party that a round ending now belongs to."""
        query = "SELECT evening, title, began, ended FROM parties ORDER BY evening DESC LIMIT 1"
        party, title, began, closed = self.db.execute(query).fetchone() or (0, "", 0, True)
        if closed:
            return int(party + 1)
        newest = "SELECT evening, ended FROM rounds ORDER BY number DESC LIMIT 1"
        ended = self._one(f"SELECT ended FROM ({newest}) WHERE evening = ?", party)
        # Either way round, or one round under a clock that is years ahead would never end it.
        goes_on = title or abs(self.clock() - (ended or began)) < PARTY_GAP_SECONDS
        return int(party if goes_on else party + 1)

    def just_ended(self) -> int | None:
        """The party that an organiser has ended, for some hours or until the next has a round."""
        last = "SELECT evening, ended FROM parties ORDER BY evening DESC LIMIT 1"
        query = f"SELECT evening FROM ({last}) WHERE abs(? - ended) < {PARTY_GAP_SECONDS}"
        party: int | None = self._one(query, self.clock())
        return party

    def present_party(self) -> int:
        """The one whose leaderboard people expect to see."""
        return self.just_ended() or self.party()

    def results(self, party: PartyInfo, limit: int) -> Results:
        people = [score for score in self.scores(party.number) if not score.bot][:limit]
        lines = [Line(score, self._feats(party.number, name_key(score.name))) for score in people]
        return results(party, self._rounds_in(party.number), lines)

    def _rounds_in(self, party: int) -> int:
        return self._one("SELECT rounds FROM parties WHERE evening = ?", party) or 0

    def _feats(self, party: int, key: str) -> Feats:
        blob = self._one("SELECT feats FROM feats WHERE evening = ? AND key = ?", party, key)
        return read(Feats, fields_in(blob)) if blob else Feats()

    def parties(self, limit: int = -1) -> tuple[PartyInfo, ...]:
        """Newest first. One without a title is among them from its first round."""
        champions = f"SELECT name FROM champions WHERE evening = ? AND {_SHOWN} LIMIT 50"
        rows = self.db.execute(
            "SELECT evening, title, began FROM parties ORDER BY evening DESC LIMIT ?", [limit]
        )
        return tuple(
            PartyInfo(n, title, began, tuple(name for (name,) in self.db.execute(champions, [n])))
            for n, title, began in rows.fetchall()
        )

    def scores(self, party: int, limit: int = -1) -> tuple[Score, ...]:
        rows = self.db.execute(
            "SELECT name, bot, rounds, wins, points, missed_calls, match_wins FROM scores "
            f"WHERE evening = ? AND {_SHOWN} "
            "ORDER BY wins DESC, 1.0 * points / rounds, key LIMIT ?",
            [party, limit],
        )
        return tuple([Score(name, bool(bot), *figures) for name, bot, *figures in rows])

    def line_named(self, name: str, bots: bool = True) -> str | None:
        """The name as the leaderboard spells it, if it is there."""
        query = "SELECT name FROM scores WHERE evening = ? AND key = ? AND bot <= ? ORDER BY bot"
        line: str | None = self._one(query, ALL_TIME, name_key(name), bots)
        return line

    def line_of(self, player: Player) -> str | None:
        query = "SELECT line FROM owners WHERE token_hash = ? AND name = ?"
        line: str | None = self._one(query, player.token_hash, name_key(player.name))
        return line

    def versus(self, line: str) -> tuple[Versus, ...]:
        query = "SELECT level, rounds, wins, streak, best_streak FROM versus WHERE key = ?"
        return tuple(Versus(*row) for row in self.db.execute(query, [name_key(line)]))

    def rounds(self, before: int | None, limit: int) -> tuple[RoundInfo, ...]:
        query = f"SELECT {_INFO} FROM rounds WHERE number < ? ORDER BY number DESC LIMIT ?"
        rows = self.db.execute(query, [MAX_NUMBER if before is None else before, limit])
        return tuple(RoundInfo(*row) for row in rows)

    def round(self, number: int) -> tuple[RoundInfo, Record] | None:
        return next(self.records(f"WHERE number = {number:d}"), None)

    def records(self, which: str = "ORDER BY number") -> Iterator[tuple[RoundInfo, Record]]:
        for *info, blob in self.db.execute(f"SELECT {_INFO}, record FROM rounds {which}"):
            yield RoundInfo(*info), read(Record, fields_in(blob))


class HistoryWriter(History):
    """Its methods are steps of the store's commit."""

    def _run(self, statement: str, *values: object) -> None:
        self.db.execute(statement, values)

    def _begin_party(self) -> int:
        party = self.party()
        self._run(
            "INSERT OR IGNORE INTO parties VALUES (?, '', ?, NULL, 0)", party, int(self.clock())
        )
        return party

    def _write_round(self, round: Finished) -> None:
        party = self._begin_party()
        info = round.number, round.table, int(self.clock()), len(round.seats), round.winner, party
        self._run("INSERT INTO rounds VALUES (?,?,?,?,?,?,?)", *info, pack(round.record))
        self._run("UPDATE parties SET rounds = rounds + 1 WHERE evening = ?", party)
        number = self._rounds_in(party)
        bots = [seat.bot for seat in round.seats if seat.bot]
        for score in round.scores:
            line = self._line_for(score.seat.player)
            key, is_bot = name_key(line), score.seat.bot is not None
            for period in (party, ALL_TIME):
                self._run(
                    f"INSERT INTO scores VALUES (?,?,?,?,1,?,?,?,0) {_ADD_UP}",
                    *(period, key, is_bot, line, score.won, score.points, score.feats.missed_calls),
                )
            if not is_bot:
                self._add_feats(party, key, replace(score.feats, won=(number,) * score.won))
            if not is_bot and len(bots) == len(round.seats) - 1:
                self._run(
                    "INSERT INTO versus SELECT ?, ?, 1, won, won, won FROM (SELECT ? won) WHERE 1 "
                    "ON CONFLICT (key, level) DO UPDATE SET rounds = rounds + 1, "
                    "wins = wins + excluded.wins, streak = (streak + 1) * excluded.wins, "
                    "best_streak = max(best_streak, (streak + 1) * excluded.wins)",
                    *(key, max(bots, key=BOT_LEVELS.index), score.won),
                )

    def _add_feats(self, party: int, key: str, feats: Feats) -> None:
        total = pack(self._feats(party, key).plus(feats))
        self._run("INSERT OR REPLACE INTO feats VALUES (?,?,?)", party, key, total)

    def _end_party(self) -> None:
        party = self.just_ended() or self._begin_party()
        self._run("UPDATE parties SET ended = ? WHERE evening = ?", int(self.clock()), party)

    def _write_match_win(self, player: Player) -> None:
        self._run(
            "UPDATE scores SET match_wins = match_wins + 1 "
            "WHERE evening IN (?, ?) AND key = ? AND bot = ?",
            *(ALL_TIME, self.party(), name_key(self._line_for(player)), not player.token_hash),
        )

    def _write_champion(self, player: Player) -> None:
        line = self._line_for(player)
        self._run("INSERT INTO champions VALUES (?,?,?)", self._begin_party(), name_key(line), line)

    # Whose line is whose

    def _has_owner(self, line: str) -> bool:
        return bool(self._one("SELECT 1 FROM owners WHERE key = ?", name_key(line)))

    def _line_for(self, player: Player) -> str:
        """Makes one if need be. All bots of one name share a line."""
        line = self.line_of(player) if player.token_hash else player.name
        if line is None:
            line, numbered = player.name, (f"{player.name} ({n})" for n in count(2))
            if self._has_owner(line):
                line = next(n for n in numbered if not (self._has_owner(n) or self.line_named(n)))
            self._give(line, player)
        return line

    def _give(self, line: str, player: Player) -> None:
        owner = player.token_hash, name_key(player.name)
        self._run("INSERT OR REPLACE INTO owners VALUES (?,?,?,?)", *owner, name_key(line), line)

    def _claim_old_line(self, player: Player) -> None:
        line = self.line_named(player.name)
        if line and not self._has_owner(line) and not self.line_of(player):
            self._give(line, player)

    def _carry_results(self, old: Player, token_hash: str) -> None:
        new = replace(old, token_hash=token_hash)
        if line := self.line_of(old):
            if own := self.line_of(new):
                self._merge(own, line)
            self._give(line, new)

    def _merge(self, line: str, into: str) -> None:
        old, new = name_key(line), name_key(into)
        if old == new:
            return
        for statement in (
            "INSERT INTO scores SELECT evening, ?2, 0, ?3, rounds, wins, points, missed_calls, "
            f"match_wins FROM scores WHERE key = ?1 AND NOT bot {_ADD_UP}",
            "UPDATE champions SET key = ?2, name = ?3 WHERE key = ?1",
            "UPDATE owners SET key = ?2, line = ?3 WHERE key = ?1",
        ):
            self._run(statement, old, new, into)
        self._run(
            "INSERT INTO versus SELECT ?, level, rounds, wins, streak, best_streak FROM versus "
            "WHERE key = ? ON CONFLICT (key, level) DO UPDATE SET "
            "rounds = rounds + excluded.rounds, wins = wins + excluded.wins, "
            "best_streak = max(best_streak, excluded.best_streak)",
            *(new, old),
        )
        self._run("DELETE FROM scores WHERE key = ? AND NOT bot", old)
        self._run("DELETE FROM versus WHERE key = ?", old)
        for (party,) in self.db.execute(
            "SELECT evening FROM feats WHERE key = ?", [old]
        ).fetchall():
            self._add_feats(party, new, self._feats(party, old))
        self._run("DELETE FROM feats WHERE key = ?", old)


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
