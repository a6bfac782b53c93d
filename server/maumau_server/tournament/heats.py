"""The heats of a stage: calling the players to their tables, and reading the standings."""

import math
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
    _call_away([person for group in groups for person in group], tables, started_by)
    heats = []
    for group in groups:
        name = next(name for name in table_names if not tables.named(name))
        table = tables.open(name, settings, stage=len(state.stages) + 1)
        for person in group:
            table.sit(person)
        gone = [seat for seat in table.seating.seats if seat.name in state.sent_away]
        table.send_away(gone, "removed")
        while state.bots and len(table.state.seats) < state.table_size:
            tables.add_bot(table, state.bots)
        standings = (
            SavedStanding(seat.name, bot=seat.bot is not None, score=_ALL_TIED)
            for seat in table.state.seats
        )
        heats.append(SavedHeat(name, tuple(standings)))
    return tuple(heats)


def _call_away(people: Sequence[Person], tables: Tables, started_by: Person | None) -> None:
    """Take these people from their tables.

    Whoever started the tournament chose to go, and gives up their hand. For the others, stand-ins
    play on.
    """
    called = set(people)
    for person in people:
        if table := tables.get(person.table):
            seated = table.seating.by_person
            if started_by in called and started_by in seated:
                table.leave(started_by)
            table.send_away([seat for p, seat in seated.items() if p in called], "called_away")
            if person.table is not None:  # They were watching.
                table.leave(person)


def next_deal(table: Table, result_seconds: float) -> float:
    """When a heat's next round is due. The last result stays up for a moment."""
    waits = table.clocks_run and not table.running and not table.state.match.winners
    return table.idle_since + result_seconds if waits else math.inf


def gone_from(heat: SavedHeat, table: Table) -> list[SavedStanding]:
    """Who has left the table before its end."""
    seated = {seat.name for seat in table.state.seats}
    return [standing for standing in heat.standings if standing.name not in seated]


def with_scores(heat: SavedHeat, table: Table) -> SavedHeat:
    score, rules = table.state.match, table.rules
    # The seats were drawn by lot, so their order breaks the last tie.
    is_bot = {seat.name: seat.bot is not None for seat in table.state.seats}
    places = match.places(score, is_bot, rules)
    left = match.places(score, (standing.name for standing in gone_from(heat, table)), rules)
    gone, standings = match.tallies(score, left), []
    for tally in match.tallies(score, places):
        level = list(places.values()).count(places[tally.name]) - 1
        beaten = len(gone) + sum(place > places[tally.name] for place in places.values())
        share = round(100 * (beaten + level / 2) / (len(heat.standings) - 1))
        standings.append(
            SavedStanding(tally.name, tally.wins, tally.points, bot=is_bot[tally.name], score=share)
        )
    standings += [SavedStanding(t.name, t.wins, t.points, withdrawn=True) for t in gone]
    return SavedHeat(heat.table, tuple(standings), score.played, done=bool(score.winners))


def with_withdrawn(heat: SavedHeat, names: Collection[str]) -> SavedHeat:
    """Mark these players as withdrawn.

    Nobody moves up into their places, since those who were out may have gone home.
    """
    standings = (replace(s, withdrawn=True) if s.name in names else s for s in heat.standings)
    return replace(heat, standings=tuple(standings))
