"""Keeps the lobby's list, the projectors and the bracket up to date, a few times a second."""

import math
from collections.abc import Iterable
from contextlib import suppress

from maumau_protocol.framing import frame
from maumau_protocol.replies import Lobby, Wall
from maumau_protocol.schema import Tagged
from maumau_protocol.views import Score

from ..tables.publish import miniature, table_info
from ..tables.seat import Person
from ..tables.venue import Venue
from .archive import Archive
from .floor import Floor

REFRESH_SECONDS = 0.25
_NAMES_LISTED = 200
_SCORES_ON_THE_WALL = 40


class Board:
    def __init__(self, venue: Venue, floor: Floor, archive: Archive) -> None:
        self._venue = venue
        self._floor = floor
        self._archive = archive
        # Ordered sets: everyone who is at no table, and the projectors among them.
        self.idle: dict[Person, None] = {}
        self._walls: dict[Person, None] = {}
        self._list_is_stale = False
        self._wall_is_stale = False
        self._refreshed = -math.inf

    def enter(self, person: Person) -> None:
        self.idle[person] = None
        self._list_is_stale = True
        self._venue.tell(person, self._list())

    def leave(self, person: Person) -> None:
        if person in self.idle:
            del self.idle[person]
            self._walls.pop(person, None)
            self._list_is_stale = True

    def show_wall(self, person: Person) -> None:
        self._walls[person] = None
        self._list_is_stale = True
        self._venue.tell(person, self._wall())

    def tables_changed(self, listed: bool) -> None:
        self._list_is_stale |= listed
        self._wall_is_stale = True

    def announce(self, people: Iterable[Person], message: Tagged) -> None:
        data = frame(message)
        self._venue.out.frames += [(person.line, data) for person in people if person.line]

    def deadline(self) -> float:
        wanted = (self._list_is_stale and self.idle) or (self._wall_is_stale and self._walls)
        return self._refreshed + REFRESH_SECONDS if wanted else math.inf

    def tick(self) -> None:
        if self._venue.now < self.deadline():
            return
        if self._list_is_stale and (readers := self._readers()):
            self.announce(readers, self._list())
        if self._wall_is_stale and self._walls:
            self.announce(self._walls, self._wall())
        self._list_is_stale = self._wall_is_stale = False
        self._refreshed = self._venue.now

    def _readers(self) -> list[Person]:
        return [person for person in self.idle if person not in self._walls]

    def _list(self) -> Lobby:
        names = [person.name for person in self._readers()]
        return Lobby(tuple(map(table_info, self._floor)), tuple(names[:_NAMES_LISTED]))

    def _wall(self) -> Wall:
        live = [table for table in self._floor if any(seat.person for seat in table.seats)]
        evening: tuple[Score, ...] = ()
        with suppress(Exception):  # Asking for the leaderboard reports the fault, and only once.
            evening = self._archive.scores(all_time=False)[:_SCORES_ON_THE_WALL]
        return Wall(tuple(map(miniature, live)), tuple(self._venue.moments), evening)
