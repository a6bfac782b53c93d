"""A table: its people, and one round after another.

A table changes only through the verbs here, which check before they change anything. Each reports
to the registry, which publishes the table at the end of the loop's turn, so no caller has to
remember to save or to tell.
"""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Protocol

from maumau_protocol.events import Event, GameEvent, Managed, Presence
from maumau_protocol.rules import Rules
from maumau_protocol.views import Settings, SheetLine

from ..context import Context
from ..game.round import Round
from ..game.ruleset import Action, shuffler
from ..people import Person
from ..refusal import Refusal
from ..saved_format import LoadedTable, Match, MatchWon, SavedSeat, SavedTable, with_new_token
from . import match, rounds
from .clocks import STOPPED, Timing
from .journal import Journal, saved_round
from .running_round import RunningRound
from .seating import Seat, Seating

SEAT_KEPT_SECONDS = 10 * 60
ABANDONED_SECONDS = 24 * 60 * 60
DESERTED_SECONDS = 60  # No person has a seat, but one might change their mind.
REMOVED_REMEMBERED = 50


class Keeper(Protocol):
    """What a table needs of the registry that keeps it."""

    def table_changed(self, id: int, beyond_round: bool) -> None: ...
    def highlight(self, happened: list[GameEvent], round: Round, state: SavedTable) -> None: ...
    def next_record_number(self) -> int: ...


