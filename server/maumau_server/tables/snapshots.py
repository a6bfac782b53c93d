"""A table to its saved form and back."""

from dataclasses import replace

from ..game.record import Record, record_of
from ..person import Person
from ..saved_format import LoadedTable, SavedSeat, SavedTable
from .event_log import EventLog
from .match import Match
from .policy import Hosted, InTournament
from .running_round import decides
from .seating import Seat, Seating
from .state import TableState
from .table import Table

# Enough for those who are online. The whole log is most of the work of saving a table.
_RECENT_EVENTS = 40


def snapshot(table: Table) -> SavedTable:
    state, running = table.state, table.running
    seats, log = state.seating.seats, tuple(state.log.events)
    dealt_in = running.players if running else ()
    return SavedTable(
        id=state.id,
        name=state.name,
        settings=state.settings,
        seats=tuple(
            SavedSeat(seat.name, seat.person.token_hash if seat.person else None, seat.bot)
            for seat in seats
        ),
        seq=state.log.seq,
        log=log if any(seat.offline for seat in seats) else log[-_RECENT_EVENTS:],
        decision=running.decision if running else state.decision,
        finished=state.finished,
        played=state.match.played,
        tallies=tuple(state.match.tallies.values()),
        winners=state.match.winners,
        players=state.players,
        next_dealer=state.seating.next_dealer,
        round=record_of(running.round, state.players) if running else None,
        bots_dealt=tuple(number for number, seat in enumerate(dealt_in) if seat.bot),
        result=state.result,
        removed=tuple(state.seating.to_tell),
        barred=tuple(state.seating.barred),
        chosen_host=state.seating.chosen_host,
        locked=state.seating.locked,
        paused_by=state.paused_by,
        bot_delay=state.bot_delay,
        setup=state.policy.setup,
        stage=state.policy.stage,
        hurried=state.hurried,
        named_dealer=state.seating.named_dealer,
        excused=state.excused,
        sheet=state.match.sheet,
    )


def snapshot_with_clock(table: Table) -> SavedTable:
    used = table.running.turn_clock.used() if table.running else 0
    return replace(snapshot(table), turn_used=used)


def saved_state(loaded: LoadedTable, now: float) -> TableState:
    """With everyone offline."""
    saved = loaded.table
    seats = [_seat(kept, saved) for kept in saved.seats]
    match = Match(saved.played, winners=saved.winners, sheet=saved.sheet)
    for tally in saved.tallies:
        match.put(tally)
    return TableState(
        id=saved.id,
        name=saved.name,
        settings=saved.settings,
        policy=InTournament(saved.stage) if saved.stage else Hosted(saved.setup),
        idle_since=now - loaded.age,
        seating=Seating(
            seats=seats,
            next_dealer=saved.next_dealer,
            named_dealer=saved.named_dealer,
            chosen_host=saved.chosen_host,
            locked=saved.locked,
            barred=list(saved.barred),
            to_tell=list(saved.removed),
        ),
        log=EventLog(saved.seq, saved.log),
        match=match,
        players=saved.players,
        result=saved.result,
        finished=saved.finished,
        decision=saved.decision,
        hurried=saved.hurried,
        excused=saved.excused,
        paused_by=saved.paused_by,
        bot_delay=saved.bot_delay,
    )


def _seat(kept: SavedSeat, saved: SavedTable) -> Seat:
    person = Person(kept.name, kept.token_hash, table=saved.id) if kept.token_hash else None
    number = None
    if saved.round and kept.name in saved.round.players:
        number = saved.round.players.index(kept.name)
        if any(action.do == "leave" and action.seat == number for action in saved.round.actions):
            number = None  # They left the round, and have sat down again.
    return Seat(kept.name, person, kept.bot, number)


def saved_record(loaded: LoadedTable) -> Record | None:
    """The running round, with the moves that were saved after the table."""
    if (record := loaded.table.round) is None:
        return None
    actions = record.actions + tuple(move.action for move in loaded.moves)
    shuffles = record.shuffles + tuple(s for move in loaded.moves for s in move.shuffles)
    return replace(record, actions=actions, shuffles=shuffles)


def resume_round(table: Table, loaded: LoadedTable) -> None:
    """Play the round again. The log and the decision number were saved without its later moves."""
    saved, log, record = loaded.table, table.state.log, saved_record(loaded)
    if record is None or saved.round is None:
        return
    round, decision = record.deal(), saved.decision
    for action in saved.round.actions:
        round.apply(action)
    for move in loaded.moves:
        decision += decides(round, move.action)
        log.add(*round.apply(move.action))
    log.take()  # All of that has been sent.

    seated = {seat.number: seat for seat in table.state.seating.seats}
    players = [
        seated.get(number) or Seat(name, bot="gone" if number in saved.bots_dealt else None)
        for number, name in enumerate(record.players)
    ]
    table.run_round(round, players, decision, 0 if loaded.moves else saved.turn_used)
