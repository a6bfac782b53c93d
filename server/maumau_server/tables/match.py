"""The running score of a table, and when it makes a winner."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from maumau_protocol.events import Drew
from maumau_protocol.text import name_key
from maumau_protocol.views import Score, Settings

from ..game.round import Round
from ..saved import Tally
from .seating import Seat


def charges(round: Round) -> tuple[int, ...]:
    """Penalty points per seat, such that leaving never pays.

    A leaver is charged for the hand they gave up, and no less than the worst hand that stayed.
    """
    points = round.points()
    worst, factor = max(points), 2 if round.doubled else 1
    for seat, worth in round.forfeited.items():
        points[seat] = max(worst, factor * worth)
    return tuple(points)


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

    def tally(self, name: str) -> Tally:
        return self.tallies.get(name_key(name)) or Tally(name)

    def put(self, tally: Tally) -> None:
        self.tallies[name_key(tally.name)] = tally

    def score(self, players: Sequence[str], winner: int, points: Sequence[int]) -> None:
        self.played += 1
        for seat, name in enumerate(players):
            tally = self.tally(name)
            self.put(Tally(name, tally.wins + (seat == winner), tally.points + points[seat]))

    def handicap(self, newcomers: Iterable[str]) -> None:
        """Whoever missed a round starts level with the worst, so sitting out never pays."""
        worst = max((tally.points for tally in self.tallies.values()), default=0)
        for name in newcomers:
            self.put(Tally(name, self.tally(name).wins, worst))

    def ranking(self, names: Iterable[str]) -> list[Tally]:
        """Fewest points first, then most wins; ties keep their order."""
        return sorted(map(self.tally, names), key=lambda tally: (tally.points, -tally.wins))

    def has_run_out(self, settings: Settings, names: Iterable[str]) -> bool:
        limit = settings.match_points
        return 0 < settings.match_rounds <= self.played or (
            limit > 0 and any(self.tally(name).points >= limit for name in names)
        )

    def end(self, names: Iterable[str]) -> None:
        ranking = self.ranking(names)
        self.winners = tuple(
            tally.name
            for tally in ranking
            if (tally.points, tally.wins) == (ranking[0].points, ranking[0].wins)
        )
