"""A knockout over ordinary tables: it seats people, reads the scores, and seats them again."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import count

from maumau_protocol import replies
from maumau_protocol.requests import OpenTournament
from maumau_protocol.views import Heat, Moment, Settings, Stage, Standing

from ..game.pack import can_deal
from ..refusal import Refusal
from ..saved import SavedPerson, SavedTournament
from ..tables.hosting import check_rules
from ..tables.seat import Person
from ..tables.table import ABANDONED_SECONDS, SEAT_KEPT_SECONDS, Table
from ..tables.venue import Venue
from .bracket import going_through, split
from .floor import Floor

MAX_ENTRANTS = 200
MAX_TABLE_SIZE = 12
MAX_ROUNDS = 20
IDLE_OPENER_SECONDS = 5 * 60
CHAMPION_SECONDS = 60  # How long the final's result stays up.
SECONDS_PER_ROUND = 8 * 60  # Past this allowance, bots finish a stage's slow tables.


def check_plan(plan: OpenTournament) -> None:
    check_rules(plan.rules)
    if not (2 <= plan.table_size <= MAX_TABLE_SIZE and 1 <= plan.rounds <= MAX_ROUNDS):
        raise Refusal("bad_settings")
    # With tables of two, an odd number of players makes one of three.
    if not can_deal(plan.rules, max(3, plan.table_size)):
        raise Refusal("too_few_cards")


class Tournament:
    """`view` is the state. The people and tables that it names are kept beside it."""

    def __init__(
        self, venue: Venue, floor: Floor, view: replies.Tournament, turn_seconds: float
    ) -> None:
        self._venue = venue
        self._floor = floor
        self._turn_seconds = turn_seconds
        self.view = view
        self.remaining: list[Person] = []  # Entered, and not yet out.
        self.withdrawn: list[str] = []
        self._attended = False
        self._since = venue.now  # When the stage began, or attendance changed.
        self._last_entry = venue.now
        self._moves_on = math.inf
        self._offline_since: dict[Person, float] = {}

    @property
    def live(self) -> bool:
        return self.view.state in ("open", "running")

    @property
    def gives_way(self) -> bool:
        """To a new one: it is over, or all its players have long been offline."""
        deserted = not self._attended and self._venue.now - self._since >= SEAT_KEPT_SECONDS
        return deserted if self.view.state == "running" else not self.live

    def saved(self) -> SavedTournament:
        people = tuple(SavedPerson(person.name, person.token_hash) for person in self.remaining)
        return SavedTournament(self.view, people, tuple(self.withdrawn))

    # Inputs

    def enter(self, person: Person) -> None:
        if person in self.remaining:
            return
        if self.view.state != "open":
            raise Refusal("tournament_running")
        if len(self.remaining) >= MAX_ENTRANTS:
            raise Refusal("tournament_full")
        self.remaining.append(person)
        self._last_entry = self._venue.now
        self._list_entrants()

    def withdraw(self, person: Person) -> None:
        if person not in self.remaining:
            raise Refusal("not_entered")
        if person.seat and person.table and person.table.stage:
            person.table.leave(person)
        self._keep([other for other in self.remaining if other is not person])
        if self.view.state == "open":
            self._list_entrants()
        else:
            self.withdrawn.append(person.name)

    def start(self, person: Person) -> None:
        if self.view.state != "open":
            raise Refusal("tournament_running")
        overdue = self.view.opener and self._venue.now >= self._last_entry + IDLE_OPENER_SECONDS
        if person.name != self.view.opener and not (overdue and person in self.remaining):
            raise Refusal("not_opener")
        if len(self.remaining) < 2:
            raise Refusal("too_few_players")
        self._next_stage(self.remaining)

    def cancel(self) -> None:
        self.view = replace(self.view, state="cancelled")
        self.end()

    def end(self) -> None:
        self._keep([])
        self._close_tables()

    # Keeping up

    def deadline(self) -> float:
        if not self.live:
            return self._moves_on
        if self.view.state == "open":
            return min(self._offline_since.values(), default=math.inf) + SEAT_KEPT_SECONDS
        if not self._attended:
            return self._since + ABANDONED_SECONDS
        return min(self._moves_on, self._time_is_up())

    def _time_is_up(self) -> float:
        if all(table.hurried or table.match.winners for table in self._tables()):
            return math.inf
        return self._since + self.view.rounds * SECONDS_PER_ROUND

    def review(self, is_online: Callable[[str], bool]) -> None:
        """Take in whatever has happened to the people, the tables and the time."""
        now = self._venue.now
        if self.live:
            # Those who are out count too: they wait to see the champion.
            self._take_attendance(any(map(is_online, self.view.entrants)))
        if self.view.state == "open":
            self._review_entrants()
        elif self.view.state == "running":
            self._review_stage()
        elif self._moves_on <= now or not any(table.people() for table in self._tables()):
            self._close_tables()
        elif self._moves_on == math.inf:
            self._moves_on = now + self._venue.interval
        if self.view.state == "running" and not self._attended and self.deadline() <= now:
            self.cancel()

    def _take_attendance(self, attended: bool) -> None:
        if attended != self._attended:
            self._attended, self._since = attended, self._venue.now
        for table in self._tables():
            if table.followed != attended:
                table.followed = attended
                table.regroup()

    def _review_entrants(self) -> None:
        now, known = self._venue.now, self._offline_since
        self._offline_since = {p: known.get(p, now) for p in self.remaining if not p.line}
        for person, since in list(self._offline_since.items()):
            if since + SEAT_KEPT_SECONDS <= now:
                del self._offline_since[person]
                self.withdraw(person)
        self._list_entrants()
        if 0 < self.view.starts_at <= len(self.remaining):
            self._next_stage(self.remaining)

    def _list_entrants(self) -> None:
        names = tuple(person.name for person in self.remaining)
        # As with a table's host: the first to enter who is here.
        present = (person.name for person in self.remaining if person.line)
        opener = None if self.view.starts_at else next(present, None)
        self.view = replace(self.view, entrants=names, opener=opener)
        if not names and not self.view.starts_at:
            self.cancel()

    def _review_stage(self) -> None:
        now, (*earlier, stage) = self._venue.now, self.view.stages
        stage = replace(stage, heats=tuple(map(self._current, stage.heats)))
        self.view = replace(self.view, stages=(*earlier, stage))
        if not all(heat.done for heat in stage.heats):
            if self._attended and self._time_is_up() <= now:
                for table in self._tables():
                    table.hurried = True
                    table.note()
            return
        names = {
            standing.name
            for heat in stage.heats
            for standing in heat.standings[: stage.through]
            if not standing.withdrawn
        }
        through = [person for person in self.remaining if person.name in names]
        self._moves_on = min(self._moves_on, now + self._venue.interval)
        if len(through) < 2:
            self._crown(through[0] if through else None)
        elif self._attended and self._moves_on <= now:
            self._next_stage(through)

    def _current(self, heat: Heat) -> Heat:
        table, settled = self._floor.named(heat.table), heat.done
        names = [standing.name for standing in heat.standings]
        if table is None or not table.stage:  # It crashed, and its scores stand as they were.
            heat = replace(heat, done=True)
        elif not heat.done:
            # The seats were drawn by lot, so their order breaks the last tie.
            seated = [seat.name for seat in table.seats]
            self.withdrawn += [n for n in names if n not in seated and n not in self.withdrawn]
            self._keep([person for person in self.remaining if person.name not in self.withdrawn])
            ranking = table.match.ranking([*seated, *(n for n in names if n not in seated)])
            standings = tuple(Standing(t.name, t.wins, t.points) for t in ranking)
            heat = Heat(heat.table, standings, table.match.played, bool(table.match.winners))
        marked = [replace(s, withdrawn=s.name in self.withdrawn) for s in heat.standings]
        if not settled:  # Afterwards nobody moves up: those who were out may have gone home.
            marked.sort(key=lambda standing: standing.withdrawn)
        return replace(heat, standings=tuple(marked))

    # Seating

    def _tables(self) -> list[Table]:
        heats = self.view.stages[-1].heats if self.view.stages else ()
        return [t for heat in heats if (t := self._floor.named(heat.table)) and t.stage]

    def _close_tables(self) -> None:
        self._moves_on = math.inf
        for table in self._tables():
            self._floor.close(table)

    def _keep(self, people: list[Person]) -> None:
        self._venue.movers += [p for p in self.remaining if p not in people and not p.line]
        self.remaining = people

    def _next_stage(self, people: list[Person]) -> None:
        view, number = self.view, len(self.view.stages) + 1
        self._close_tables()
        self._keep(list(people))
        groups = split(self._venue.dealing.sample(people, len(people)), view.table_size)
        settings = Settings(view.rules, self._turn_seconds, match_rounds=view.rounds)
        heats = []
        for group in groups:
            table = self._floor.open(self._free_name(number, final=len(groups) == 1), settings)
            table.stage, table.followed = number, self._attended
            for person in group:
                if person.table:
                    person.table.leave(person)
                table.sit(person)
            table.since = self._venue.now
            heats.append(Heat(table.name, tuple(Standing(person.name) for person in group)))
        stage = Stage(tuple(heats), going_through(groups, view.table_size))
        self.view = replace(view, state="running", opener=None, stages=(*view.stages, stage))
        self._since = self._venue.now
        self._venue.out.news.append(f"Tournament stage {number} begins with {len(people)} players")

    def _free_name(self, stage: int, final: bool) -> str:
        names = (
            ("Final" if n == 1 else f"Final {n}") if final else f"Heat {stage}.{n}"
            for n in count(1)
        )
        return next(name for name in names if not self._floor.named(name))

    def _crown(self, champion: Person | None) -> None:
        if champion is None:
            self.cancel()
            return
        self.view = replace(self.view, state="over", champion=champion.name)
        self._keep([])
        self._moves_on = self._venue.now + CHAMPION_SECONDS
        self._venue.moments.append(Moment("champion", champion.name, ""))
        self._venue.out.news.append(f"{champion.name} wins the tournament")
