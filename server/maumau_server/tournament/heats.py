"""Reading a heat's standings from its table."""

from collections.abc import Collection
from dataclasses import replace

from ..saved import SavedHeat, SavedStanding
from ..tables.table import Table


def gone_from(heat: SavedHeat, table: Table) -> list[str]:
    """Who has left the table before its end."""
    seated = {seat.name for seat in table.state.seating.seats}
    return [standing.name for standing in heat.standings if standing.name not in seated]


def with_scores(heat: SavedHeat, table: Table) -> SavedHeat:
    match, rules = table.state.match, table.rules
    # The seats were drawn by lot, so their order breaks the last tie.
    seated = [seat.name for seat in table.state.seating.seats]
    standings = [SavedStanding(t.name, t.wins, t.points) for t in match.ranking(seated, rules)]
    standings += [
        SavedStanding(t.name, t.wins, t.points, withdrawn=True)
        for t in match.ranking(gone_from(heat, table), rules)
    ]
    return SavedHeat(heat.table, tuple(standings), match.played, done=bool(match.winners))


def with_withdrawn(heat: SavedHeat, names: Collection[str]) -> SavedHeat:
    """Nobody moves up: those who were out may have gone home."""
    standings = (replace(s, withdrawn=True) if s.name in names else s for s in heat.standings)
    return replace(heat, standings=tuple(standings))
