"""Messages from a client to the server. docs/protocol.md explains each."""

from .cards import Card, Rank, Suit
from .codes import TableVerb
from .rules import CLASSIC, Rules
from .schema import Tagged, schema
from .views import Settings

VERSION = 1

BOT_LEVELS = ("random", "casual", "normal", "hard")
REACTIONS = ("nice", "ouch", "haha", "hurry", "good_game")
TOURNAMENT_FORMATS = ("knockout", "league")


@schema
class Probe(Tagged):
    version: int
    padding: str = ""


@schema
class Prove(Tagged):
    proof: str


@schema
class Join(Tagged):
    table: str | None = None
    watch: bool = False
    create: bool = False
    settings: Settings | None = None


@schema
class Hello(Tagged):
    version: int
    name: str
    token: str
    password: str | None = None
    join: Join | None = None
    table: int | None = None
    seen: int = 0
    move_code: str | None = None


@schema
class Ping(Tagged):
    pass


@schema
class Pong(Tagged):
    pass


@schema
class Leave(Tagged):
    pass


@schema
class Play(Tagged):
    decision: int
    card: Card
    wish: Suit | None = None
    call: bool = False
    more: tuple[Card, ...] = ()
    demand: Rank | None = None
    swap_with: int | None = None


@schema
class Draw(Tagged):
    decision: int


@schema
class Pass(Tagged):
    decision: int


@schema
class Call(Tagged):
    pass


@schema
class Catch(Tagged):
    pass


@schema
class Back(Tagged):
    pass


@schema
class Start(Tagged):
    pass


@schema
class AddBot(Tagged):
    level: str | None = None


@schema
class SetBot(Tagged):
    name: str
    level: str


@schema
class Remove(Tagged):
    name: str


@schema
class Configure(Tagged):
    settings: Settings


@schema
class Adjust(Tagged):
    rules: Rules | None = None
    preset: str | None = None
    turn_seconds: float | None = None
    match_rounds: int | None = None
    match_points: int | None = None
    bot_delay: float | None = None
    call_seconds: float | None = None


@schema
class ManageTable(Tagged):
    do: TableVerb
    name: str = ""


@schema
class Organise(Tagged):
    do: str
    argument: str = ""
    confirm: bool = False
    key: str | None = None


@schema
class AskMoveCode(Tagged):
    pass


@schema
class OfferStandby(Tagged):
    pass


@schema
class Say(Tagged):
    text: str


@schema
class React(Tagged):
    reaction: str


@schema
class AskHint(Tagged):
    pass


@schema
class AskNote(Tagged):
    decision: int
    cards: tuple[Card, ...]


@schema
class AskScores(Tagged):
    party: int | None = None


@schema
class AskResults(Tagged):
    party: int | None = None


@schema
class AskRounds(Tagged):
    before: int | None = None


@schema
class AskReplay(Tagged):
    record: int
    start: int = 0


@schema
class WatchWall(Tagged):
    pass


@schema
class OpenTournament(Tagged):
    rules: Rules = CLASSIC
    table_size: int = 4
    rounds: int = 3
    preset: str | None = None
    format: str | None = None
    stages: int = 3
    bots: str | None = None


@schema
class EnterTournament(Tagged):
    pass


@schema
class Withdraw(Tagged):
    pass


@schema
class StartTournament(Tagged):
    wait: bool = False


@schema
class GoBack(Tagged):
    pass


Move = Play | Draw | Pass

Request = (
    Probe
    | Prove
    | Hello
    | Ping
    | Pong
    | Join
    | Leave
    | Move
    | Call
    | Catch
    | Back
    | Start
    | AddBot
    | SetBot
    | Remove
    | Configure
    | Adjust
    | ManageTable
    | Organise
    | AskMoveCode
    | OfferStandby
    | Say
    | React
    | AskHint
    | AskNote
    | AskScores
    | AskResults
    | AskRounds
    | AskReplay
    | WatchWall
    | OpenTournament
    | EnterTournament
    | Withdraw
    | StartTournament
    | GoBack
)
