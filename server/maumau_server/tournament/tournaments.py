"""Runs one tournament after another."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Protocol

from maumau_protocol.requests import BOT_LEVELS, TOURNAMENT_FORMATS, OpenTournament

from ..clock import Clock
from ..game.pack import can_deal
from ..long_jobs import SLICE, LongJobs, Work
from ..older_clients import check_can_play
from ..options import Options
from ..outbox import Crash, Outbox
from ..person import Person
from ..refusal import Refusal
from ..saved_format import SavedTournament
from ..tables.host_powers import check_rules, rules_named
from ..tables.registry import TableRegistry
from ..tables.table import Table
from .announcer import Announcer
from .calling import close_heats
from .league import MAX_STAGES
from .tournament import CHAMPION_SECONDS, Tournament
from .view import progress_of

MAX_TABLE_SIZE = 12
MAX_ROUNDS = 20


class Everyone(Protocol):
    def __iter__(self) -> Iterator[Person]: ...

    def add(self, person: Person) -> Person: ...

    def is_online(self, name: str) -> bool: ...


def _check(plan: OpenTournament) -> None:
    if plan.format not in (None, *TOURNAMENT_FORMATS) or not 1 <= plan.stages <= MAX_STAGES:
        raise Refusal("bad_settings")
    if plan.bots not in (None, *BOT_LEVELS):
        raise Refusal("no_such_level")
    if not (2 <= plan.table_size <= MAX_TABLE_SIZE and 1 <= plan.rounds <= MAX_ROUNDS):
        raise Refusal("bad_settings")
    # With tables of two, an odd number of players makes one of three.
    if not can_deal(plan.rules, max(3, plan.table_size)):
        raise Refusal("too_few_cards")


class Tournaments:
    def __init__(
        self,
        clock: Clock,
        outbox: Outbox,
        options: Options,
        tables: TableRegistry,
        people: Everyone,
        jobs: LongJobs,
    ) -> None:
        self._clock = clock
        self._outbox = outbox
        self._options = options
        self._tables = tables
        self._people = people
        self._jobs = jobs
        self.tournament: Tournament | None = None
        self._released: list[Person] = []
        self._saved: SavedTournament | None = None
        self._announcer = Announcer(clock, outbox, people, jobs)
        self._due = math.inf
        self._reopens = math.inf

    def restore(self, saved: SavedTournament | None) -> None:
        if saved:
            people = (Person(kept.name, kept.token_hash) for kept in saved.remaining)
            self._run(saved, map(self._people.add, people))
            self._saved = saved
        # The others are of a stage that was half seated, or of a tournament that was set aside.
        close_heats(self._tables, set(self.tournament.heat_tables() if self.tournament else ()))
        self._open_standing()

    def _run(self, state: SavedTournament, remaining: Iterable[Person] = ()) -> Tournament:
        self.tournament = Tournament(
            state, remaining, self._clock, self._outbox, self._options, self._tables, self._jobs
        )
        return self.tournament

    def _open(self, plan: OpenTournament, starts_at: int = 0) -> Tournament:
        last, self._reopens = self.tournament, math.inf
        if last:
            last.end()
            self._released += last.take_released()
        format = plan.format or self._options.tournament_format
        state = SavedTournament(
            number=last.state.number + 1 if last else 1,
            rules=plan.rules,
            table_size=plan.table_size,
            rounds=plan.rounds,
            starts_at=starts_at,
            last_champion=last.state.champion if last else None,
            format=format,
            stage_count=plan.stages if format == "league" else 0,
            bots=plan.bots if format == "league" else None,
        )
        return self._run(state)

    def _open_standing(self) -> None:
        """With --tournament-at there is always one to enter, unless one is being played."""
        at, last = self._options.tournament_at, self.tournament
        rules = self._options.setup.settings.rules
        if at and (last is None or last.gives_way):
            self._open(OpenTournament(rules), at)
        elif last and last.state.state == "open" and last.state.starts_at:
            # The flags may be new.
            format = self._options.tournament_format
            stages = OpenTournament().stages if format == "league" else 0
            last.change(starts_at=at, rules=rules, format=format, stage_count=stages)

    def holds(self, person: Person) -> bool:
        return self.tournament is not None and self.tournament.remaining.get(person.name) is person

    def is_seating(self, person: Person) -> bool:
        return self.tournament is not None and self.tournament.seating and self.holds(person)

    def finish_seating(self) -> None:
        if self.tournament:
            self._jobs.finish(self.tournament)

    def settled(self) -> Work[None]:
        """Waits until a stage that is being seated has begun, and all have been told."""
        yield from self._announcer.told()
        while self.tournament and self.tournament.seating:
            yield SLICE
            yield from self._announcer.told()

    def live(self) -> Tournament:
        """Change it only once it is `settled`."""
        if not (self.tournament and self.tournament.live):
            raise Refusal("no_tournament")
        return self.tournament

    def open(self, person: Person, plan: OpenTournament) -> None:
        self._check_none_in_the_way()
        if plan.preset is not None:
            plan = replace(plan, rules=rules_named(plan.preset))
        check_rules(person, plan.rules)
        _check(plan)
        self._open(plan).enter(person)

    def open_official(self, format: str | None) -> None:
        """With the server's rules, for an organiser to start."""
        self._check_none_in_the_way()
        _check(plan := OpenTournament(self._options.setup.settings.rules, format=format))
        self._open(plan).change(official=True)

    def _check_none_in_the_way(self) -> None:
        if self.tournament and not self.tournament.gives_way:
            raise Refusal("tournament_exists")

    def token_replaced(self, person: Person) -> None:
        if self.tournament and self.holds(person):
            self.tournament.keep(list(self.tournament.remaining.values()))

    def enter(self, person: Person) -> None:
        self._open_standing()
        check_can_play(person, self.live().state.rules)
        self.live().enter(person)

    def greet(self, person: Person) -> None:
        self._announcer.greet(person)

    def deadline(self) -> float:
        return self._due

    def review(self, changed: list[Table]) -> list[Person]:
        """Returns those whom the tournament has let go."""
        if self._reopens <= self._clock.now:
            self._open_standing()
        if not (tournament := self.tournament) or tournament.seating:
            return []
        try:
            # Those who are out count too: they wait to see the champion.
            tournament.review(changed, any(map(self._people.is_online, tournament.state.entrants)))
        except Exception as error:
            self._outbox.report(Crash("the tournament", error))
            tournament.cancel()
        if tournament.state is not self._saved:
            self._saved = tournament.state
            self._outbox.save(tournament.state)
        if self._options.tournament_at and not tournament.live:
            self._reopens = min(self._reopens, self._clock.now + CHAMPION_SECONDS)
        self._due = min(tournament.deadline(), self._reopens)
        if not tournament.seating:
            self._due = min(self._due, self._announcer.announce(progress_of(tournament)))
        released, self._released = self._released + tournament.take_released(), []
        return released
