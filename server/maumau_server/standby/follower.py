"""The standby's side: keeping a copy of the host's database, until it is time to take over."""

import asyncio
import logging
from contextlib import closing
from typing import NamedTuple, cast

from maumau_protocol.codec import ProtocolError
from maumau_protocol.framing import frame
from maumau_protocol.link.address import Address
from maumau_protocol.link.channel import Channel, LinkError
from maumau_protocol.link.discovery import look_for
from maumau_protocol.link.proof import proofs, same
from maumau_protocol.replies import MAX_STANDBY_ADDRESSES, Bye

from ..network import limits
from ..network.admission import computer_name
from ..network.certificate import Certificate
from ..store import replica
from ..store.opening import explained
from . import stream
from .folder import Computer
from .roles import STANDBY, Partner
from .stream import StandbyError

_RETRY_SECONDS = 0.3
_NO_CONTACT = {
    "unknown_host": "no computer has that name",
    "refused": "no server listens there",
    "not_maumau": "what answers there is no Mau-Mau server",
    "not_encrypted": "what answers there does not encrypt",
}

log = logging.getLogger(__name__)


class FollowOptions(NamedTuple):
    """Which host to follow, and after how many seconds of silence to take over unasked."""

    host: Address
    code: str
    take_over_after: float | None = None


def ask_to_host(computer: Computer, why: str, text: str, seconds: float | None = None) -> None:
    """Ask the person at this computer whether it should become the host.

    `{copy}` in `text` is replaced by a sentence on the age of the local copy, so that they know
    what would be lost. `seconds` gives that age, if the caller knows it better than the store.
    """
    rounds, age = replica.rounds_and_age(computer.store)
    minutes = int(age if seconds is None else seconds) // 60
    old = f"{minutes} min" if minutes < 120 else f"{minutes // 60} h"
    copy = f"The copy here is {old if minutes else 'less than a minute'} old (rounds: {rounds})."
    log.warning("%s", text.replace("{copy}", copy))
    address = str(next(iter(computer.file.addresses), ""))
    computer.terminal.tell_parent(standby=why, rounds=rounds, minutes=minutes, address=address)


