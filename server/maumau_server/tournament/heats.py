"""Reading a heat's standings from its table."""

from collections.abc import Collection
from dataclasses import replace

from maumau_protocol.rules.ranking import rank_key

from ..saved_format import SavedHeat, SavedStanding
from ..tables.table import Table


def gone_from(heat: SavedHeat, table: Table) -> list[SavedStanding]:
    """Who has left the table before its end."""
    seated = {seat.name for seat in table.state.seating.seats}
    return [standing for standing in heat.standings if standing.name not in seated]


def with_scores(heat: SavedHeat, table: Table) -> SavedHeat:
    match, rules = table.state.match, table.rules
    # The seats were drawn by lot, so their order breaks the last tie.
    is_bot = {seat.name: seat.bot is not None for seat in table.state.seating.seats}
    seated = match.ranking(is_bot, rules)
    gone = match.ranking((standing.name for standing in gone_from(heat, table)), rules)
    keys = [rank_key(rules, tally.wins, tally.points) for tally in seated]
    standings = []
    for tally, key in zip(seated, keys, strict=True):
        beaten = len(gone) + sum(key < other for other in keys) + (keys.count(key) - 1) / 2
        score = round(100 * beaten / (len(heat.standings) - 1))
        standings.append(
            SavedStanding(tally.name, tally.wins, tally.points, bot=is_bot[tally.name], score=score)
        )
    standings += [SavedStanding(t.name, t.wins, t.points, withdrawn=True) for t in gone]
    return SavedHeat(heat.table, tuple(standings), match.played, done=bool(match.winners))


def with_withdrawn(heat: SavedHeat, names: Collection[str]) -> SavedHeat:
    """Nobody moves up: those who were out may have gone home."""
    standings = (replace(s, withdrawn=True) if s.name in names else s for s in heat.standings)
    return replace(heat, standings=tuple(standings))
