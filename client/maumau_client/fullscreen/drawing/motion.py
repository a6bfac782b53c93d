"""Cards on their way. They are only a picture: the state under them is already the new one."""

from collections.abc import Reversible
from itertools import islice
from typing import NamedTuple

from maumau_protocol import events
from maumau_protocol.cards import Card
from maumau_protocol.views import RoundView

from ...state.model import Entry
from ...tui.canvas import Canvas
from ..base import Ui

_FRAME_SECONDS = 0.04
_FLIGHT_SECONDS = 0.24
_HAND_SECONDS = 0.7
_NEXT_CARD_SECONDS = 0.08
_MOST_IN_THE_AIR = 5


class Flight(NamedTuple):
    seat: int
    card: Card | None  # A played card goes to the discards. None comes from the pile.
    progress: float  # From 0 to 1, and below 0 while it waits for the card before.
    to: int | None = None  # A hand that goes to this seat.


def flights(ui: Ui, canvas: Canvas, log: Reversible[Entry], round: RoundView) -> list[Flight]:
    """Return the cards in the air for the latest moves. They fly one after the other."""
    if not ui.profile.preferences.motion:
        return []
    now = ui.session.clock()
    moves: list[tuple[int, Card | None]] = []
    began, hands = None, {}
    for entry in islice(reversed(log), 2 * _MOST_IN_THE_AIR):
        if began not in (None, entry.at):
            break
        if isinstance(move := entry.what, events.Played):
            moves, began = [(move.seat, c) for c in (move.card, *move.more)] + moves, entry.at
        elif isinstance(move, events.Swapped | events.Rotated):
            hands, began = _moved_hands(move, round), entry.at
        elif isinstance(move, events.Drew):
            moves, began = [(move.seat, None)] * min(move.count, 3) + moves, entry.at
    found = [
        Flight(seat, card, (now - (began or 0) - number * _NEXT_CARD_SECONDS) / _FLIGHT_SECONDS)
        for number, (seat, card) in enumerate(moves[-_MOST_IN_THE_AIR:])
    ]
    progress = (now - (began or 0) - _FLIGHT_SECONDS) / _HAND_SECONDS
    found += [Flight(giver, None, progress, taker) for giver, taker in hands.items()]
    if under_way := [flight for flight in found if flight.progress < 1]:
        canvas.redraw_in(_FRAME_SECONDS)
    return under_way


def _moved_hands(move: events.Swapped | events.Rotated, round: RoundView) -> dict[int, int]:
    """Each giver, and who got their hand."""
    if isinstance(move, events.Swapped):
        return {move.seat: move.other, move.other: move.seat}
    seats = [seat for seat, count in enumerate(round.counts) if count]
    if move.reversed:
        seats.reverse()
    return dict(zip(seats, seats[1:] + seats[:1], strict=True))
