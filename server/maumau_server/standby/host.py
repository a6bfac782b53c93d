"""The host's side: feeding a standby, handing the party over, and yielding to a successor."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from maumau_protocol.codec import GREETING_LIMITS, ProtocolError, read
from maumau_protocol.codes import DeclinedCode
from maumau_protocol.framing import frame
from maumau_protocol.link.address import Address
from maumau_protocol.link.channel import LinkError
from maumau_protocol.link.discovery import look_for
from maumau_protocol.link.proof import proofs, same
from maumau_protocol.replies import MAX_STANDBY_ADDRESSES
from maumau_protocol.schema import Tagged
from maumau_protocol.system.tasks import start_task
from maumau_protocol.text import tidy

from ..network import limits
from ..network.connection import MOVED, TOO_FAST, Connection, FrameHandler
from ..network.server import Server
from ..refusal import TurnedAway
from ..saved_format import Change
from ..store.errors import StoreError
from ..store.replica import rows_of
from . import stream
from .folder import Computer, PartySettings
from .roles import HOST, TRIAL, Invitation, Partner, RoleState

HAND_OVER_SECONDS = 6.0
_WATCH_SECONDS = {HOST: 2.0, TRIAL: 0.2}

log = logging.getLogger(__name__)


class Offer(NamedTuple):
    """A standby's code, and the whole command that follows this host with it."""

    code: str
    command: str


async def meet_others(computer: Computer, *also: Address, search: bool = True) -> RoleState | None:
    """Look for a host that outranks this computer, and return the state that yields to it.

    This asks at the partner's addresses and at `also`. With `search` it searches the LAN too. It
    returns None if there is no such host.
    """
    addresses, before = [*also, *computer.file.addresses], computer.file.role_state
    if search and computer.on_lan:
        lowest = before.generation + 1 if before.role == HOST else before.generation
        addresses += await look_for(computer.store.identity(), lowest)
    for peer in await stream.hosts_among(addresses):
        met = computer.file.role_state.meet(str(peer.address), peer.key, peer.deeds)
        if met:
            return met
    return None


class Feed(FrameHandler):
    """The host's connection to a standby.

    The game never waits for it: a standby that falls too far behind is dropped.
    """

    def __init__(self, greeting: FrameHandler, changed: Callable[["Feed"], None]) -> None:
        """`changed` is called when the standby has the whole copy, and when it has gone."""
        super().__init__(greeting.connection, GREETING_LIMITS, greeting.splitter)
        self.name = ""
        self.copied = False
        self.unsent: Iterator[stream.Rows] = iter(())
        self._changed = changed
        self._clock = asyncio.get_running_loop().time
        self._allowance = limits.Allowance(self._clock())
        self.connection.handler = self
        self.connection.beats = 0

    def send(self, message: Tagged) -> None:
        self.connection.write(frame(message))

    def reject(self, text: str, dismissed: bool = False) -> None:
        self.send(stream.Rejected(text, dismissed))
        self.connection.hang_up()

    def drained(self) -> None:
        while not self.connection.congested and (rows := next(self.unsent, None)):
            self.send(rows)

    def receive(self, plain: dict[str, Any]) -> None:
        if not self._allowance.take(self._clock()):
            raise TurnedAway(TOO_FAST)
        self.connection.beats = 0
        if plain.get("type") == stream.Copied.tag and not self.copied:
            self.copied = True
            self._changed(self)

    def closed(self) -> None:
        self._changed(self)