class Follower:
    def __init__(self, computer: Computer, options: FollowOptions) -> None:
        self._computer = computer
        self._file = computer.file
        self._options = options
        self._host = options.host
        self._clock = asyncio.get_running_loop().time
        # When the host was last heard while the copy was live. None if it never was in this run.
        self._heard_at: float | None = None
        self._asking = False

    @property
    def _partner(self) -> Partner | None:
        """The host, once this folder holds a copy that was made with this code."""
        role, partner = self._file.role_state.role, self._file.role_state.partner
        return (
            partner if role == STANDBY and partner and partner.code == self._options.code else None
        )

    async def run(self) -> bool:
        """Follow until this computer is to host or the party is over. True after a hand-over."""
        await self._computer.listener.serve(lambda: _Redirect(self._host), limits.BACKLOG)
        while True:
            try:
                with closing(await self._find_host()) as channel:
                    await self._copy(channel)
                    await self._follow(channel)
                self._file.change(self._file.role_state.take_over())
                return True
            except (LinkError, ProtocolError) as error:
                if isinstance(error, LinkError) and error.code == "ended":
                    log.info("The party is over. Its copy stays in %s", self._computer.folder)
                    return False
                if not self._partner:
                    code = error.code if isinstance(error, LinkError) and not error.bye else ""
                    cause = _NO_CONTACT.get(code, "it does not answer" if code else str(error))
                    raise StandbyError(
                        f"Cannot follow {self._host}: {cause.rstrip('.')}."
                    ) from None
                if isinstance(error, _Silent) and self._decides_to_host():
                    return False
            await asyncio.sleep(_RETRY_SECONDS)

    async def _find_host(self) -> Channel:
        """Connect to the host. Raises _Silent if it seems to be gone, or another LinkError."""
        if not (partner := self._partner):
            return await Channel.open(self._host)
        addresses = [self._host, *self._file.addresses]
        if self._asking and self._computer.on_lan:
            addresses += await look_for(self._computer.store.identity())
        tries = map(stream.reach, dict.fromkeys(addresses))
        answers = await asyncio.gather(*tries, return_exceptions=True)
        channels = [answer for answer in answers if isinstance(answer, Channel)]
        host = next((channel for channel in channels if channel.key == partner.key), None)
        for channel in channels:
            if channel is not host:
                channel.close()
        if host:
            return host
        byes = (answer.code for answer in answers if isinstance(answer, LinkError) and answer.bye)
        is_only_busy = any(code not in ("shutdown", "standby") for code in byes)
        raise LinkError("no_answer") if is_only_busy else _Silent("no_answer")

    def _decides_to_host(self) -> bool:
        """Decide whether to take over from a silent host, and if so change the role."""
        terminal, after = self._computer.terminal, self._options.take_over_after
        silence = None if self._heard_at is None else self._clock() - self._heard_at
        # Only a copy that was live in this run takes over unasked: any other may be far behind.
        if after is not None and silence is not None and silence >= after:
            log.warning("The host has been silent for %g s or more.", after)
            self._file.change(self._file.role_state.try_hosting())
            return True
        if not self._asking:
            if silence is not None:
                terminal.said_yes()  # Discard what was typed before the question.
            text = (
                f"The host {self._host} is silent. {{copy}} If that computer is really gone, take "
                "over the party? Type y and press Enter. Until then this server keeps trying."
            )
            ask_to_host(self._computer, "host_silent", text, silence)
            self._asking = True
        if agreed := terminal.said_yes():
            self._file.change(self._file.role_state.take_over())
        return agreed

    async def _receive(self, channel: Channel) -> object:
        message = await stream.receive(channel)
        if isinstance(message, stream.Rejected):
            if message.dismissed and self._partner:
                self._file.change(self._file.role_state.dismissed())
            raise StandbyError(f"Cannot follow {channel.address}. {message.text}")
        return message

    def _check_folder(self, channel: Channel) -> None:
        """Raise StandbyError if following this host would overwrite games that it lacks."""
        store, folder = self._computer.store, self._computer.folder
        if store.identity() != channel.info.id and replica.has_games(store):
            raise StandbyError(
                f"{folder} holds another server's games, and was left untouched: give the "
                "standby a folder of its own with --data."
            )
        if replica.has_games(store) and self._file.role_state.generation > channel.info.generation:
            raise StandbyError(
                f"{folder} holds a later state of this party than {channel.address} does, and "
                "was left untouched: host from it, or follow with another --data folder."
            )
        # If this folder was copied from the host's, it has the host's key and needs its own.
        if folder and self._computer.certificate.key == channel.key:
            self._computer.certificate = Certificate.kept_in(folder, afresh=True)

    async def _copy(self, channel: Channel) -> None:
        """Prove the code and fetch the host's database. The old copy stays until that is done."""
        self._check_folder(channel)
        computer, code, listener = self._computer, self._options.code, self._computer.listener
        expected = await proofs(code, channel.key)
        follow = stream.Follow(
            release=stream.THIS_RELEASE,
            proof=expected.client,
            key=computer.certificate.key,
            name=computer_name(),
            port=listener.port,
            addresses=listener.addresses()[:MAX_STANDBY_ADDRESSES],
        )
        channel.send(follow)
        accepted, commits = await self._receive(channel), []
        if not isinstance(accepted, stream.Accepted) or not same(accepted.proof, expected.server):
            raise StandbyError(f"Cannot follow {channel.address}: it does not know this code.")
        with closing(replica.empty_copy()) as copy:
            while (message := await self._receive(channel)) != stream.Rows("", []):
                if isinstance(message, stream.Rows):
                    replica.add_rows(copy, message.table, message.rows)
                elif isinstance(message, stream.Commit):
                    commits.append(message)
            known_as = tuple(dict.fromkeys([str(channel.address), *accepted.addresses]))
            host = Partner(code, channel.key, known_as[:MAX_STANDBY_ADDRESSES])
            role_state = self._file.role_state.follow(host, accepted.generation, accepted.deeds)
            # Save the role before the copy. Otherwise, after a crash, this folder would look like a
            # host's.
            with explained(computer.store.path):
                self._file.save(role_state, accepted.settings)
            if kept := replica.replace_with(computer.store, copy):
                log.info("This folder had rounds that the host lacks. They are kept in %s", kept)
        for commit in commits:
            replica.apply(computer.store, commit.at, commit.changes)
        self._host, computer.shared_with_host = channel.address, accepted.same_computer

    async def _follow(self, channel: Channel) -> None:
        """Apply the host's commits to the copy. Returns when the host hands the party over."""
        computer = self._computer
        self._asking = False
        channel.send(stream.Copied())
        computer.terminal.tell_parent(port=computer.listener.port)
        computer.terminal.tell_parent(standby="following")
        log.info("Following %s with a live copy, on port %d.", self._host, computer.listener.port)
        try:
            while (message := await self._receive(channel)) != stream.TakeOver():
                if not isinstance(message, stream.Commit):
                    raise ProtocolError("the host has sent something unknown")
                replica.apply(computer.store, message.at, message.changes)
        finally:
            self._heard_at = channel.heard_at


class _Silent(LinkError):
    """The host answers at none of its addresses, not even to say that it is busy."""


class _Redirect(asyncio.Protocol):
    """Whoever connects to a standby is told where the party is."""

    def __init__(self, host: Address) -> None:
        self._bye = Bye("standby", f"This is the standby. The party is at {host}.", retry=True)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport = cast(asyncio.Transport, transport)
        transport.write(frame(self._bye))
        asyncio.get_running_loop().call_later(1, transport.abort)
