"""Who sits with whom in a stage, and how many go on."""

import math
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def split(players: Sequence[T], table_size: int) -> list[list[T]]:
    """Tables whose sizes differ by at most one, with nobody alone."""
    tables = min(math.ceil(len(players) / table_size), len(players) // 2)
    return [list(players[first::tables]) for first in range(tables)]


def going_through(tables: Sequence[Sequence[object]], table_size: int) -> int:
    """How many of each table go on: half a full table, but never a whole one."""
    if len(tables) == 1:
        return 1
    return min(table_size // 2, min(map(len, tables)) - 1)
