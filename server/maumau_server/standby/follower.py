"""The standby's side: keeping a copy of the host's database, until it is time to take over."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from maumau_protocol.codec import ProtocolError
from maumau_protocol.framing import frame
from maumau_protocol.link.address import Address
from maumau_protocol.link.channel import Channel, LinkError
from maumau_protocol.link.redial import look_for
from maumau_protocol.replies import MAX_STANDBY_ADDRESSES, Bye
from maumau_protocol.system.files import write_private

from ..network import limits
from ..network.admission import computer_name
from ..network.certificate import KEY_FILE, Certificate
from ..network.connection import Connection, Handler
from ..network.listener import Listener
from ..network.open_connections import OpenConnections
from ..store.opening import explained
from ..store.replica import Replica
from .follow_code import proof, proves
from .messages import (
    THIS_RELEASE,
    Accepted,
    Commit,
    Copied,
    Follow,
    FromHost,
    Piece,
    Rejected,
    TakeOver,
    from_host,
)
from .peers import reach
from .role import Role, RoleFile
from .takeover import Takeover

_RETRY_SECONDS = 0.3
_NO_CONTACT = {
    "unknown_host": "no computer has that name",
    "refused": "no server listens there",
    "not_maumau": "what answers there is no Mau-Mau server",
}

log = logging.getLogger(__name__)


class StandbyError(Exception):
    """The message says why this server cannot follow, or must not host, and the way out."""


class Orders(NamedTuple):
    host: Address
    code: str
    take_over_after: float | None


class Follower:
    def __init__(
        self,
        folder: Path,
        file: RoleFile,
        listener: Listener,
        orders: Orders,
        on_lan: bool,
        report: Callable[[str, Address], None],
    ) -> None:
        """With `on_lan` it searches for a host that has got a new address.

        `report` hears "following", and "host_silent" when a person should decide.
        """
        self._folder = folder
        self._file = file
        self._listener = listener
        self._orders = orders
        self._on_lan = on_lan
        self._report = report
        self._host = orders.host
        self._process = secrets.token_hex(8)
        self._clock = asyncio.get_running_loop().time
        self._told_to_take_over = asyncio.Event()
        self._key: str | None = None  # Of the party, once there is a copy of it.
        self._was_live = False
        self._host_is_here = False
        self._heard_at = self._clock()
        self._host_silent = False

    def take_over(self) -> None:
        """A person has decided."""
        if self._host_silent:
            self._told_to_take_over.set()

    async def run(self, stop: asyncio.Event) -> Takeover | None:
        """None if it is stopped. Raises StandbyError or StoreError."""
        connections = OpenConnections(
            self._redirect, self._clock, limits.MAX_CONNECTIONS, limits.MAX_CONNECTIONS
        )
        with closing(Replica(self._folder)) as replica:
            role = self._file.role
            if role.is_copy and replica.identity and role.joined_with == self._orders.code:
                self._key = Certificate.kept_in(self._folder).key
            await self._listener.serve(lambda: Connection(connections), connections.backlog)
            following = asyncio.create_task(self._keep_following(replica))
            events = (stop, self._told_to_take_over)
            tasks = [following, *(asyncio.create_task(event.wait()) for event in events)]
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
        if not following.cancelled():
            return following.result()
        return None if stop.is_set() else Takeover(on_trial=False)

    def _redirect(self, connection: Connection) -> Handler:
        return _Redirect(connection, self._host)

    async def _keep_following(self, replica: Replica) -> Takeover:
        while True:
            try:
                channel = await self._open(replica)
            except LinkError as error:
                if takeover := self._no_contact(error):
                    return takeover
            else:
                try:
                    return await self._follow(channel, replica)
                except (LinkError, ProtocolError) as error:
                    self._stream_broke(error)
                    self._heard_at = channel.heard_at
                finally:
                    channel.close()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _open(self, replica: Replica) -> Channel:
        if self._key is None:
            return await Channel.open(self._host)
        if self._host_silent and self._on_lan and replica.identity:
            found = await look_for(replica.identity)
            if found and found != self._host:
                with suppress(LinkError):  # Anyone can claim an id.
                    return await reach(found, self._key)
        return await reach(self._host, self._key)

    def _no_contact(self, error: LinkError) -> Takeover | None:
        if self._key is None:
            cause = str(error).rstrip(".") if error.bye else _NO_CONTACT.get(error.code)
            raise StandbyError(f"Cannot follow {self._host}: {cause or 'it does not answer'}.")
        if error.bye and error.code not in ("shutdown", "standby"):
            self._heard_at = self._clock()  # It is busy, but there.
            return None
        after = self._orders.take_over_after
        # A copy from an earlier start may be far behind, and only a person can know.
        if after is not None and self._was_live and self._clock() - self._heard_at >= after:
            log.warning("The host has been silent for %g s or more.", after)
            return Takeover(error.code != "refused", self._host_is_here)
        if not self._host_silent:
            self._host_silent = True
            self._report("host_silent", self._host)
        return None

    def _stream_broke(self, error: Exception) -> None:
        if self._key is None:
            raise StandbyError(f"Cannot follow {self._host}: the connection broke ({error}).")
        log.warning("Lost the host, and trying again.")

    async def _follow(self, channel: Channel, replica: Replica) -> Takeover:
        key = self._check_host(channel, replica)
        addresses = self._listener.addresses()[:MAX_STANDBY_ADDRESSES]
        ours = proof(self._orders.code, "standby", key)
        port = self._listener.port
        channel.send(Follow(THIS_RELEASE, ours, self._process, computer_name(), port, addresses))
        applied = 0
        for commit in await self._copy(channel, key, replica):
            applied = _apply(commit, applied, replica)
        channel.send(Copied())
        self._was_live = True
        self._report("following", self._host)
        while True:
            match await self._receive(channel):
                case Commit() as commit:
                    applied = _apply(commit, applied, replica)
                case TakeOver(commits) if commits == applied:
                    return Takeover(on_trial=True, host_is_here=self._host_is_here, planned=True)
                case _:
                    raise ProtocolError("a commit is missing")

    def _check_host(self, channel: Channel, replica: Replica) -> str:
        """Returns its key."""
        if channel.key is None:
            raise StandbyError(f"{self._host} runs an older release, which cannot have a standby.")
        if replica.identity not in (None, channel.info.id):
            raise StandbyError(
                f"{self._folder} holds another server's games, and was left untouched: give the "
                "standby a folder of its own with --data."
            )
        if replica.identity and self._file.role.generation > channel.info.generation:
            raise StandbyError(
                f"{self._folder} holds a later state of this party than {self._host} does, and "
                "was left untouched: host from it, or follow with another --data folder."
            )
        return channel.key

    async def _receive(self, channel: Channel) -> FromHost:
        message = from_host(await channel.receive_plain())
        if isinstance(message, Rejected):
            raise StandbyError(f"Cannot follow {channel.address}. {message.text}")
        return message

    async def _copy(self, channel: Channel, key: str, replica: Replica) -> list[Commit]:
        """Returns the commits that came meanwhile. The old copy stays until the new is whole."""
        accepted, commits = await self._receive(channel), []
        code = self._orders.code
        if not isinstance(accepted, Accepted) or not proves(accepted.proof, code, "host", key):
            raise StandbyError(f"Cannot follow {channel.address}: it does not know this code.")
        self._host_silent = False
        with replica.receiving() as write:
            while (message := await self._receive(channel)) != Piece(b""):
                if isinstance(message, Piece):
                    write(message.data)
                elif isinstance(message, Commit):
                    commits.append(message)
        if self._file.role.own_games and (kept := replica.keep_aside()):
            log.info("The games that were in this folder are kept as %s", kept)
        role = Role(
            accepted.generation,
            is_copy=True,
            own_games=False,
            peer=str(channel.address),
            peer_seen=int(time.time()),
            joined_with=self._orders.code,
            settings=accepted.settings,
        )
        with explained(replica.path):
            write_private(self._folder / KEY_FILE, "\n".join([*accepted.pem, ""]))
            self._file.write(role)
        replica.use_received()
        self._key, self._host, self._host_is_here = key, channel.address, accepted.same_computer
        return commits


def _apply(commit: Commit, applied: int, replica: Replica) -> int:
    if commit.number != applied + 1:
        raise ProtocolError("a commit is missing")
    replica.apply(commit.statements)
    return commit.number


class _Redirect(Handler):
    """Whoever connects to a standby is told where the party is."""

    def __init__(self, connection: Connection, host: Address) -> None:
        self._connection = connection
        self._host = host

    def feed(self, data: bytes | memoryview) -> None:
        bye = Bye("standby", f"This is the standby. The party is at {self._host}.", retry=True)
        self._connection.write(frame(bye))
        self._connection.hang_up()

    def beat(self) -> None:
        self._connection.hang_up()
