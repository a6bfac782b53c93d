"""Who has won a party: its places, its awards, and how the stars added up over its rounds."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from maumau_protocol.codes import AwardKind
from maumau_protocol.views import Award, Placing, Score

from .places import with_places
from .player_stats import PlayerStats

_MOST_AWARDS = 6
_MOST_AWARDS_EACH = 2
_CHART_STEPS = 24
# The kinds of award, best first, each with the least figure that is worth telling.
_AWARD_MINIMUMS: dict[AwardKind, int] = {
    "comeback": 1,
    "chain": 2,
    "hit": 4,
    "dealt_out": 4,
    "drawn": 10,
    "near_misses": 1,
    "missed_calls": 1,
    "wishes": 2,
    "skipped": 2,
    "rounds": 5,
}


def with_party_places(board: Sequence[Score]) -> tuple[Score, ...]:
    """The one order of a leaderboard: stars, then wins, then the fewest penalty points a round.

    Bots are listed among the people, but take no place from them.
    """

    def order(score: Score) -> tuple[int, int, Fraction]:
        return -score.stars, -score.wins, Fraction(score.points, score.rounds)

    people = [score for score in board if not score.bot]
    places = {score: place for place, score in with_places(people, order)}
    return tuple(replace(score, place=places.get(score)) for score in sorted(board, key=order))


def chart_steps(rounds: int) -> tuple[int, ...]:
    """Divides a party's rounds into stretches. Gives the number played after each."""
    count = min(rounds, _CHART_STEPS)
    return tuple(rounds * step // count for step in range(1, count + 1))


def placing(score: Score, stats: PlayerStats, steps: Sequence[int]) -> Placing:
    assert score.place, "only people are in a party's results"
    return Placing(
        place=score.place,
        score=score,
        progress=tuple(bisect_right(stats.won, step) for step in steps),
        stars=tuple(bisect_right(stats.stars, step) for step in steps),
    )


def awards(standings: Sequence[Placing], stats: Sequence[PlayerStats]) -> tuple[Award, ...]:
    """The best that have been earned, spread over as many people as possible.

    `stats` is in the order of the standings. Whoever came last is served first.
    """
    earned = list(_earned_awards(stats))
    last_first = sorted(earned, key=lambda a: standings[a.line].place != standings[-1].place)
    chosen: list[Award] = []
    held: Counter[int] = Counter()
    for most in range(1, _MOST_AWARDS_EACH + 1):
        for award in last_first:
            if award not in chosen and held[award.line] < most and len(chosen) < _MOST_AWARDS:
                chosen.append(award)
                held[award.line] += 1
    return tuple(award for award in earned if award in chosen)


def _earned_awards(stats: Sequence[PlayerStats]) -> Iterator[Award]:
    """An award is earned only by someone who is ahead of everyone else in it."""
    for kind, minimum in _AWARD_MINIMUMS.items():
        figures = [getattr(own, kind) for own in stats]
        best = max(figures, default=0)
        if len(figures) > 1 and best >= minimum and figures.count(best) == 1:
            yield Award(kind, line=figures.index(best), count=best)
