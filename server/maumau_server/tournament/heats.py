"""The heats of a stage: calling the players to their tables, and reading the standings."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from maumau_protocol.views import Settings

from ..people import Person
from ..saved_format import SavedHeat, SavedStanding, SavedTournament
from ..tables import match
from ..tables.registry import Tables
from ..tables.table import Table

_ALL_TIED = 50  # Everyone's score until a round has been played.


def call_to_tables(
    groups: Sequence[Sequence[Person]],
    table_names: Iterator[str],
    state: SavedTournament,
    usual: Settings,
    tables: Tables,
    started_by: Person | None,
) -> tuple[SavedHeat, ...]:
    # A tournament needs a turn limit, even where the server has none.
    turn_seconds = usual.turn_seconds or Settings().turn_seconds
    settings = Settings(state.rules, turn_seconds, state.rounds, call_seconds=usual.call_seconds)
    # All who are called leave a table together, or the last of them would win its round.
    called = {person: None for group in groups for person in group}
    for person in called:
        if elsewhere := tables.get(person.table):
            elsewhere.call_away(called, started_by if started_by in called else None)
    heats = []
    for group in groups:
        name = next(name for name in table_names if not tables.named(name))
        table = tables.open(name, settings, stage=len(state.stages) + 1)
        for person in group:
            table.sit(person)
        while state.bots and len(table.state.seats) < state.table_size:
            tables.add_bot(table, state.bots)
        standings = (
            SavedStanding(seat.name, bot=seat.bot is not None, score=_ALL_TIED)
            for seat in table.state.seats
        )
        heats.append(SavedHeat(name, tuple(standings)))
    return tuple(heats)


def gone_from(heat: SavedHeat, table: Table) -> list[SavedStanding]:
    """Who has left the table before its end."""
    seated = {seat.name for seat in table.state.seats}
    return [standing for standing in heat.standings if standing.name not in seated]


def with_scores(heat: SavedHeat, table: Table) -> SavedHeat:
    score, rules = table.state.match, table.rules
    # The seats were drawn by lot, so their order breaks the last tie.
    is_bot = {seat.name: seat.bot is not None for seat in table.state.seats}
    seated = match.ranking(score, is_bot, rules)
    gone = match.ranking(score, (standing.name for standing in gone_from(heat, table)), rules)
    keys = [rules.rank_key(tally.wins, tally.points) for tally in seated]
    standings = []
    for tally, key in zip(seated, keys, strict=True):
        beaten = len(gone) + sum(key < other for other in keys) + (keys.count(key) - 1) / 2
        share = round(100 * beaten / (len(heat.standings) - 1))
        standings.append(
            SavedStanding(tally.name, tally.wins, tally.points, bot=is_bot[tally.name], score=share)
        )
    standings += [SavedStanding(t.name, t.wins, t.points, withdrawn=True) for t in gone]
    return SavedHeat(heat.table, tuple(standings), score.played, done=bool(score.winners))


def with_withdrawn(heat: SavedHeat, names: Collection[str]) -> SavedHeat:
    """Their places do not pass to players who were out, and who may have gone home."""
    standings = (replace(s, withdrawn=True) if s.name in names else s for s in heat.standings)
    return replace(heat, standings=tuple(standings))
