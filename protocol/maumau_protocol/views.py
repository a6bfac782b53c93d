"""What a player or a spectator may see. docs/protocol.md explains each field."""

from dataclasses import replace
from typing import Literal

from .cards import Card, Rank, Suit
from .codes import AwardKind, HintReason, LastCard, MomentKind, Phase, TableState, WhyNot
from .events import GameEvent
from .rules import CLASSIC, TABLE_SETTINGS, Rules, RulesError, needs, read_preset
from .schema import Tagged, schema

LOOKS = 12  # How many pairs of a colour and a mark there are, to tell players apart.


@schema
class Legal:
    cards: tuple[Card, ...] = ()
    need_wish: tuple[Card, ...] = ()
    can_draw: bool = False
    can_pass: bool = False
    sets: tuple[tuple[Card, ...], ...] = ()
    set_wish: tuple[Card, ...] = ()
    may_swap: tuple[Card, ...] = ()
    may_demand: tuple[Card, ...] = ()
    ranks: tuple[Rank, ...] = ()


@schema
class Fits:
    """What may be played now, held or not."""

    suit: Suit | None = None
    rank: str | None = None
    anything: bool = False
    also: tuple[str, ...] = ()


@schema
class CardNote:
    """Why a card in the hand cannot be played, or else what playing it now would do."""

    card: Card
    why_not: WhyNot | None = None
    last: LastCard | None = None
    place: int = 0
    needs_call: bool = False
    doubles: bool = False
    cancels: bool = False
    passes_on: bool = False
    wish: bool = False
    reverse: bool = False
    cover: str | None = None  # or "once", "until"
    follow: str | None = None  # or "any", "under"
    another_turn: bool = False
    victim: int | None = None
    draws: int = 0
    loses_turn: bool = False
    may_answer: bool = False
    previous: int | None = None
    previous_draws: int = 0
    more: tuple[Card, ...] = ()
    other: int | None = None
    other_draws: int = 0
    skips: int = 0
    demand: bool = False
    hands: str | None = None  # or "swap", "rotate"
    bonus: int = 0
    empties_pile: bool = False


@schema
class Hint(Tagged):
    """What the `normal` bot would do, and why."""

    decision: int
    do: str
    card: Card | None = None
    wish: Suit | None = None
    more: tuple[Card, ...] = ()
    demand: Rank | None = None
    swap_with: int | None = None
    why: Literal[HintReason, ""] = ""


@schema
class Hand:
    """The only private part of a view."""

    seat: int
    cards: tuple[Card, ...]
    legal: Legal | None = None
    drawn: tuple[Card, ...] = ()
    owes_call: bool = False
    fits: Fits | None = None
    notes: tuple[CardNote, ...] = ()
    why_not: WhyNot | None = None  # For each card that has no note.
    jump: Card | None = None  # The card that may be played out of turn.


@schema
class RoundView:
    decision: int
    turn: int
    next: int
    top: Card
    counts: tuple[int, ...]
    pile: int
    phase: Phase = "play"
    wish: Suit | None = None
    reversed: bool = False
    owed: int = 0
    called: tuple[int, ...] = ()
    catchable: tuple[int, ...] = ()
    ms: int | None = None
    discards: tuple[Card, ...] = ()
    follow: Card | None = None
    free: bool = False
    source: Card | None = None
    out: tuple[int, ...] = ()
    demand: Rank | None = None
    waiting: tuple[int, ...] = ()
    skips: int = 0
    free_call_off: bool = False


@schema
class Settings:
    rules: Rules = CLASSIC
    turn_seconds: float = 45
    match_rounds: int = 0
    match_points: int = 0
    call_seconds: float = 3

    def with_preset(self, name: str) -> "Settings":
        """The preset's rules, and its match length if it has one. Raises KeyError.

        A match length that came with the present preset goes with it.
        """
        rules, settings = read_preset(name)
        brought = read_preset(self.rules.preset() or "classic")[1] if self.match_points else {}
        usual = {k: getattr(Settings, k) for k, held in brought.items() if getattr(self, k) == held}
        return replace(self, rules=rules, **usual | settings)

    @property
    def is_match(self) -> bool:
        """Whether play has a set length, and so gets a winner. Otherwise it is open-ended."""
        return bool(self.match_rounds or self.match_points)

    @property
    def eliminates(self) -> bool:
        """Whether players drop out of the match as they reach its limit of points."""
        return self.match_points > 0 and self.rules.at_limit == "out"

    def match_terms(self) -> tuple[object, ...]:
        """What a table's score depends on. When this changes, the score starts afresh.

        A match has one set of rules. Open-ended play keeps its score while the scoring stays.
        """
        rules, points = self.rules, self.match_points
        play = rules.rules_of_play() if self.is_match else None
        return self.match_rounds, points, rules.rank_by, rules.score, play

    def check(self) -> None:
        """Raises RulesError unless a table can play by these."""
        self.rules.check()
        for name, (most, _) in TABLE_SETTINGS.items():
            if getattr(self, name) > most:
                raise RulesError(f"{name} must be 0 to {most}", "bad_value", name)
        if self.rules.limit_rule() and not self.match_points:
            raise needs(self.rules.limit_rule(), "match_points", "set")


