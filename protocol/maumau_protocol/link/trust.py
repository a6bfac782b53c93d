"""Which servers a client knows, and whether the one that answers is the one it expects.

A server's `id` is only its own claim, and tokens are filed under it. So the key that an `id` had
at the first contact is remembered, and checked before anything secret is sent. That server may
name one more key to trust: its standby's.
"""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..replies import ServerInfo, Standby
from ..schema import schema
from ..system.files import UnreadableFile, load_json, make_private_folder, save_json
from .address import Address

FORMAT = 2  # Format 1 has no standby, and reads as it is.

# Remembered generations expire, because on another day an earlier host may rightly carry on from
# the games that it kept.
_GENERATIONS_BIND_SECONDS = 12 * 60 * 60


@dataclass(frozen=True)
class Doubt:
    """Why the link does not go on to a server unless a person agrees.

    `code` is other_server, key_changed, older_copy or no_password. `fingerprint` is that of the
    server that answers, and `expected` that of the known one, if there is one.
    """

    code: str
    address: Address
    name: str
    fingerprint: str
    expected: str | None


@schema
class _Known:
    id: str
    key: str | None = None
    generation: int = 0
    standby_key: str | None = None
    standby_generation: int = 0  # The lowest at which the standby counts as the host.


class KnownServers:
    """The key and generation of each server that this client has met, for `Link` to check.

    They are saved in `folder` if it can be written, and are otherwise kept only in memory.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder and folder / "servers"
        self._entries: dict[str, _Known] = {}

    def key_of(self, identity: str) -> str | None:
        return self._get(identity).key

    def objection(self, info: ServerInfo, key: str) -> str | None:
        """Return the code of a `Doubt` if the server contradicts what is known of it, or None."""
        known = self._get(info.id)
        if known.key and key not in (known.key, known.standby_key):
            return "key_changed"
        lowest = known.generation if key == known.key else known.standby_generation
        return "older_copy" if info.generation < lowest else None

    def remember(self, identity: str, key: str, generation: int) -> None:
        known = self._get(identity)
        self._put(
            replace(known if key == known.key else _Known(identity, key), generation=generation)
        )

    def remember_standby(self, identity: str, standby: Standby) -> None:
        known = self._get(identity)
        self._put(replace(known, standby_key=standby.key, standby_generation=standby.generation))

    def _get(self, identity: str) -> _Known:
        if identity not in self._entries and (path := self._path(identity)):
            with suppress(OSError, UnreadableFile):  # Then this is a first contact.
                if known := load_json(path, _Known, FORMAT):
                    if time.time() - path.stat().st_mtime > _GENERATIONS_BIND_SECONDS:
                        known = replace(known, generation=0, standby_generation=0)
                    self._entries[identity] = replace(known, id=identity)
        return self._entries.get(identity) or _Known(identity)

    def _put(self, known: _Known) -> None:
        if self._get(known.id) == known:
            return
        self._entries[known.id] = known
        if path := self._path(known.id):
            with suppress(OSError):
                make_private_folder(path.parent.parent)
                make_private_folder(path.parent)
                save_json(path, known, FORMAT)

    def _path(self, identity: str) -> Path | None:
        # A file each, so that clients that share the folder never overwrite each other's.
        name = hashlib.sha256(f"id {identity}".encode()).hexdigest()[:32]
        return self._folder and self._folder / f"{name}.json"
