"""What a seat can do in a round."""

from typing import Annotated

from maumau_protocol.cards import Card, Suit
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
