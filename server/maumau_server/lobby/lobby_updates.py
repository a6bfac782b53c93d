"""Keeps the lobby's list and the projectors up to date, a few times a second."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from maumau_protocol.cards import JOKER
from maumau_protocol.codec import pack
from maumau_protocol.framing import frame_with_list
from maumau_protocol.replies import Lobby, Wall
from maumau_protocol.schema import Tagged
from maumau_protocol.views import Score, TableInfo

from ..clock import REFRESH_SECONDS, Clock
from ..long_jobs import LongJobs, Work
from ..outbox import Outbox
from ..person import Person
from ..tables.registry import TableRegistry
from ..tables.table import Table
from ..tables.table_views import miniature, table_info
from .history import History

_NAMES_LISTED = 200
_SCORES_ON_THE_WALL = 40
_TABLES_ON_THE_WALL = 200


class _Entry(NamedTuple):
    """A table in the lobby's list."""

    info: TableInfo
    packed: bytes
    is_released: bool


def _by_age(people: Collection[Person]) -> Iterator[tuple[bool, list[Person]]]:
    """True comes with the older clients, who would misread a table with newer rules."""
    for older in (False, True):
        if group := [p for p in people if ("card_table" not in p.understands) == older]:
            yield older, group


class LobbyUpdates:
    def __init__(
        self, clock: Clock, outbox: Outbox, tables: TableRegistry, history: History, jobs: LongJobs
    ) -> None:
        self._clock = clock
        self._outbox = outbox
        self._tables = tables
        self._history = history
        self._jobs = jobs
        # Ordered sets: everyone who is at no table, and the projectors among them.
        self._idle: dict[Person, None] = {}
        self._walls: dict[Person, None] = {}
        self._entries: dict[Table, _Entry] = {}
        self._list_is_stale = False
        self._wall_shows: int | None = None  # The registry's count of updates, as last sent.
        self._refreshed = -math.inf

    def enter(self, people: Collection[Person]) -> None:
        if people:
            self._idle |= dict.fromkeys(people)
            self._list_is_stale = True
            self._send_list(people)

    def leave(self, person: Person) -> None:
        if person in self._idle:
            del self._idle[person]
            self._walls.pop(person, None)
            self._list_is_stale = True

    def show_wall(self, person: Person) -> None:
        self._walls[person] = None
        self._list_is_stale = True
        self._jobs.start(person.connection, self._send_wall([person]), "the wall")

    def tables_changed(self, tables: list[Table]) -> None:
        self._list_is_stale = True
        for table in tables:
            self._entries.pop(table, None)
            if self._tables.is_open(table):
                self._entry(table)  # Now, or the next list would have to build them all at once.

    def scores_changed(self) -> None:
        self._list_is_stale = True

    def tell_lobby(self, message: Tagged) -> None:
        self._outbox.tell_all(self._idle, message)

    def _wall_is_stale(self) -> bool:
        return self._list_is_stale or self._wall_shows != self._tables.updates_sent

    def deadline(self) -> float:
        wanted = (self._list_is_stale and self._idle) or (self._walls and self._wall_is_stale())
        return self._refreshed + REFRESH_SECONDS if wanted else math.inf

    def tick(self) -> None:
        if self._clock.real < self.deadline():
            return
        if self._list_is_stale:
            self._send_list(self._readers())
        wall_is_due = self._walls and self._wall_is_stale()
        self._list_is_stale, self._refreshed = False, self._clock.real
        if wall_is_due and self._jobs.is_busy(self):
            self._wall_shows = None  # The last one is still being built, so it stays due.
        elif wall_is_due:
            self._wall_shows = self._tables.updates_sent
            self._jobs.start(self, self._send_wall(list(self._walls)), "the wall")

    def _send_list(self, people: Collection[Person]) -> None:
        for older, group in _by_age(people):
            self._outbox.send_all(group, self._list(older))

    def _send_wall(self, people: Collection[Person]) -> Work[None]:
        for older, group in _by_age(people):
            wall = yield from self._wall(older)
            self._outbox.send_all(filter(self._walls.__contains__, group), wall)

    def _shown(self, older: bool) -> list[Table]:
        return [table for table in self._tables if not older or self._entry(table).is_released]

    def _readers(self) -> list[Person]:
        return [person for person in self._idle if person not in self._walls]

    def _entry(self, table: Table) -> _Entry:
        if table not in self._entries:
            info = table_info(table, self._tables.view_of(table))
            self._entries[table] = _Entry(info, pack(info), table.rules.is_released())
        return self._entries[table]

    def _list(self, older: bool) -> bytes:
        names = tuple(person.name for person in self._readers()[:_NAMES_LISTED])
        entries = [self._entry(table).packed for table in self._shown(older)]
        return frame_with_list(Lobby((), names), "tables", entries)

    def _wall(self, older: bool) -> Work[bytes]:
        live = [t for t in self._shown(older) if t.state.seating.has_people()]
        miniatures = []
        for table in sorted(live, key=lambda t: not t.attended)[:_TABLES_ON_THE_WALL]:
            if self._tables.is_open(table):
                miniatures.append(pack(miniature(table, self._entry(table).info)))
                yield 4 + len(table.state.players) // 4
        evening: tuple[Score, ...] = ()
        with suppress(Exception):  # Asking for the leaderboard reports the fault, and only once.
            evening = self._history.scores(self._history.evening(), _SCORES_ON_THE_WALL)
        moments = tuple(m for m in self._tables.highlights if not (older and m.card == JOKER))
        return frame_with_list(Wall((), moments, evening), "tables", miniatures)
