"""Runs one tournament at a time, and tells everyone how it stands."""

import math
from dataclasses import replace

from maumau_protocol import replies
from maumau_protocol.requests import OpenTournament
from maumau_protocol.views import Settings

from ..refusal import Refusal
from ..saved import SavedTournament
from ..tables.seat import Person
from ..tables.venue import Crash, Venue
from .board import REFRESH_SECONDS, Board
from .door import Door
from .floor import Floor
from .options import Options
from .tournament import CHAMPION_SECONDS, Tournament, check_plan


class Organiser:
    def __init__(
        self, venue: Venue, floor: Floor, door: Door, board: Board, options: Options
    ) -> None:
        self._venue = venue
        self._floor = floor
        self._door = door
        self._board = board
        self._options = options
        self.tournament: Tournament | None = None
        self._saved: SavedTournament | None = None
        self._shown: replies.Tournament | None = None
        self._shown_at = -math.inf
        self._due = math.inf
        self._reopens = math.inf

    def restore(self, saved: SavedTournament | None) -> None:
        if saved:
            tournament = self._adopt(saved.view)
            people = (Person(kept.name, kept.token_hash) for kept in saved.remaining)
            tournament.remaining = list(map(self._door.enrol, people))
            tournament.withdrawn = list(saved.withdrawn)
            self._saved = saved
        self._open_standing()

    def _adopt(self, view: replies.Tournament) -> Tournament:
        # A tournament needs a turn limit, even where the server has none.
        turn_seconds = self._options.setup.settings.turn_seconds or Settings().turn_seconds
        self.tournament = Tournament(self._venue, self._floor, view, turn_seconds)
        return self.tournament

    def _open(self, plan: OpenTournament, starts_at: int = 0) -> Tournament:
        last, self._reopens = self.tournament, math.inf
        if last:
            last.end()
        view = replies.Tournament(
            number=last.view.number + 1 if last else 1,
            state="open",
            rules=plan.rules,
            table_size=plan.table_size,
            rounds=plan.rounds,
            starts_at=starts_at,
            last_champion=last.view.champion if last else None,
        )
        return self._adopt(view)

    def _open_standing(self) -> None:
        """With --tournament-at there is always one to enter, unless one is being played."""
        at, last = self._options.tournament_at, self.tournament
        rules = self._options.setup.settings.rules
        if at and (last is None or last.gives_way):
            self._open(OpenTournament(rules), at)
        elif last and last.view.state == "open" and last.view.starts_at:
            last.view = replace(last.view, starts_at=at, rules=rules)  # The flags may be new.

    def holds(self, person: Person) -> bool:
        return self.tournament is not None and person in self.tournament.remaining

    def live(self) -> Tournament:
        if not (self.tournament and self.tournament.live):
            raise Refusal("no_tournament")
        return self.tournament

    def open(self, person: Person, plan: OpenTournament) -> None:
        if self.tournament and not self.tournament.gives_way:
            raise Refusal("tournament_exists")
        check_plan(plan)
        self._open(plan).enter(person)

    def enter(self, person: Person) -> None:
        self._open_standing()
        self.live().enter(person)

    def greet(self, person: Person) -> None:
        if self.tournament:
            self._venue.tell(person, self.tournament.view)

    def deadline(self) -> float:
        return self._due

    def review(self) -> None:
        now = self._venue.now
        if self._reopens <= now:
            self._open_standing()
        if not (tournament := self.tournament):
            return
        try:
            tournament.review(self._door.is_online)
        except Exception as error:
            self._venue.out.crashes.append(Crash("the tournament", error, None))
            tournament.cancel()
        if (saved := tournament.saved()) != self._saved:
            self._saved = saved
            self._venue.out.changes.append(saved)
        if self._options.tournament_at and not tournament.live:
            self._reopens = min(self._reopens, now + CHAMPION_SECONDS)
        self._due = min(tournament.deadline(), self._reopens)
        if tournament.view == self._shown:
            return
        # Scores may wait a moment. A new state may not, or the next one could overtake it.
        same_state = self._shown is not None and self._shown.state == tournament.view.state
        if same_state and now < self._shown_at + REFRESH_SECONDS:
            self._due = min(self._due, self._shown_at + REFRESH_SECONDS)
        else:
            self._shown, self._shown_at = tournament.view, now
            self._board.announce(self._door.people.values(), tournament.view)
