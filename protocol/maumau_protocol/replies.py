"""Messages from the server to a client. docs/protocol.md explains each."""

from typing import Literal

from .codes import ByeCode, DeclinedCode, NoticeCode, RefusalCode, TournamentState
from .events import Event, Reacted, Said
from .requests import Ping, Pong
from .rules import Rules
from .schema import Tagged, schema
from .views import (
    Attendee,
    Award,
    CardNote,
    Hand,
    LeagueStanding,
    MatchWinner,
    Miniature,
    Moment,
    PartyInfo,
    Placing,
    ReplayStep,
    RoundInfo,
    RoundView,
    Score,
    Stage,
    TableInfo,
    TableView,
    TournamentPlace,
    TournamentResult,
    Versus,
)
from .views import Hint as Hint

MAX_STANDBY_ADDRESSES = 4
Outcome = Literal["done", DeclinedCode, RefusalCode]  # Of an organiser command.


@schema
class ServerInfo(Tagged):
    version: int
    id: str
    name: str
    port: int
    people: int = 0
    tables: int = 0
    password: bool = False
    generation: int = 0


@schema
class Proven(Tagged):
    proof: str


@schema
class Welcome(Tagged):
    name: str
    addresses: tuple[str, ...] = ()
    download: bool = False
    hints: bool = False
    saving: bool = True
    generation: int = 0


@schema
class Bye(Tagged):
    code: ByeCode
    text: str
    retry: bool = False
    free_name: str | None = None


@schema
class Refused(Tagged):
    code: RefusalCode
    request: str


@schema
class Notice(Tagged):
    code: NoticeCode


@schema
class Update(Tagged):
    seq: int
    events: tuple[Event, ...] = ()
    table: TableView | None = None
    round: RoundView | None = None
    hand: Hand | None = None


@schema
class Lobby(Tagged):
    tables: tuple[TableInfo, ...]
    people: tuple[str, ...] = ()


@schema
class Note(Tagged):
    decision: int
    note: CardNote


@schema
class Scores(Tagged):
    evening: tuple[Score, ...] = ()
    all_time: tuple[Score, ...] = ()
    party: PartyInfo | None = None
    parties: tuple[PartyInfo, ...] = ()
    you: str | None = None
    versus: tuple[Versus, ...] = ()


@schema
class Results(Tagged):
    party: PartyInfo
    standings: tuple[Placing, ...] = ()
    awards: tuple[Award, ...] = ()
    steps: tuple[int, ...] = ()
    you: int | None = None
    finale: bool = False
    tournaments: tuple[TournamentResult, ...] = ()
    match_winners: tuple[MatchWinner, ...] = ()
    over: bool = False


@schema
class Rounds(Tagged):
    rounds: tuple[RoundInfo, ...]
    more: bool = False


@schema
class Replay(Tagged):
    info: RoundInfo
    players: tuple[str, ...]
    rules: Rules
    length: int
    start: int
    steps: tuple[ReplayStep, ...]


@schema
class Wall(Tagged):
    tables: tuple[Miniature, ...]
    moments: tuple[Moment, ...] = ()
    evening: tuple[Score, ...] = ()


@schema
class Tournament(Tagged):
    number: int
    state: TournamentState
    rules: Rules
    table_size: int
    rounds: int
    entrants: tuple[str, ...] = ()
    opener: str | None = None
    starts_at: int = 0
    stages: tuple[Stage, ...] = ()
    champion: str | None = None
    last_champion: str | None = None
    mid_round: tuple[str, ...] = ()
    waiting: bool = False
    format: str = "knockout"
    stage_count: int = 0
    bots: str | None = None
    standings: tuple[LeagueStanding, ...] = ()
    places: tuple[TournamentPlace, ...] = ()
    not_entered: tuple[str, ...] = ()


@schema
class Party(Tagged):
    title: str = ""
    paused: bool = False
    reason: str = ""
    organisers: tuple[str, ...] = ()
    reserved: bool = False
    tournament_format: str = "knockout"
    standby_offers: tuple[str, ...] = ()


@schema
class Announcement(Tagged):
    text: str
    name: str = ""


@schema
class Organised(Tagged):
    do: str
    code: Outcome
    text: str
    name: str = ""
    names: tuple[str, ...] = ()
    secret: str = ""
    people: tuple[Attendee, ...] = ()


@schema
class MoveCode(Tagged):
    code: str
    seconds: int


@schema
class StandbyCode(Tagged):
    code: str


@schema
class Standby(Tagged):
    name: str | None = None
    addresses: tuple[str, ...] = ()
    key: str | None = None
    generation: int = 0


Reply = (
    ServerInfo
    | Proven
    | Welcome
    | Bye
    | Ping
    | Pong
    | Refused
    | Notice
    | Update
    | Lobby
    | Said
    | Reacted
    | Hint
    | Note
    | Scores
    | Results
    | Rounds
    | Replay
    | Wall
    | Tournament
    | Party
    | Announcement
    | Organised
    | MoveCode
    | StandbyCode
    | Standby
)
