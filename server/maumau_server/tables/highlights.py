"""What is worth a line on the projector's ticker."""

from collections.abc import Sequence
from itertools import takewhile

from maumau_protocol.cards import rank_of
from maumau_protocol.events import Drew, GameEvent, Played, Won
from maumau_protocol.views import Moment

from ..game.round import Round

_LONG_CHAIN = 3


def highlight(event: GameEvent, round: Round, names: Sequence[str], table: str) -> Moment | None:
    if isinstance(event, Played):
        draw_rank = round.rules.draw_rank
        if rank_of(event.card) == draw_rank:
            run = takewhile(lambda card: rank_of(card) == draw_rank, reversed(round.discards))
            if (length := len(list(run))) >= _LONG_CHAIN:
                return Moment("chain", names[event.seat], table, event.card, length)
    elif isinstance(event, Drew):
        if event.why == "missed_call":
            return Moment("missed_call", names[event.seat], table, count=event.count)
    elif isinstance(event, Won):
        return Moment(
            "wish_finish" if round.doubled else "win", names[event.seat], table, round.top
        )
    return None
