"""The wall: all tables at a glance, sent a few times a second to whoever shows it."""

import math
from collections.abc import Sequence
from contextlib import suppress

from maumau_protocol import replies
from maumau_protocol.events import Drew, GameEvent, Played
from maumau_protocol.views import Miniature, Score

from ..context import REFRESH_SECONDS, Context
from ..people import Person
from ..tables.registry import Tables
from ..tables.table import Table
from .history import History
from .lobby import Lobby

_SCORES_SHOWN = 40
_TABLES_SHOWN = 200
_EVENTS_SHOWN = 3


class Wall:
    def __init__(self, context: Context, tables: Tables, lobby: Lobby, history: History) -> None:
        self.is_stale = False
        self._context = context
        self._tables = tables
        self._lobby = lobby
        self._history = history
        self._viewers: set[Person] = set()
        self._sent_at = -math.inf

    def enter(self, person: Person) -> None:
        self._viewers.add(person)
        person.is_wall = True
        self._lobby.stop_listing_for(person)
        self._context.outbox.tell(person, self._view())

    def leave(self, person: Person) -> None:
        self._viewers.discard(person)
        person.is_wall = False

    def deadline(self) -> float:
        return self._sent_at + REFRESH_SECONDS if self.is_stale and self._viewers else math.inf

    def publish(self) -> None:
        if self.deadline() <= (now := self._context.clock.real):
            self.is_stale, self._sent_at = False, now
            self._context.outbox.tell_all(self._viewers, self._view())

    def _view(self) -> replies.Wall:
        live = sorted((t for t in self._tables if t.has_people), key=lambda t: not t.attended)
        scores: tuple[Score, ...] = ()
        with suppress(Exception):  # A damaged leaderboard is reported to whoever asks for it.
            scores = self._history.scores(self._history.present_party(), _SCORES_SHOWN)
        miniatures = tuple(map(self._miniature, live[:_TABLES_SHOWN]))
        return replies.Wall(miniatures, tuple(self._tables.moments.latest), scores)

    def _miniature(self, table: Table) -> Miniature:
        result, round = table.state.result, table.running.view() if table.running else None
        return Miniature(
            table=self._lobby.info(table),
            players=table.players,
            round=round,
            places=result.places if result else (),
            last_move=_last_move(table.running.round.history) if table.running else (),
            match_rounds=table.state.settings.match_rounds,
            match_points=table.state.settings.match_points,
        )


def _last_move(history: Sequence[GameEvent]) -> tuple[GameEvent, ...]:
    """The latest play or draw, with what followed from it."""
    for index in reversed(range(len(history))):
        event = history[index]
        if isinstance(event, Played) or (isinstance(event, Drew) and event.why == "turn"):
            return tuple(history[index : index + _EVENTS_SHOWN])
    return tuple(history[:_EVENTS_SHOWN])
