"""What is worth a line on the projector's ticker."""

from collections.abc import Sequence
from itertools import takewhile

from maumau_protocol.events import Drew, GameEvent, Played, Won
from maumau_protocol.views import Moment

from ..game.round import Round

_LONG_CHAIN = 3


def highlight(event: GameEvent, round: Round, names: Sequence[str], table: str) -> Moment | None:
    if isinstance(event, Played):
        if round.effects[event.card].draw:
            run = takewhile(lambda card: round.effects[card].draw, reversed(round.discards))
            if (length := len(list(run))) >= _LONG_CHAIN:
                return Moment("chain", names[event.seat], table, event.card, length)
    elif isinstance(event, Drew):
        if event.why == "missed_call":
            return Moment("missed_call", names[event.seat], table, count=event.count)
    elif isinstance(event, Won):
        if round.rules.play_on:  # The card that ended the round need not be the winner's.
            return Moment("win", names[event.seat], table)
        kind = "wish_finish" if round.doubled else "win"
        return Moment(kind, names[event.seat], table, round.top)
    return None
