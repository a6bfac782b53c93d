"""Storing finished rounds, matches and tournaments, each on its player's line of the board."""

from dataclasses import replace
from itertools import count

from maumau_protocol.codec import pack
from maumau_protocol.requests import BOT_LEVELS
from maumau_protocol.text import name_key

from ..player_stats import PlayerStats
from ..saved_format import ALL_TIME, Finished, MatchWon, Player, RoundScore, TournamentFinished
from .history import History

_FIGURES = ("rounds", "wins", "points", "missed_calls", "match_wins", "stars")
_ADD_UP = "ON CONFLICT (evening, key, bot) DO UPDATE SET name = excluded.name, " + ", ".join(
    f"{figure} = {figure} + excluded.{figure}" for figure in _FIGURES
)


class HistoryWriter(History):
    """Its methods are steps of the store's commit."""

    def _run(self, statement: str, *values: object) -> None:
        self.db.execute(statement, values)

    def _begin_party(self) -> int:
        """Gives the present party a row, if it has none yet. Returns its number."""
        party, now = self.party(), int(self.clock())
        self._run("INSERT OR IGNORE INTO parties VALUES (?, '', ?, NULL, 0)", party, now)
        return party

    def _end_party(self) -> None:
        party = self.just_ended() or self._begin_party()
        self._run("UPDATE parties SET ended = ? WHERE evening = ?", int(self.clock()), party)

    # Rounds

    def _write_round(self, round: Finished) -> None:
        party = self._begin_party()
        info = round.number, round.table, int(self.clock()), len(round.seats), round.winner, party
        self._run("INSERT INTO rounds VALUES (?,?,?,?,?,?,?)", *info, pack(round.record))
        self._run("UPDATE parties SET rounds = rounds + 1 WHERE evening = ?", party)
        number = self._rounds_in(party)
        bot_levels = [seat.bot for seat in round.seats if seat.bot]
        people = sum(not score.seat.bot for score in round.scores)
        for score in round.scores:
            line = self._line_for(score.seat.player)
            self._add_score(party, line, score)
            if score.seat.bot:
                continue
            stats = score.stats if people > 1 else PlayerStats()  # No awards for beating bots.
            stats = replace(
                stats, won=(number,) if score.won else (), stars=(number,) * score.stars
            )
            self._add_stats(party, name_key(line), stats)
            if len(bot_levels) == len(round.seats) - 1:
                self._add_round_against_bots(line, max(bot_levels, key=BOT_LEVELS.index), score.won)

    def _add_score(self, party: int, line: str, score: RoundScore) -> None:
        whose = name_key(line), score.seat.bot is not None, line
        figures = 1, score.won, score.points, score.stats.missed_calls, 0, score.stars
        for period in (party, ALL_TIME):
            insert = f"INSERT INTO scores VALUES (?,?,?,?,?,?,?,?,?,?) {_ADD_UP}"
            self._run(insert, period, *whose, *figures)

    def _add_stats(self, party: int, key: str, stats: PlayerStats) -> None:
        total = pack(self._stats(party, key).plus(stats))
        self._run("INSERT OR REPLACE INTO feats VALUES (?,?,?)", party, key, total)

    def _add_round_against_bots(self, line: str, level: str, won: bool) -> None:
        self._run(
            "INSERT INTO versus VALUES (?, ?, 1, ?, ?, ?) "
            "ON CONFLICT (key, level) DO UPDATE SET rounds = rounds + 1, "
            "wins = wins + excluded.wins, streak = (streak + 1) * excluded.wins, "
            "best_streak = max(best_streak, (streak + 1) * excluded.wins)",
            *(name_key(line), level, won, won, won),
        )

    # Matches and tournaments

    def _write_match_win(self, win: MatchWon) -> None:
        party, line, is_bot = self.party(), self._line_for(win.player), not win.player.token_hash
        self._run(
            "UPDATE scores SET match_wins = match_wins + 1 "
            "WHERE evening IN (?, ?) AND key = ? AND bot = ?",
            *(ALL_TIME, party, name_key(line), is_bot),
        )
        if win.against_people and not is_bot:
            # A match's row in `places` has the number of matches won as its figure.
            insert = "INSERT INTO places VALUES (?, 0, 'match', ?, ?, 1, 1, 0)"
            self._run(insert, party, name_key(line), line)

    def _write_tournament(self, finished: TournamentFinished) -> None:
        party = self._begin_party()
        contest = self._one("SELECT coalesce(max(contest), 0) + 1 FROM places")
        for player, place in zip(finished.players, finished.places, strict=True):
            line = self._line_for(player)
            self._run(
                "INSERT INTO places VALUES (?,?,?,?,?,?,?,?)",
                *(party, contest, finished.format, name_key(line), line),
                *(place.place, place.figure, place.withdrawn),
            )

    # Whose line is whose

    def _has_owner(self, line: str) -> bool:
        return bool(self._one("SELECT 1 FROM owners WHERE key = ?", name_key(line)))

    def _line_for(self, player: Player) -> str:
        """The player's line, which is made if they have none. All bots of one name share one."""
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
        """Gives a player's results to their new token, when they change computers."""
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
            f"INSERT INTO scores SELECT evening, ?2, 0, ?3, {', '.join(_FIGURES)} FROM scores "
            f"WHERE key = ?1 AND NOT bot {_ADD_UP}",
            "UPDATE places SET key = ?2, name = ?3 WHERE key = ?1",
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
        parties = self.db.execute("SELECT evening FROM feats WHERE key = ?", [old]).fetchall()
        for (party,) in parties:
            self._add_stats(party, new, self._stats(party, old))
        self._run("DELETE FROM feats WHERE key = ?", old)
