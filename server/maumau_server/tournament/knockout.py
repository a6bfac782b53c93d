"""The best of each table go on, until one table is left."""

import random
from collections.abc import Sequence

from ..long_jobs import Work
from ..saved_format import SavedTournament
from .seating import going_through, split


class Knockout:
    def takes_entries(self, state: SavedTournament) -> bool:
        return state.state == "open"

    def fewest_players(self, state: SavedTournament) -> int:
        return 2

    def seat(
        self, state: SavedTournament, names: Sequence[str], lots: random.Random
    ) -> Work[list[list[str]]]:
        yield len(names) // 2
        return split(lots.sample(names, len(names)), state.table_size)

    def through(self, state: SavedTournament, groups: Sequence[Sequence[str]]) -> int:
        return going_through(groups, state.table_size)

    def table_name(self, stage: int, number: int, tables: int) -> str:
        if tables > 1:
            return f"Heat {stage}.{number}"
        return "Final" if number == 1 else f"Final {number}"

    def going_on(self, state: SavedTournament) -> list[str]:
        """After a stage. With fewer than `fewest_players`, the tournament is over."""
        stage = state.stages[-1]
        best = {
            standing.name for heat in stage.heats for standing in heat.standings[: stage.through]
        }
        return [person.name for person in state.remaining if person.name in best]

    def champion(self, state: SavedTournament) -> str | None:
        return next(iter(self.going_on(state)), None)
