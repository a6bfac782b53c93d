"""A table: its people, and one round after another.

A table changes only through the verbs here, which check before they change anything. Each ends in
`_update`, which reports to the registry. So no caller has to remember to save or to send.

A round that is not played to its end is treated in one of three ways:
- Whoever chooses to go gives up their hand, and pays for it: `leave`.
- For whoever has to go, a stand-in plays on, and the round counts as it falls: `send_away`.
- When no person is left, the round is stopped and ranked as it stands.
Only `drop_round` scores nobody.
"""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Protocol

from maumau_protocol.codes import PresenceChange
from maumau_protocol.events import Event, GameEvent, Managed, Presence
from maumau_protocol.rules import Rules
from maumau_protocol.views import Settings, SheetLine

from ..context import Context
from ..game.round import Round
from ..game.ruleset import Action, shuffler
from ..people import Person
from ..refusal import Refusal
from ..saved_format import (
    LoadedTable,
    Match,
    MatchWon,
    SavedSeat,
    SavedTable,
    Setup,
    with_new_token,
)
from . import match, rounds
from .clocks import STOPPED, Timing
from .journal import Journal, resumed_round
from .running_round import RunningRound
from .seating import Seat, Seating

SEAT_KEPT_SECONDS = 10 * 60
ABANDONED_SECONDS = 24 * 60 * 60
_DESERTED_SECONDS = 60  # No person has a seat at the server's own table, but one might return.
_REMOVED_REMEMBERED = 50


class Registry(Protocol):
    """What a table needs of `registry.Tables`."""

    def table_changed(self, id: int) -> None: ...
    def round_changed(self, id: int) -> None: ...
    def note_moments(self, happened: list[GameEvent], round: Round, state: SavedTable) -> None: ...
    def next_record_number(self) -> int: ...


