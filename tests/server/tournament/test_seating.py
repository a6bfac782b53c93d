import random
from collections import Counter
from itertools import combinations

import pytest

from maumau_server.tournament.seating import by_standing, going_through, split


def repeats(stages):
    met = Counter(pair for tables in stages for t in tables for pair in combinations(sorted(t), 2))
    return sum(count - 1 for count in met.values())


@pytest.mark.parametrize(
    ("count", "size", "stages", "fewest"),
    [(16, 4, 3, 0), (9, 3, 3, 0), (8, 2, 5, 0), (200, 4, 10, 0), (8, 4, 2, 4), (12, 4, 2, 3)],
)
def test_opponents_repeat_as_little_as_possible(count, size, stages, fewest):
    rng, names, played = random.Random(count), [f"P{n}" for n in range(count)], []
    sizes = list(map(len, split(names, size)))
    for _ in range(stages):
        rng.shuffle(names)
        met = [table for tables in played for table in tables]
        played.append(by_standing(names, sizes, met, rng))
        assert list(map(len, played[-1])) == sizes
    assert repeats(played) == fewest


def test_tables_go_by_standing_as_far_as_that_allows():
    tables = by_standing(list("abcdefgh"), [2] * 4, ["gh"], random.Random(0))
    assert list(map("".join, tables)) == ["ab", "cd", "eh", "fg"]


@pytest.mark.parametrize("size", range(2, 13))
def test_any_number_is_seated_evenly_and_comes_down_to_one_final(size):
    for entrants in range(2, 201):
        players = entrants
        while players > 1:
            tables = split(range(players), size)
            sizes = [len(table) for table in tables]
            assert sorted(p for table in tables for p in table) == list(range(players))
            assert 2 <= min(sizes) <= max(sizes) <= min(min(sizes) + 1, max(size, 3))
            assert 1 <= going_through(tables, size) < min(sizes)
            players = going_through(tables, size) * len(tables)
        assert len(tables) == 1


@pytest.mark.parametrize(
    ("sizes", "full", "through"),
    [([4], 4, 1), ([4, 4], 4, 2), ([6, 6], 6, 3), ([3, 2], 4, 1), ([4, 3], 6, 2)],
)
def test_half_a_full_table_goes_on_but_never_a_whole_one(sizes, full, through):
    assert going_through(list(map(range, sizes)), full) == through


def test_whoever_had_a_bye_keeps_clear_of_the_small_table():
    assert by_standing("abc", [2, 1], [], random.Random(0), had_bye="c") == [["a", "c"], ["b"]]
