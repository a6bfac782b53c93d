"""How a table looks from outside."""

from dataclasses import replace

from maumau_protocol.codec import pack
from maumau_protocol.rules import Rules
from maumau_protocol.views import Miniature, SeatView, TableInfo, TableView

from .table import Table

_MOST_BYTES_LISTED = 4096


def _seat_views(table: Table) -> tuple[SeatView, ...]:
    views = []
    for seat in table.state.seating.seats:
        tally = table.state.match.tally(seat.name)
        views.append(
            SeatView(seat.name, seat.bot, seat.offline, seat.stand_in, tally.wins, tally.points)
        )
    return tuple(views)


def table_view(table: Table) -> TableView:
    state, running, settings = table.state, table.running, table.state.settings
    return TableView(
        id=state.id,
        name=state.name,
        settings=replace(settings, rules=table.rules),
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
    state, round = table.state, table.running.view() if table.running else None
    return Miniature(info, state.players, round, state.result.places if state.result else ())
