"""Moving people between tables in numbers: `split` and `gather`.

Each person gets a destination at once, and goes there when their table's round has ended and its
result has been up for a moment. The destination is saved with their seat, so it outlasts a restart.
"""

import math
from collections.abc import Sequence
from itertools import count

from ..context import Context
from ..people import Person
from ..tables.registry import MAIN_TABLE, Tables
from ..tables.table import Table
from ..tables.table_host import SPLIT_SIZE
from ..tournament import seating


def has_people_to_move(table: Table) -> bool:
    return any(seat.saved.moves_to for seat in table.seating.by_person.values())


class Regrouping:
    def __init__(self, context: Context, tables: Tables) -> None:
        self._context = context
        self._tables = tables
        self._waiting = dict.fromkeys(filter(has_people_to_move, tables))  # An ordered set.

    def split(self, people: Sequence[Person], home: Table, size: int = SPLIT_SIZE) -> list[str]:
        """Share the people out among tables at random, and return the tables' names.

        The group with `home`'s table host stays at `home`.
        """
        drawn = list(people)
        self._context.options.chance.deals.shuffle(drawn)
        host = home.host.person if home.host else None
        groups = sorted(seating.split(drawn, size), key=lambda group: host not in group)
        numbered = (f"Table {n}" for n in count(2))
        free = (name for name in numbered if not self._tables.named(name))
        names = [home.state.name, *(next(free) for _ in groups[1:])]
        for name, group in zip(names, groups, strict=True):
            # The first to sit down becomes the table host, which is no job for a learner.
            for person in sorted(group, key=lambda person: person.learning):
                self._send(person, name, home)
        return names

    def split_table(self, table: Table) -> None:
        self.split(list(table.seating.by_person), table)

    def gather(self, people: Sequence[Person], home: Table) -> None:
        for person in people:
            self._send(person, home.state.name, home)

    def _send(self, person: Person, destination: str, home: Table) -> None:
        table = self._tables.get(person.table)
        if table is None:
            self._seat(person, destination, home)
        elif table.state.name == destination:
            table.move_after_round(table.seating.by_person[person], "")
        elif table.running:
            table.move_after_round(table.seating.by_person[person], destination)
            self._waiting[table] = None
        else:
            self._move(person, table, destination, home)

    def _move(self, person: Person, table: Table, destination: str, home: Table) -> None:
        if table.in_match and table.state.has_host:
            table.drop_match()  # Or the last one to go would win it.
        table.leave(person, "moved")
        self._seat(person, destination, home)

    def _seat(self, person: Person, destination: str, home: Table) -> None:
        """Seat the person at `destination`, which is opened with `home`'s settings if need be."""
        settings = home.state.settings
        table = self._tables.named(destination) or self._tables.open(destination, settings)
        if person.player in table.state.barred:  # The organiser's word goes before a table host's.
            table.let_in(person.name)
        table.sit(person)

    def release(self, table: Table) -> None:
        """Move those who were waiting for this table's round to end."""
        self._waiting.pop(table, None)
        home = self._tables.named(MAIN_TABLE) or table
        for person, seat in list(table.seating.by_person.items()):
            if seat.saved.moves_to:
                self._move(person, table, seat.saved.moves_to, home)

    def _due(self, table: Table) -> float:
        result_seconds = self._context.options.pace.result_seconds
        return math.inf if table.running else table.idle_since + result_seconds

    def deadline(self) -> float:
        return min(map(self._due, self._waiting), default=math.inf)

    def tick(self) -> None:
        for table in list(self._waiting):
            if self._tables.get(table.state.id) is not table:
                del self._waiting[table]
            elif self._due(table) <= self._context.clock.now:
                with self._tables.guarding(table):
                    self.release(table)
