"""The two formats of a tournament: who sits with whom, who goes on, and the final places."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from maumau_protocol.views import LeagueStanding, TournamentPlace

from ..places import with_places
from ..saved_format import SavedStanding, SavedTournament
from .seating import by_standing, going_through, split

MAX_STAGES = 10


class Knockout:
    """The best of each table go on, until one table is left."""

    def takes_entries(self, state: SavedTournament) -> bool:
        return state.state == "open"

    def fewest_players(self, state: SavedTournament) -> int:
        return 2

    def seat(
        self, state: SavedTournament, names: Sequence[str], rng: random.Random
    ) -> list[list[str]]:
        return split(rng.sample(names, len(names)), state.table_size)

    def through(self, state: SavedTournament, groups: Sequence[Sequence[str]]) -> int:
        return going_through(groups, state.table_size)

    def table_name(self, stage: int, number: int, tables: int) -> str:
        if tables > 1:
            return f"Heat {stage}.{number}"
        return "Final" if number == 1 else f"Final {number}"

    def going_on(self, state: SavedTournament) -> list[str]:
        """Return who plays the next stage. With too few of them, the tournament is over."""
        stage = state.stages[-1]
        best = {
            standing.name for heat in stage.heats for standing in heat.standings[: stage.through]
        }
        return [person.name for person in state.remaining if person.name in best]

    def places(self, state: SavedTournament) -> list[TournamentPlace]:
        """Rank the players by the stage that they reached, and the finalists by their result."""
        order: dict[str, tuple[int, ...]] = {}
        last_played: dict[str, TournamentPlace] = {}
        for number, stage in enumerate(state.stages, 1):
            for heat in stage.heats:
                for index, line in enumerate(heat.standings):
                    went_on = index < stage.through and not line.withdrawn
                    at_table = 1 + sum(other.score > line.score for other in heat.standings)
                    in_final = at_table if len(stage.heats) == 1 else 0
                    order[line.name] = -number, not went_on, in_final
                    last_played[line.name] = TournamentPlace(line.name, 0, number, line.withdrawn)
        placed = with_places(order, order.__getitem__)
        return [replace(last_played[name], place=place) for place, name in placed]


def _still_in_league(state: SavedTournament) -> set[str]:
    if state.state == "running":
        return {player.name for player in state.remaining}
    last_lines = (line for heat in state.stages[-1].heats for line in heat.standings)
    return {line.name for line in last_lines if not line.withdrawn}


def _league_order(state: SavedTournament, row: LeagueStanding) -> tuple[int, ...]:
    cost = -row.points if state.rules.score == "collect" else row.points
    return row.withdrawn, not row.stages, -row.score, -row.wins, cost


def standings(state: SavedTournament) -> list[LeagueStanding]:
    """Return a league's standings from its finished heats: best first, and the withdrawn last."""
    playing = _still_in_league(state) if state.stages else set(state.entrants)
    lines: dict[str, list[SavedStanding]] = {name: [] for name in state.entrants}
    shares = dict.fromkeys(state.entrants, Fraction())
    for heat in (heat for stage in state.stages for heat in stage.heats if heat.done):
        # A saved share is rounded. A tie counts half, so the exact one is a multiple of this.
        step = Fraction(50, len(heat.standings) - 1)
        for line in heat.standings:
            if not line.bot:
                lines[line.name].append(line)
                shares[line.name] += round(line.score / step) * step
    rows = [
        LeagueStanding(
            name,
            score=round(shares[name]),
            wins=sum([line.wins for line in own]),
            points=sum([line.points for line in own]),
            stages=len(own),
            withdrawn=name not in playing,
        )
        for name, own in lines.items()
    ]
    return sorted(rows, key=partial(_league_order, state))


def _met_extra_bots(state: SavedTournament, names: Sequence[str]) -> list[str]:
    """Who has met more than their share of bots."""
    byes: Counter[str] = Counter()
    for stage in state.stages:
        bots = [sum(line.bot for line in heat.standings) for heat in stage.heats]
        for heat, number in zip(stage.heats, bots, strict=True):
            byes.update(line.name for line in heat.standings if number > min(bots))
    fewest = min(byes[name] for name in names)
    return [name for name in names if byes[name] > fewest]


class League:
    """Everyone plays every stage, and places add up to a score."""

    def takes_entries(self, state: SavedTournament) -> bool:
        return len(state.stages) < state.stage_count

    def fewest_players(self, state: SavedTournament) -> int:
        return 1 if state.bots else 2

    def seat(
        self, state: SavedTournament, names: Sequence[str], rng: random.Random
    ) -> list[list[str]]:
        if state.bots:  # They fill up, so someone may be the only person at a table.
            tables = math.ceil(len(names) / state.table_size)
            sizes = [len(names[first::tables]) for first in range(tables)]
        else:
            sizes = list(map(len, split(names, state.table_size)))
        ranked = [row.name for row in standings(state) if row.name in names]
        met = [
            [line.name for line in heat.standings if not line.bot]
            for stage in state.stages
            for heat in stage.heats
        ]
        order = ranked if state.stages else rng.sample(names, len(names))
        groups = by_standing(order, sizes, met, rng, _met_extra_bots(state, names))
        return [rng.sample(group, len(group)) for group in groups]

    def through(self, state: SavedTournament, groups: Sequence[Sequence[str]]) -> int:
        """Return the size of the largest table, since everyone goes on."""
        return max(state.table_size if state.bots else 0, *map(len, groups))

    def table_name(self, stage: int, number: int, tables: int) -> str:
        return f"League {stage}.{number}"

    def going_on(self, state: SavedTournament) -> list[str]:
        return [person.name for person in state.remaining] if self.takes_entries(state) else []

    def places(self, state: SavedTournament) -> list[TournamentPlace]:
        """Rank everyone who has played a stage."""
        played = [row for row in standings(state) if row.stages]
        return [
            TournamentPlace(row.name, place, row.score, row.withdrawn)
            for place, row in with_places(played, partial(_league_order, state))
        ]


def champion(places: Sequence[TournamentPlace]) -> str | None:
    """The first of the places, if they stayed to the end and were placed above another person."""
    has_beaten_someone = len({each.place for each in places}) > 1
    return places[0].name if has_beaten_someone and not places[0].withdrawn else None
