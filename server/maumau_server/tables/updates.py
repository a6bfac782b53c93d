"""How a table looks from outside, and telling everyone at it."""

from dataclasses import replace

from maumau_protocol.codec import pack
from maumau_protocol.events import Drew, Event
from maumau_protocol.framing import SharedFrame
from maumau_protocol.replies import Update
from maumau_protocol.rules import Rules
from maumau_protocol.views import Hand, Miniature, SeatView, TableInfo, TableView

from ..game.views import hand_view
from ..older_clients import without_joker_result, without_jokers
from ..outbox import Outbox
from .table import Table

_MOST_BYTES_LISTED = 4096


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
        up_to_date, public = "card_table" in person.understands, shared
        if person in arrivals or (view_is_new and view.result and not up_to_date):
            own_events, own_view = arrivals.get(person, events), view
            if not up_to_date:
                own_events, own_view = without_jokers(own_events), without_joker_result(view)
            public = SharedFrame(Update(seq, own_events, own_view, round), "hand")
        number = table.number_of(person)
        if running and number is not None:
            hand = hand_view(running.round, number, drawn.get(number, 0), explain=up_to_date)
            if table.paused:  # Nothing is legal.
                hand = Hand(hand.seat, hand.cards, drawn=hand.drawn, owes_call=hand.owes_call)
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
        settings=replace(state.settings, rules=table.rules),
        seats=_seat_views(table),
        host=table.host.name if table.host else None,
        watchers=len(state.seating.watchers),
        players=state.players,
        round=state.match.played + 1 if running else state.match.played,
        finished=state.finished,
        paused=running is not None and (table.paused or not table.attended),
        result=state.result,
        winners=state.match.winners,
        stage=state.policy.stage,
        hurried=state.hurried,
        paused_by=state.paused_by,
        locked=table.locked,
        removed=tuple(removed.name for removed in state.seating.barred),
        bot_delay=state.bot_delay,
        sheet=() if running else state.match.sheet,
    )


def table_info(table: Table, view: TableView) -> TableInfo:
    playing = "playing" if table.running else "waiting"
    return TableInfo(
        name=view.name,
        state="paused" if view.paused else playing,
        seats=view.seats,
        rules=_listed(view.settings.rules),
        watchers=view.watchers,
        round=view.round,
        stage=view.stage,
        locked=view.locked,
    )


def _listed(rules: Rules) -> Rules:
    """A list of 1,000 tables has no room for the largest card tables."""
    if rules.cards and len(pack(rules)) > _MOST_BYTES_LISTED:
        return replace(rules, cards=(), name=rules.name or "…")
    return rules


def miniature(table: Table, info: TableInfo) -> Miniature:
    return Miniature(info, table.state.players, table.running.view() if table.running else None)
