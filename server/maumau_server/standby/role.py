"""What a data folder knows about its part in the party: `standby.json`."""

import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from maumau_protocol.codec import ProtocolError, pack, read, unpack
from maumau_protocol.link.address import Address
from maumau_protocol.schema import schema
from maumau_protocol.system.files import write_private

from ..store.errors import StoreError
from .settings import PartySettings

FORMAT = 1
NAME = "standby.json"

log = logging.getLogger(__name__)


@schema
class Invitation:
    code: str
    name: str | None = None  # Of the guest whom it is for.


@schema
class Role:
    generation: int = 0
    is_copy: bool = False  # Until it has taken over for good.
    own_games: bool = True  # It may hold moves that no other server has.
    peer: str | None = None  # The address of a copy's host, or of a host's latest standby.
    peer_seen: int = 0  # Unix time.
    used: Invitation | None = None  # By the latest standby. It works until another is used.
    offered: Invitation | None = None
    joined_with: str | None = None  # The code with which this folder became a copy.
    settings: PartySettings | None = None  # Those that it was given then.


class RoleFile:
    def __init__(self, folder: Path | None) -> None:
        """Raises StoreError. There is no file until there has been an invitation."""
        self._path = folder and folder / NAME
        self.role = _read(self._path) if self._path and self._path.exists() else Role()

    def write(self, role: Role) -> None:
        """Raises OSError."""
        self.role = role
        if self._path:
            write_private(self._path, json.dumps({"format": FORMAT} | unpack(pack(role))) + "\n")

    def change(self, **changes: Any) -> None:
        """The party goes on, and can move, even if this computer's disk is full."""
        try:
            self.write(replace(self.role, **changes))
        except OSError as error:
            log.warning("Cannot write %s (%s).", self._path, error.strerror)


def _read(path: Path) -> Role:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] == FORMAT:
            role = read(Role, content)
            if role.peer:
                Address.parse(role.peer)
            return role
        cause = "another release wrote it"
    except OSError as error:
        cause = str(error.strerror)
    except (ValueError, LookupError, TypeError, ProtocolError):
        cause = "it is damaged"
    raise StoreError(
        f"Cannot use {path} ({cause}): make sure that no standby hosts this party, and delete it."
    )
