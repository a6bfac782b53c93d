"""Work that is done a slice at a time, so that no request holds up the tables."""

import math
from collections import deque
from collections.abc import Callable, Generator
from typing import TypeVar

from .outbox import Crash, Outbox
from .refusal import Refusal

T = TypeVar("T")

# A job yields how much work it has just done. That is counted and not timed, which keeps tests
# repeatable. One unit is about the work of one action in a round.
Work = Generator[int, None, T]
TABLE_WORK = 50  # Changing a table of four, saving it and telling its people.
SLICE = 100
_MOST_OWNERS = 64


class LongJobs:
    """Each owner's jobs run in order, and the owners take turns."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._jobs: dict[object, deque[Work[None]]] = {}

    def check_room(self) -> None:
        """For a job that any guest can start."""
        if len(self._jobs) >= _MOST_OWNERS:
            raise Refusal("too_fast")

    def start(
        self, owner: object, job: Work[None], name: str, fail: Callable[[], None] = lambda: None
    ) -> None:
        """A short job is done on return, unless its owner waits for another.

        If it raises, that is reported as a crash in `name`, and `fail` is called.
        """
        self._add(owner, self._guarded(job, name, fail))

    def is_busy(self, owner: object) -> bool:
        return owner in self._jobs

    def finish(self, owner: object) -> None:
        while owner in self._jobs:
            self._run_slice(owner)

    def deadline(self) -> float:
        return -math.inf if self._jobs else math.inf

    def tick(self) -> bool:
        """False if there was nothing to do."""
        if not self._jobs:
            return False
        self._run_slice(next(iter(self._jobs)))
        return True

    def _guarded(self, job: Work[None], name: str, fail: Callable[[], None]) -> Work[None]:
        try:
            yield from job
        except Exception as error:
            self._outbox.report(Crash(name, error))
            fail()

    def _add(self, owner: object, job: Work[None]) -> None:
        if owner in self._jobs:
            self._jobs[owner].append(job)
        else:
            self._jobs[owner] = deque([job])
            self._run_slice(owner)

    def _run_slice(self, owner: object) -> None:
        """If a job starts another for its own owner, that comes before the rest."""
        jobs, done = self._jobs.pop(owner), 0
        while jobs and done < SLICE and owner not in self._jobs:
            if (work := next(jobs[0], None)) is None:
                jobs.popleft()
            else:
                done += work
        if jobs:
            self._jobs.setdefault(owner, deque()).extend(jobs)