@schema
class SeatView:
    name: str
    bot: str | None = None
    offline: bool = False
    stand_in: bool = False
    wins: int = 0
    points: int = 0
    removed: bool = False
    learning: bool = False
    out: bool = False
    place: int = 0
    look: int | None = None  # A person's colour and mark, below LOOKS.
    moves_to: str = ""  # The table to which they go after this round.


@schema
class Result:
    record: int
    winner: int
    top: Card
    hands: tuple[tuple[Card, ...], ...]
    points: tuple[int, ...]
    doubled: bool = False
    places: tuple[int, ...] = ()
    stopped: bool = False
    bonus: int = 0
    stars: int = 0


@schema
class SheetLine:
    """One round on a table's score sheet."""

    round: int
    winner: str
    points: tuple[int, ...]
    players: tuple[str, ...] = ()
    called_off: str = ""  # By this table host. Then there is no winner, and there are no points.
    bonus: int = 0  # What came off the winner's total.
    reset: tuple[str, ...] = ()  # Whose totals went back to 0.


@schema
class TableView:
    id: int
    name: str
    settings: Settings
    seats: tuple[SeatView, ...]
    host: str | None = None
    watchers: int = 0
    players: tuple[str, ...] = ()
    round: int = 0
    finished: int = 0
    paused: bool = False
    result: Result | None = None
    winners: tuple[str, ...] = ()
    stage: int = 0
    hurried: bool = False
    paused_by: str | None = None
    locked: bool = False
    removed: tuple[str, ...] = ()
    bot_delay: float | None = None
    sheet: tuple[SheetLine, ...] = ()


@schema
class TableInfo:
    name: str
    state: TableState
    seats: tuple[SeatView, ...]
    rules: Rules = CLASSIC
    watchers: int = 0
    round: int = 0
    stage: int = 0
    locked: bool = False


@schema
class Miniature:
    table: TableInfo
    players: tuple[str, ...] = ()
    round: RoundView | None = None
    places: tuple[int, ...] = ()
    last_move: tuple[GameEvent, ...] = ()
    match_rounds: int = 0
    match_points: int = 0


@schema
class Moment:
    kind: MomentKind
    name: str
    table: str
    card: Card | None = None
    count: int = 0
    number: int = 0


@schema
class Score:
    name: str
    bot: bool
    rounds: int
    wins: int
    points: int
    missed_calls: int
    match_wins: int = 0
    stars: int = 0
    place: int | None = None  # Bots have none.


@schema
class Versus:
    """A player's record in rounds against nothing but bots, by the strongest level among them."""

    level: str
    rounds: int
    wins: int
    streak: int
    best_streak: int


@schema
class PartyInfo:
    number: int
    title: str = ""
    began: int = 0
    champions: tuple[str, ...] = ()


@schema
class Placing:
    """One person in a party's results."""

    place: int
    score: Score
    progress: tuple[int, ...] = ()
    stars: tuple[int, ...] = ()


@schema
class TournamentPlace:
    name: str
    place: int
    figure: int = 0  # In a league the score, and in a knockout the last stage played.
    withdrawn: bool = False


@schema
class TournamentResult:
    format: str
    places: tuple[TournamentPlace, ...]


@schema
class MatchWinner:
    name: str
    matches: int


@schema
class Award:
    kind: AwardKind
    line: int
    count: int
    rank: int = 1


@schema
class Attendee:
    name: str
    table: str | None = None
    address: str | None = None
    offline: bool = False
    watching: bool = False
    organiser: bool = False
    muted: bool = False
    hidden: bool = False


@schema
class RoundInfo:
    record: int
    table: str
    ended: int
    players: int
    winner: str


@schema
class ReplayStep:
    events: tuple[GameEvent, ...]
    round: RoundView
    hands: tuple[tuple[Card, ...], ...]
    result: Result | None = None
    hint: Hint | None = None


@schema
class Standing:
    name: str
    wins: int = 0
    points: int = 0
    withdrawn: bool = False


@schema
class LeagueStanding:
    name: str
    score: int = 0
    wins: int = 0
    points: int = 0
    stages: int = 0
    withdrawn: bool = False


@schema
class Heat:
    """One table of a tournament stage, best player first."""

    table: str
    standings: tuple[Standing, ...]
    played: int = 0
    done: bool = False


@schema
class Stage:
    heats: tuple[Heat, ...]
    through: int
