"""Moving the write-ahead log into the database, in a thread.

SQLite would do it inside whichever commit fills the log, and that commit waits for the disk
several times while every table waits for it.
"""

import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path

# Not too often: the first commit after a checkpoint starts the log again, and waits for the disk.
_EVERY_CHANGES = 4000
# The log starts again only if no commit came during the checkpoint. Each pass has less to do.
_PASSES = 8
# For a server so busy that no pass is ever alone. Little is left to do by then.
_OWN_CHECKPOINT_PAGES = 12_000


class Checkpoints:
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        db.execute(f"PRAGMA wal_autocheckpoint = {_OWN_CHECKPOINT_PAGES}")
        self._path = path
        self._changes = 0
        self._thread: threading.Thread | None = None

    def count(self, changes: int) -> None:
        self._changes += changes
        if self._changes >= _EVERY_CHANGES:
            self.start()

    def start(self) -> None:
        if self._thread is None or not self._thread.is_alive():
            self._changes = 0
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        # Whatever is wrong with the disk, the next commit will meet it and say so.
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._path)) as db:
            before = None
            for _ in range(_PASSES):
                _, pages, _ = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
                if before is not None and pages <= before:
                    return
                before = pages
