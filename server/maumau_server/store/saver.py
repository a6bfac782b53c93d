"""Committing each turn's changes, and letting play go on when the disk will not take them."""

import logging
import math
from collections import deque
from collections.abc import Callable

from ..saved_format import Arrived, Change, Finished, HistoryChange
from .errors import StoreError, Trouble, UnwritableChange, diagnose
from .store import Store

RETRY_SECONDS = 5
_ROUNDS_KEPT = 5000

log = logging.getLogger(__name__)


class Saver:
    def __init__(
        self,
        store: Store,
        everything: Callable[[], list[Change]],
        on_saving: Callable[[bool], None],
        on_bug: Callable[[Change, Exception], None],
    ) -> None:
        """`everything` returns the changes that would save the whole live state afresh.

        `on_saving` gets False when saving stops, and True when it works again. `on_bug` gets a
        change that is left out because writing it hits a bug.
        """
        self._store = store
        self._everything = everything
        self._on_saving = on_saving
        self._on_bug = on_bug
        self._trouble: Trouble | None = None
        self._retry_at = math.inf
        self._unsaved: deque[Change] = deque(maxlen=_ROUNDS_KEPT)
        self._rounds_missed = 0

    def save(self, changes: list[Change], now: float) -> list[Change]:
        """Commit the changes if the disk allows, and return them without any that hit a bug.

        It never raises, so that no fault in saving can drop frames or stop the clocks.
        """
        changes = list(changes)
        if self._trouble is None:
            if self._commit(changes, now):
                return changes
            log.warning("Saving has stopped, and play goes on. %s", self._trouble)
            self._on_saving(False)
        # Queue only history, since `everything` gives the live state later. Leave out arrivals,
        # which could push finished rounds out of the bounded queue.
        history = (change for change in changes if isinstance(change, HistoryChange))
        self._unsaved += [change for change in history if not isinstance(change, Arrived)]
        self._rounds_missed += sum(isinstance(change, Finished) for change in changes)
        return changes

    def retry(self, now: float) -> None:
        """If saving has stopped and a retry is due, try to catch up. Flush the outbox first."""
        if now >= self._retry_at and self._catch_up(now):
            log.info("Saving works again.")
            self._on_saving(True)

    def finish(self) -> None:
        """Try to catch up one last time. If that fails, raises a StoreError saying what is lost."""
        if self._trouble and (self._trouble.is_damage or not self._catch_up(0)):
            raise StoreError(
                f"Not saved: {self._rounds_missed} finished rounds, and every move since saving "
                f"stopped. {self._trouble}"
            )

    def unsaved(self) -> list[Change]:
        """Return the changes that would bring the store up to date, if it is behind."""
        return [*self._unsaved, *self._everything()] if self._trouble else []

    def _catch_up(self, now: float) -> bool:
        if not self._commit(self.unsaved(), now, afresh=True):
            return False
        kept = sum(isinstance(change, Finished) for change in self._unsaved)
        if lost := self._rounds_missed - kept:
            log.warning("The first %d rounds that ended meanwhile are lost.", lost)
        self._trouble, self._retry_at, self._rounds_missed = None, math.inf, 0
        self._unsaved.clear()
        return True

    def _commit(self, changes: list[Change], now: float, afresh: bool = False) -> bool:
        """Commit, or return False if the disk refuses. Changes that hit a bug leave the list."""
        while True:
            try:
                self._store.commit(changes, afresh)
                return True
            except UnwritableChange as bug:
                changes.remove(bug.change)
                self._on_bug(bug.change, bug.error)
            except Exception as error:
                self._trouble = diagnose(error, self._store.path)
                # A damaged file is left alone, for whatever can still be got out of it.
                self._retry_at = math.inf if self._trouble.is_damage else now + RETRY_SECONDS
                return False
