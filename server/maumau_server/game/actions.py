"""What a seat can do in a round."""

from typing import Annotated

from maumau_protocol.cards import Card, Rank, Suit
from maumau_protocol.schema import schema

TURN_ACTIONS = ("play", "draw", "pass")
ACTIONS = (*TURN_ACTIONS, "call", "miss", "leave", "stop")


@schema
class Action:
    """One input to a round, as a record keeps it."""

    seat: int
    do: Annotated[str, ACTIONS]
    card: Card | None = None
    wish: Suit | None = None
    call: bool = False
    more: tuple[Card, ...] = ()
    demand: Rank | None = None
    swap_with: int | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        """All that it puts down, in order."""
        return (self.card, *self.more) if self.card else ()
