"""Keeps the lobby's list and the projectors up to date, a few times a second."""

import math
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from maumau_protocol.cards import JOKER
from maumau_protocol.codec import pack
from maumau_protocol.framing import frame, frame_with_list
from maumau_protocol.replies import Lobby, Wall
from maumau_protocol.schema import Tagged
from maumau_protocol.views import Score, TableInfo

from ..clock import REFRESH_SECONDS, Clock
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


class LobbyUpdates:
    def __init__(
        self, clock: Clock, outbox: Outbox, tables: TableRegistry, history: History
    ) -> None:
        self._clock = clock
        self._outbox = outbox
        self._tables = tables
        self._history = history
        # Ordered sets: everyone who is at no table, and the projectors among them.
        self._idle: dict[Person, None] = {}
        self._walls: dict[Person, None] = {}
        self._entries: dict[Table, _Entry] = {}
        self._list_is_stale = False
        self._wall_shows = 0  # The registry's count of updates, when the wall was last sent.
        self._refreshed = -math.inf

    def enter(self, people: Collection[Person]) -> None:
        if people:
            self._idle |= dict.fromkeys(people)
            self._list_is_stale = True
            self._send(people, self._list)

    def leave(self, person: Person) -> None:
        if person in self._idle:
            del self._idle[person]
            self._walls.pop(person, None)
            self._list_is_stale = True

    def show_wall(self, person: Person) -> None:
        self._walls[person] = None
        self._list_is_stale = True
        self._send([person], self._wall)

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
            self._send(self._readers(), self._list)
        if self._walls and self._wall_is_stale():
            self._send(self._walls, self._wall)
        self._list_is_stale, self._wall_shows = False, self._tables.updates_sent
        self._refreshed = self._clock.real

    def _send(self, people: Collection[Person], build: Callable[[bool], bytes]) -> None:
        """`build` is told whether to leave out what an older client would misread."""
        for older in (False, True):
            if group := [p for p in people if ("card_table" not in p.understands) == older]:
                self._outbox.send_all(group, build(older))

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

    def _wall(self, older: bool) -> bytes:
        live = [t for t in self._shown(older) if any(seat.person for seat in t.state.seating.seats)]
        live = sorted(live, key=lambda t: not t.attended)[:_TABLES_ON_THE_WALL]
        evening: tuple[Score, ...] = ()
        with suppress(Exception):  # Asking for the leaderboard reports the fault, and only once.
            evening = self._history.scores(self._history.evening(), _SCORES_ON_THE_WALL)
        miniatures = tuple(miniature(table, self._entry(table).info) for table in live)
        moments = tuple(m for m in self._tables.highlights if not (older and m.card == JOKER))
        return frame(Wall(miniatures, moments, evening))
