"""Reading finished rounds, parties and leaderboards. `history_writer` stores them.

A *line* is a row of the leaderboards, and `owners` says which players' results go to it. It is
called by its first owner's name, with a number if that is taken: "Ann (2)". A line without an
owner dates from before results had one, and goes to whoever first comes with its name.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from maumau_protocol.codec import MAX_NUMBER, read
from maumau_protocol.replies import Results
from maumau_protocol.text import name_key
from maumau_protocol.views import (
    MatchWinner,
    PartyInfo,
    RoundInfo,
    Score,
    TournamentPlace,
    TournamentResult,
    Versus,
)

from ..game.record import Record
from ..party_results import awards, chart_steps, placing, with_party_places
from ..player_stats import PlayerStats
from ..saved_format import ALL_TIME, Player
from .errors import StoreError, fields_in
from .migrations import DATABASE
from .opening import open_to_read

# Unless a party has a title, a round that ends this long after the last begins a new one.
PARTY_GAP_SECONDS = 6 * 60 * 60
_INFO = "number, table_name, ended, players, winner"
# Hiding "Ann" also hides "Ann (2)".
_NUMBERED = "SELECT key FROM owners WHERE name IN hidden AND instr(key, name || ' (') = 1"
_SHOWN = f"key NOT IN (SELECT key FROM hidden UNION {_NUMBERED})"
_TOURNAMENTS_LISTED = 20
_MATCH_WINNERS_LISTED = 200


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

    def missed_ending(self, player: Player) -> int | None:
        """A party that ended in the last few hours, if the player has a result in it and has not
        arrived since. The next party may have begun meanwhile.
        """
        party: int | None = self._one(
            "SELECT max(evening) FROM parties JOIN scores USING (evening) "
            f"WHERE abs(? - ended) < {PARTY_GAP_SECONDS} AND key = ? AND NOT bot AND NOT EXISTS "
            "(SELECT 1 FROM arrivals WHERE token_hash = ? AND at >= ended + 1)",
            self.clock(),
            name_key(self.line_of(player) or ""),
            player.token_hash,
        )
        return party

    def present_party(self) -> int:
        """The one whose leaderboard people expect to see."""
        return self.just_ended() or self.party()

    def results(self, party: PartyInfo, limit: int) -> Results:
        people = [score for score in self.scores(party.number) if not score.bot][:limit]
        stats = [self._stats(party.number, name_key(score.name)) for score in people]
        steps = chart_steps(self._rounds_in(party.number))
        standings = tuple(placing(*pair, steps) for pair in zip(people, stats, strict=True))
        return Results(
            party=party,
            standings=standings,
            awards=awards(standings, stats),
            steps=steps,
            tournaments=self.tournaments(party.number),
            match_winners=self._match_winners(party.number),
            over=party.number != self.party(),
        )

    def tournaments(self, party: int) -> tuple[TournamentResult, ...]:
        """Oldest first. A hidden name leaves its place empty."""
        rows = self.db.execute(
            "SELECT contest, kind, name, place, figure, withdrawn FROM places "
            f"WHERE evening = ? AND kind != 'match' AND {_SHOWN} ORDER BY rowid",
            [party],
        )
        found = []
        for (_, kind), own_rows in groupby(rows, key=lambda row: row[:2]):
            places = (
                TournamentPlace(name, place, figure, bool(withdrawn))
                for _, _, name, place, figure, withdrawn in own_rows
            )
            found.append(TournamentResult(kind, tuple(places)))
        return tuple(found[-_TOURNAMENTS_LISTED:])

    def _match_winners(self, party: int) -> tuple[MatchWinner, ...]:
        rows = self.db.execute(
            "SELECT name, sum(figure) won FROM places "
            f"WHERE evening = ? AND kind = 'match' AND {_SHOWN} "
            "GROUP BY key ORDER BY won DESC, key LIMIT ?",
            [party, _MATCH_WINNERS_LISTED],
        )
        return tuple(MatchWinner(*row) for row in rows)

    def _rounds_in(self, party: int) -> int:
        return self._one("SELECT rounds FROM parties WHERE evening = ?", party) or 0

    def _stats(self, party: int, key: str) -> PlayerStats:
        blob = self._one("SELECT feats FROM feats WHERE evening = ? AND key = ?", party, key)
        return read(PlayerStats, fields_in(blob)) if blob else PlayerStats()

    def parties(self, limit: int = -1) -> tuple[PartyInfo, ...]:
        """Newest first. One without a title is among them from its first round."""
        champions = (
            "SELECT name FROM places "
            f"WHERE evening = ? AND place = 1 AND kind != 'match' AND {_SHOWN} LIMIT 50"
        )
        rows = self.db.execute(
            "SELECT evening, title, began FROM parties ORDER BY evening DESC LIMIT ?", [limit]
        )
        return tuple(
            PartyInfo(n, title, began, tuple(name for (name,) in self.db.execute(champions, [n])))
            for n, title, began in rows.fetchall()
        )

    def scores(self, party: int, limit: int = -1) -> tuple[Score, ...]:
        # The database sorts too, but only so that `limit` keeps the best.
        rows = self.db.execute(
            "SELECT name, bot, rounds, wins, points, missed_calls, match_wins, stars FROM scores "
            f"WHERE evening = ? AND {_SHOWN} "
            "ORDER BY stars DESC, wins DESC, 1.0 * points / rounds, key LIMIT ?",
            [party, limit],
        )
        return with_party_places([Score(name, bool(bot), *rest) for name, bot, *rest in rows])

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
