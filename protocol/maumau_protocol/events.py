"""What happened at a table. Every event is public: none names a hidden card."""

from .cards import Card, Rank, Suit
from .codes import DrawReason, ManagedVerb, PresenceChange
from .schema import Tagged, schema


@schema
class Dealt(Tagged):
    dealer: int
    top: Card
    covered: tuple[Card, ...] = ()


@schema
class Played(Tagged):
    seat: int
    card: Card
    wish: Suit | None = None
    cancels: bool = False
    more: tuple[Card, ...] = ()
    demand: Rank | None = None
    jump: bool = False  # Out of turn.


@schema
class Drew(Tagged):
    seat: int
    count: int = 1
    why: DrawReason = "turn"
    last: bool = False


@schema
class Passed(Tagged):
    seat: int


@schema
class Skipped(Tagged):
    seat: int
    waits: int = 0


@schema
class Swapped(Tagged):
    seat: int
    other: int


@schema
class Rotated(Tagged):
    reversed: bool = False


@schema
class Reversed(Tagged):
    pass


@schema
class Called(Tagged):
    seat: int
    last: bool = False


@schema
class Refilled(Tagged):
    count: int


@schema
class Forfeited(Tagged):
    seat: int


@schema
class WentOut(Tagged):
    seat: int
    place: int


@schema
class Stopped(Tagged):
    empty_pile: bool = False


@schema
class Won(Tagged):
    seat: int


GameEvent = (
    Dealt
    | Played
    | Drew
    | Passed
    | Skipped
    | Swapped
    | Rotated
    | Reversed
    | Called
    | Refilled
    | Forfeited
    | WentOut
    | Stopped
    | Won
)


@schema
class RoundBegan(Tagged):
    number: int
    players: tuple[str, ...]


@schema
class RoundEnded(Tagged):
    finished: int
    winner: str
    points: tuple[int, ...]


@schema
class MatchEnded(Tagged):
    winners: tuple[str, ...]


@schema
class Presence(Tagged):
    name: str
    change: PresenceChange


@schema
class Caught(Tagged):
    name: str
    by: str


@schema
class Configured(Tagged):
    name: str


@schema
class Managed(Tagged):
    do: ManagedVerb
    name: str = ""
    other: str = ""


@schema
class JoinedLate(Tagged):
    name: str
    points: int


@schema
class Said(Tagged):
    name: str
    text: str


@schema
class Reacted(Tagged):
    name: str
    reaction: str


Event = (
    GameEvent
    | RoundBegan
    | RoundEnded
    | MatchEnded
    | Presence
    | Caught
    | Configured
    | Managed
    | JoinedLate
    | Said
    | Reacted
)
