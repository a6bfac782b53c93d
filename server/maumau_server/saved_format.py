"""What outlives the server process, and the changes that the party hands to the store.

These schemas are the database's format. A new field needs a default; any other change needs a
migration in `store.migrations`.
"""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from maumau_protocol.cards import Card
from maumau_protocol.codec import pack
from maumau_protocol.codes import TournamentState
from maumau_protocol.events import Event
from maumau_protocol.rules import Rules
from maumau_protocol.schema import Tagged, schema
from maumau_protocol.views import Result, Settings, SheetLine, TournamentPlace

from .game.record import Record
from .game.ruleset import Action
from .player_stats import PlayerStats

T = TypeVar("T")

ALL_TIME = 0  # In place of a party's number.
LOG_LENGTH = 200  # The events that a table keeps for whoever comes back.


@schema
class Player:
    name: str
    token_hash: str = ""  # A bot has none.


# Tables


@schema
class SavedSeat:
    name: str
    token_hash: str = ""
    bot: str | None = None  # The level.
    removed: bool = False  # Its person had to go, and a stand-in finishes the round and the match.
    learning: bool = False
    look: int | None = None
    moves_to: str = ""  # The table to which a split or a gather sends them after the round.

    @property
    def player(self) -> Player:
        return Player(self.name, self.token_hash)


@schema
class Tally:
    name: str
    wins: int = 0
    points: int = 0
    owner: Player | None = None  # None: whoever next sits down under the name.
    out: bool = False  # They have reached the limit, and watch the rest of the match.
    out_after: int = 0  # The round in which they did.
    place: int = 0  # Once the match is over.


@schema
class Match:
    played: int = 0
    tallies: tuple[Tally, ...] = ()  # Also of those who have left, since they may return.
    winners: tuple[str, ...] = ()
    sheet: tuple[SheetLine, ...] = ()


@schema
class Setup:
    """How the command line asks for the server's own table."""

    settings: Settings
    bots: tuple[str, ...] = ()


@schema
class SavedTable(Tagged):
    """All of a table's state but its events and its running round, which are in its journal."""

    id: int
    name: str
    settings: Settings
    setup: Setup | None = None  # Only the server's own table has one.
    stage: int = 0  # Of the tournament that runs this table, from 1.
    seats: tuple[SavedSeat, ...] = ()  # Clockwise.
    match: Match = Match()
    finished: int = 0  # Rounds, in all its matches.
    dealt: tuple[SavedSeat, ...] = ()  # Who was dealt into the running round, or the last one.
    result: Result | None = None
    next_dealer: int | None = None
    named_dealer: str | None = None  # By the rules, in place of the next in turn.
    chosen_host: str | None = None
    locked: bool = False
    barred: tuple[Player, ...] = ()  # Removed by the table host, and not yet let back in.
    removed: tuple[str, ...] = ()  # Token hashes of those to tell that they lost their seat.
    paused_by: str | None = None
    pause_used: bool = False  # Another player had to end a pause in this round.
    bot_delay: float | None = None  # Chosen by someone who is alone with bots.
    hurried: bool = False  # Bots play for everyone, since the tournament's time is up.
    dropped_last: bool = False  # The last round was called off at no cost.

    @property
    def has_host(self) -> bool:
        """If not, a tournament deals here, decides who sits here, and closes the table."""
        return not self.stage


@schema
class JournalEntry(Tagged):
    """What happened at a table in one turn of the loop. Nothing in it is ever saved again."""

    table: int
    number: int
    seq: int  # Of the last event so far.
    decision: int
    events: tuple[Event, ...] = ()
    round: int = 0  # While a round runs: the number of the entry that has its deal.
    actions: tuple[Action, ...] = ()
    shuffles: tuple[tuple[Card, ...], ...] = ()
    deal: Record | None = None
    must_pass: bool = False  # The last card drawn does not fit, and the pass is yet to come.
    turn_used: float = 0  # Seconds of the running turn, when the party is handed over.


@schema
class Closed(Tagged):
    table: int


