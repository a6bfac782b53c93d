"""Calling a stage's players to their new tables, from wherever they are."""

from collections.abc import Collection, Iterator, Sequence

from maumau_protocol.views import Settings

from ..long_jobs import TABLE_WORK, Work
from ..person import Person
from ..saved_format import SavedHeat, SavedStanding, SavedTournament
from ..tables.policy import InTournament
from ..tables.registry import TableRegistry
from ..tables.table import Table

_ALL_TIED = 50  # Everyone's score until a round has been played.


def call_to_heats(
    groups: Sequence[Sequence[Person]],
    table_names: Iterator[str],
    state: SavedTournament,
    turn_seconds: float,
    tables: TableRegistry,
    attended: bool,
) -> Work[list[tuple[SavedHeat, Table]]]:
    # A tournament needs a turn limit, even where the server has none.
    settings = Settings(state.rules, turn_seconds or Settings().turn_seconds, state.rounds)
    # All who are called leave a table together, or the last of them would win its round.
    called = {person: None for group in groups for person in group}
    for person in called:
        if elsewhere := tables.get(person.table):
            elsewhere.call_away(called)
            yield 2 * TABLE_WORK
    opened = []
    for group in groups:
        name = next(name for name in table_names if not tables.named(name))
        table = tables.open(name, settings, InTournament(len(state.stages) + 1))
        table.set_awaited(attended)
        for person in group:
            if elsewhere := tables.get(person.table):  # They have sat down again meanwhile.
                elsewhere.call_away([person])
            table.sit(person)
        seats = table.state.seating.seats
        while state.bots and len(seats) < state.table_size:
            tables.add_bot(table, state.bots)
        standings = tuple(
            SavedStanding(seat.name, bot=seat.bot is not None, score=_ALL_TIED) for seat in seats
        )
        opened.append((SavedHeat(name, standings), table))
        yield len(seats) * TABLE_WORK // 2
    return opened


def close_heats(tables: TableRegistry, kept: Collection[Table] = ()) -> None:
    for table in [t for t in tables if t.state.policy.stage and t not in kept]:
        tables.close(table)
