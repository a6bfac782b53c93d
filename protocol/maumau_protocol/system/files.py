"""Reading text files, and keeping small private ones that carry a format number."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ..codec import ProtocolError, read, to_plain

T = TypeVar("T")

_HELD_OPEN = (5, 32)  # Windows' errors while a virus scanner or an indexer has a file open.
_RENAME_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5)


class UnreadableFile(Exception):
    """The text names the file and the cause."""


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, -16 or -32, to text with plain line ends."""
    text = data.decode(json.detect_encoding(data), errors)
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    # Files that were joined together have a byte order mark in the middle.
    return text.replace("\ufeff", "")


def line_of(error: UnicodeDecodeError) -> int:
    """The line, from 1, in which `decode` met a bad byte."""
    return decode(error.object[: error.start], "replace").count("\n") + 1


def make_private_folder(folder: Path) -> None:
    """Raises OSError."""
    # On Windows a user's folders are private already. There, mode 0o700 would lock the user out
    # of a folder that they made "as administrator".
    folder.mkdir(mode=0o777 if sys.platform == "win32" else 0o700, parents=True, exist_ok=True)


def rename(old: Path, new: Path) -> Path:
    """Replace `new`, waiting up to a second for another program to let go of either file."""
    for pause in _RENAME_PAUSES:
        try:
            return old.replace(new)
        except OSError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
        time.sleep(pause)
    return old.replace(new)


def write_private(path: Path, text: str) -> None:
    """The file holds either all of the text or what it held before. Raises OSError."""
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        rename(draft, path)
        _sync_folder(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def _sync_folder(folder: Path) -> None:
    """Until its folder is synced, a power cut can undo a file's new name."""
    with suppress(OSError):  # Windows and some file systems cannot do this.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def save_json(path: Path, value: object, version: int) -> None:
    """Store a schema value with its format number. Raises OSError."""
    write_private(path, json.dumps({"format": version} | to_plain(value), default=to_plain) + "\n")


def load_json(path: Path, kind: type[T], version: int) -> T | None:
    """Read a file of this format or an earlier one. None if there is no file."""
    try:
        plain = json.loads(path.read_bytes())
        if type(plain) is not dict or plain.get("format") not in range(1, version + 1):
            raise UnreadableFile(f"{path} is in a format that this release does not know")
        return read(kind, plain)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError, ProtocolError):
        raise UnreadableFile(f"{path} is damaged") from None
