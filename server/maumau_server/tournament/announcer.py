"""Telling everyone on the server how the tournament stands."""

import math
from collections.abc import Iterable

from maumau_protocol.framing import frame

from ..clock import REFRESH_SECONDS, Clock
from ..long_jobs import SLICE, LongJobs, Work
from ..outbox import Outbox
from ..person import Person
from .view import Progress, tournament_view


class Announcer:
    def __init__(
        self, clock: Clock, outbox: Outbox, people: Iterable[Person], jobs: LongJobs
    ) -> None:
        self._clock = clock
        self._outbox = outbox
        self._people = people
        self._jobs = jobs
        self._announced: Progress | None = None
        self._told: Progress | None = None
        self._announced_at = -math.inf
        self._frame = b""  # Encoded once, also for a whole crowd that comes back.
        self._for_older_clients = False

    def greet(self, person: Person) -> None:
        if self._frame:
            self._send([person])

    def announce(self, progress: Progress) -> float:
        """Returns when to try again, if it is too soon."""
        if (last := self._announced) == progress:
            return math.inf
        # Scores may wait a moment. A new state may not, or the next one could overtake it.
        may_wait = last and last.state.state == progress.state.state and not self._clock.paused
        if may_wait and self._jobs.is_busy(self):
            return self._clock.now + REFRESH_SECONDS
        if may_wait and self._clock.now < (due := self._announced_at + REFRESH_SECONDS):
            return due
        self._announced, self._announced_at = progress, self._clock.now
        self._jobs.start(self, self._tell_everyone(progress), "the tournament")
        return math.inf

    def told(self) -> Work[None]:
        """Waits until what has been announced so far has gone out."""
        awaited = self._announced
        while self._jobs.is_busy(self) and self._told is not awaited:
            yield SLICE

    def _tell_everyone(self, progress: Progress) -> Work[None]:
        view = yield from tournament_view(progress)
        yield len(view.entrants) * len(view.stages) * 3 // 2
        self._told = progress
        if (data := frame(view)) != self._frame:
            self._frame, self._for_older_clients = data, view.rules.is_released()
            self._send(self._people)

    def _send(self, people: Iterable[Person]) -> None:
        if not self._for_older_clients:
            people = (person for person in people if "card_table" in person.understands)
        self._outbox.send_all(people, self._frame)
