"""A table: its people, and one round after another.

A table changes only through the verbs here, which check before they change anything. Each tells
the registry, which publishes the table once per input: one save and one update.
"""

import math
from collections.abc import Callable, Collection
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol

from maumau_protocol.events import (
    Configured,
    Event,
    GameEvent,
    Managed,
    Presence,
)
from maumau_protocol.rules import Rules
from maumau_protocol.views import Moment, Settings

from ..clock import Clock
from ..game.actions import Action
from ..game.pack import shuffler
from ..game.round import Round
from ..game.views import BotView
from ..older_clients import can_play
from ..options import Chance, Pace
from ..outbox import Outbox, Question
from ..person import Person
from ..refusal import Refusal
from ..saved_format import MatchWon, Moved, SavedMove, Setup
from .highlights import highlight
from .match import Match
from .owed_calls import Calls
from .policy import SEAT_KEPT_SECONDS, Hosted
from .running_round import RunningRound
from .seating import Seat
from .state import TableState
from .turn_clock import STOPPED, Timing

P = ParamSpec("P")


class Registry(Protocol):
    """What a table tells whoever keeps it."""

    def table_changed(self, id: int, beyond_round: bool) -> None: ...

    def person_moved(self, person: Person, table: int | None) -> None: ...

    def highlight(self, moment: Moment) -> None: ...

    def next_record_number(self) -> int: ...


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
        self.attended = False  # Someone is here, or waits for the result.
        self._registry = registry
        self._clock = clock
        self._outbox = outbox
        self._pace = pace
        self._chance = chance
        self._awaited = False  # Someone elsewhere in the tournament waits for this table.
        self._ticking = False
        self._next_give_up = math.inf
        self.running: RunningRound | None = None

    @property
    def rules(self) -> Rules:
        """New flags after a restart only count from the next round."""
        return self.running.round.rules if self.running else self.state.settings.rules

    @property
    def paused(self) -> bool:
        return self._clock.paused or self.state.paused_by is not None

    @property
    def locked(self) -> bool:
        """People who have long gone cannot keep a table locked."""
        deserted = (
            not self.attended and self._clock.now - self.state.idle_since >= SEAT_KEPT_SECONDS
        )
        return self.state.seating.locked and not deserted

    def _follow_up(self) -> None:
        state, now = self.state, self._clock.now
        if not self.rules.is_released():
            for person in state.seating.people():
                if (
                    person.table == state.id
                    and person.connection
                    and not can_play(person, self.rules)
                ):
                    self.leave(person, "too_old")
        host = state.policy.host(state.seating)
        if host and self.host and host is not self.host:
            state.log.add(Presence(host.name, "host"))
        self.host = host
        attended = self._awaited or any(seat.present for seat in state.seating.seats)
        if attended != self.attended:
            self.attended, state.idle_since = attended, now
        ticking = attended and not self.paused
        if ticking and not self._ticking:
            state.seating.restart_clocks(now)
        self._ticking = ticking
        if self.running:
            self.running.set_timing(self._timing() if ticking else STOPPED)
        self._next_give_up = state.seating.absent_since() + state.policy.seat_kept_seconds
        self._registry.table_changed(state.id, beyond_round=True)

    # Coming and going

    @_verb
    def sit(self, person: Person, seen: int | None = None) -> None:
        state, now = self.state, self._clock.now
        if person.table is None:
            state.log.greet(person, seen)
        if longest_gone := state.seating.one_too_many_offline():
            self.vacate(longest_gone, "given_up")
        state.seating.add(Seat(person.name, person, since=now, active_at=now))
        state.log.add(Presence(person.name, "joined"))
        state.bot_delay = None  # They are alone no more.
        state.seating.locked = False  # If it was locked, the lock has lapsed.
        self._registry.person_moved(person, state.id)
        self._outbox.log(f"{person.name} sits down at {state.name}")

    @_verb
    def watch(self, person: Person, seen: int | None = None) -> None:
        self.state.seating.add_watcher(person)
        self.state.log.greet(person, seen)
        self._registry.person_moved(person, self.state.id)

    @_verb
    def leave(self, person: Person, why: str = "left") -> None:
        if seat := self.state.seating.seat_of(person):
            self.vacate(seat, why)
        else:
            self.state.seating.remove_watcher(person)
            self._registry.person_moved(person, None)

    @_verb
    def call_away(self, people: Collection[Person]) -> None:
        """To a tournament table. That costs no points, and gives nobody a win."""
        state = self.state
        leaving = [seat for seat in state.seating.seats if seat.person in people]
        dealt_in = [seat.number for seat in leaving if seat.number is not None]
        if self.running and dealt_in:
            hands = self.running.round.hands
            if sum(bool(hand) for n, hand in enumerate(hands) if n not in dealt_in) < 2:
                self.call_off()
            else:
                state.excused += tuple(n for n in dealt_in if hands[n])
        for seat in leaving:
            self.vacate(seat, "called_away")
        for person in [person for person in state.seating.watchers if person in people]:
            self.leave(person)

    @_verb
    def vacate(self, seat: Seat, why: str) -> None:
        state = self.state
        state.seating.remove(seat, by_force=why == "removed")
        state.log.add(Presence(seat.name, why))
        if seat.person:
            state.idle_since = self._clock.now
            self._registry.person_moved(seat.person, None)
            self._outbox.log(f"{seat.name} is no longer at {state.name}")
        self._follow_up()  # Before the round goes on, which asks whether anyone is here.
        number, seat.number = seat.number, None
        if self.running and number is not None and self.running.round.is_in(number):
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
        if self.running and settings.turn_seconds != old.turn_seconds:
            self.running.turn_clock.restart()
        state.log.add(Configured(by))

    @_verb
    def set_bot_delay(self, seconds: float) -> None:
        self.state.bot_delay = seconds

    @_verb
    def remove(self, seat: Seat) -> None:
        if seat.person:
            self.state.seating.bar(seat.person)
        self.vacate(seat, "removed")

    @_verb
    def let_in(self, name: str, by: str) -> None:
        self.state.log.add(Managed("let_in", by, self.state.seating.let_in(name)))

    @_verb
    def lock(self, locked: bool, by: str) -> None:
        self.state.seating.locked = locked
        self.state.log.add(Managed("lock" if locked else "unlock", by))

    @_verb
    def pass_host(self, seat: Seat, by: str) -> None:
        self.state.seating.chosen_host = seat.name
        self.state.log.add(Managed("pass_host", by, seat.name))

    @_verb
    def shuffle_seats(self, by: str) -> None:
        self.state.seating.chosen_host = by  # Or the role would go by the new order.
        self.state.seating.shuffle(self._chance.deals)
        self.state.log.add(Managed("shuffle", by))

    @_verb
    def pause(self, paused: bool, by: str) -> None:
        self.state.paused_by = by if paused else None
        self.state.log.add(Managed("pause" if paused else "resume", by))
        self.follow_pause()

    @_verb
    def follow_pause(self) -> None:
        if self.running:
            self.running.renumber()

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
        round = self.state.deal(self._chance.deals)
        self.run_round(round, list(self.state.seating.seats), self.state.decision + 1)

    @_verb
    def call_off(self, by: str = "") -> None:
        if self.running is None:
            raise Refusal("round_over")
        self._end_round(self.running)
        self.state.log.add(Managed("call_off", by))

    def run_round(
        self, round: Round, players: list[Seat], decision: int, turn_used: float = 0
    ) -> None:
        """A new round, or a saved one. Its clocks start when someone is here."""
        round.shuffle = shuffler(self._chance.deals)
        clock, chance = self._clock, self._chance.bots
        calls = Calls(round, players, self._pace.call_seconds, clock, self._outbox)
        self.running = RunningRound(round, players, decision, calls, self, clock, chance, turn_used)

    # In a round

    def number_of(self, person: Person) -> int | None:
        """Their seat number, while they hold cards."""
        seat = self.state.seating.seat_of(person)
        if self.running and seat and seat.number is not None:
            return seat.number if self.running.round.is_in(seat.number) else None
        return None

    def dealt_in(self, person: Person) -> tuple[RunningRound, int]:
        """The round, and the person's seat number in it."""
        if self.running is None:
            raise Refusal("round_over")
        if (number := self.number_of(person)) is None:
            raise Refusal("not_in_round")
        if self.paused:
            raise Refusal("paused")
        return self.running, number

    def catch(self, person: Person) -> None:
        running, number = self.dealt_in(person)
        running.calls.catch(running.players[number])
        self._registry.table_changed(self.state.id, beyond_round=False)

    def ask_bot(self, decision: int, view: BotView, seconds: float) -> None:
        self._outbox.ask_bot(Question(self.state.id, decision, view, seconds))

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
        state = self.state
        finished = state.score(running.round, running.players, self._registry.next_record_number())
        self._outbox.save(finished)
        self._outbox.log(f"{finished.winner} wins round {state.match.played} at {state.name}")
        self._end_round(running)
        if state.match_is_due_to_end():
            self._end_match()

    def _end_round(self, running: RunningRound) -> None:
        self.running = None
        self.state.end_round(running.decision, self._clock.now)

    def _end_match(self) -> None:
        state = self.state
        state.end_match()
        if not state.policy.stage:  # A heat counts for its tournament instead.
            for name in state.match.winners:
                self._outbox.save(MatchWon(name, bot=state.seating.named(name).bot is not None))

    # Clocks

    def _timing(self) -> Timing:
        state = self.state
        bot_delay = self._pace.bot_delay if state.bot_delay is None else state.bot_delay
        return Timing(state.settings.turn_seconds, bot_delay, state.hurried)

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
        if not self._ticking:
            return self.expiry()
        return min(
            self._next_give_up, self.running.deadline() if self.running else self._next_deal()
        )

    def tick(self) -> None:
        state, now = self.state, self._clock.now
        if not self._ticking:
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
