"""A tournament over ordinary tables: it seats people, reads the scores, and seats them again."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import Any

from maumau_protocol import replies
from maumau_protocol.views import Heat, Moment, Stage, Standing, TournamentPlace

from ..context import Context
from ..people import Person
from ..refusal import Refusal
from ..saved_format import SavedHeat, SavedStage, SavedTournament, TournamentFinished
from ..tables.registry import Tables
from ..tables.running_round import RunningRound
from ..tables.table import ABANDONED_SECONDS, SEAT_KEPT_SECONDS, Table
from . import heats, origins
from .formats import Knockout, League, champion, standings

MAX_ENTRANTS = 200
IDLE_OPENER_SECONDS = 5 * 60
LONGEST_WAIT_SECONDS = 10 * 60
CHAMPION_SECONDS = 60  # How long the final's result stays up.
SECONDS_PER_ROUND = 8 * 60  # Past this allowance, bots finish a stage's slow tables.


class Tournament:
    def __init__(self, state: SavedTournament, context: Context, tables: Tables) -> None:
        self.state = state  # Replaced with every change.
        people = (context.people.add(Person(p.name, p.token_hash)) for p in state.remaining)
        self.remaining = {person.name: person for person in people}  # Entered, and not yet out.
        self._context = context
        self._clock = clock = context.clock
        self._tables = tables
        self._attended = False  # Whether any entrant is online.
        self._tables_closed = False
        self._since = clock.now  # When the stage began, or `_attended` changed.
        self._last_entry = clock.now
        self._moves_on_at = math.inf  # When the next stage begins, or the last tables close.
        self._offline_since: dict[str, float] = {}
        # Once the start has been asked for: the rounds that it waits for, and how long at most.
        self._awaited_rounds: set[RunningRound] = set()
        self._starts_by = math.inf
        self._started_by: Person | None = None
        origins.keep_tables(state.origins, tables, kept=True)

    @property
    def _format(self) -> Knockout | League:
        return League() if self.state.format == "league" else Knockout()

    @property
    def live(self) -> bool:
        return self.state.state in ("open", "running")

    @property
    def is_replaceable(self) -> bool:
        """Whether a new one may be opened: this one is over, or its players are long gone."""
        if any(seat.moves_to for table in self.heat_tables() for seat in table.state.seats):
            return False  # A split or a gather has stopped it, and its rounds are being finished.
        deserted = not self._attended and self._clock.now - self._since >= SEAT_KEPT_SECONDS
        return deserted if self.state.state == "running" else not self.live

    def opener(self) -> str | None:
        """Who may start it: the first to enter who is online."""
        if self.state.state != "open" or self.state.starts_at or self.state.official:
            return None
        return next((name for name, person in self.remaining.items() if person.connection), None)

    @property
    def waiting(self) -> bool:
        return self.state.state == "open" and self._starts_by < math.inf

    def mid_round(self) -> tuple[str, ...]:
        return tuple(self._rounds_of_entrants()) if self.state.state == "open" else ()

    def not_entered(self) -> tuple[str, ...]:
        """The guests who are online, and whom a start would leave out."""
        guests = self._tables.guests() if self.state.state == "open" else ()
        names = [p.name for p in guests if p.connection and p.name not in self.remaining]
        return tuple(names[:MAX_ENTRANTS])

    def _rounds_of_entrants(self) -> dict[str, RunningRound]:
        rounds = {}
        for name, person in self.remaining.items():
            table = self._tables.get(person.table)
            if table and table.running and table.attended and table.number_of(person) is not None:
                rounds[name] = table.running
        return rounds

    def change(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    # Inputs

    def enter(self, person: Person) -> None:
        if person.name in self.remaining:
            return
        if not self._format.takes_entries(self.state):
            raise Refusal("tournament_running")
        if len(self.state.entrants) >= MAX_ENTRANTS and person.name not in self.state.entrants:
            if self.state.state != "open" or not self._offline_since:
                raise Refusal("tournament_full")
            self._drop([min(self._offline_since, key=self._offline_since.__getitem__)])
        self._last_entry = self._clock.now
        if self.state.state == "open" and len(self.remaining) + 1 == self.state.starts_at:
            self._started_by = person
        self._set_remaining([*self.remaining.values(), person])
        if person.name not in self.state.entrants:
            self.change(entrants=(*self.state.entrants, person.name))

    def enter_everyone(self) -> tuple[str, ...]:
        """Enter every guest who is online, and return the names of the new entrants."""
        new = [p for p in self._tables.guests() if p.connection and p.name not in self.remaining]
        if new and len(self.state.entrants) + len(new) > MAX_ENTRANTS:
            raise Refusal("tournament_full")
        started_by = self._started_by
        for person in new:
            self.enter(person)
        self._started_by = started_by  # None of them has chosen to leave a round.
        return tuple(person.name for person in new)

    def go_back(self, person: Person) -> None:
        """Return someone who has no more stages to play to the table that they came from."""
        table = self._tables.get(person.table)
        if not (table and table.state.stage) or person.name in self.remaining:
            raise Refusal("tournament_running" if self.live else "no_tournament")
        table.leave(person)
        origins.go_back(self.state.origins, [person], self._tables)

    def withdraw(self, person: Person) -> None:
        if person.name not in self.remaining:
            raise Refusal("not_entered")
        table = self._tables.get(person.table)
        if table and table.state.stage and person in table.seating.by_person:
            table.leave(person)
        self._drop([person.name])

    def send_away(self, person: Person) -> None:
        """Handle a kick or a ban. Once the tournament runs, a stand-in keeps their place."""
        if self.state.state == "open":
            self.withdraw(person)
        elif person.name not in self.state.sent_away:
            self.change(sent_away=(*self.state.sent_away, person.name))

    def welcome_back(self, person: Person) -> None:
        """Someone who was sent away takes over from their stand-in."""
        if person.name in self.state.sent_away:
            self.change(sent_away=tuple(n for n in self.state.sent_away if n != person.name))
            for table in self.heat_tables():
                if table.seating.find(person.name) and person.table is None:
                    table.sit(person)

    def check_may_start(self, person: Person) -> None:
        if self.state.official and self.state.state == "open":
            raise Refusal("not_organiser")
        opener = self.opener()
        overdue = opener and self._clock.now >= self._last_entry + IDLE_OPENER_SECONDS
        allowed = person.name == opener or (overdue and person.name in self.remaining)
        if self.state.state == "open" and not allowed:
            raise Refusal("not_opener")

    def start(self, wait: bool, by: Person | None) -> None:
        if self.state.state != "open":
            raise Refusal("tournament_running")
        if len(self.remaining) < self._format.fewest_players(self.state):
            raise Refusal("too_few_players")
        self._awaited_rounds = set(self._rounds_of_entrants().values()) if wait else set()
        self._starts_by = self._clock.now + LONGEST_WAIT_SECONDS
        self._started_by = None if wait else by  # With `wait`, the starter gives up no hand.

    def cancel(self) -> None:
        self.change(state="cancelled")
        self.end()

    def stop_after_rounds(self) -> None:
        """Cancel it, but let its tables finish the rounds that they are in."""
        self.change(state="cancelled")
        self._set_remaining([])

    def end(self) -> None:
        self._set_remaining([])
        self._close_tables()

    def _set_remaining(self, people: Iterable[Person]) -> None:
        before, self.remaining = self.remaining, {person.name: person for person in people}
        gone = [person for name, person in before.items() if name not in self.remaining]
        for person in gone:
            if not person.connection:
                self._context.people.touch(person)
        self.change(remaining=tuple(person.player for person in self.remaining.values()))
        if self.state.state == "open":
            self.change(entrants=tuple(self.remaining))
        else:
            former = (*self.state.former, *(person.player for person in gone))
            self.change(former=tuple(p for p in former if p.name not in self.remaining))

    def _drop(self, names: list[str]) -> None:
        self._set_remaining(person for name, person in self.remaining.items() if name not in names)
        if self.state.stages:
            self._set_heats(heats.with_withdrawn(heat, names) for heat in self._heats())

    # Keeping up

    def deadline(self) -> float:
        if not self.live:
            return self._moves_on_at
        if self.state.state == "open":
            first_gone = min(self._offline_since.values(), default=math.inf)
            return min(first_gone + SEAT_KEPT_SECONDS, self._starts_by)
        if not self._attended:
            return self._since + ABANDONED_SECONDS
        return min(
            self._moves_on_at, self._stage_deadline(), *map(self._next_deal, self.heat_tables())
        )

    def _next_deal(self, table: Table) -> float:
        return heats.next_deal(table, self._context.options.pace.result_seconds)

    def _stage_deadline(self) -> float:
        if all(table.state.hurried or table.state.match.winners for table in self.heat_tables()):
            return math.inf
        return self._since + self.state.rounds * SECONDS_PER_ROUND

    def review(self, changed: list[Table]) -> None:
        """Take in whatever has happened to these tables, the people and the time."""
        if self._tables_closed:
            return
        # Those who are out count too: they wait to see the champion.
        entrants = map(self._context.people.named, self.state.entrants)
        now, attended = self._clock.now, any(person and person.connection for person in entrants)
        if self.live and attended != self._attended:
            self._attended, self._since = attended, now
            for table in self.heat_tables():
                table.set_awaited(attended)
        if self.state.state == "open":
            self._review_entrants()
        elif self.state.state == "running":
            self._read_scores(changed)
            self._review_stage()
        elif any(table.running and table.has_people for table in self.heat_tables()):
            pass  # It was cancelled by `stop_after_rounds`, and those are still being played.
        elif self._moves_on_at <= now or not any(
            table.seating.people() for table in self.heat_tables()
        ):
            self._close_tables()
        elif self._moves_on_at == math.inf:
            self._moves_on_at = now + self._context.options.pace.result_seconds
        if self.state.state == "running" and not self._attended and self.deadline() <= now:
            self.cancel()

    def _review_entrants(self) -> None:
        now, known = self._clock.now, self._offline_since
        offline = [name for name, person in self.remaining.items() if not person.connection]
        gone = [name for name in offline if known.get(name, now) + SEAT_KEPT_SECONDS <= now]
        self._offline_since = {name: known.get(name, now) for name in offline if name not in gone}
        if gone:
            self._drop(gone)
        if not (self.remaining or self.state.starts_at or self.state.official):
            self.cancel()
        elif len(self.remaining) < self._format.fewest_players(self.state):
            self._starts_by, self._started_by = math.inf, None
        elif 0 < self.state.starts_at <= len(self.remaining) or self._has_waited_enough():
            self._next_stage(list(self.remaining))

    def _has_waited_enough(self) -> bool:
        return self.waiting and (
            self._starts_by <= self._clock.now
            or self._awaited_rounds.isdisjoint(self._rounds_of_entrants().values())
        )

    def _read_scores(self, changed: list[Table]) -> None:
        """Copy the scores of the changed tables into their heats.

        Reading every table each time would take quadratic time when a crowd reconnects.
        """
        names = {table.state.name for table in changed}
        current, gone = list(self._heats()), []
        for index, heat in enumerate(current):
            table = self._table_of(heat)
            if table is None and not heat.done:  # It crashed, and its scores stand as they were.
                current[index] = replace(heat, done=True)
            elif table and heat.table in names and not heat.done:
                gone += [line.name for line in heats.gone_from(heat, table) if not line.withdrawn]
                current[index] = heats.with_scores(heat, table)
        self._set_heats(current)
        if gone:
            self._drop(gone)

    def _review_stage(self) -> None:
        now, stage = self._clock.now, self.state.stages[-1]
        if not all(heat.done for heat in stage.heats):
            time_is_up = self._attended and self._stage_deadline() <= now
            for table in list(self.heat_tables()):
                with self._tables.guarding(table):
                    if time_is_up:
                        table.let_bots_finish()
                    if self._next_deal(table) <= now:
                        table.start_round()
            return
        going_on = self._format.going_on(self.state)
        self._moves_on_at = min(self._moves_on_at, now + self._context.options.pace.result_seconds)
        if len(going_on) < self._format.fewest_players(self.state):
            self._finish()
        elif self._attended and self._moves_on_at <= now:
            self._next_stage(going_on)

    # Stages

    def _heats(self) -> tuple[SavedHeat, ...]:
        return self.state.stages[-1].heats if self.state.stages else ()

    def _set_heats(self, current: Iterable[SavedHeat]) -> None:
        *earlier, stage = self.state.stages
        if (current := tuple(current)) != stage.heats:
            self.change(stages=(*earlier, replace(stage, heats=current)))

    def _table_of(self, heat: SavedHeat) -> Table | None:
        table = self._tables.named(heat.table)
        return table if table and table.state.stage else None

    def heat_tables(self) -> Iterable[Table]:
        return filter(None, map(self._table_of, self._heats()))

    def _close_tables(self) -> None:
        self._moves_on_at, self._tables_closed = math.inf, True
        origins.go_back(self.state.origins, self._close_stage(), self._tables)
        origins.keep_tables(self.state.origins, self._tables, kept=False)
        self.change(origins=())

    def _close_stage(self) -> list[Person]:
        """Close the stage's tables, and return everyone who sat or watched there."""
        people = [person for table in self.heat_tables() for person in table.seating.people()]
        for table in list(self.heat_tables()):
            self._tables.close(table)
        return people

    def _next_stage(self, names: list[str]) -> None:
        self._set_remaining([self.remaining[name] for name in names])
        state, number, options = self.state, len(self.state.stages) + 1, self._context.options
        groups = self._format.seat(state, names, options.chance.deals)
        came_from = origins.with_current_tables(
            state.origins, self.remaining.values(), self._tables
        )
        self.change(origins=came_from)
        origins.keep_tables(came_from, self._tables, kept=True)
        out = [person for person in self._close_stage() if person.name not in self.remaining]
        opened = heats.call_to_tables(
            [[self.remaining[name] for name in group] for group in groups],
            (self._format.table_name(number, heat, len(groups)) for heat in count(1)),
            state,
            options.setup.settings,
            self._tables,
            self._started_by,
        )
        stage = SavedStage(opened, self._format.through(state, groups))
        self.change(state="running", stages=(*state.stages, stage))
        origins.go_back(came_from, out, self._tables)
        self._since, self._moves_on_at, self._started_by = self._clock.now, math.inf, None
        for table in self.heat_tables():
            table.set_awaited(self._attended)
        self._context.outbox.log(f"Tournament stage {number} begins with {len(names)} players")

    def _finish(self) -> None:
        if not self.remaining:
            self.cancel()
            return
        self.change(state="over")
        outbox, places = self._context.outbox, self._places()
        if winner := champion(places):
            by_name = {p.name: p for p in (*self.state.former, *self.state.remaining)}
            players = tuple(by_name[each.name] for each in places)
            outbox.save(TournamentFinished(self.state.format, places, players))
            outbox.log(f"{winner} wins the tournament")
            self._tables.moments.add(Moment("champion", winner, ""))
        else:
            outbox.log("The tournament is over. It has no champion, as nobody beat another person.")
        self.change(champion=winner)
        self._set_remaining([])
        self._moves_on_at = self._clock.now + CHAMPION_SECONDS

    def _places(self) -> tuple[TournamentPlace, ...]:
        """A league has places after each stage, and a knockout only at its end."""
        state = self.state
        has_places = state.state == "over" or (state.format == "league" and bool(state.stages))
        return tuple(self._format.places(state)) if has_places else ()

    def view(self) -> replies.Tournament:
        state = self.state
        return replies.Tournament(
            number=state.number,
            state=state.state,
            rules=state.rules,
            table_size=state.table_size,
            rounds=state.rounds,
            entrants=state.entrants,
            opener=self.opener(),
            starts_at=state.starts_at,
            stages=tuple(Stage(tuple(map(_heat, s.heats)), s.through) for s in state.stages),
            champion=state.champion,
            last_champion=state.last_champion,
            mid_round=self.mid_round(),
            waiting=self.waiting,
            format=state.format,
            stage_count=state.stage_count,
            bots=state.bots,
            standings=tuple(standings(state)) if state.format == "league" and state.stages else (),
            places=self._places(),
            not_entered=self.not_entered(),
        )


def _heat(heat: SavedHeat) -> Heat:
    lines = tuple(Standing(s.name, s.wins, s.points, s.withdrawn) for s in heat.standings)
    return Heat(heat.table, lines, heat.played, heat.done)
