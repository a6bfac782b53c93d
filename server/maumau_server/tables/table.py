"""A table: its people, and one round after another.

A table changes only through the verbs here, which check before they change anything. Each tells
the registry, which publishes the table once per input: one save and one update.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol

from maumau_protocol.events import (
    Configured,
    Event,
    GameEvent,
    MatchEnded,
    Presence,
    RoundBegan,
    RoundEnded,
)
from maumau_protocol.views import Moment, Result, Settings

from ..clock import Clock
from ..game.actions import Action
from ..game.pack import can_deal, full_deck, shuffler
from ..game.record import record_of
from ..game.round import Round
from ..game.views import BotView, open_hands
from ..options import Chance, Pace
from ..outbox import Outbox, Question
from ..person import Person
from ..refusal import Refusal
from ..saved import Finished, Moved, SavedMove, Setup
from .calls import Calls
from .event_log import EventLog
from .highlights import highlight
from .match import Match, charges, leaderboard_lines
from .policy import Hosted, Policy
from .running_round import RunningRound
from .seating import Seat, Seating
from .turn_clock import STOPPED, Timing

P = ParamSpec("P")


class Registry(Protocol):
    """What a table tells whoever keeps it."""

    def table_changed(self, id: int, beyond_round: bool) -> None: ...

    def person_moved(self, person: Person, table: int | None) -> None: ...

    def highlight(self, moment: Moment) -> None: ...

    def next_record_number(self) -> int: ...


@dataclass(slots=True)
class TableState:
    """What outlasts a restart."""

    id: int
    name: str
    settings: Settings
    policy: Policy
    idle_since: float = math.inf  # When it was last left alone, or finished a round.
    seating: Seating = field(default_factory=Seating)
    log: EventLog = field(default_factory=EventLog)
    match: Match = field(default_factory=Match)
    players: tuple[str, ...] = ()  # Of the running round, or the last one.
    result: Result | None = None
    finished: int = 0
    decision: int = 0  # When the last round ended.
    hurried: bool = False  # The stage's time is up, and bots finish for everyone.


def _verb(
    change: Callable[Concatenate["Table", P], None],
) -> Callable[Concatenate["Table", P], None]:
    """For a change to more than the round. What follows from it is then worked out again."""

    @wraps(change)
    def verb(table: "Table", /, *args: P.args, **kwargs: P.kwargs) -> None:
        change(table, *args, **kwargs)
        table._follow_up()

    return verb


class Table:
    def __init__(
        self,
        state: TableState,
        registry: Registry,
        clock: Clock,
        outbox: Outbox,
        pace: Pace,
        chance: Chance,
    ) -> None:
        self.state = state
        self.host: Seat | None = None
        self.attended = False  # No clock runs at a table that is not.
        self._registry = registry
        self._clock = clock
        self._outbox = outbox
        self._pace = pace
        self._chance = chance
        self._awaited = False  # Someone elsewhere in the tournament waits for this table.
        self._next_give_up = math.inf
        self.running: RunningRound | None = None

    def _follow_up(self) -> None:
        state, now = self.state, self._clock.now
        host = state.policy.host(state.seating)
        if host and self.host and host is not self.host:
            state.log.add(Presence(host.name, "host"))
        self.host = host
        attended = self._awaited or any(seat.present for seat in state.seating.seats)
        if attended != self.attended:
            self.attended, state.idle_since = attended, now
            if attended:
                state.seating.restart_clocks(now)
        if self.running:
            timing = Timing(state.settings.turn_seconds, self._pace.bot_delay, state.hurried)
            self.running.set_timing(timing if attended else STOPPED)
        self._next_give_up = state.seating.absent_since() + state.policy.seat_kept_seconds
        self._registry.table_changed(state.id, beyond_round=True)

    # Coming and going

    @_verb
    def sit(self, person: Person, seen: int | None = None) -> None:
        state, now = self.state, self._clock.now
        if person.table is None:
            state.log.greet(person, seen)
        state.seating.add(Seat(person.name, person, since=now, active_at=now))
        state.log.add(Presence(person.name, "joined"))
        self._registry.person_moved(person, state.id)
        self._outbox.log(f"{person.name} sits down at {state.name}")

    @_verb
    def watch(self, person: Person, seen: int | None = None) -> None:
        self.state.seating.add_watcher(person)
        self.state.log.greet(person, seen)
        self._registry.person_moved(person, self.state.id)

    @_verb
    def leave(self, person: Person) -> None:
        if seat := self.state.seating.seat_of(person):
            self.vacate(seat, "left")
        else:
            self.state.seating.remove_watcher(person)
            self._registry.person_moved(person, None)

    @_verb
    def vacate(self, seat: Seat, why: str) -> None:
        state = self.state
        state.seating.remove(seat, by_host=why == "removed")
        state.log.add(Presence(seat.name, why))
        if seat.person:
            state.idle_since = self._clock.now
            self._registry.person_moved(seat.person, None)
            self._outbox.log(f"{seat.name} is no longer at {state.name}")
        self._follow_up()  # Before the round goes on, which asks whether anyone is here.
        number, seat.number = seat.number, None
        if self.running and number is not None:
            self.running.apply(Action(number, "leave"))
        if len(state.seating.seats) < state.policy.fewest_seats and not state.match.winners:
            self._end_match()

    @_verb
    def dropped(self, person: Person) -> None:
        if seat := self.state.seating.seat_of(person):
            seat.came_or_went(self._clock.now)
            self._announce(seat, "dropped")
        else:
            self.leave(person)

    @_verb
    def returned(self, person: Person, seen: int | None, was_offline: bool) -> None:
        self.state.log.greet(person, seen)
        if seat := self.state.seating.seat_of(person):
            seat.came_or_went(self._clock.now)
            self._announce(seat, "returned" if was_offline else None)

    def acted(self, seat: Seat) -> None:
        """The person did something on purpose."""
        seat.act(self._clock.now)
        if seat.stand_in:
            self._end_stand_in(seat)

    @_verb
    def stand_in_for(self, seat: Seat) -> None:
        seat.begin_stand_in()
        self.state.log.add(Presence(seat.name, "stand_in"))

    @_verb
    def _end_stand_in(self, seat: Seat) -> None:
        seat.end_stand_in(self._clock.now)
        self._announce(seat, "back")

    def _announce(self, seat: Seat, change: str | None) -> None:
        if change:
            self.state.log.add(Presence(seat.name, change))
        if self.running and seat.number is not None:
            self.running.calls.renew(seat.number)

    @_verb
    def note(self, event: Event) -> None:
        self.state.log.add(event)

    # For the host, the server and the tournament

    @_verb
    def add_bot(self, name: str, level: str) -> None:
        self.state.seating.add(Seat(name, bot=level))
        self.state.log.add(Presence(name, "joined"))

    @_verb
    def set_bot(self, seat: Seat, level: str) -> None:
        seat.bot = level

    @_verb
    def configure(self, settings: Settings, by: str) -> None:
        state = self.state
        old, state.settings = state.settings, settings
        if (old.match_rounds, old.match_points) != (settings.match_rounds, settings.match_points):
            state.match, state.result, state.players = Match(), None, ()
        state.log.add(Configured(by))

    @_verb
    def set_up(self, setup: Setup) -> None:
        """Make this the server's own table. The host's settings stay unless the flags differ."""
        state, old = self.state, self.state.policy.setup
        if old and old.settings != setup.settings:
            state.settings = setup.settings
        state.policy = Hosted(setup)

    @_verb
    def set_awaited(self, awaited: bool) -> None:
        self._awaited = awaited

    @_verb
    def hurry(self) -> None:
        self.state.hurried = True

    @_verb
    def start_round(self) -> None:
        state = self.state
        settings, seats = state.settings, list(state.seating.seats)
        rules, count, names = settings.rules, len(seats), tuple(seat.name for seat in seats)
        if count < 2:
            raise Refusal("too_few_players")
        if not can_deal(rules, count):
            raise Refusal("too_few_cards")
        if state.match.winners:
            state.match = Match()
        elif settings.match_rounds or settings.match_points:
            state.match.handicap(name for name in names if name not in state.players)

        dealer, shuffle = state.seating.deal_in(self._chance.deals), shuffler(self._chance.deals)
        round = Round(rules, count, dealer, shuffle(full_deck(rules, count)), shuffle)
        state.players, state.result = names, None
        state.log.add(RoundBegan(state.match.played + 1, names), *round.history)
        self.run_round(round, seats, state.decision + 1)

    def run_round(self, round: Round, players: list[Seat], decision: int) -> None:
        """A new round, or a saved one. Its clocks start when someone is here."""
        round.shuffle = shuffler(self._chance.deals)
        clock, chance = self._clock, self._chance.bots
        calls = Calls(round, players, self._pace.call_seconds, clock, self._outbox)
        self.running = RunningRound(round, players, decision, calls, self, clock, chance)

    # In a round

    def dealt_in(self, person: Person) -> tuple[RunningRound, int]:
        """The round, and the person's seat number in it."""
        if self.running is None:
            raise Refusal("round_over")
        seat = self.state.seating.seat_of(person)
        if seat is None or seat.number is None:
            raise Refusal("not_in_round")
        return self.running, seat.number

    def catch(self, person: Person) -> None:
        running, number = self.dealt_in(person)
        running.calls.catch(running.players[number])
        self._registry.table_changed(self.state.id, beyond_round=False)

    def ask_bot(self, decision: int, view: BotView) -> None:
        self._outbox.ask_bot(Question(self.state.id, decision, view))

    def record_move(self, move: SavedMove, happened: list[GameEvent]) -> None:
        state, running = self.state, self.running
        assert running
        state.log.add(*happened)
        self._outbox.save(Moved(state.id, state.log.seq, move))
        for event in happened:
            if moment := highlight(event, running.round, state.players, state.name):
                self._registry.highlight(moment)
        self._registry.table_changed(state.id, beyond_round=False)
        if running.round.winner is not None:
            self._finish_round(running)

    @_verb
    def _finish_round(self, running: RunningRound) -> None:
        state, round = self.state, running.round
        assert round.winner is not None
        points, winner = charges(round), state.players[round.winner]
        number, record = self._registry.next_record_number(), record_of(round, state.players)
        scores = leaderboard_lines(round, running.players, points)
        self._outbox.save(Finished(number, state.name, record, winner, scores))

        self.running = None
        state.idle_since, state.decision = self._clock.now, running.decision
        state.seating.end_round()
        state.finished += 1
        state.match.score(state.players, round.winner, points)
        hands = open_hands(round)
        state.result = Result(number, round.winner, round.top, hands, points, round.doubled)
        state.log.add(RoundEnded(state.finished, winner, points))
        self._outbox.log(f"{winner} wins round {state.match.played} at {state.name}")
        if state.match.has_run_out(state.settings, self._contenders()):
            self._end_match()

    def _contenders(self) -> list[str]:
        return self.state.policy.contenders(self.state.seating.seats, self.state.players)

    def _end_match(self) -> None:
        self.state.match.end(self._contenders())
        self.state.log.add(MatchEnded(self.state.match.winners))

    # Clocks

    def _next_deal(self) -> float:
        if self.state.match.winners:
            return math.inf
        return self.state.idle_since + self.state.policy.deal_delay(self._pace)

    def expiry(self) -> float:
        """When the registry should clear this table away."""
        if self.attended:
            return math.inf
        state = self.state
        mid_round = self.running is not None
        return state.idle_since + state.policy.kept_seconds(state.seating.seats, mid_round)

    def deadline(self) -> float:
        if not self.attended:
            return self.expiry()
        return min(
            self._next_give_up, self.running.deadline() if self.running else self._next_deal()
        )

    def tick(self) -> None:
        state, now = self.state, self._clock.now
        if not self.attended:
            return
        if self._next_give_up <= now:
            kept = state.policy.seat_kept_seconds
            for seat in [s for s in state.seating.seats if s.offline and s.since + kept <= now]:
                self.vacate(seat, "given_up")
        if self.running:
            if self.running.calls.tick(self._chance.bots):
                self._registry.table_changed(state.id, beyond_round=False)
            self.running.tick()
        elif self._next_deal() <= now:
            self.start_round()
