"""Turning an order into places. Every contest does this in the same way."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, TypeVar

T = TypeVar("T")


def with_places(contestants: Iterable[T], key: Callable[[T], Any]) -> list[tuple[int, T]]:
    """Lowest key first. Equals keep their order and share a place, as in 1, 2, 2, 4."""
    placed: list[tuple[int, T]] = []
    for _, equals in groupby(sorted(contestants, key=key), key):
        place = len(placed) + 1
        placed += [(place, contestant) for contestant in equals]
    return placed
