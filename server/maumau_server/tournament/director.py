"""Runs one tournament after another, saves it, and tells everyone how it stands."""

import math
from dataclasses import replace

from maumau_protocol.framing import frame
from maumau_protocol.requests import TOURNAMENT_FORMATS, OpenTournament
from maumau_protocol.rules import PRESETS
from maumau_protocol.text import name_key

from ..context import REFRESH_SECONDS, Context
from ..game.dealing import can_deal
from ..outbox import Crash
from ..people import Person
from ..refusal import Refusal
from ..saved_format import Player, SavedTournament
from ..tables.registry import Tables
from ..tables.table import Table
from ..tables.table_host import check_level, check_settings, preset_named
from .formats import MAX_STAGES
from .tournament import CHAMPION_SECONDS, Tournament

MAX_TABLE_SIZE = 12
MAX_ROUNDS = 20


def _check(plan: OpenTournament) -> None:
    check_settings(plan.rules)
    if plan.format not in (None, *TOURNAMENT_FORMATS) or not 1 <= plan.stages <= MAX_STAGES:
        raise Refusal("bad_settings")
    if plan.bots is not None:
        check_level(plan.bots)
    if not (2 <= plan.table_size <= MAX_TABLE_SIZE and 1 <= plan.rounds <= MAX_ROUNDS):
        raise Refusal("bad_settings")
    # With tables of two, an odd number of players makes one of three.
    if not can_deal(plan.rules, max(3, plan.table_size)):
        raise Refusal("too_few_cards")


class Director:
    def __init__(self, context: Context, tables: Tables, saved: SavedTournament | None) -> None:
        self.tournament = Tournament(saved, context, tables) if saved else None
        self.frame = b""  # What everyone was last told.
        self._context = context
        self._clock = context.clock
        self._options = context.options
        self._tables = tables
        self._saved = saved
        self._reopens_at = self._next_review = math.inf
        self._told: tuple[object, ...] = (None,)
        self._told_at, self._may_have_news = -math.inf, False
        self._close_stray_heats()
        self._keep_one_open()

    def _close_stray_heats(self) -> None:
        """Close the tables of a tournament that was set aside, or that a bug has ended."""
        known = set(self.tournament.heat_tables() if self.tournament else ())
        for table in [t for t in self._tables if t.state.stage and t not in known]:
            self._tables.close(table)

    def holds(self, person: Person) -> bool:
        return self.tournament is not None and self.tournament.remaining.get(person.name) is person

    def holders_of(self, name: str) -> list[Player]:
        """Whoever has left the running tournament, and has a result in it under this name."""
        former = self.tournament.state.former if self.tournament and self.tournament.live else ()
        return [player for player in former if name_key(player.name) == name_key(name)]

    def live(self) -> Tournament:
        if not (self.tournament and self.tournament.live):
            raise Refusal("no_tournament")
        return self.tournament

    # Opening

    def open(self, plan: OpenTournament) -> Tournament:
        if self.tournament and not self.tournament.is_replaceable:
            raise Refusal("tournament_exists")
        if plan.preset is not None:
            plan = replace(plan, rules=PRESETS[preset_named(plan.preset)])
        _check(plan)
        return self._open(plan)

    def enter(self, person: Person) -> None:
        self._keep_one_open()
        self.live().enter(person)

    def go_back(self, person: Person) -> None:
        if self.tournament is None:
            raise Refusal("no_tournament")
        self.tournament.go_back(person)

    def _open(self, plan: OpenTournament, starts_at: int = 0) -> Tournament:
        last, self._reopens_at = self.tournament, math.inf
        if last:
            last.end()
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
        self.tournament = Tournament(state, self._context, self._tables)
        return self.tournament

    def _keep_one_open(self) -> None:
        """Keep a tournament open for entries, if the server runs with --tournament-at."""
        at, last = self._options.tournament_at, self.tournament
        rules = self._options.setup.settings.rules
        if at and (last is None or last.is_replaceable):
            self._open(OpenTournament(rules), at)
        elif last and last.state.state == "open" and last.state.starts_at:
            format = self._options.tournament_format  # The flags may have changed with a restart.
            stages = OpenTournament().stages if format == "league" else 0
            last.change(starts_at=at, rules=rules, format=format, stage_count=stages)

    # Keeping up

    def deadline(self) -> float:
        telling = self._told_at + REFRESH_SECONDS if self._may_have_news else math.inf
        return min(self._clock.in_real_time(self._next_review), telling)

    def is_due(self) -> bool:
        return self._next_review <= self._clock.now and not self._clock.paused

    def review(self, changed: list[Table]) -> None:
        """Take in whatever has happened to these tables, the people and the time."""
        if self._reopens_at <= self._clock.now:
            self._reopens_at = math.inf
            self._keep_one_open()
        if not (tournament := self.tournament):
            return
        try:
            tournament.review(changed)
        except Exception as error:
            self._context.outbox.report(Crash("the tournament", error))
            tournament.cancel()
            self._close_stray_heats()
        if self._options.tournament_at and not tournament.live:
            self._reopens_at = min(self._reopens_at, self._clock.now + CHAMPION_SECONDS)
        self._next_review, self._may_have_news = min(tournament.deadline(), self._reopens_at), True

    def publish(self) -> None:
        if not (self._may_have_news and (tournament := self.tournament)):
            return
        state, now, outbox = tournament.state, self._clock.real, self._context.outbox
        if state != self._saved:
            outbox.save(state)
        self._saved = state
        waits_for = tournament.mid_round(), tournament.not_entered(), tournament.waiting
        news = state.state, state, tournament.opener(), waits_for
        if news != self._told:
            # Scores may wait a moment. A new state may not, or the next one could overtake it.
            if state.state == self._told[0] and now < self._told_at + REFRESH_SECONDS:
                return
            self._told, self._told_at = news, now
            if (data := frame(tournament.view())) != self.frame:
                self.frame = data
                outbox.send_all(self._context.people, data)
        self._may_have_news = False
