"""What a computer keeps through all its roles, and `standby.json`, which says which it has."""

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
from .roles import HOST, RETIRED, STANDBY, Invitation, Partner, RoleState, deed

FORMAT = 2
_FILE = "standby.json"

log = logging.getLogger(__name__)


@schema
class PartySettings:
    """How the command line set up the party. They move with it."""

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
    standing: RoleState | None = None  # Format 1 has none.
    settings: PartySettings | None = None


@schema
class _Pace1:
    call_seconds: float = 3.0


@schema
class _Settings1:
    pace: _Pace1


@schema
class _Stored1:
    generation: int = 0
    is_copy: bool = False
    own_games: bool = True
    peer: str | None = None
    used: Invitation | None = None
    offered: Invitation | None = None
    joined_with: str | None = None
    settings: _Settings1 | None = None


def _load(path: Path | None, key: str) -> tuple[RoleState, PartySettings | None]:
    if not (path and (stored := load_json(path, _Stored, FORMAT))):
        return RoleState(), None
    if stored.standing:
        return stored.standing, stored.settings
    old, settings = load_json(path, _Stored1, 1) or _Stored1(), stored.settings
    if settings and old.settings:
        table = replace(settings.setup.settings, call_seconds=old.settings.pace.call_seconds)
        settings = replace(settings, setup=replace(settings.setup, settings=table))
    used = old.used or (Invitation(old.joined_with) if old.joined_with else None)
    # All of a party's computers had the same key then.
    partner = Partner(used.code, key, (old.peer,), used.name) if used and old.peer else None
    role = STANDBY if old.is_copy else HOST if old.own_games else RETIRED
    deeds = (deed(old.joined_with, old.generation),) if old.joined_with and role == HOST else ()
    generation = old.generation + (role == RETIRED)
    return RoleState(role, generation, partner, old.offered, deeds), settings


def is_standby(folder: Path) -> bool:
    return _load(folder / _FILE, key="")[0].step_back().role == STANDBY


class RoleFile:
    """The only place where the standing is kept. There is no file until it first changes."""

    def __init__(self, folder: Path | None, key: str) -> None:
        """`key` is this computer's own. Raises UnreadableFile."""
        self._path = folder and folder / _FILE
        self._unsaved = False
        try:
            # The settings are those of the host that this folder last followed.
            standing, self.settings = _load(self._path, key)
            self.standing = standing.step_back()
            if (self.standing.role == STANDBY or self.standing.partner) and not self.addresses:
                raise UnreadableFile(f"{self._path} is damaged")
        except UnreadableFile as error:
            way_out = "make sure that no other computer hosts this party, and delete it"
            raise UnreadableFile(f"{error}: {way_out}.") from None
        if self._path and self._path.with_suffix(".unsaved").exists():
            self.change(self.standing.after_lost_write())

    @property
    def addresses(self) -> list[Address]:
        """The partner's."""
        return Address.parse_all(self.standing.partner.addresses if self.standing.partner else ())

    def save(self, standing: RoleState, settings: PartySettings | None) -> None:
        """Raises OSError, and then nothing has changed."""
        if self._path:
            save_json(self._path, _Stored(standing, settings), FORMAT)
            self._path.with_suffix(".unsaved").unlink(missing_ok=True)
        self.standing, self.settings, self._unsaved = standing, settings, False

    def change(self, standing: RoleState) -> None:
        """The party goes on, and can move, even if this computer's disk is full."""
        if standing == self.standing and not self._unsaved:
            return
        try:
            self.save(standing, self.settings)
        except OSError as error:
            if not self._unsaved:
                log.warning("Cannot write %s (%s).", self._path, error.strerror)
            self.standing, self._unsaved = standing, True
            # An empty file still fits, and keeps the next start from trusting the old one.
            with suppress(OSError):
                assert self._path
                self._path.with_suffix(".unsaved").touch()

    def retry(self) -> None:
        self.change(self.standing)


@dataclass
class Computer:
    folder: Path | None
    store: Store
    certificate: Certificate
    file: RoleFile
    listener: Listener
    terminal: Terminal
    on_lan: bool  # Whether it may search for the party's other servers.
    shared_with_host: bool = False  # The host that it followed runs on this computer too.
