"""The tables: opening, finding and closing them, waking them, and containing their faults."""

import heapq
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import zip_longest

from maumau_protocol.replies import Notice
from maumau_protocol.requests import Join
from maumau_protocol.text import is_name, name_key, tidy
from maumau_protocol.views import Settings

from ..game.record import record_of
from ..refusal import Refusal
from ..saved import Closed
from ..tables import hosting
from ..tables.publish import publish
from ..tables.seat import Person
from ..tables.table import Table
from ..tables.venue import Crash, Venue
from .options import Options

HOUSE_TABLE = "Main"


class Floor:
    def __init__(self, venue: Venue, options: Options, taken: Callable[[str], bool]) -> None:
        self._venue = venue
        self._options = options
        self.taken = taken
        self._by_name: dict[str, Table] = {}
        self.by_id: dict[int, Table] = {}
        # A heap of (time, table id). An alarm is only ever brought forward: one that rings early
        # costs less than moving it on every turn.
        self._alarms: list[tuple[float, int]] = []
        self.changed = False  # In a way that the lobby's list shows.
        self.moved = False  # In any way.

    def __iter__(self) -> Iterator[Table]:
        return iter(self.by_id.values())

    def named(self, name: str) -> Table | None:
        return self._by_name.get(name_key(name))

    def add(self, table: Table) -> None:
        self._by_name[name_key(table.name)] = self.by_id[table.id] = table
        self._set_alarm(table)

    def open(self, name: str, settings: Settings) -> Table:
        # Drawn by lot, so that no client takes a new table for one it knew before a restart.
        while (id := self._venue.dealing.getrandbits(31)) in self.by_id:
            pass
        table = Table(self._venue, id, name, settings)
        self.add(table)
        table.note()
        return table

    def open_house_table(self) -> Table:
        """The server's own table. After a restart the host's changes stay, unless flags differ."""
        setup = self._options.setup
        table = self.named(HOUSE_TABLE) or self.open(HOUSE_TABLE, setup.settings)
        old, table.setup = table.setup, setup
        if old and old.settings != setup.settings:
            table.settings = setup.settings
        if not old or old.bots != setup.bots:
            bots = [seat for seat in table.seats if seat.bot]
            for seat, level in zip_longest(bots, setup.bots):
                if seat is None:
                    hosting.add_bot(table, level, self.taken)
                elif level is None:
                    table.vacate(seat, "removed")
                else:
                    seat.bot = level
        if old != setup:
            table.note()
        return table

    def close(self, table: Table) -> None:
        watchers = list(table.watchers)
        del self._by_name[name_key(table.name)], self.by_id[table.id]
        self._venue.touched.pop(table, None)
        self._venue.out.changes.append(Closed(table.id))
        self.changed = self.moved = True
        table.clear()
        if table.setup:
            fresh = self.open_house_table()
            for person in watchers:
                fresh.watch(person)

    def join(self, person: Person, join: Join, seen: tuple[int | None, int] = (None, 0)) -> None:
        """`seen` is the table and the event that a resuming client last heard of."""
        table = self._find(join)
        if person.table and (table is not person.table or person.seat or join.watch):
            raise Refusal("already_at_table")
        if table is None:
            table = self._create(join)
        if join.watch:
            table.watch(person)
        elif table.stage:
            raise Refusal("tournament_table")
        else:
            table.sit(person)
        if seen[0] == table.id:
            table.feed.greet(person, seen[1])

    def _find(self, join: Join) -> Table | None:
        if join.table is not None:
            return self.named(join.table)
        if len(self.by_id) > 1:
            raise Refusal("which_table")
        return next(iter(self))

    def _create(self, join: Join) -> Table:
        name = tidy(join.table or "")
        if not join.create or join.watch:
            raise Refusal("no_such_table")
        if not is_name(name):
            raise Refusal("bad_table_name")
        if len(self.by_id) >= self._options.max_tables:
            raise Refusal("too_many_tables")
        return self.open(name, self._options.setup.settings)

    def deadline(self) -> float:
        return self._alarms[0][0] if self._alarms else math.inf

    def _set_alarm(self, table: Table) -> None:
        if (deadline := table.deadline()) < table.wake_at:
            table.wake_at = deadline
            heapq.heappush(self._alarms, (deadline, table.id))
            if len(self._alarms) > 8 * len(self.by_id) + 64:  # Most are outdated.
                self._alarms = sorted((t.wake_at, t.id) for t in self if t.wake_at < math.inf)

    def tick(self) -> None:
        now, due = self._venue.now, []
        while self._alarms and self._alarms[0][0] <= now:
            time, id = heapq.heappop(self._alarms)
            if (table := self.by_id.get(id)) and table.wake_at == time:
                table.wake_at = math.inf
                due.append(table)
        for table in due:
            try:
                if table.expiry() <= now:
                    self.close(table)
                else:
                    table.tick()
                    self._set_alarm(table)
            except Exception as error:
                self.crash(table, error)

    def publish(self) -> None:
        touched = self._venue.touched
        while touched:
            table, _ = touched.popitem()
            self.changed |= table.changed
            self.moved = True
            try:
                if table.changed and table.expiry() <= self._venue.now:
                    self.close(table)
                else:
                    publish(table)
                    self._set_alarm(table)
            except Exception as error:
                self.crash(table, error)

    def crash(self, table: Table, error: Exception) -> None:
        """A bug at one table ends that table alone. Its record lets the bug be played again."""
        record = None
        if table.play:
            with suppress(Exception):
                record = record_of(table.play.round, table.players)
        self._venue.out.crashes.append(Crash(f"table {table.name}", error, record))
        for person in table.people():
            self._venue.tell(person, Notice("table_crashed"))
        if table.id in self.by_id:
            self.close(table)
