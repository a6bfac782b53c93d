"""What is worth a line on the projector's ticker."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from maumau_protocol.cards import rank_of
from maumau_protocol.events import Drew, GameEvent, Played, Won
from maumau_protocol.views import Moment

from ..game.round import Round

if TYPE_CHECKING:
    from .table import Table

_LONG_CHAIN = 3


def note_moments(table: Table, round: Round, events: list[GameEvent]) -> None:
    note, names, draw_rank = table.venue.moments.append, table.players, round.rules.draw_rank
    for event in events:
        if isinstance(event, Played):
            if rank_of(event.card) == draw_rank:
                run = takewhile(lambda card: rank_of(card) == draw_rank, reversed(round.discards))
                if (length := len(list(run))) >= _LONG_CHAIN:
                    note(Moment("chain", names[event.seat], table.name, event.card, length))
        elif isinstance(event, Drew):
            if event.why == "missed_call":
                note(Moment("missed_call", names[event.seat], table.name, count=event.count))
        elif isinstance(event, Won):
            kind = "wish_finish" if round.doubled else "win"
            note(Moment(kind, names[event.seat], table.name, round.top))
