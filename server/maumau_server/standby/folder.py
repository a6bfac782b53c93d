"""The parts of a server that outlast a change of roles, and the role's file, `standby.json`."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from maumau_protocol.link.address import Address
from maumau_protocol.schema import schema
from maumau_protocol.system.files import UnreadableFile, load_json, save_json
from maumau_protocol.views import Settings

from ..context import Pace
from ..network.admission import Access
from ..network.certificate import Certificate
from ..network.listener import Listener
from ..saved_format import Setup
from ..store.store import Store
from ..terminal import Terminal
from .roles import HOST, RETIRED, STANDBY, Invitation, Partner, RoleState, sign_generation

FORMAT = 2
_FILE = "standby.json"

log = logging.getLogger(__name__)


@schema
class PartySettings:
    """The party's settings from the command line. They move with it to a new host."""

    setup: Setup = Setup(Settings())
    access: Access = Access()
    pace: Pace = Pace()
    bot_level: str = "normal"
    hints: bool = False
    tournament_at: int = 0
    tournament_format: str = "knockout"
    discovery: bool = True


@schema
class _Stored:
    standing: RoleState | None = None  # The file's name for the role state. Format 1 has none.
    settings: PartySettings | None = None


@schema
class _PaceFormat1:
    call_seconds: float = 3.0


@schema
class _SettingsFormat1:
    pace: _PaceFormat1


@schema
class _StoredFormat1:
    generation: int = 0
    is_copy: bool = False
    own_games: bool = True
    peer: str | None = None
    used: Invitation | None = None
    offered: Invitation | None = None
    joined_with: str | None = None
    settings: _SettingsFormat1 | None = None


def _load(path: Path | None, key: str) -> tuple[RoleState, PartySettings | None]:
    """Read the role file, converting one of format 1. `key` is this computer's TLS key."""
    if not (path and (stored := load_json(path, _Stored, FORMAT))):
        return RoleState(), None
    if stored.standing:
        return stored.standing, stored.settings
    old, settings = load_json(path, _StoredFormat1, 1) or _StoredFormat1(), stored.settings
    if settings and old.settings:
        table = replace(settings.setup.settings, call_seconds=old.settings.pace.call_seconds)
        settings = replace(settings, setup=replace(settings.setup, settings=table))
    used = old.used or (Invitation(old.joined_with) if old.joined_with else None)
    # All of a party's computers had the same key in format 1.
    partner = Partner(used.code, key, (old.peer,), used.name) if used and old.peer else None
    if old.is_copy:
        role, generation = STANDBY, old.generation
    elif old.own_games:
        role, generation = HOST, old.generation
    else:
        role, generation = RETIRED, old.generation + 1
    signed = (
        (sign_generation(old.joined_with, old.generation),)
        if old.joined_with and role == HOST
        else ()
    )
    return RoleState(role, generation, partner, old.offered, signed), settings


def is_standby(folder: Path) -> bool:
    role_state, _ = _load(folder / _FILE, key="")
    return role_state.step_back().role == STANDBY


class RoleFile:
    """Holds the role state and saves it. There is no file until the state first changes."""

    def __init__(self, folder: Path | None, key: str) -> None:
        """`key` is this computer's TLS key. Raises UnreadableFile."""
        self._path = folder and folder / _FILE
        self._unsaved = False
        try:
            # The settings are those of the host that this folder last followed.
            role_state, self.settings = _load(self._path, key)
            self.role_state = role_state.step_back()
            if (self.role_state.role == STANDBY or self.role_state.partner) and not self.addresses:
                raise UnreadableFile(f"{self._path} is damaged")
        except UnreadableFile as error:
            way_out = "make sure that no other computer hosts this party, and delete it"
            raise UnreadableFile(f"{error}: {way_out}.") from None
        if self._path and self._path.with_suffix(".unsaved").exists():
            self.change(self.role_state.after_lost_write())

    @property
    def addresses(self) -> list[Address]:
        """The addresses of the partner, if there is one."""
        return Address.parse_all(
            self.role_state.partner.addresses if self.role_state.partner else ()
        )

    def save(self, role_state: RoleState, settings: PartySettings | None) -> None:
        """Write the state and then adopt it. If this raises OSError, nothing has changed."""
        if self._path:
            save_json(self._path, _Stored(role_state, settings), FORMAT)
            self._path.with_suffix(".unsaved").unlink(missing_ok=True)
        self.role_state, self.settings, self._unsaved = role_state, settings, False

    def change(self, role_state: RoleState) -> None:
        """Adopt the state, and save it if the disk allows.

        A failed write is only logged, so that the party can go on, and can move, on a full disk.
        """
        if role_state == self.role_state and not self._unsaved:
            return
        try:
            self.save(role_state, self.settings)
        except OSError as error:
            if not self._unsaved:
                log.warning("Cannot write %s (%s).", self._path, error.strerror)
            self.role_state, self._unsaved = role_state, True
            # An empty marker file fits even on a full disk. It tells the next start that the saved
            # state is out of date.
            with suppress(OSError):
                assert self._path
                self._path.with_suffix(".unsaved").touch()

    def retry(self) -> None:
        """Try again to save a state that could not be written."""
        self.change(self.role_state)


@dataclass
class Computer:
    """What a server process keeps when it changes between host and standby."""

    folder: Path | None
    store: Store
    certificate: Certificate
    file: RoleFile
    listener: Listener
    terminal: Terminal
    on_lan: bool  # Whether it may search for the party's other servers.
    shared_with_host: bool = False  # The host that it followed runs on this computer too.
