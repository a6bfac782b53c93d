"""Commits each batch of changes, and carries on when the disk will not take them."""

import logging
import sqlite3
from collections import deque
from collections.abc import Callable

from ..saved import Change, Finished
from .store import Store

RETRY_SECONDS = 5
_ROUNDS_KEPT = 5000

log = logging.getLogger(__name__)


class Saver:
    def __init__(
        self, store: Store, everything: Callable[[], list[Change]], tell: Callable[[bool], None]
    ) -> None:
        """`tell` is called with False when saving stops, and with True when it works again."""
        self._store = store
        self._everything = everything
        self._tell = tell
        self._retry_at: float | None = None
        self._unsaved: deque[Change] = deque(maxlen=_ROUNDS_KEPT)

    def save(self, changes: list[Change], now: float) -> None:
        if self._retry_at is None:
            try:
                self._store.commit(changes)
                return
            except sqlite3.Error as error:
                log.warning("Saving has stopped (%s). Play goes on; free some space.", error)
                self._retry_at = now + RETRY_SECONDS
                self._tell(False)
        # Tables can be saved whole later, but a finished round comes by only once.
        self._unsaved += [change for change in changes if isinstance(change, Finished)]

    def retry(self, now: float) -> None:
        """Call with no changes waiting."""
        if self._retry_at is None or now < self._retry_at:
            return
        try:
            self._store.commit([*self._unsaved, *self._everything()], afresh=True)
        except sqlite3.Error:
            self._retry_at = now + RETRY_SECONDS
        else:
            log.info("Saving works again.")
            self._retry_at = None
            self._unsaved.clear()
            self._tell(True)
