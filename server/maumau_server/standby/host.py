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
    code: str
    command: str


async def meet_others(computer: Computer, *also: Address, search: bool = True) -> RoleState | None:
    """What this computer must become, if another that answers has the better right to host."""
    addresses, before = [*also, *computer.file.addresses], computer.file.standing
    if search and computer.on_lan:
        lowest = before.generation + (before.role == HOST)
        addresses += await look_for(computer.store.identity(), lowest)
    for peer in await stream.hosts_among(addresses):
        met = computer.file.standing.meet(str(peer.address), peer.key, peer.deeds)
        if met:
            return met
    return None


class Feed(FrameHandler):
    """A standby's connection. Nothing waits for it: if it falls too far behind it is dropped."""

    def __init__(self, greeting: FrameHandler, changed: Callable[["Feed"], None]) -> None:
        """`changed` is called when the standby has the whole copy, and when it has gone."""
        super().__init__(greeting.connection, GREETING_LIMITS, greeting.splitter)
        self.name = ""
        self.copied = False
        self.unsent: Iterator[stream.Rows] = iter(())
        self._changed = changed
        self._clock = asyncio.get_running_loop().time
        self._allowance = limits.Allowance(self._clock())
        self.connection.handler, self.connection.beats = self, 0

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


class Host:
    """All that a running server does for the standby's sake."""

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
            stream.AskDeeds.tag: self._show_deeds,
        }
        self._become(self._file.standing)

    async def run(self) -> None:
        """Until the server stops."""
        self._spawn(self._watch())
        try:
            await self._server.run()
        finally:
            for task in self._tasks:
                task.cancel()
            self._file.retry()

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self._tasks.add(task := start_task(work))
        task.add_done_callback(self._tasks.discard)

    def _become(self, standing: RoleState) -> None:
        """Store it, and tell the players whom to trust."""
        self._file.change(standing)
        admission, room, feed = self._server.admission, self._server.room, self._feed
        admission.generation = standing.generation
        told = standing.for_clients(feed.name if feed else None, bool(feed and feed.copied))
        if told != admission.standby and (standing.partner or standing.generation):
            admission.standby = told
            room.outbox.tell_all(room.people, told)
            self._server.dispatcher.flush_soon()

    # Which of two servers carries on

    def _player_came(self, connection: Connection) -> None:
        # A player on this computer proves nothing: it may be the one that has lost the network.
        if self._computer.shared_with_host or not connection.local:
            self._become(self._file.standing.take_over())

    def _show_deeds(self, greeting: FrameHandler, _: dict[str, Any]) -> None:
        greeting.connection.write(frame(stream.Deeds(self._file.standing.deeds)))

    async def _watch(self) -> None:
        def may_have_rival() -> bool:
            return bool(
                self._file.standing.partner and not self._feed and self._file.standing.serves
            )

        while True:
            await asyncio.sleep(_WATCH_SECONDS.get(self._file.standing.role, 1))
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
        """The same code is given again until it has been used."""
        invitation = self._file.standing.invitation
        if invitation is None or invitation.name != name:
            invitation = Invitation(stream.new_code(), name)
            self._become(self._file.standing.invite(invitation))
        address = Address.parse(self._server.listener.addresses()[0])
        return Offer(invitation.code, stream.follow_command(address, invitation.code))

    def dismiss(self, name: str | None = None) -> bool:
        """Any standby, or only that of this guest. False if there is none, and no code."""
        before = standing = self._file.standing
        if not standing.serves:
            return False  # It is being handed the party.
        if standing.invitation and name in (None, standing.invitation.name):
            standing = standing.invite(None)
        if standing.partner and name in (None, standing.partner.name):
            standing = standing.dismiss()
            self._drop_feed("The organiser has dismissed this standby.")
        self._become(standing)
        return standing != before

    def hand_over(self, done: Callable[[DeclinedCode | None], None]) -> None:
        """Later calls `done`, with None or with why the party stays here."""

        async def hand_over() -> None:
            done(problem := await self._hand_over())
            self._server.dispatcher.flush_soon()
            if problem is None:
                self._server.stop(MOVED)

        self._spawn(hand_over())

    async def _hand_over(self) -> DeclinedCode | None:
        """Until the standby is seen to host, nothing is saved or told here.

        Requests that arrive meanwhile are discarded if it does, since the clients send their moves
        again, and are committed if it does not.
        """
        feed, server = self._feed, self._server
        if feed is None or not feed.copied:
            return "standby_behind" if feed else "no_standby"
        if not await self._can_be_reached() or feed is not self._feed or server.dispatcher.held:
            return "hand_over_failed"
        log.info("Handing the party over to %s.", feed.name)
        server.room.save_clocks(server.clock())
        server.dispatcher.hold()
        self._file.change(self._file.standing.hand_over())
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
        self._become(self._file.standing.take_over())
        return "hand_over_failed"

    async def _can_be_reached(self) -> bool:
        """The standby has called us, which says nothing of whether players could call it."""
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
        # Before the schema, which another release may not share.
        if plain.get("release") != stream.THIS_RELEASE:
            feed.reject(f"The standby must be the host's release, {stream.THIS_RELEASE}.")
            return
        follow = read(stream.Follow, plain)
        if not 0 < follow.port < 2**16:
            raise ProtocolError("port: expected 1 to 65535")
        self._spawn(self._admit(feed, follow))

    async def _admit(self, feed: Feed, follow: stream.Follow) -> None:
        connection, key = feed.connection, self._server.certificate.key
        codes = self._file.standing.codes_for(follow.key, key)
        known = [(code, await proofs(code.code, key)) for code in codes]
        if connection.closing or not self._file.standing.serves:
            connection.hang_up()
            return
        for invitation, expected in known:
            still_valid = invitation in self._file.standing.codes_for(follow.key, key)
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
        self._become(standing := self._file.standing.admit(standby))
        place = server.listener.addresses(first=feed.connection.own_ip), feed.connection.local
        feed.send(
            stream.Accepted(proof, self._settings, standing.generation, standing.deeds, *place)
        )
        feed.unsent = (stream.Rows(*batch) for batch in batches)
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
        self._become(self._file.standing)
