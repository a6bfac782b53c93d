"""All tables: opening, finding and closing them, publishing them, and containing their faults."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import zip_longest

from maumau_protocol.replies import Notice
from maumau_protocol.text import name_key
from maumau_protocol.views import Moment, Settings, TableView

from ..clock import Clock
from ..game.record import record_of
from ..options import Options
from ..outbox import Crash, Outbox
from ..person import Person
from ..refusal import Refusal
from ..saved_format import Closed, LoadedTable
from . import host_powers
from .alarms import Alarms
from .policy import Hosted, Policy
from .snapshots import resume_round, saved_state, snapshot
from .state import TableState
from .table import Table
from .updates import TableUpdates

MAIN_TABLE = "Main"
MOST_SEATS_FOR_BOTS = 20_000
_HIGHLIGHTS_KEPT = 12
_WOKEN_AT_ONCE = 8  # All heats of a tournament deal at the same moment.


class TableRegistry:
    def __init__(
        self,
        clock: Clock,
        outbox: Outbox,
        options: Options,
        last_record: int,
        name_is_taken: Callable[[str], bool],
    ) -> None:
        self._clock = clock
        self._outbox = outbox
        self._options = options
        self._last_record = last_record
        self._name_is_taken = name_is_taken
        self._by_id: dict[int, Table] = {}
        self._by_name: dict[str, Table] = {}
        self._updates: dict[int, TableUpdates] = {}
        self._alarms = Alarms()
        self._unpublished: dict[int, bool] = {}  # Whether more than the round has changed.
        self._changed: list[Table] = []
        self._moved: list[Person] = []
        self.highlights: deque[Moment] = deque(maxlen=_HIGHLIGHTS_KEPT)
        self.updates_sent = 0

    def __iter__(self) -> Iterator[Table]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def get(self, id: int | None) -> Table | None:
        return None if id is None else self._by_id.get(id)

    def named(self, name: str) -> Table | None:
        return self._by_name.get(name_key(name))

    def is_open(self, table: Table) -> bool:
        return self._by_id.get(table.state.id) is table

    def view_of(self, table: Table) -> TableView:
        return self._updates[table.state.id].view()

    # What tables report

    def table_changed(self, id: int, beyond_round: bool) -> None:
        self._unpublished[id] = beyond_round or self._unpublished.get(id, False)

    def person_moved(self, person: Person, table: int | None) -> None:
        person.table = table
        self._moved.append(person)

    def highlight(self, moment: Moment) -> None:
        self.highlights.append(moment)

    def next_record_number(self) -> int:
        self._last_record += 1
        return self._last_record

    # Opening and closing

    def _build(self, state: TableState) -> Table:
        options = self._options
        return Table(state, self, self._clock, self._outbox, options.pace, options.chance)

    def _add(self, table: Table) -> Table:
        self._by_name[name_key(table.state.name)] = self._by_id[table.state.id] = table
        self._updates[table.state.id] = TableUpdates(table, self._outbox)
        self.set_alarm(table)
        return table

    def restore(self, loaded: LoadedTable) -> Table:
        table = self._build(saved_state(loaded, self._clock.now))
        resume_round(table, loaded)
        return self._add(table)

    def open(self, name: str, settings: Settings, policy: Policy) -> Table:
        # Drawn by lot, so that no client takes a new table for one it knew before a restart.
        while (id := self._options.chance.deals.getrandbits(31)) in self._by_id:
            pass
        self.table_changed(id, beyond_round=True)
        return self._add(self._build(TableState(id, name, settings, policy)))

    def open_main_table(self) -> Table:
        """The server's own table. After a restart the host's changes stay, unless flags differ."""
        setup = self._options.setup
        table = self.named(MAIN_TABLE) or self.open(MAIN_TABLE, setup.settings, Hosted())
        old = table.state.policy.setup
        if old != setup:
            table.set_up(setup)
        if not old or old.bots != setup.bots:
            bots = [seat for seat in table.state.seating.seats if seat.bot]
            for seat, level in zip_longest(bots, setup.bots):
                if seat is None:
                    self.add_bot(table, level)
                elif level is None:
                    table.vacate(seat, "removed")
                else:
                    table.set_bot(seat, level)
        return table

    def add_bot(self, table: Table, level: str) -> None:
        host_powers.add_bot(table, level, self._name_is_taken)

    def check_room_for_bot(self) -> None:
        """The lobby's list names every seat, and must fit a frame."""
        if sum(len(table.state.seating.seats) for table in self) >= MOST_SEATS_FOR_BOTS:
            raise Refusal("too_many_bots")

    def make_room(self) -> None:
        """At the limit, a table with nobody present gives way: first those with no game at all."""
        if len(self) < self._options.max_tables:
            return
        deserted = [t for t in self if t.expiry() < math.inf and not t.state.policy.setup]
        if not deserted:
            raise Refusal("too_many_tables")
        self.close(min(deserted, key=lambda t: (bool(t.state.players), t.state.idle_since)))

    def close(self, table: Table) -> None:
        """Whatever state it is in."""
        state = table.state
        del self._by_name[name_key(state.name)], self._by_id[state.id]
        del self._updates[state.id]
        self._unpublished.pop(state.id, None)
        self._alarms.cancel(state.id)
        self._outbox.save(Closed(state.id))
        self._changed.append(table)
        for person in state.seating.people():
            self.person_moved(person, None)
        if state.policy.setup:
            fresh = self.open_main_table()
            for person in state.seating.watchers:
                fresh.watch(person)

    def crash(self, table: Table, error: Exception) -> None:
        """A bug at one table ends that table alone. Its record lets the bug be played again."""
        state, record = table.state, None
        if table.running:
            with suppress(Exception):
                record = record_of(table.running.round, state.players)
        self._outbox.report(Crash(f"table {state.name}", error, record))
        self._outbox.tell_all(state.seating.people(), Notice("table_crashed"))
        if state.id in self._by_id:
            self.close(table)

    # After each input

    def deadline(self) -> float:
        return self._alarms.next()

    def set_alarm(self, table: Table) -> None:
        self._alarms.set(table.state.id, table.deadline())

    def tick(self) -> None:
        for id in self._alarms.take_due(self._clock.now, _WOKEN_AT_ONCE):
            table = self._by_id[id]
            try:
                if table.expiry() <= self._clock.now:
                    self.close(table)
                else:
                    table.tick()
                    self.set_alarm(table)
            except Exception as error:
                self.crash(table, error)

    def publish(self) -> tuple[list[Table], list[Person]]:
        """Save and send what has changed.

        Returns the tables that have closed or changed in more than their round, and the people
        who have come to a table or left one.
        """
        while self._unpublished:
            id, beyond_round = self._unpublished.popitem()
            table = self._by_id[id]
            try:
                if beyond_round and table.expiry() <= self._clock.now:
                    self.close(table)
                else:
                    self._publish(table, beyond_round)
            except Exception as error:
                self.crash(table, error)
        changes = self._changed, self._moved
        self._changed, self._moved = [], []
        return changes

    def _publish(self, table: Table, beyond_round: bool) -> None:
        id = table.state.id
        if beyond_round:
            self._outbox.save(snapshot(table))
            self._changed.append(table)
        self._updates[id].send(beyond_round)
        self.set_alarm(table)
        self.updates_sent += 1
