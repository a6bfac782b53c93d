"""Opening the database without harm: locked against a second server, and checked before use."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from maumau_protocol.codec import ProtocolError
from maumau_protocol.system.files import make_private_folder

from .errors import Damage, StoreError, UnwritableChange, diagnose
from .migrations import DATABASE, MIGRATIONS, migrate, version_of

_FAULTS = (sqlite3.Error, Damage, ProtocolError, UnwritableChange)


@contextmanager
def explained(
    database: Path, faults: tuple[type[Exception], ...] = (OSError, *_FAULTS)
) -> Iterator[None]:
    """Turn these errors into a StoreError that gives the cause and the way out."""
    try:
        yield
    except faults as error:
        raise StoreError(str(diagnose(error, database))) from None


def lock(folder: Path) -> sqlite3.Connection:
    """Claim the folder until the connection closes or the process dies, on any system."""
    with explained(folder / DATABASE):
        make_private_folder(folder)
        # SQLite gives its side files the permissions of the main one.
        for path in (folder / "server.lock", folder / DATABASE):
            if not path.exists():
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        holder = sqlite3.connect(folder / "server.lock", timeout=0, isolation_level=None)
        try:
            holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            holder.close()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StoreError(
                f"Another maumau-server is using {folder}: stop it, or give this one its own "
                "--data."
            ) from None
    return holder


def open_to_write(path: Path) -> sqlite3.Connection:
    with explained(path), ExitStack() as on_error:
        with closing(_connect(path, "mode=ro")) as untouched:
            version = _check(untouched, path)
        db = connect_to_write(path)
        on_error.callback(db.close)
        # A file that is read-only would otherwise only show when the first table is saved.
        db.executescript("BEGIN IMMEDIATE; ROLLBACK")
        migrate(db, version)
        on_error.pop_all()
    return db


def connect_to_write(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, timeout=0.05)
    try:
        # Each commit waits for the disk. On macOS only `fullfsync` makes the drive write it.
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
        )
    except sqlite3.Error:
        db.close()
        raise
    return db


def in_memory() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    migrate(db, 0)
    return db


@contextmanager
def open_to_read(path: Path) -> Iterator[sqlite3.Connection]:
    """Open the database in the current layout, without changing the file.

    An older layout is migrated in memory. This is safe beside a running server.
    """
    with ExitStack() as stack:
        with explained(path):
            db = stack.enter_context(closing(_reader(path, stack)))
            if (version := _check(db, path)) < len(MIGRATIONS):
                older, db = db, sqlite3.connect(":memory:", isolation_level=None)
                stack.callback(db.close)
                if version:
                    older.backup(db)
                migrate(db, version)
        with explained(path, _FAULTS):  # No OSError here: that would come from the caller's output.
            yield db


def _reader(path: Path, stack: ExitStack) -> sqlite3.Connection:
    """Connect read-only, even in a folder that cannot be written.

    SQLite wants to create a -shm file even to read. Where it cannot, no server can be writing, so
    it is safe to treat the file as immutable, or to read a copy if there is a write-ahead log.
    """
    try:
        return _connect(path, "mode=ro")
    except sqlite3.OperationalError:
        wal = path.with_name(f"{path.name}-wal")
        if not wal.exists() or not wal.stat().st_size:
            return _connect(path, "immutable=1")
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    for file in (path, wal):
        shutil.copyfile(file, copy / file.name)
    return _connect(copy / path.name, "mode=ro")


def uri_of(path: Path) -> str:
    """Make SQLite's URI for a path. It allows no host, so a Windows share goes into the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _connect(path: Path, how: str) -> sqlite3.Connection:
    db = sqlite3.connect(f"{uri_of(path.absolute())}?{how}", uri=True)
    try:
        db.execute("PRAGMA schema_version")  # Connecting alone opens nothing.
    except sqlite3.Error:
        db.close()
        raise
    return db


def identity_in(db: sqlite3.Connection) -> str | None:
    found = db.execute("SELECT value FROM meta WHERE key = 'identity'").fetchone()
    return str(found[0]) if found else None


def _check(db: sqlite3.Connection, path: Path) -> int:
    """Return the database's version. Raises Damage if it is not sound."""
    version = version_of(db, path)
    (page,) = db.execute("PRAGMA page_size").fetchone()
    if path.stat().st_size % page:
        raise Damage("its end is cut off")
    (finding,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if finding != "ok":
        raise Damage(finding.splitlines()[-1])
    if version and not identity_in(db):
        raise Damage("it has lost the server's id")
    return version