class Table:
    def __init__(self, loaded: LoadedTable, registry: Registry, context: Context) -> None:
        """A new table, or a saved one with everyone offline."""
        self.state = state = loaded.table  # Replaced with every change.
        self.journal = Journal(state.id, loaded.journal)
        self.seating = Seating()
        self.running: RunningRound | None = None
        self.host: Seat | None = None
        self.attended = False  # Someone is here, or waits for the result.
        self.clocks_run = False  # It is attended, and not paused.
        self.idle_since = context.clock.now - loaded.age  # A round's end resets it too.
        self.paused_at = context.clock.now
        # Who has just come, each with the number of the last event that they have seen.
        self.arrivals: dict[Person, int | None] = {}
        self._registry = registry
        self._context = context
        self._clock = context.clock
        self._awaited = False
        self._kept = False
        self._next_give_up = math.inf  # When the first offline person loses their seat.
        for saved in state.seats:
            self.seating.seats.append(seat := Seat(saved))
            if saved.token_hash and not saved.removed:
                person = Person(saved.name, saved.token_hash, table=state.id)
                person.learning, person.look = saved.learning, saved.look
                self.seating.occupy(seat, person)
        if round := resumed_round(loaded.journal):
            self._run(round, loaded.journal[-1].turn_used)
            self.journal.mark_written(round)

    @property
    def rules(self) -> Rules:
        """The rules in force. During a round, the settings may already hold those for the next."""
        return self.running.round.rules if self.running else self.state.settings.rules

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.state.dealt)

    @property
    def paused(self) -> bool:
        return self._clock.paused or self.state.paused_by is not None

    @property
    def has_people(self) -> bool:
        """Whether any person has a seat, online or not."""
        return bool(self.seating.by_person)

    @property
    def in_match(self) -> bool:
        return match.is_live(self.state.match, self.state.settings)

    def _update(self, *events: Event, state: SavedTable | None = None) -> None:
        """Log the events, take the new state, and work out what follows for host and clocks."""
        now, seats = self._clock.now, self.seating.seats
        self.journal.add(*events)
        self.state = replace(state or self.state, seats=tuple(seat.saved for seat in seats))
        host = self.seating.host(self.state.chosen_host) if self.state.has_host else None
        if host and self.host and host is not self.host:
            self.journal.add(Presence(host.name, "host"))
        self.host = host
        attended = self._awaited or any(seat.present for seat in seats)
        if attended != self.attended:
            self.attended, self.idle_since = attended, now
        clocks_run = attended and not self.paused
        if clocks_run and not self.clocks_run:
            for seat in seats:
                seat.since = now
        self.clocks_run = clocks_run
        if self.running:
            self.running.set_timing(self._timing() if clocks_run else STOPPED)
        offline_since = [seat.since for seat in seats if seat.offline and self.state.has_host]
        self._next_give_up = min(offline_since, default=math.inf) + SEAT_KEPT_SECONDS
        self._registry.table_changed(self.state.id)

    # Settings

    def log(self, event: Event) -> None:
        self._update(event)

    def change_settings(self, settings: Settings, *events: Event) -> None:
        """Take the new settings. If they change the terms of the match, the score is cleared."""
        state = replace(self.state, settings=settings)
        if settings.match_terms() != self.state.settings.match_terms():
            dealt = state.dealt if self.running else ()
            state = replace(state, match=Match(), result=None, dealt=dealt)
        self._update(*events, state=state)
        self._clear_finished_seats()

    def set_setup(self, setup: Setup) -> None:
        self._update(state=replace(self.state, setup=setup))

    def set_bot_delay(self, seconds: float) -> None:
        self._update(state=replace(self.state, bot_delay=seconds))

    def set_bot_level(self, seat: Seat, level: str) -> None:
        seat.saved = replace(seat.saved, bot=level)
        self._update()

    def set_learning(self, seat: Seat, learning: bool, event: Event) -> None:
        seat.saved = replace(seat.saved, learning=learning)
        if seat.person:
            seat.person.learning = learning
        self._update(event)

    def set_locked(self, locked: bool, *events: Event) -> None:
        self._update(*events, state=replace(self.state, locked=locked))

    def choose_host(self, seat: Seat, *events: Event) -> None:
        self._update(*events, state=replace(self.state, chosen_host=seat.name))

    def shuffle_seats(self, event: Event) -> None:
        host = self.host.name if self.host else None  # The role must not go by the new order.
        self._context.options.chance.deals.shuffle(self.seating.seats)
        self._update(event, state=replace(self.state, chosen_host=host, next_dealer=None))

    def pause(self, event: Managed) -> None:
        self.paused_at = self._clock.now
        self._update(event, state=replace(self.state, paused_by=event.name))
        self.next_decision()

    def resume(self, event: Managed, overruled: bool) -> None:
        """End the pause. If that `overruled` the table host, the round cannot be paused again."""
        self._update(event, state=replace(self.state, paused_by=None, pause_used=overruled))
        self.next_decision()

    def next_decision(self, by: int = 1) -> None:
        """Raise the decision number: moves on their way are refused, and programs move again."""
        self.journal.decision += by
        self._update()

    def set_awaited(self, awaited: bool) -> None:
        """While someone elsewhere waits for its result, a table plays on with nobody present."""
        self._awaited = awaited
        self._update()

    def set_kept(self, kept: bool) -> None:
        """While its players are expected back, a table is not cleared away."""
        self._kept, self.idle_since = kept, self._clock.now
        self._update()

    def let_bots_finish(self) -> None:
        self._update(state=replace(self.state, hurried=True))

    def replace_token(self, old: str, new: str) -> None:
        if (state := with_new_token(self.state, old, new)) is not self.state:
            for seat, saved in zip(self.seating.seats, state.seats, strict=True):
                seat.saved = saved
            self._update(state=state)

    # Coming

    def sit(self, person: Person, seen: int | None = None) -> None:
        if person.table is None:
            self.arrivals[person] = seen
        if longest_gone := self.seating.one_too_many_offline():
            self._vacate(longest_gone, Presence(longest_gone.name, "given_up"))
        seat = self.seating.find(person.name)  # Their own, if a stand-in has kept it.
        seat = seat or self._add_seat(SavedSeat(person.name, person.token_hash))
        self._context.people.give_look(person)
        seat.saved = replace(seat.saved, removed=False, learning=person.learning, look=person.look)
        self.seating.occupy(seat, person)
        seat.end_stand_in(self._clock.now)
        seat.act(self._clock.now)
        self._admit(person)
        # A table's own pace is only for one person with bots.
        self._update(Presence(person.name, "joined"), state=replace(self.state, bot_delay=None))
        self._context.outbox.log(f"{person.name} sits down at {self.state.name}")

    def add_bot(self, name: str, level: str) -> None:
        self._add_seat(SavedSeat(name, bot=level))
        self._update(Presence(name, "joined"))

    def _add_seat(self, saved: SavedSeat) -> Seat:
        self.seating.seats.append(seat := Seat(saved))
        if labels := match.relabelling(self.state.match, seat.player):
            dealt = tuple(replace(s, name=labels.get(s.name, s.name)) for s in self.state.dealt)
            score = match.relabelled(self.state.match, labels)
            self._update(state=replace(self.state, match=score, dealt=dealt))
        return seat

    def watch(self, person: Person, seen: int | None = None) -> None:
        self.seating.watchers.append(person)
        self.arrivals[person] = seen
        self._admit(person)

    def _admit(self, person: Person) -> None:
        self._context.people.move(person, self.state.id)
        to_tell = tuple(token for token in self.state.removed if token != person.token_hash)
        self._update(state=replace(self.state, removed=to_tell))

    def let_in(self, name: str, *events: Event) -> None:
        """Allow someone whom the table host has removed to come back."""
        tokens = [player.token_hash for player in self.state.barred if player.name == name]
        barred = tuple(player for player in self.state.barred if player.name != name)
        to_tell = tuple(token for token in self.state.removed if token not in tokens)
        self._update(*events, state=replace(self.state, barred=barred, removed=to_tell))

    # Going

    def move_after_round(self, seat: Seat, table: str) -> None:
        """Note where the seat's person is to go. With an empty name they stay."""
        seat.saved = replace(seat.saved, moves_to=table)
        self._update()

    def leave(self, person: Person, why: PresenceChange = "left") -> None:
        if seat := self.seating.by_person.get(person):
            self._vacate(seat, Presence(seat.name, why))
            self._stop_if_deserted()
        else:
            self.seating.stop_watching(person)
            self._context.people.move(person, None)
            self._update()

    def remove(self, seat: Seat, bar: bool = False) -> None:
        """Send a player away, and remember to tell them when they next connect.

        With `bar` they cannot come back.
        """
        state = self.state
        if seat.person:
            barred = (*state.barred, seat.player) if bar else state.barred
            to_tell = (*state.removed, seat.player.token_hash)
            kept = slice(-_REMOVED_REMEMBERED, None)
            self._update(state=replace(state, barred=barred[kept], removed=to_tell[kept]))
        self.send_away([seat], "removed")

    def send_away(self, seats: Collection[Seat], why: PresenceChange) -> None:
        """Unseat players who have not chosen to go. Stand-ins finish what they have begun."""
        for seat in seats:
            event = Presence(seat.name, why)
            if self._has_something_to_finish(seat):
                seat.saved = replace(seat.saved, removed=True, moves_to="")
                self._unseat(seat)
                self._update(event)
                self._renew_call(seat)
            else:
                self._vacate(seat, event)
        self._stop_if_deserted()

    def _has_something_to_finish(self, seat: Seat) -> bool:
        if not self.state.has_host:
            return True
        return seat.number is not None or (self.in_match and seat.name in self.players)

    def _clear_finished_seats(self) -> None:
        for seat in list(self.seating.seats):
            if seat.saved.removed and not self._has_something_to_finish(seat):
                self._vacate(seat)

    def _unseat(self, seat: Seat) -> None:
        """Send the seat's person, if it has one, to the lobby."""
        if person := seat.person:
            self.seating.occupy(seat, None)
            self.idle_since = self._clock.now
            self._context.people.move(person, None)
            self._context.outbox.log(f"{seat.name} is no longer at {self.state.name}")
            chosen = None if self.state.chosen_host == seat.name else self.state.chosen_host
            locked = self.state.locked and self.has_people
            self._update(state=replace(self.state, chosen_host=chosen, locked=locked))

    def _vacate(self, seat: Seat, *events: Event) -> None:
        """Remove the seat, and give up its hand."""
        if seat not in self.seating.seats:  # It went with a match that an earlier leaver ended.
            return
        index, dealer = self.seating.seats.index(seat), self.state.next_dealer
        del self.seating.seats[index]
        self.journal.add(*events)
        self._unseat(seat)
        if dealer is not None and index < dealer:
            dealer -= 1
        self._update(state=replace(self.state, next_dealer=dealer))
        number, seat.number = seat.number, None
        if self.running and number is not None and self.running.round.is_in(number):
            self.running.apply(Action(number, "leave"))
        elif not self.running and rounds.is_decided(self.state):
            self.end_match()

    def _stop_if_deserted(self) -> None:
        if self.state.has_host and not self.has_people:
            self._stop_round()

    # Being there, or not

    def dropped(self, person: Person) -> None:
        if seat := self.seating.by_person.get(person):
            seat.came_or_went(self._clock.now)
            self._renew_call(seat)
            self._update(Presence(seat.name, "dropped"))
        else:
            self.leave(person)

    def returned(self, person: Person, seen: int | None, was_offline: bool) -> None:
        self.arrivals[person] = seen
        if seat := self.seating.by_person.get(person):
            seat.came_or_went(self._clock.now)
            self._renew_call(seat)
            if was_offline:
                self.journal.add(Presence(seat.name, "returned"))
        self._update()

    def acted(self, seat: Seat) -> None:
        """Note that the person is at the keys, which ends their stand-in."""
        seat.act(self._clock.now)
        if seat.stand_in:
            seat.end_stand_in(self._clock.now)
            self._renew_call(seat)
            self._update(Presence(seat.name, "back"))

    def stand_in_for(self, seat: Seat) -> None:
        seat.begin_stand_in()
        self._update(Presence(seat.name, "stand_in"))

    def _renew_call(self, seat: Seat) -> None:
        if self.running and seat.number is not None:
            self.running.calls.renew(seat.number)

    # Rounds

    def start_round(self) -> None:
        round, self.state, events = rounds.deal(self.state, self._context.options.chance.deals)
        self.journal.decision += 1
        self._run(round)
        self._update(*events)

    def _run(self, round: Round, turn_used: float = 0) -> None:
        """Take on a new round, or a saved one. Its clocks start when someone is here."""
        round.hides_unplayable_draws = True
        round.shuffle = shuffler(self._context.options.chance.deals)
        seated, players = {seat.name: seat for seat in self.seating.seats}, []
        for number, dealt in enumerate(self.state.dealt):
            seat = None if number in round.forfeited else seated.get(dealt.name)
            players.append(seat or Seat(dealt))
            players[-1].number = number
        self.running = RunningRound(round, players, self, self._context, turn_used)

    def number_of(self, person: Person) -> int | None:
        """Their seat number, while they hold cards."""
        seat = self.seating.by_person.get(person)
        if self.running and seat and seat.number is not None:
            return seat.number if self.running.round.is_in(seat.number) else None
        return None

    def dealt_in(self, person: Person) -> tuple[RunningRound, int]:
        """The round and the person's seat number in it, if they could make a move now."""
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
        self._registry.round_changed(self.state.id)

    def after_action(self, happened: list[GameEvent]) -> None:
        assert self.running
        round = self.running.round
        self.journal.add(*happened)
        self._registry.note_moments(happened, round, self.state)
        self._registry.round_changed(self.state.id)
        if round.winner is not None:
            self._score_round(round)

    def _score_round(self, round: Round) -> None:
        outbox, record = self._context.outbox, self._registry.next_record_number()
        state, finished, events = rounds.score(self.state, round, record)
        outbox.save(finished)
        outbox.log(f"{finished.winner} wins round {state.match.played} at {state.name}")
        self._end_round(replace(state, dropped_last=False), *events)

    def call_off(self, by: Person) -> None:
        """End the round early.

        Before everyone has had a turn, nobody is scored. After that, the caller pays as a leaver,
        and the others are ranked as they stand.
        """
        if self.running is None:
            raise Refusal("round_over")
        if self.running.is_free_to_call_off():
            self.drop_round(by.name)
            return
        self._update(Managed("give_up", by.name))
        if (number := self.number_of(by)) is not None:
            self.running.apply(Action(number, "leave"))
        self._stop_round()

    def _stop_round(self) -> None:
        """Ruling 22: the fewest cards win."""
        if self.running:
            self.running.apply(Action(self.running.round.turn, "stop"))

    def drop_round(self, by: str = "") -> None:
        """End the round without scoring it. The score sheet names whoever asked for that."""
        state = self.state
        if by:
            line = SheetLine(state.match.played + 1, "", (), called_off=by)
            state = replace(state, match=match.with_line(state.match, line), dropped_last=True)
        self._end_round(state, Managed("call_off", by), may_decide_match=bool(by))

    def _end_round(self, state: SavedTable, *events: Event, may_decide_match: bool = True) -> None:
        self.running, self.idle_since = None, self._clock.now
        for seat in self.seating.seats:
            seat.number = None
        self._update(*events, state=replace(state, paused_by=None, pause_used=False))
        if may_decide_match and rounds.is_decided(self.state):
            self.end_match()
        self._clear_finished_seats()

    def drop_match(self) -> None:
        """Clear the score between rounds, so that nobody wins the match."""
        self._update(state=replace(self.state, match=Match(), result=None, dealt=()))
        self._clear_finished_seats()

    def end_match(self, conceded_by: str | None = None) -> None:
        state, ended = rounds.end_match(self.state, conceded_by)
        self._update(ended, state=state)
        if state.has_host:  # A tournament stores its own result.
            against_people = rounds.people_in_match(state) > 1
            for name in ended.winners:
                self._context.outbox.save(MatchWon(self.seating.named(name).player, against_people))
        self._clear_finished_seats()

    # Clocks

    def _timing(self) -> Timing:
        state, usual = self.state, self._context.options.pace.bot_delay
        bot_delay = usual if state.bot_delay is None else state.bot_delay
        return Timing(state.settings.turn_seconds, bot_delay, state.hurried)

    def _lock_lapses(self) -> float:
        """Return when the table unlocks itself, so that absent people cannot keep it locked."""
        lapses = self.state.locked and not self.attended
        return self.idle_since + SEAT_KEPT_SECONDS if lapses else math.inf

    def expiry(self) -> float:
        """When the registry should clear this table away."""
        waits_for_ever = self._context.options.solo and self.has_people
        if self.attended or self._kept or not self.state.has_host or waits_for_ever:
            return math.inf
        if self.has_people or any(seat.saved.token_hash for seat in self.seating.seats):
            return self.idle_since + ABANDONED_SECONDS
        return self.idle_since + (_DESERTED_SECONDS if self.state.setup else 0)

    def deadline(self) -> float:
        if not self.clocks_run:
            return min(self.expiry(), self._lock_lapses())
        return min(self._next_give_up, self.running.deadline() if self.running else math.inf)

    def tick(self) -> None:
        now = self._clock.now
        if self._lock_lapses() <= now:
            self.set_locked(False)
        if not self.clocks_run:
            return
        if self._next_give_up <= now:
            offline = [seat for seat in self.seating.seats if seat.offline]
            self.send_away([s for s in offline if s.since + SEAT_KEPT_SECONDS <= now], "given_up")
        if self.running:
            if self.running.calls.tick(self._context.options.chance.bots):
                self._registry.round_changed(self.state.id)
            self.running.tick()