class Primary:
    """The hosting server's side of replication: it feeds a standby and can hand over to it."""

    def __init__(self, computer: Computer, server: Server, settings: PartySettings) -> None:
        self.handed_over = False
        self._computer = computer
        self._file = computer.file
        self._server = server
        self._settings = settings
        self._feed: Feed | None = None
        self._tasks: set[asyncio.Task[object]] = set()
        server.room.moderation.standby = self
        server.dispatcher.on_changes = self._pass_on
        server.admission.on_arrival = self._player_came
        server.admission.other_greetings = {
            stream.Follow.tag: self._greet,
            stream.AskDeeds.tag: self._send_signed_generations,
        }
        self._become(self._file.role_state)

    async def run(self) -> None:
        """Run the server until it stops, and watch for a rival host meanwhile."""
        self._spawn(self._watch())
        try:
            await self._server.run()
        finally:
            for task in self._tasks:
                task.cancel()
            self._file.retry()

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        task = start_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _become(self, role_state: RoleState) -> None:
        """Store the role state, and tell the players which standby to trust if that changed."""
        self._file.change(role_state)
        admission, room, feed = self._server.admission, self._server.room, self._feed
        admission.generation = role_state.generation
        notice = role_state.for_clients(feed.name if feed else None, bool(feed and feed.copied))
        if notice != admission.standby and (role_state.partner or role_state.generation):
            admission.standby = notice
            room.outbox.tell_all(room.people, notice)
            self._server.dispatcher.flush_soon()

    # Which of two servers carries on

    def _player_came(self, connection: Connection) -> None:
        # A player's arrival ends a trial, because it shows that they cannot reach the old host
        # either. A player on this computer does not count, as this computer may be the one that has
        # lost the network, unless the old host ran here too.
        if self._computer.shared_with_host or not connection.local:
            self._become(self._file.role_state.take_over())

    def _send_signed_generations(self, greeting: FrameHandler, _: dict[str, Any]) -> None:
        greeting.connection.write(frame(stream.Deeds(self._file.role_state.deeds)))

    async def _watch(self) -> None:
        """While no standby is connected, look for a rival host, and stop if it outranks us."""

        def may_have_rival() -> bool:
            return bool(
                self._file.role_state.partner and not self._feed and self._file.role_state.serves
            )

        while True:
            await asyncio.sleep(_WATCH_SECONDS.get(self._file.role_state.role, 1))
            self._file.retry()
            if may_have_rival() and (met := await meet_others(self._computer)) and may_have_rival():
                self._become(met)
                self._server.stop(MOVED)

    # The organiser's commands

    @property
    def ready_standby(self) -> str | None:
        """The name of the standby, if the party could move to it now."""
        return self._feed.name if self._feed and self._feed.copied else None

    def invite(self, name: str | None = None) -> Offer:
        """Make a code for a new standby. The same code is given again until it has been used."""
        invitation = self._file.role_state.invitation
        if invitation is None or invitation.name != name:
            invitation = Invitation(stream.new_code(), name)
            self._become(self._file.role_state.invite(invitation))
        address = Address.parse(self._server.listener.addresses()[0])
        return Offer(invitation.code, stream.follow_command(address, invitation.code))

    def dismiss(self, name: str | None = None) -> bool:
        """Dismiss the standby and cancel any unused code. Returns whether there was either.

        With `name`, only that guest's standby and code are affected.
        """
        before = role_state = self._file.role_state
        if not role_state.serves:
            return False  # The party is being handed over to the standby.
        if role_state.invitation and name in (None, role_state.invitation.name):
            role_state = role_state.invite(None)
        if role_state.partner and name in (None, role_state.partner.name):
            role_state = role_state.dismiss()
            self._drop_feed("The organiser has dismissed this standby.")
        self._become(role_state)
        return role_state != before

    def hand_over(self, done: Callable[[DeclinedCode | None], None]) -> None:
        """Start moving the party to the standby. `done` later gets None, or why it failed."""

        async def hand_over() -> None:
            problem = await self._hand_over()
            done(problem)
            self._server.dispatcher.flush_soon()
            if problem is None:
                self._server.stop(MOVED)

        self._spawn(hand_over())

    async def _hand_over(self) -> DeclinedCode | None:
        """Tell the standby to take over, and wait until it is seen to host.

        Meanwhile nothing is saved or sent to players. If the standby takes over, the requests that
        arrived in that time are discarded, since clients send their moves again. Otherwise they are
        committed here.
        """
        feed, server = self._feed, self._server
        if feed is None or not feed.copied:
            return "standby_behind" if feed else "no_standby"
        if not await self._can_be_reached() or feed is not self._feed or server.dispatcher.held:
            return "hand_over_failed"
        log.info("Handing the party over to %s.", feed.name)
        server.room.save_clocks(server.clock())
        server.dispatcher.hold()
        self._file.change(self._file.role_state.hand_over())
        feed.send(stream.TakeOver())
        with suppress(TimeoutError):
            async with asyncio.timeout(HAND_OVER_SECONDS):
                while not await meet_others(self._computer, search=False):
                    await asyncio.sleep(0.03)
                self.handed_over = True
        server.dispatcher.release(discard=self.handed_over)
        if self.handed_over:
            return None
        log.warning("%s has not taken over, so the party stays here.", feed.name)
        feed.connection.abort()
        self._become(self._file.role_state.take_over())
        return "hand_over_failed"

    async def _can_be_reached(self) -> bool:
        """Check that the standby accepts connections, which a firewall may prevent.

        That it has connected to us does not show that players could connect to it.
        """
        address = self._file.addresses[0]
        try:
            (await stream.reach(address)).close()
        except LinkError as error:
            if error.code == "standby":
                return True
        log.warning("Players could not reach the standby: it must let in port %d.", address.port)
        return False

    # A standby comes and goes

    def _greet(self, greeting: FrameHandler, plain: dict[str, Any]) -> None:
        feed = Feed(greeting, self._feed_changed)
        # Check the release before reading the message, whose fields may differ in another release.
        if plain.get("release") != stream.THIS_RELEASE:
            feed.reject(f"The standby must be the host's release, {stream.THIS_RELEASE}.")
            return
        follow = read(stream.Follow, plain)
        if not 0 < follow.port < 2**16:
            raise ProtocolError("port: expected 1 to 65535")
        self._spawn(self._admit(feed, follow))

    async def _admit(self, feed: Feed, follow: stream.Follow) -> None:
        connection, key = feed.connection, self._server.certificate.key
        codes = self._file.role_state.codes_for(follow.key, key)
        known = [(code, await proofs(code.code, key)) for code in codes]
        if connection.closing or not self._file.role_state.serves:
            connection.hang_up()
            return
        for invitation, expected in known:
            still_valid = invitation in self._file.role_state.codes_for(follow.key, key)
            if same(follow.proof, expected.client) and still_valid and connection.encrypted:
                seen_at = Address(connection.ip, follow.port)
                addresses = Address.parse_all([str(seen_at), *follow.addresses])
                listed = tuple(map(str, addresses[:MAX_STANDBY_ADDRESSES]))
                feed.name = invitation.name or tidy(follow.name)[:24] or connection.ip
                standby = Partner(invitation.code, follow.key, listed, invitation.name)
                self._start_copy(feed, standby, expected.server)
                return
        connection.complain("its standby code is wrong.")
        text = "The code is wrong, void or used up: `maumau-server admin standby` gives a new one."
        feed.reject(text, dismissed=True)

    def _start_copy(self, feed: Feed, standby: Partner, proof: str) -> None:
        server = self._server
        server.dispatcher.flush()  # Later changes miss the snapshot, and are sent as Commits.
        try:
            batches = rows_of(self._computer.store, server.dispatcher.saver.unsaved())
        except StoreError as error:
            feed.reject(str(error))
            return
        self._drop_feed("Another standby has taken this one's place.")
        self._feed = feed
        role_state = self._file.role_state.admit(standby)
        self._become(role_state)
        feed.send(
            stream.Accepted(
                proof=proof,
                settings=self._settings,
                generation=role_state.generation,
                deeds=role_state.deeds,
                addresses=server.listener.addresses(first=feed.connection.own_ip),
                same_computer=feed.connection.local,
            )
        )
        feed.unsent = (stream.Rows(table, rows) for table, rows in batches)
        feed.drained()

    def _pass_on(self, changes: list[Change]) -> None:
        if self._feed:
            self._feed.send(stream.Commit(self._computer.store.clock(), tuple(changes)))

    def _drop_feed(self, text: str) -> None:
        feed, self._feed = self._feed, None
        if feed:
            feed.reject(text, dismissed=True)

    def _feed_changed(self, feed: Feed) -> None:
        if feed is not self._feed:
            return
        if not feed.connection.closing:
            where = self._file.addresses[0]
            log.info("%s (%s) is the standby, and has a live copy.", feed.name, where)
            self._spawn(self._can_be_reached())
        else:
            self._feed = None
            if self._server.stopping or self._server.dispatcher.held:
                return
            log.warning("The standby %s has gone.", feed.name)
        self._become(self._file.role_state)
