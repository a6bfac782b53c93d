"""What outlives the server process, as the tables hand it to the store.

These schemas are the database's format. A new field needs a default; any other change needs a
migration in `store.migrations`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from maumau_protocol.cards import Card
from maumau_protocol.events import Event
from maumau_protocol.rules import Rules
from maumau_protocol.schema import schema
from maumau_protocol.views import Result, RoundInfo, Score, Settings, SheetLine

from .game.actions import Action
from .game.record import Record

ALL_TIME = 0  # In place of an evening's number.


@schema
class SavedPerson:
    name: str
    token_hash: str


@schema
class SavedSeat:
    name: str
    token_hash: str | None = None
    bot: str | None = None


@schema
class Tally:
    name: str
    wins: int = 0
    points: int = 0


@schema
class Setup:
    """How the command line asks for the server's own table."""

    settings: Settings
    bots: tuple[str, ...] = ()


@schema
class SavedTable:
    id: int
    name: str
    settings: Settings
    seats: tuple[SavedSeat, ...]
    seq: int
    log: tuple[Event, ...]
    decision: int
    finished: int
    played: int
    tallies: tuple[Tally, ...]
    winners: tuple[str, ...] = ()
    players: tuple[str, ...] = ()
    next_dealer: int | None = None
    round: Record | None = None
    bots_dealt: tuple[int, ...] = ()
    result: Result | None = None
    removed: tuple[str, ...] = ()  # Token hashes of those to tell that they lost their seat.
    setup: Setup | None = None
    stage: int = 0
    hurried: bool = False
    named_dealer: str | None = None
    excused: tuple[int, ...] = ()
    barred: tuple[SavedPerson, ...] = ()
    chosen_host: str | None = None
    paused_by: str | None = None
    locked: bool = False
    bot_delay: float | None = None
    sheet: tuple[SheetLine, ...] = ()
    turn_used: float = 0  # Seconds of the running turn, when the party is handed over.


@schema
class SavedMove:
    """An action since the table was last saved whole."""

    action: Action
    shuffles: tuple[tuple[Card, ...], ...] = ()


@schema
class SavedStanding:
    name: str
    wins: int = 0
    points: int = 0
    withdrawn: bool = False
    bot: bool = False
    score: int = 0  # For a league: the share of the table that they beat, from 0 to 100.


@schema
class SavedHeat:
    table: str
    standings: tuple[SavedStanding, ...]  # Best first.
    played: int = 0
    done: bool = False


@schema
class SavedStage:
    heats: tuple[SavedHeat, ...]
    through: int


@schema
class SavedTournament:
    number: int
    rules: Rules
    table_size: int
    rounds: int
    state: str = "open"  # Then "running", and "over" or "cancelled".
    starts_at: int = 0
    entrants: tuple[str, ...] = ()
    remaining: tuple[SavedPerson, ...] = ()  # Entered, and not yet out.
    stages: tuple[SavedStage, ...] = ()
    champion: str | None = None
    last_champion: str | None = None
    format: str = "knockout"
    stage_count: int = 0
    bots: str | None = None
    official: bool = False  # Opened by an organiser who need not play in it.


@schema
class SavedBan:
    name: str
    token_hash: str
    address: str | None = None
    spared: tuple[str, ...] = ()  # The token hashes of those who shared the address.


@schema
class SavedMoveCode:
    name: str
    token_hash: str
    code: str
    by: str = ""  # The organiser who asked for it.


@schema
class SavedParty:
    """What organisers have decided."""

    key: str
    title: str = ""
    paused: bool = False
    reason: str = ""
    reserved: bool = False
    organisers: tuple[SavedPerson, ...] = ()
    muted: tuple[SavedPerson, ...] = ()
    bans: tuple[SavedBan, ...] = ()
    hidden: tuple[str, ...] = ()
    move_codes: tuple[SavedMoveCode, ...] = ()


@dataclass(slots=True)
class Moved:
    table: int
    seq: int
    move: SavedMove


@dataclass(slots=True)
class Closed:
    table: int


@dataclass(slots=True)
class Finished:
    number: int
    table: str
    record: Record
    winner: str
    scores: list[Score]


@dataclass(slots=True)
class MatchWon:
    name: str
    bot: bool


@dataclass(slots=True)
class Crowned:
    name: str


@dataclass(slots=True)
class PartyBegan:
    title: str


@dataclass(slots=True)
class SetAside:
    """A saved table that cannot be resumed."""

    table: int


# Unlike what is live, these come by only once.
HistoryChange = Finished | MatchWon | Crowned | PartyBegan | SetAside
Change = SavedTable | Moved | Closed | SavedTournament | SavedParty | HistoryChange


@dataclass
class StoredRound:
    """A finished round. Its actions are decoded one by one, as there may be thousands."""

    info: RoundInfo
    start: Record  # Without them.
    length: int
    actions: Iterator[Action]


@dataclass
class LoadedTable:
    table: SavedTable
    moves: list[SavedMove]
    age: float


@dataclass
class Loaded:
    """What a server starts from."""

    identity: str
    tables: list[LoadedTable]
    tournament: SavedTournament | None
    party: SavedParty | None
    last_record: int
    unreadable: dict[int, Exception]  # By table id, and 0 for the tournament.
