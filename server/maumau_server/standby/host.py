"""The host's side: inviting a standby, keeping it up to date, and handing the party over."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from maumau_protocol.codec import ProtocolError, read
from maumau_protocol.framing import frame
from maumau_protocol.link.address import Address
from maumau_protocol.link.channel import LinkError
from maumau_protocol.replies import MAX_STANDBY_ADDRESSES, Standby
from maumau_protocol.text import tidy

from ..network.connection import FrameHandler
from ..network.server import Server
from ..store.errors import StoreError
from ..store.store import Store
from .feed import Feed
from .follow_code import follow_command, new_code, proof, proves
from .messages import THIS_RELEASE, Accepted, Follow, Rejected
from .peers import Peer, ask
from .role import Invitation
from .settings import PartySettings
from .takeover import Succession

HAND_OVER_SECONDS = 4.0
_POLL_SECONDS = 0.03
_MAX_NAME = 24

log = logging.getLogger(__name__)


class Offer(NamedTuple):
    code: str
    command: str


class _NotAccepted(Exception):
    pass


class StandbyHost:
    def __init__(
        self,
        server: Server,
        store: Store,
        settings: PartySettings,
        succession: Succession,
        publish_key: Callable[[], None],
    ) -> None:
        self._publish_key = publish_key
        self._server = server
        self._store = store
        self._settings = settings
        self._succession = succession
        self._file = succession.file
        self._feed: Feed | None = None
        self._handing_over: asyncio.Task[None] | None = None
        server.admission.other_greetings[Follow.tag] = self._greet

    @property
    def ready_standby(self) -> str | None:
        """The name of the standby, if the party could move to it now."""
        return self._feed.name if self._feed and self._feed.copied else None

    def invite(self, name: str | None = None) -> Offer:
        """The same code is given again until it has been used."""
        offered = self._file.role.offered
        if offered is None or offered.name != name:
            offered = Invitation(new_code(), name)
            self._file.change(offered=offered)
        address = Address.parse(self._server.listener.addresses()[0])
        return Offer(offered.code, follow_command(address, offered.code))

    def dismiss(self, name: str | None = None) -> bool:
        """Any standby, or only that of this guest. False if there is none, and no code."""
        role = self._file.role
        void = {
            which: None
            for which, invitation in (("offered", role.offered), ("used", role.used))
            if invitation and name in (None, invitation.name)
        }
        if "used" in void:
            if self._feed:
                self._feed.reject("The organiser has dismissed this standby.")
            void["peer"] = None  # Whatever it serves from now on is not this party.
            self._server.party.moderation.replace_key()  # Its copy holds the old one.
            self._publish_key()
        if void:
            self._file.change(**void)
        return bool(void)

    # A standby comes and goes

    def _greet(self, greeting: FrameHandler, plain: dict[str, Any]) -> None:
        connection = greeting.connection
        try:
            follow, invitation = self._check(plain, connection.encrypted)
        except _NotAccepted as error:
            connection.complain(str(error))
            connection.write(frame(Rejected(str(error))))
            connection.hang_up()
            return
        if self._feed:
            self._feed.reject("Another standby has taken this one's place.")
        self._succession.confirm()
        name = invitation.name or tidy(follow.name)[:_MAX_NAME] or connection.ip
        self._feed = feed = Feed(greeting, follow, name, self._feed_changed)
        offered = self._file.role.offered
        self._file.change(used=invitation, offered=None if invitation == offered else offered)
        self._succession.standby_came(feed.address, feed.reject)
        self._announce(Standby(name, feed.addresses[:MAX_STANDBY_ADDRESSES]))
        self._start_copy(feed, invitation.code)

    def _check(self, plain: dict[str, Any], encrypted: bool) -> tuple[Follow, Invitation]:
        if not encrypted:
            raise _NotAccepted("A standby must encrypt.")
        # Before the schema, which another release may not share.
        if plain.get("release") != THIS_RELEASE:
            raise _NotAccepted(f"The standby must be the host's release, {THIS_RELEASE}.")
        follow, role = read(Follow, plain), self._file.role
        if not 0 < follow.port < 2**16:
            raise ProtocolError("port: expected 1 to 65535")
        key = self._server.certificate.key
        invitations = filter(None, (role.offered, role.used))
        known = next((i for i in invitations if proves(follow.proof, i.code, "standby", key)), None)
        if known is None:
            raise _NotAccepted("The code is wrong: `maumau-server admin standby` gives one.")
        if self._feed and known == role.used and follow.process != self._feed.process:
            raise _NotAccepted(f"{self._feed.name} is the standby: to replace it, get a new code.")
        return follow, known

    def _start_copy(self, feed: Feed, code: str) -> None:
        certificate, generation = self._server.certificate, self._file.role.generation
        ours, pem = proof(code, "host", certificate.key), tuple(certificate.pem.splitlines())
        feed.send(Accepted(ours, pem, self._settings, generation, feed.connection.local))

        def send(copy: asyncio.Future[bytes]) -> None:
            if error := copy.exception():
                feed.reject(str(error))
            elif feed.open:
                feed.send_copy(copy.result())

        try:
            read_copy = self._store.snapshot()
        except StoreError as error:
            feed.reject(str(error))
        else:
            self._store.on_commit = feed.send_commit
            asyncio.get_running_loop().run_in_executor(None, read_copy).add_done_callback(send)

    def _feed_changed(self, feed: Feed) -> None:
        if feed.open:
            log.info("%s (%s) is the standby, and has a live copy.", feed.name, feed.address)
            self._checking = asyncio.create_task(self._check_firewall(feed))
        elif feed is self._feed:
            self._feed = self._store.on_commit = None
            if not self._handing_over and not self._server.stopping:
                log.warning("The standby %s has gone.", feed.name)
            self._succession.standby_went()
            self._announce(Standby())

    async def _check_firewall(self, feed: Feed) -> None:
        """The standby has called us, which says nothing of whether it can be called."""
        try:
            await ask(feed.address, self._server.certificate.key)
        except LinkError as error:
            if error.bye is None and feed.open:
                log.warning(
                    "Players could not reach the standby: its firewall must let in port %d.",
                    feed.address.port,
                )

    def _announce(self, standby: Standby) -> None:
        party = self._server.party
        self._server.admission.standby = standby if standby.name else None
        party.outbox.tell_all(party.people, standby)
        self._server.dispatcher.flush_soon()

    # Handing over

    def hand_over(self, done: Callable[[str | None], None]) -> None:
        """Later calls `done`, with None or with why the party stays here."""
        loop = asyncio.get_running_loop()
        if self._handing_over:
            loop.call_soon(self._answer, done, "hand_over_failed")
        else:
            self._handing_over = loop.create_task(self._hand_over(done))

    def _answer(self, done: Callable[[str | None], None], problem: str | None) -> None:
        done(problem)
        self._server.dispatcher.flush_soon()

    async def _hand_over(self, done: Callable[[str | None], None]) -> None:
        """The players are sent on only when the standby has been seen to serve.

        Until then nothing is saved or told here. So what arrives meanwhile can be dropped, as
        the clients send their moves again, or else be let through late.
        """
        feed, server = self._feed, self._server
        if feed is None or not feed.copied or server.stopping:
            self._handing_over = None
            self._answer(done, "standby_behind" if feed else "no_standby")
            return
        server.party.save_clocks(server.clock())
        server.dispatcher.hold()
        successor = await self._see_take_over(feed)
        self._handing_over = None
        server.dispatcher.release(discard=successor is not None)
        if successor:
            done(None)
            self._succession.handed_over(successor)
        else:
            log.warning("%s has not taken over, so the party stays here.", feed.name)
            feed.connection.abort()
            self._answer(done, "hand_over_failed")

    async def _see_take_over(self, feed: Feed) -> Peer | None:
        if unsaved := self._server.dispatcher.saver.unsaved():
            try:
                feed.send_commit(self._store.rehearse(unsaved))
            except StoreError:
                return None
        feed.ask_to_take_over()
        log.info("Handing the party over to %s.", feed.name)
        with suppress(TimeoutError):
            async with asyncio.timeout(HAND_OVER_SECONDS):
                while True:
                    try:
                        return await ask(feed.address, self._server.certificate.key)
                    except LinkError as error:
                        if error.code == "refused":
                            break
                    await asyncio.sleep(_POLL_SECONDS)
        return None
