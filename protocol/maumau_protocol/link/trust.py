"""Which servers a client knows, and whether the one that answers is the one it expects.

A server's `id` is only its own claim, and tokens are filed under it. So the key that an `id` had
at the first contact is remembered, and checked before anything secret is sent.
"""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..codec import ProtocolError, read, to_plain
from ..schema import schema
from ..system.files import write_private
from .address import Address
from .channel import Channel
from .tls import fingerprint

FORMAT = 1
# Another day, the first host may well carry on from the games that it kept.
_GENERATION_BINDS_SECONDS = 12 * 60 * 60


@dataclass(frozen=True)
class Doubt:
    """Why a server should not get the token or the password before a person agrees.

    `code` is other_server, key_changed, not_encrypted or older_copy. `fingerprint` is that of the
    server that answers, and `expected` that of the known one. None means not encrypted.
    """

    code: str
    address: Address
    name: str
    fingerprint: str | None
    expected: str | None


@schema
class _Known:
    id: str
    key: str | None = None
    generation: int = 0


class KnownServers:
    """Kept in `folder`, where that can be written. With no folder they last as long as this."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder and folder / "servers"
        self._entries: dict[str, _Known] = {}

    def doubt(self, channel: Channel, expected_id: str | None) -> Doubt | None:
        """For `Link`. `expected_id` is the server that it was connected to, if any."""
        info = channel.info
        if known := self._get(f"id {info.id}"):
            if known.key and known.key != channel.key:
                return _doubt("key_changed", channel, known)
            if known.generation > info.generation:
                return _doubt("older_copy", channel, known)
        expected = None
        if expected_id:
            expected = self._get(f"id {expected_id}")
        elif info.password:  # It may be meant for the server that was here last time.
            expected = self._get(f"address {channel.address}")
        if expected and expected.id != info.id:
            return _doubt("other_server", channel, expected)
        return None

    def remember(self, channel: Channel, generation: int) -> None:
        """For `Link`: this server is trusted from now on."""
        known = _Known(channel.info.id, channel.key, generation)
        self._put(f"id {known.id}", known)
        self._put(f"address {channel.address}", known)

    def _get(self, label: str) -> _Known | None:
        if label not in self._entries and (path := self._path(label)):
            with suppress(OSError, ValueError, RecursionError, ProtocolError):
                known = read(_Known, json.loads(path.read_bytes()))
                if time.time() - path.stat().st_mtime > _GENERATION_BINDS_SECONDS:
                    known = _Known(known.id, known.key)
                self._entries[label] = known
        return self._entries.get(label)

    def _put(self, label: str, known: _Known) -> None:
        if self._get(label) == known:
            return
        self._entries[label] = known
        if path := self._path(label):
            with suppress(OSError):
                path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.parent.mkdir(mode=0o700, exist_ok=True)
                write_private(path, json.dumps({"format": FORMAT} | to_plain(known)) + "\n")

    def _path(self, label: str) -> Path | None:
        # A file each, so that clients that share the folder never overwrite each other's.
        name = hashlib.sha256(label.encode()).hexdigest()[:32]
        return self._folder and self._folder / f"{name}.json"


def _doubt(code: str, channel: Channel, known: _Known) -> Doubt:
    answers, expected = (key and fingerprint(key) for key in (channel.key, known.key))
    return Doubt(code, channel.address, channel.info.name, answers, expected)
