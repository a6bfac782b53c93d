"""What the client keeps on disk: preferences, and one secret token per server and name."""

import hashlib
import json
import secrets
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from maumau_protocol.codec import ProtocolError, read
from maumau_protocol.schema import schema
from maumau_protocol.system.files import write_private
from maumau_protocol.text import name_key

from .text.words import LANGUAGES

FORMAT = 1
FACES = ("french", "german", "swiss")


@schema
class Preferences:
    name: str | None = None
    language: Annotated[str, LANGUAGES] | None = None  # None follows the system.
    bell: bool = True
    four_colours: bool = False
    faces: Annotated[str, FACES] | None = None  # None follows the table.
    motion: bool = True


class Profile:
    """Several clients may share the folder. If it cannot be written, play goes on without."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.trouble: str | None = None  # Why saving failed.
        self._settings = folder / "client.json"
        self._tokens: dict[Path, str] = {}
        self.preferences = Preferences()
        for key, value in _load(self._settings).items():
            # One by one, so that a single bad value does not cost the others.
            with suppress(ProtocolError):
                self.preferences = read(Preferences, asdict(self.preferences) | {key: value})

    def remember(self, **changes: Any) -> None:
        before, self.preferences = self.preferences, replace(self.preferences, **changes)
        if self.preferences != before:
            # Read again: another client, or a newer release, may have put more there.
            self._save(self._settings, _load(self._settings) | changes)

    def token(self, server: str, name: str) -> str:
        # A file each, so that clients never overwrite each other's.
        digest = hashlib.sha256(f"{server}\n{name_key(name)}".encode()).hexdigest()[:32]
        path = self.folder / "tokens" / f"{digest}.json"
        if path not in self._tokens:
            token = _load(path).get("token")
            if not (isinstance(token, str) and token.isalnum() and len(token) >= 32):
                token = secrets.token_hex(16)
                self._save(path, {"server": server, "name": name, "token": token})
            self._tokens[path] = token
        return self._tokens[path]

    def _save(self, path: Path, content: dict[str, Any]) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            if path.exists() and not _load(path):  # Unreadable, but perhaps worth mending.
                path.replace(path.with_suffix(".broken"))
            write_private(path, json.dumps({"format": FORMAT} | content, indent=2) + "\n")
        except OSError as error:
            self.trouble = error.strerror


def _load(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}
