"""The lobby: everyone who is at no table, and the list of tables that they are sent."""

import math
from dataclasses import replace

from maumau_protocol import replies
from maumau_protocol.codec import pack
from maumau_protocol.framing import frame_with_list
from maumau_protocol.views import TableInfo

from ..context import REFRESH_SECONDS, Context
from ..people import Person
from ..tables.registry import Tables
from ..tables.table import Table

_NAMES_LISTED = 200
_LARGEST_RULES_LISTED = 4096  # A list of 1,000 tables has no room for the largest card tables.


class Lobby:
    def __init__(self, context: Context, tables: Tables) -> None:
        self.people: dict[Person, bool] = {}  # Whether they read the list. A wall does not.
        self._context = context
        self._tables = tables
        self._entering: list[Person] = []
        self._packed: dict[Table, bytes] = {}
        self._is_stale = False
        self._sent_at = -math.inf

    def enter(self, person: Person) -> None:
        self.people[person] = self._is_stale = True
        self._entering.append(person)

    def leave(self, person: Person) -> None:
        was_listed = self.people.pop(person, False)
        if was_listed:
            self._is_stale = True

    def stop_listing_for(self, person: Person) -> None:
        self.people[person], self._is_stale = False, True

    def tables_changed(self, tables: list[Table]) -> None:
        for table in tables:
            self._packed.pop(table, None)
            self._is_stale = True

    def deadline(self) -> float:
        return self._sent_at + REFRESH_SECONDS if self._is_stale and self.people else math.inf

    def publish(self) -> None:
        """Send the list of tables: at once to whoever enters, and to the rest now and then."""
        due = self.deadline() <= (now := self._context.clock.real)
        if not (due or self._entering):
            return
        readers = [person for person, reads in self.people.items() if reads]
        for table in self._tables:
            if table not in self._packed:
                self._packed[table] = pack(self.info(table))
        head = replies.Lobby((), tuple(person.name for person in readers[:_NAMES_LISTED]))
        data = frame_with_list(head, "tables", [self._packed[table] for table in self._tables])
        self._context.outbox.send_all(readers if due else self._entering, data)
        self._entering = []
        if due:
            self._is_stale, self._sent_at = False, now

    def info(self, table: Table) -> TableInfo:
        view = self._tables.view_of(table)
        rules = view.settings.rules
        if rules.cards and len(pack(rules)) > _LARGEST_RULES_LISTED:
            rules = replace(rules, cards=(), name=rules.name or "…")
        return TableInfo(
            name=view.name,
            state="paused" if view.paused else "playing" if table.running else "waiting",
            seats=view.seats,
            rules=rules,
            watchers=view.watchers,
            round=view.round,
            stage=view.stage,
            locked=view.locked,
        )
