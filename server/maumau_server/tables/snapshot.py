"""A table to its saved form and back."""

from dataclasses import replace

from ..game.pack import shuffler
from ..game.record import record_of
from ..saved import LoadedTable, SavedSeat, SavedTable
from .feed import Feed
from .match import Match
from .play import Play
from .seat import Person, Seat
from .table import Table
from .venue import Venue

# Enough for those who are online. The whole log is most of the work of saving a table.
_RECENT_EVENTS = 40


def snapshot(table: Table) -> SavedTable:
    play, log = table.play, tuple(table.feed.log)
    return SavedTable(
        id=table.id,
        name=table.name,
        settings=table.settings,
        seats=tuple(
            SavedSeat(seat.name, seat.person.token_hash if seat.person else None, seat.bot)
            for seat in table.seats
        ),
        seq=table.feed.seq,
        log=log if any(seat.offline for seat in table.seats) else log[-_RECENT_EVENTS:],
        decision=table.decision,
        finished=table.finished,
        played=table.match.played,
        tallies=tuple(table.match.tallies.values()),
        winners=table.match.winners,
        players=table.players,
        next_dealer=table.next_dealer,
        round=record_of(play.round, table.players) if play else None,
        bots_dealt=tuple(n for n, seat in enumerate(play.players) if seat.bot) if play else (),
        result=table.result,
        removed=tuple(table.removed),
        setup=table.setup,
        stage=table.stage,
        hurried=table.hurried,
    )


def restore(venue: Venue, loaded: LoadedTable) -> Table:
    """The table as it was, with everyone offline and so with its clocks stopped."""
    saved = loaded.table
    table = Table(venue, saved.id, saved.name, saved.settings)
    table.setup, table.stage, table.removed = saved.setup, saved.stage, list(saved.removed)
    table.players, table.result, table.finished = saved.players, saved.result, saved.finished
    table.decision, table.next_dealer = saved.decision, saved.next_dealer
    table.feed, table.hurried = Feed(saved.seq, saved.log), saved.hurried
    table.since = venue.now - loaded.age
    table.match = Match(saved.played, winners=saved.winners)
    for tally in saved.tallies:
        table.match.put(tally)
    for kept in saved.seats:
        seat = Seat(kept.name, bot=kept.bot)
        if kept.token_hash:
            seat.person = Person(kept.name, kept.token_hash, table=table, seat=seat)
        table.seats.append(seat)
    if saved.round:
        _resume_round(table, loaded)
    return table


def _resume_round(table: Table, loaded: LoadedTable) -> None:
    record = loaded.table.round
    assert record is not None
    later = tuple(shuffle for move in loaded.moves for shuffle in move.shuffles)
    round = replace(record, shuffles=record.shuffles + later).deal()
    for action in record.actions:
        round.apply(action)

    seated, players = {seat.name: seat for seat in table.seats}, []
    for place, name in enumerate(record.players):
        if place in round.forfeited:
            players.append(Seat(name, bot="gone" if place in loaded.table.bots_dealt else None))
        else:
            players.append(seated[name])
            seated[name].place = place
    table.play = Play(table, round, players)
    for move in loaded.moves:
        table.play.replay(move.action)
    round.shuffle = shuffler(table.venue.dealing)
