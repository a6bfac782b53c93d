"""How a table looks from outside, and telling everyone at it."""

from dataclasses import replace

from maumau_protocol.views import Miniature, SeatView, TableInfo, TableView

from .seat import Seat
from .snapshot import snapshot
from .table import Table


def publish(table: Table) -> None:
    out, play = table.venue.out, table.play
    changed, table.changed = table.changed, False
    if changed:
        out.changes.append(snapshot(table))
    table.feed.send(
        out,
        table.people(),
        table_view(table) if changed else None,
        play.view() if play else None,
        play.round if play else None,
    )


def _seat_view(table: Table, seat: Seat) -> SeatView:
    tally = table.match.tally(seat.name)
    return SeatView(seat.name, seat.bot, seat.offline, seat.stand_in, tally.wins, tally.points)


def _round_number(table: Table) -> int:
    return table.match.played + (table.play is not None)


def table_view(table: Table) -> TableView:
    play = table.play
    return TableView(
        id=table.id,
        name=table.name,
        # New flags after a restart only count from the next round.
        settings=replace(table.settings, rules=play.round.rules) if play else table.settings,
        seats=tuple([_seat_view(table, seat) for seat in table.seats]),
        host=table.host.name if table.host else None,
        watchers=len(table.watchers),
        players=table.players,
        round=_round_number(table),
        finished=table.finished,
        paused=play is not None and not table.attended,
        result=table.result,
        winners=table.match.winners,
        stage=table.stage,
        hurried=table.hurried,
    )


def table_info(table: Table) -> TableInfo:
    return TableInfo(
        name=table.name,
        state=("playing" if table.attended else "paused") if table.play else "waiting",
        seats=tuple([_seat_view(table, seat) for seat in table.seats]),
        rules=table.settings.rules,
        watchers=len(table.watchers),
        round=_round_number(table),
        stage=table.stage,
    )


def miniature(table: Table) -> Miniature:
    return Miniature(table_info(table), table.players, table.play.view() if table.play else None)
