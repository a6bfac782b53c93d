"""Who sits with whom in a stage, and how many go on."""

import math
import random
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import permutations
from typing import TypeVar

T = TypeVar("T")

_SEARCH_EFFORT = 50_000  # Pairs of players to look at, so that the players do not wait for long.
_WORSE_THAN_ANY_REPEATS = 1000


def split(players: Sequence[T], table_size: int) -> list[list[T]]:
    """Tables whose sizes differ by at most one, with nobody alone."""
    tables = min(math.ceil(len(players) / table_size), len(players) // 2)
    return [list(players[first::tables]) for first in range(tables)]


def going_through(tables: Sequence[Sequence[object]], table_size: int) -> int:
    """How many of each table go on: half a full table, but never a whole one."""
    if len(tables) == 1:
        return 1
    return min(table_size // 2, min(map(len, tables)) - 1)


def by_standing(
    ranked: Sequence[str],
    sizes: Sequence[int],
    met: Iterable[Sequence[str]],
    rng: random.Random,
    had_bye: Collection[str] = (),
) -> list[list[str]]:
    """Tables of neighbours in the standings, with players swapped to avoid repeated opponents.

    `met` is the tables so far. Those in `had_bye` keep clear of the smaller tables, where bots fill
    up. Where no single swap helps, a few are tried at random.
    """
    plan, numbers = _Plan(sizes), {name: number for number, name in enumerate(ranked)}
    for group in met:
        plan.have_met([numbers[name] for name in group if name in numbers])
    for name in had_bye:
        plan.avoid(numbers[name], [n for n, size in enumerate(sizes) if size < max(sizes)])
    fewest, best = math.inf, plan.table
    for _ in range(max(1, _SEARCH_EFFORT // len(ranked) ** 2)):
        plan.improve()
        if (repeats := sum(map(plan.repeats, plan.players))) < fewest:
            fewest, best = repeats, list(plan.table)
        if not repeats:
            break
        plan.swap(rng.choice(list(filter(plan.repeats, plan.players))), rng.choice(plan.players))
    tables: list[list[str]] = [[] for _ in sizes]
    for name, table in zip(ranked, best, strict=True):
        tables[table].append(name)
    return tables


class _Plan:
    """A seating that is being improved. A player's number is their index in the standings."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.table = [table for table, size in enumerate(sizes) for _ in range(size)]
        self.players = range(len(self.table))
        self._meetings: list[Counter[int]] = [Counter() for _ in self.players]
        # How many earlier meetings each player would find at each table.
        self._known = [[0] * len(sizes) for _ in self.players]

    def have_met(self, group: Sequence[int]) -> None:
        for one, other in permutations(group, 2):
            self._meetings[one][other] += 1
            self._known[one][self.table[other]] += 1

    def avoid(self, player: int, tables: Iterable[int]) -> None:
        for table in tables:
            self._known[player][table] += _WORSE_THAN_ANY_REPEATS

    def repeats(self, player: int) -> int:
        return self._known[player][self.table[player]]

    def improve(self) -> None:
        """Swap players for as long as that avoids repeated opponents.

        The lowest in the standings move first, so that the leaders tend to stay together.
        """
        improved = True
        while improved:
            improved = False
            for player in filter(self.repeats, reversed(self.players)):
                nearest = sorted(self.players, key=lambda other: abs(other - player))
                other = next((o for o in nearest if self._gain(player, o) > 0), None)
                if other is not None:
                    self.swap(player, other)
                    improved = True

    def _gain(self, one: int, other: int) -> int:
        here, there = self.table[one], self.table[other]
        if here == there:
            return 0
        mine, theirs = self._known[one], self._known[other]
        # The two do not meet each other at their new tables, so those meetings do not count.
        parted = 2 * self._meetings[one].get(other, 0)
        return mine[here] + theirs[there] - mine[there] - theirs[here] + parted

    def swap(self, one: int, other: int) -> None:
        for player, table in ((one, self.table[other]), (other, self.table[one])):
            for opponent, meetings in self._meetings[player].items():
                self._known[opponent][self.table[player]] -= meetings
                self._known[opponent][table] += meetings
            self.table[player] = table
