"""Making sure that, of a host and its standby, exactly one carries on.

A standby that takes over without a person's word does so on trial: it keeps the generation that
it had, and steps back if the old host answers. The trial ends, and the generation rises, when the
old host is known to be gone or a player turns up. A host that meets a higher one stands down.
"""

import asyncio
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from maumau_protocol.link.address import Address
from maumau_protocol.link.channel import LinkError
from maumau_protocol.replies import Standby

from ..network.connection import MOVED, Connection
from ..network.server import Server
from .peers import Peer, ask, find_successor
from .role import Invitation, RoleFile

_TRIAL_PAUSE = 0.2
_WATCH_PAUSE = 1.0


class Takeover(NamedTuple):
    on_trial: bool
    host_is_here: bool = False  # On this same computer.
    planned: bool = False  # The copy has every move that anyone saw.


class Why(Enum):
    HANDED_OVER = auto()
    STOOD_DOWN = auto()
    STEPPED_BACK = auto()
    FOUND_HOSTED = auto()  # Before this server opened.


class Departure(NamedTuple):
    """The party is now elsewhere."""

    why: Why
    to: Address


class Succession:
    def __init__(
        self, server: Server, file: RoleFile, takeover: Takeover | None, on_lan: bool
    ) -> None:
        self.file = file
        self.departure: Departure | None = None
        self._server = server
        self._takeover = takeover
        self._on_lan = on_lan
        self._dismiss_standby: Callable[[str], None] | None = None
        server.admission.generation = file.role.generation
        server.admission.on_arrival = self._player_came
        if takeover and takeover.on_trial:
            file.change(own_games=True)
        else:
            self.confirm()

    def confirm(self) -> None:
        """End the trial, if there is one."""
        role = self.file.role
        if role.is_copy:
            generation = self._server.admission.generation = role.generation + 1
            # The former host may follow with the code that the two of them know.
            used = Invitation(role.joined_with) if role.joined_with else None
            self.file.change(generation=generation, is_copy=False, own_games=True, used=used)

    def _player_came(self, connection: Connection) -> None:
        # A player on this computer proves nothing: it may be the one that has lost the network.
        if self._takeover and (self._takeover.host_is_here or not connection.local):
            self.confirm()

    def standby_came(self, address: Address, dismiss: Callable[[str], None]) -> None:
        self._dismiss_standby = dismiss
        self.file.change(peer=str(address), peer_seen=int(time.time()))

    def standby_went(self) -> None:
        self._dismiss_standby = None
        self.file.change(peer_seen=int(time.time()))

    async def watch(self) -> None:
        """Until it is cancelled, or the party has left."""
        while self.file.role.is_copy and not self.departure:
            await self._ask_former_host()
            await asyncio.sleep(_TRIAL_PAUSE)
        admission, key = self._server.admission, self._server.certificate.key
        while not self.departure:
            await asyncio.sleep(_WATCH_PAUSE)
            if self._dismiss_standby or self._server.dispatcher.held:
                continue
            found = await find_successor(self.file.role, admission.identity, key, self._on_lan)
            if found and not self._server.dispatcher.held:
                self._depart(Why.STOOD_DOWN, found)

    async def _ask_former_host(self) -> None:
        role = self.file.role
        assert role.peer
        try:
            host = await ask(Address.parse(role.peer), self._server.certificate.key)
        except LinkError as error:
            if error.code == "refused":
                self.confirm()
        else:
            if self.file.role.is_copy and host.generation >= role.generation:
                self._depart(Why.STEPPED_BACK, host)

    def handed_over(self, successor: Peer) -> None:
        self._depart(Why.HANDED_OVER, successor)

    def _depart(self, why: Why, successor: Peer) -> None:
        if self.departure:
            return
        self.departure, party = Departure(why, successor.address), self._server.party
        if why is Why.STOOD_DOWN:
            party.outbox.tell_all(party.people, Standby(addresses=(str(successor.address),)))
            if self._dismiss_standby:
                self._dismiss_standby(f"The party has moved to {successor.address}.")
        self._server.stop(MOVED)
        if why is not Why.STEPPED_BACK:
            self.file.change(
                own_games=why is Why.STOOD_DOWN,
                peer=str(successor.address),
                peer_seen=int(time.time()),
                settings=None,
            )