class Table:
    def __init__(self, loaded: LoadedTable, keeper: Keeper, context: Context) -> None:
        """A new table, or a saved one with everyone offline."""
        self.state = state = loaded.table  # Replaced with every change.
        self.journal = Journal(state.id, loaded.journal)
        self.seating = Seating()
        self.running: RunningRound | None = None
        self.host: Seat | None = None
        self.attended = False  # Someone is here, or waits for the result.
        self.idle_since = context.clock.now - loaded.age  # Or since it finished a round.
        self.paused_at = context.clock.now
        self.arrivals: dict[Person, int | None] = {}  # To be sent the events after this number.
        self._keeper = keeper
        self._context = context
        self._clock = context.clock
        self._awaited = False  # Someone elsewhere in the tournament waits for this table.
        self._ticking = False
        self._next_give_up = math.inf
        for saved in state.seats:
            self.seating.seats.append(seat := Seat(saved))
            if saved.token_hash and not saved.removed:
                self.seating.occupy(seat, Person(saved.name, saved.token_hash, table=state.id))
        self._resume_round(loaded)

    def _resume_round(self, loaded: LoadedTable) -> None:
        if record := saved_round(journal := loaded.journal):
            round = record.deal()
            draws = [n for n, action in enumerate(record.actions) if action.do == "draw"]
            for number, action in enumerate(record.actions):
                # A replay makes forced passes by itself, but the last may be yet to come.
                round.hides_misfits = journal[-1].must_pass and number >= draws[-1]
                round.apply(action)
            self._run(round, journal[-1].turn_used)
            self.journal.mark_written(round)

    @property
    def rules(self) -> Rules:
        """New flags after a restart only count from the next round."""
        return self.running.round.rules if self.running else self.state.settings.rules

    @property
    def players(self) -> tuple[str, ...]:
        return tuple([seat.name for seat in self.state.dealt])

    @property
    def paused(self) -> bool:
        return self._clock.paused or self.state.paused_by is not None

    def change(self, *events: Event, **changes: Any) -> None:
        """Log these events, replace these fields of the state, and work out what follows."""
        now, seats = self._clock.now, self.seating.seats
        self.journal.add(*events)
        if "paused_by" in changes:
            self.paused_at = now
        saved_seats = tuple([seat.saved for seat in seats])
        if changes or saved_seats != self.state.seats:
            self.state = replace(self.state, seats=saved_seats, **changes)
        host = None if self.state.stage else self.seating.host(self.state.chosen_host)
        if host and self.host and host is not self.host:
            self.journal.add(Presence(host.name, "host"))
        self.host = host
        attended = self._awaited or any(seat.present for seat in seats)
        if attended != self.attended:
            self.attended, self.idle_since = attended, now
        ticking = attended and not self.paused
        if ticking and not self._ticking:
            for seat in seats:
                seat.since = now
        self._ticking = ticking
        if self.running:
            self.running.set_timing(self._timing() if ticking else STOPPED)
        # A tournament keeps its players' seats for as long as they are in it.
        gone = [] if self.state.stage else [seat.since for seat in seats if seat.offline]
        self._next_give_up = min(gone, default=math.inf) + SEAT_KEPT_SECONDS
        self._keeper.table_changed(self.state.id, beyond_round=True)

    def change_seat(self, seat: Seat, *events: Event, **changes: Any) -> None:
        seat.saved = replace(seat.saved, **changes)
        dealt = list(self.state.dealt)
        if seat.number is not None:
            dealt[seat.number] = replace(dealt[seat.number], removed=seat.saved.removed)
        self.change(*events, dealt=tuple(dealt))

    def change_settings(self, settings: Settings, *events: Event) -> None:
        """New terms begin a new match."""
        if settings.match_terms() != self.state.settings.match_terms():
            self.change(match=Match(), result=None, dealt=self.state.dealt if self.running else ())
            self.clear_removed()
        self.change(*events, settings=settings)

    def renumber(self, by: int = 1) -> None:
        """Raise the decision number: moves in flight are refused, and programs move again."""
        self.journal.decision += by
        self.change()

    def replace_token(self, old: str, new: str) -> None:
        if (state := with_new_token(self.state, old, new)) is not self.state:
            for seat, saved in zip(self.seating.seats, state.seats, strict=True):
                seat.saved = saved
            self.state = state
            self.change()

    # Coming and going

    def sit(self, person: Person, seen: int | None = None) -> None:
        if person.table is None:
            self.arrivals[person] = seen
        if longest_gone := self.seating.one_too_many_offline():
            self.vacate(longest_gone, "given_up")
        seat = self.seating.find(person.name)  # Their own, if a stand-in has kept it.
        seat = seat or self._add_seat(SavedSeat(person.name, person.token_hash))
        self.seating.occupy(seat, person)
        seat.end_stand_in(self._clock.now)
        seat.act(self._clock.now)
        self._admit(person)
        self.change(bot_delay=None)  # A table's own pace is only for one person with bots.
        self.change_seat(seat, Presence(person.name, "joined"), removed=False)
        self._context.outbox.log(f"{person.name} sits down at {self.state.name}")

    def add_bot(self, name: str, level: str) -> None:
        self._add_seat(SavedSeat(name, bot=level))
        self.change(Presence(name, "joined"))

    def _add_seat(self, saved: SavedSeat) -> Seat:
        self.seating.seats.append(seat := Seat(saved))
        if labels := match.relabelling(self.state.match, seat.player):
            dealt = tuple(replace(s, name=labels.get(s.name, s.name)) for s in self.state.dealt)
            self.change(match=match.relabelled(self.state.match, labels), dealt=dealt)
        return seat

    def watch(self, person: Person, seen: int | None = None) -> None:
        self.seating.watchers.append(person)
        self.arrivals[person] = seen
        self._admit(person)

    def _admit(self, person: Person) -> None:
        self._context.people.move(person, self.state.id)
        self.change(removed=tuple(t for t in self.state.removed if t != person.token_hash))

    def leave(self, person: Person) -> None:
        if seat := self.seating.by_person.get(person):
            self.vacate(seat, "left")
        else:
            self.seating.stop_watching(person)
            self._context.people.move(person, None)
            self.change()

    def remove(self, seat: Seat) -> None:
        """Against their will. A stand-in finishes the round and the match, so nobody gains."""
        state = self.state
        if seat.person:
            self.change(removed=(*state.removed, seat.person.token_hash)[-REMOVED_REMEMBERED:])
        in_match = match.is_live(state.match, state.settings) and seat.name in self.players
        if seat.number is None and not in_match:
            self.vacate(seat, "removed")
        else:
            self._unseat(seat)
            self.change_seat(seat, Presence(seat.name, "removed"), removed=True)
            self._renew_call(seat)

    def call_away(self, people: Collection[Person], by: Person | None) -> None:
        """To a tournament table. That costs no points and gives nobody a win.

        Only whoever started the tournament has chosen to go, and pays as a leaver.
        """
        if by and by in self.seating.by_person:
            self.leave(by)
        leaving = [seat for seat in self.seating.seats if seat.person in people]
        if running := self.running:
            round = running.round
            going = [s.number for s in leaving if s.number is not None and round.is_in(s.number)]
            if going and round.remaining() - len(going) < 2:
                self.break_off()
            else:
                self.change(excused=(*self.state.excused, *going))
        for seat in leaving:
            self.vacate(seat, "called_away")
        for person in [person for person in self.seating.watchers if person in people]:
            self.leave(person)

    def _unseat(self, seat: Seat) -> None:
        if person := seat.person:
            self.seating.occupy(seat, None)
            self.idle_since = self._clock.now
            self._context.people.move(person, None)
            self._context.outbox.log(f"{seat.name} is no longer at {self.state.name}")
            chosen = None if self.state.chosen_host == seat.name else self.state.chosen_host
            self.change(chosen_host=chosen, locked=self.state.locked and self.has_people)

    def vacate(self, seat: Seat, why: str | None) -> None:
        """The seat goes, and its hand is given up."""
        index, dealer = self.seating.seats.index(seat), self.state.next_dealer
        del self.seating.seats[index]
        self.journal.add(*([Presence(seat.name, why)] if why else []))
        self._unseat(seat)
        self.change(next_dealer=dealer - 1 if dealer is not None and index < dealer else dealer)
        number, seat.number = seat.number, None
        if self.running and number is not None and self.running.round.is_in(number):
            self.running.apply(Action(number, "leave"))
        if not self.running and rounds.is_down_to_one(self.state):
            self.end_match()

    def dropped(self, person: Person) -> None:
        if seat := self.seating.by_person.get(person):
            seat.came_or_went(self._clock.now)
            self._renew_call(seat)
            self.change(Presence(seat.name, "dropped"))
        else:
            self.leave(person)

    def returned(self, person: Person, seen: int | None, was_offline: bool) -> None:
        self.arrivals[person] = seen
        if seat := self.seating.by_person.get(person):
            seat.came_or_went(self._clock.now)
            self._renew_call(seat)
        self.change(*([Presence(seat.name, "returned")] if seat and was_offline else []))

    def acted(self, seat: Seat) -> None:
        """The person did something on purpose."""
        seat.act(self._clock.now)
        if seat.stand_in:
            seat.end_stand_in(self._clock.now)
            self._renew_call(seat)
            self.change(Presence(seat.name, "back"))

    def stand_in_for(self, seat: Seat) -> None:
        seat.begin_stand_in()
        self.change(Presence(seat.name, "stand_in"))

    def set_awaited(self, awaited: bool) -> None:
        self._awaited = awaited
        self.change()

    def _renew_call(self, seat: Seat) -> None:
        if self.running and seat.number is not None:
            self.running.calls.renew(seat.number)

    @property
    def has_people(self) -> bool:
        """In its seats, online or not."""
        return bool(self.seating.by_person)

    # Rounds

    def start_round(self) -> None:
        round, self.state, events = rounds.deal(self.state, self._context.options.chance.deals)
        self.journal.decision += 1
        self._run(round)
        self.change(*events)
        if round.winner is not None:  # Without a refill, the deal itself can empty the pile.
            self._finish_round(round)

    def _run(self, round: Round, turn_used: float = 0) -> None:
        """A new round, or a saved one. Its clocks start when someone is here."""
        round.hides_misfits = True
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
        self._keeper.table_changed(self.state.id, beyond_round=False)

    def after_action(self, happened: list[GameEvent]) -> None:
        assert self.running
        round = self.running.round
        self.journal.add(*happened)
        self._keeper.highlight(happened, round, self.state)
        self._keeper.table_changed(self.state.id, beyond_round=False)
        if round.winner is not None:
            self._finish_round(round)

    def _finish_round(self, round: Round) -> None:
        outbox, record = self._context.outbox, self._keeper.next_record_number()
        self.state, finished, events = rounds.score(self.state, round, record)
        outbox.save(finished)
        outbox.log(f"{finished.winner} wins round {self.state.match.played} at {self.state.name}")
        self._end_round(*events)
        state = self.state
        if match.has_run_out(state.match, state.settings, rounds.contenders(state)):
            self.end_match()
        self.clear_removed()

    def call_off(self, by: str = "") -> None:
        """Nobody is scored, and the score sheet says so."""
        if self.running is None:
            raise Refusal("round_over")
        line = SheetLine(self.state.match.played + 1, "", (), called_off=by)
        self.change(match=match.with_line(self.state.match, line) if by else self.state.match)
        self._end_round(Managed("call_off", by))
        self.clear_removed()

    def break_off(self) -> None:
        """End a round that cannot go on. Whoever had chosen to leave it still pays."""
        assert self.running
        round, state = self.running.round, self.state
        if any(state.dealt[n].token_hash and n not in state.excused for n in round.forfeited):
            stayed = [n for n in range(len(state.dealt)) if n not in round.forfeited]
            self.change(excused=(*state.excused, *stayed))
            self.running.apply(Action(round.turn, "stop"))
        else:
            self.call_off()

    def _end_round(self, *events: Event) -> None:
        self.running, self.idle_since = None, self._clock.now
        for seat in self.seating.seats:
            seat.number = None
        self.change(*events, excused=(), paused_by=None, pause_used=False)

    def end_match(self, conceded_by: str | None = None) -> None:
        self.state, ended = rounds.end_match(self.state, conceded_by)
        self.change(ended)
        if not self.state.stage:  # A heat counts for its tournament instead.
            for name in ended.winners:
                self._context.outbox.save(MatchWon(self.seating.named(name).player))

    def clear_removed(self) -> None:
        """The seats of removed players go once there is nothing left to finish."""
        if not (self.running or match.is_live(self.state.match, self.state.settings)):
            for seat in [seat for seat in self.seating.seats if seat.saved.removed]:
                self.vacate(seat, None)

    # Clocks

    def _timing(self) -> Timing:
        state, usual = self.state, self._context.options.pace.bot_delay
        bot_delay = usual if state.bot_delay is None else state.bot_delay
        return Timing(state.settings.turn_seconds, bot_delay, state.hurried)

    def _next_deal(self) -> float:
        if not self.state.stage or self.state.match.winners:
            return math.inf
        return self.idle_since + self._context.options.pace.result_seconds

    def _lock_lapses(self) -> float:
        """People who have long gone cannot keep a table locked."""
        lapses = self.state.locked and not self.attended
        return self.idle_since + SEAT_KEPT_SECONDS if lapses else math.inf

    def expiry(self) -> float:
        """When the registry should clear this table away."""
        if self.attended or self.state.stage or (self._context.options.solo and self.has_people):
            return math.inf
        if self.has_people:
            return self.idle_since + ABANDONED_SECONDS
        return self.idle_since + (DESERTED_SECONDS if self.running or self.state.setup else 0)

    def deadline(self) -> float:
        if not self._ticking:
            return min(self.expiry(), self._lock_lapses())
        playing = self.running.deadline() if self.running else self._next_deal()
        return min(self._next_give_up, playing)

    def tick(self) -> None:
        now = self._clock.now
        if self._lock_lapses() <= now:
            self.change(locked=False)
        if not self._ticking:
            return
        if self._next_give_up <= now:
            for seat in list(self.seating.seats):
                if seat.offline and seat.since + SEAT_KEPT_SECONDS <= now:
                    self.vacate(seat, "given_up")
        if self.running:
            if self.running.calls.tick(self._context.options.chance.bots):
                self._keeper.table_changed(self.state.id, beyond_round=False)
            self.running.tick()
        elif self._next_deal() <= now:
            self.start_round()
