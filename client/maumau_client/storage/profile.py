"""What the client keeps on disk: preferences, and one secret token per server and name."""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from maumau_protocol.schema import schema
from maumau_protocol.system.files import (
    UnreadableFile,
    load_json,
    make_private_folder,
    rename,
    save_json,
)
from maumau_protocol.text import name_key

from ..text.words import LANGUAGES

T = TypeVar("T")
FORMAT = 1
FACES = ("french", "german", "swiss")
# The preferences that a player can set, with their values.
OPTIONS: dict[str, tuple[Any, ...]] = {
    "bell": (True, False),
    "four_colours": (True, False),
    "language": (None, *LANGUAGES),
    "faces": (None, *FACES),
    "motion": (True, False),
    "tips": (True, False),
    "by_rank": (True, False),
}


@schema
class Preferences:
    name: str | None = None
    language: str | None = None  # None follows the system.
    bell: bool = True
    four_colours: bool = False
    faces: Annotated[str, FACES] | None = None  # None follows the table.
    motion: bool = True
    tips: bool = False  # On for whoever has never played on this computer.
    by_rank: bool = False  # How the hand is sorted, in games with sets.
    taught: tuple[str, ...] = ()  # The tips that have been shown.
    solo_player: str | None = None  # Whose games are in a `solo/` that has no `player.json` yet.


@schema
class _SoloPlayer:
    name: str


@schema
class _Token:
    token: str
    server: str = ""
    name: str = ""


class Profile:
    """Several clients may share the folder. If it cannot be written, play goes on without."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.trouble: str | None = None  # Why saving failed.
        self.set_aside: Path | None = None  # A file that could not be read, under its new name.
        self._settings = folder / "client.json"
        self._tokens: dict[Path, str] = {}
        self.preferences = self._load(self._settings, Preferences) or Preferences(tips=True)
        if self.preferences.language not in LANGUAGES:  # Its file may have been taken away.
            self.preferences = replace(self.preferences, language=None)

    def remember(self, **changes: Any) -> None:
        before, self.preferences = self.preferences, replace(self.preferences, **changes)
        if self.preferences != before:
            stored = self._load(self._settings, Preferences)  # Another client may have saved.
            self._save(self._settings, replace(stored or before, **changes))

    def solo_folder(self, name: str) -> Path:
        """People who share a computer each have their own round to resume."""
        first = self.folder / "solo"
        # Only one client can create this file, even if two start at the same moment.
        claim = first / "player.json"
        with suppress(OSError):
            make_private_folder(self.folder)
            make_private_folder(first)
            claim.touch(exist_ok=False)
            save_json(claim, _SoloPlayer(self.preferences.solo_player or name_key(name)), FORMAT)
        with suppress(UnreadableFile):  # The other client has yet to write its name.
            if load_json(claim, _SoloPlayer, FORMAT) == _SoloPlayer(name_key(name)):
                return first
        return self.folder / f"solo-{hashlib.sha256(name_key(name).encode()).hexdigest()[:8]}"

    def token(self, server: str, name: str) -> str:
        # A file each, so that clients never overwrite each other's.
        digest = hashlib.sha256(f"{server}\n{name_key(name)}".encode()).hexdigest()[:32]
        path = self.folder / "tokens" / f"{digest}.json"
        if path not in self._tokens:
            stored = self._load(path, _Token)
            if not (stored and stored.token.isalnum() and len(stored.token) >= 32):
                self._save(path, stored := _Token(secrets.token_hex(16), server, name))
            self._tokens[path] = stored.token
        return self._tokens[path]

    def _load(self, path: Path, kind: type[T]) -> T | None:
        try:
            return load_json(path, kind, FORMAT)
        except UnreadableFile:
            with suppress(OSError):  # Perhaps it is worth mending, so it is not overwritten.
                self.set_aside = rename(path, path.with_suffix(".broken"))
            return None

    def _save(self, path: Path, content: object) -> None:
        try:
            make_private_folder(self.folder)
            make_private_folder(path.parent)
            save_json(path, content, FORMAT)
        except OSError as error:
            self.trouble = error.strerror
