"""The running score of a table, and when it makes a winner."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from maumau_protocol.events import Drew
from maumau_protocol.rules import Rules
from maumau_protocol.rules.ranking import rank_key
from maumau_protocol.text import name_key
from maumau_protocol.views import Score, Settings, SheetLine

from ..game.round import Round
from ..saved_format import Tally
from .seating import Seat

LEAVERS_REMEMBERED = 100
SHEET_LINES = 20


def leaderboard_lines(round: Round, players: Sequence[Seat], points: Sequence[int]) -> list[Score]:
    missed = Counter(
        event.seat
        for event in round.history
        if isinstance(event, Drew) and event.why == "missed_call"
    )
    return [
        Score(seat.name, seat.bot is not None, 1, int(n == round.winner), points[n], missed[n])
        for n, seat in enumerate(players)
    ]


@dataclass(slots=True)
class Match:
    played: int = 0
    tallies: dict[str, Tally] = field(default_factory=dict)  # Kept for leavers, who may return.
    winners: tuple[str, ...] = ()
    sheet: tuple[SheetLine, ...] = ()

    def tally(self, name: str) -> Tally:
        return self.tallies.get(name_key(name)) or Tally(name)

    def put(self, tally: Tally) -> None:
        self.tallies.pop(name_key(tally.name), None)  # The latest go last.
        self.tallies[name_key(tally.name)] = tally

    def score(self, players: tuple[str, ...], winner: int, points: tuple[int, ...]) -> None:
        self.played += 1
        for seat, name in enumerate(players):
            tally = self.tally(name)
            self.put(Tally(name, tally.wins + (seat == winner), tally.points + points[seat]))
        self._write_down(SheetLine(self.played, players[winner], points, players))

    def _write_down(self, line: SheetLine) -> None:
        """A line names its players only where they change, to keep updates small."""
        lines = list(self.sheet)
        if line.players == next((old.players for old in reversed(lines) if old.players), ()):
            line = replace(line, players=())
        if len(lines) == SHEET_LINES:
            lines[:2] = [replace(lines[1], players=lines[1].players or lines[0].players)]
        self.sheet = (*lines, line)

    def forget_leavers(self, seated: Iterable[str]) -> None:
        if len(self.tallies) > LEAVERS_REMEMBERED:
            here = set(map(name_key, seated))
            for key in [key for key in self.tallies if key not in here][:-LEAVERS_REMEMBERED]:
                del self.tallies[key]

    def handicap(self, players: Sequence[str], last_players: Sequence[str]) -> list[Tally]:
        """Whoever missed a round starts level with the worst who play on, so it never pays.

        Returns the tallies that this has raised.
        """
        stayed = set(players) & set(last_players)
        worst = max((self.tally(name).points for name in stayed), default=0)
        late = [self.tally(name) for name in players if name not in stayed]
        raised = [replace(tally, points=worst) for tally in late if tally.points < worst]
        for tally in raised:
            self.put(tally)
        return raised

    def ranking(self, names: Iterable[str], rules: Rules) -> list[Tally]:
        """Best first. Ties keep their order."""
        return sorted(map(self.tally, names), key=lambda t: rank_key(rules, t.wins, t.points))

    def has_run_out(self, settings: Settings, names: Iterable[str]) -> bool:
        limit = settings.match_points
        return 0 < settings.match_rounds <= self.played or (
            limit > 0 and any(self.tally(name).points >= limit for name in names)
        )

    def end(self, names: Iterable[str], rules: Rules) -> None:
        ranking = self.ranking(names, rules)
        self.winners = tuple(
            tally.name
            for tally in ranking
            if (tally.points, tally.wins) == (ranking[0].points, ranking[0].wins)
        )
