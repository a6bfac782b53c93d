"""How a table looks from outside, and telling everyone at it."""

from dataclasses import replace

from maumau_protocol.events import Drew, Event
from maumau_protocol.framing import SharedFrame
from maumau_protocol.replies import Update
from maumau_protocol.views import Miniature, SeatView, TableInfo, TableView

from ..game.views import hand_view
from ..outbox import Outbox
from .table import Table


def send_update(outbox: Outbox, table: Table, view: TableView, view_is_new: bool) -> None:
    """The public part is encoded once, and each player's hand is appended to those bytes."""
    state, running = table.state, table.running
    seq, round = state.log.seq, running.view() if running else None
    events, arrivals = state.log.take()
    shared = SharedFrame(Update(seq, events, view if view_is_new else None, round), "hand")
    drawn = _cards_drawn(events)
    for person in state.seating.people():
        if person.connection is None:
            continue
        public, seat = shared, state.seating.seat_of(person)
        if person in arrivals:
            public = SharedFrame(Update(seq, arrivals[person], view, round), "hand")
        if running and seat and seat.number is not None:
            hand = hand_view(running.round, seat.number, drawn.get(seat.number, 0))
            outbox.send(person.connection, public.including(hand))
        else:
            outbox.send(person.connection, public.public)


def _cards_drawn(events: tuple[Event, ...]) -> dict[int, int]:
    drawn: dict[int, int] = {}
    for event in events:
        if isinstance(event, Drew):
            drawn[event.seat] = drawn.get(event.seat, 0) + event.count
    return drawn


def _seat_views(table: Table) -> tuple[SeatView, ...]:
    views = []
    for seat in table.state.seating.seats:
        tally = table.state.match.tally(seat.name)
        views.append(
            SeatView(seat.name, seat.bot, seat.offline, seat.stand_in, tally.wins, tally.points)
        )
    return tuple(views)


def table_view(table: Table) -> TableView:
    state, running = table.state, table.running
    return TableView(
        id=state.id,
        name=state.name,
        # New flags after a restart only count from the next round.
        settings=replace(state.settings, rules=running.round.rules) if running else state.settings,
        seats=_seat_views(table),
        host=table.host.name if table.host else None,
        watchers=len(state.seating.watchers),
        players=state.players,
        round=state.match.played + 1 if running else state.match.played,
        finished=state.finished,
        paused=running is not None and not table.attended,
        result=state.result,
        winners=state.match.winners,
        stage=state.policy.stage,
        hurried=state.hurried,
        sheet=() if running else state.match.sheet,
    )


def table_info(table: Table, view: TableView) -> TableInfo:
    playing = "playing" if table.running else "waiting"
    return TableInfo(
        name=view.name,
        state="paused" if view.paused else playing,
        seats=view.seats,
        rules=view.settings.rules,
        watchers=view.watchers,
        round=view.round,
        stage=view.stage,
    )


def miniature(table: Table, info: TableInfo) -> Miniature:
    return Miniature(info, table.state.players, table.running.view() if table.running else None)