@schema
class SetAside(Tagged):
    """A saved table that cannot be resumed, or with 0, the tournament."""

    table: int


# The tournament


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
    through: int  # Players from each table who reach the next stage.


@schema
class Origin:
    """The table from which an entrant was called, and to which they go back."""

    name: str
    table: int
    was_host: bool = False
    was_locked: bool = False


@schema
class SavedTournament(Tagged):
    number: int
    rules: Rules
    table_size: int
    rounds: int
    state: TournamentState = "open"
    starts_at: int = 0
    entrants: tuple[str, ...] = ()
    remaining: tuple[Player, ...] = ()  # Entered, and not yet out.
    former: tuple[Player, ...] = ()  # Out or withdrawn. Their names are held until it ends.
    stages: tuple[SavedStage, ...] = ()
    champion: str | None = None
    last_champion: str | None = None
    format: str = "knockout"
    stage_count: int = 0
    bots: str | None = None
    official: bool = False  # Opened by an organiser who need not play in it.
    sent_away: tuple[str, ...] = ()  # Entrants who were kicked or banned, and are not back.
    origins: tuple[Origin, ...] = ()


# What organisers have decided


@schema
class Sanction:
    """A ban or a mute. It holds for a player, and for whoever is new at their address."""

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
class SavedParty(Tagged):
    title: str = ""
    paused: bool = False
    reason: str = ""
    reserved: bool = False
    organisers: tuple[Player, ...] = ()
    muted: tuple[Sanction, ...] = ()
    bans: tuple[Sanction, ...] = ()
    hidden: tuple[str, ...] = ()
    move_codes: tuple[SavedMoveCode, ...] = ()


# History


@schema
class Arrived(Tagged):
    player: Player
    address: str
    is_local: bool = False


@schema
class RoundScore:
    """What a round adds to one player's line on the leaderboards."""

    seat: SavedSeat
    won: bool = False
    points: int = 0
    stars: int = 0
    stats: PlayerStats = PlayerStats()


@schema
class Finished(Tagged):
    number: int
    table: str
    record: Record
    winner: str
    seats: tuple[SavedSeat, ...]
    scores: tuple[RoundScore, ...]


@schema
class MatchWon(Tagged):
    player: Player
    against_people: bool = False


@schema
class TournamentFinished(Tagged):
    format: str
    places: tuple[TournamentPlace, ...]
    players: tuple[Player, ...]  # In the same order.


@schema
class PartyBegan(Tagged):
    title: str


@schema
class PartyEnded(Tagged):
    pass


@schema
class ChangedComputers(Tagged):
    old: Player
    token_hash: str


@schema
class LinesMerged(Tagged):
    """Two lines of the leaderboard are one person's."""

    line: str
    into: str


# These cannot be rebuilt from the running party, so they are queued while saving fails.
HistoryChange = (
    Arrived
    | Finished
    | MatchWon
    | TournamentFinished
    | PartyBegan
    | PartyEnded
    | ChangedComputers
    | LinesMerged
    | SetAside
)
Change = SavedTable | JournalEntry | Closed | SavedTournament | SavedParty | HistoryChange


@dataclass
class LoadedTable:
    table: SavedTable
    journal: list[JournalEntry]
    age: float  # Seconds since anything happened there.


@dataclass
class Loaded:
    """What a server starts from."""

    identity: str
    tables: list[LoadedTable]
    tournament: SavedTournament | None
    party: SavedParty | None
    arrivals: list[Arrived]  # Of the last day, oldest first.
    last_record: int
    unreadable: dict[int, Exception]  # By table id, and 0 for the tournament.


def with_new_token(saved: T, old: str, new: str) -> T:
    """A saved value in which one token hash is replaced, wherever it stands."""

    def renewed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(renewed, value))
        if is_dataclass(value) and not isinstance(value, type):
            return replace(
                value, **{f.name: renewed(getattr(value, f.name)) for f in fields(value)}
            )
        return new if value == old else value

    return renewed(saved) if old.encode() in pack(saved) else saved
