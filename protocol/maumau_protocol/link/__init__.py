"""A connection to a server that comes back by itself after a break."""

import asyncio
import math
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from ..replies import MAX_STANDBY_ADDRESSES, Proven, Reply, Standby, Welcome
from ..requests import Join, Move, Ping, Pong, Prove, Request
from .address import Address
from .channel import SILENCE_SECONDS, Channel, LinkError
from .proof import proofs, same
from .redial import Redial
from .resume import ResumeState
from .tls import fingerprint
from .trust import Doubt, KnownServers

_MAX_UNREAD = 1000


@dataclass(frozen=True)
class Offline:
    """The link broke and is retrying. A `Welcome` follows when it is back.

    `code` says why, as that of a LinkError: "shutdown" or "moved" if the server said so.
    With "ended" the party is over, and the link does not try again.
    """

    code: str = field(default="", compare=False)


class Link:
    """Use as `async with Link(...) as link`, then `async for message in link`.

    `token` maps a server's identity to this player's secret for it; the default lasts as long
    as the link. `join` is where to go unless a seat is waiting. After `patience` seconds
    without a server the link gives up. `move_code` takes the name over from another computer.
    Entering and iterating raise LinkError.

    The link always encrypts, and checks the server's key against `known`, which by default lasts
    as long as the link. The `password` is never sent: both sides prove that they know it.
    `confirm` decides about a server that is in doubt. Without it the link stops, unless another
    server has taken the old one's address and no password is involved.
    """

    def __init__(
        self,
        address: Address | str,
        name: str,
        *,
        join: Join | None = None,
        password: str | None = None,
        token: Callable[[str], str] | None = None,
        patience: float = math.inf,
        move_code: str | None = None,
        known: KnownServers | None = None,
        confirm: Callable[[Doubt], Awaitable[bool]] | None = None,
    ) -> None:
        self.address = Address.parse(address) if isinstance(address, str) else address
        self.server_id: str | None = None
        self.fingerprint: str | None = None  # Of the server's key, once connected.
        self._token = token or (lambda server: secrets.token_hex(16))
        self._tokens: dict[str, str] = {}
        self._password = password
        self._move_code = move_code
        self._patience = patience
        self._known = known or KnownServers()
        self._confirm = confirm
        self._resume = ResumeState(name, join)
        self._standby: list[Address] = []
        self._channel: Channel | None = None  # Set while requests may be sent.
        self._inbox: asyncio.Queue[Reply | Offline | Exception] = asyncio.Queue(_MAX_UNREAD)
        self._pongs: list[asyncio.Event] = []

    async def __aenter__(self) -> Self:
        channel = await self._enter(await Channel.open(self.address))
        self._task = asyncio.create_task(self._run(channel))
        self._task.add_done_callback(lambda _: channel.close())
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Reply | Offline:
        message = await self._inbox.get()
        if isinstance(message, Exception):
            self._inbox.put_nowait(message)
            raise message
        return message

    @property
    def move_in_flight(self) -> Move | None:
        """The move that has been sent and not yet answered."""
        return self._resume.move

    def send(self, request: Request) -> bool:
        """Send a request. Returns False if it is lost because the link is down.

        Moves, calls and leaving are never lost: they are sent when the link is back.
        """
        kept = self._resume.sending(request)
        if self._channel and not (kept and self._resume.resuming):
            self._channel.send(request)
        return kept or self._channel is not None

    async def settle(self) -> None:
        """Wait until the server has answered all that was sent, or the link is down."""
        if self._channel:
            pong = asyncio.Event()
            self._pongs.append(pong)
            self._channel.send(Ping())
            with suppress(TimeoutError):
                await asyncio.wait_for(pong.wait(), SILENCE_SECONDS)

    async def _enter(self, channel: Channel) -> Channel:
        """Settle any doubt about the server, prove the password, and say hello."""
        accepted = None
        while (doubt := self._doubt(channel)) and channel.key != accepted:
            channel.close()  # A person takes longer than the server waits for a hello.
            if not await self._accepts(doubt, channel):
                raise LinkError(doubt.code)
            accepted, channel = channel.key, await Channel.open(channel.address)
        try:
            if channel.info.password:
                await self._exchange_proofs(channel)
            self._trust(channel)
            await self._greet(channel)
        except BaseException:
            channel.close()
            raise
        return channel

    def _doubt(self, channel: Channel) -> Doubt | None:
        info = channel.info
        code, expected = self._known.objection(info, channel.key), self._known.key_of(info.id)
        if not code and self.server_id not in (None, info.id):
            code, expected = "other_server", self._known.key_of(self.server_id or "")
        if not code and self._password and not info.password and not expected:
            # Otherwise an impostor could avoid proving the password by asking for none.
            code = "no_password"
        if code is None:
            return None
        answers = fingerprint(channel.key)
        return Doubt(code, channel.address, info.name, answers, expected and fingerprint(expected))

    async def _accepts(self, doubt: Doubt, channel: Channel) -> bool:
        if self._confirm:
            return await self._confirm(doubt)
        return doubt.code == "other_server" and not (self._password or channel.info.password)

    async def _exchange_proofs(self, channel: Channel) -> None:
        if not self._password:
            raise LinkError("password_needed")
        expected = await proofs(self._password, channel.key)
        channel.send(Prove(expected.client))
        answer = await channel.answer()
        if not (isinstance(answer, Proven) and same(answer.proof, expected.server)):
            raise LinkError("not_proven")

    def _trust(self, channel: Channel) -> None:
        if channel.info.id != self.server_id:
            self._resume.other_server()
            self._standby = []
        self.address, self.server_id = channel.address, channel.info.id
        self.fingerprint = fingerprint(channel.key)
        self._known.remember(channel.info.id, channel.key, channel.info.generation)

    def _token_for(self, server: str) -> str:
        """Get our token for a server. No two servers get the same, or one could take our seat."""
        if server not in self._tokens:
            token = self._token(server)
            shared = token in self._tokens.values()
            self._tokens[server] = secrets.token_hex(16) if shared else token
        return self._tokens[server]

    async def _greet(self, channel: Channel) -> None:
        hello = self._resume.hello(self._token_for(channel.info.id))
        channel.send(replace(hello, move_code=self._move_code))
        welcome = await channel.answer()
        if not isinstance(welcome, Welcome):
            raise LinkError("not_maumau")
        self._move_code = None
        self._known.remember(channel.info.id, channel.key, welcome.generation)
        self._resume.received(welcome)
        await self._inbox.put(welcome)
        self._channel = channel

    async def _run(self, channel: Channel) -> None:
        try:
            while True:
                offline = await self._listen(channel)
                await self._inbox.put(offline)
                if offline.code == "ended":  # No error, so that the results stay on the screen.
                    await asyncio.sleep(self._patience)
                    raise LinkError("gave_up")
                channel = await self._reconnect(channel, moved=offline.code == "moved")
        except Exception as error:
            await self._inbox.put(error)

    async def _listen(self, channel: Channel) -> Offline:
        """Pass replies on until the connection is lost."""
        standby = None
        try:
            while True:
                reply = await channel.receive()
                for request in self._resume.received(reply):
                    channel.send(request)
                if isinstance(reply, Standby):
                    self._known.remember_standby(channel.info.id, reply)
                    self._standby = Address.parse_all(reply.addresses[:MAX_STANDBY_ADDRESSES])
                    if reply.name == standby:
                        continue  # The standby is the same, so the caller has nothing new to show.
                    standby = reply.name
                if not isinstance(reply, Pong):
                    await self._inbox.put(reply)
                elif self._pongs:
                    self._pongs.pop(0).set()
        except LinkError as error:
            if error.fatal and error.code != "ended":
                raise
            return Offline(error.code)
        finally:
            self._channel = None
            channel.close()
            while self._pongs:
                self._pongs.pop().set()

    async def _reconnect(self, lost: Channel, moved: bool) -> Channel:
        others = [address for address in self._standby if address != lost.address]

        reported = False

        def report_older_copy_once() -> None:
            nonlocal reported
            if not reported:
                reported = True
                with suppress(asyncio.QueueFull):
                    self._inbox.put_nowait(Offline("older_copy"))

        redial = Redial(lost, moved, others, self._doubt, self._patience, report_older_copy_once)
        while True:
            try:
                return await self._enter(await redial.next_answer())
            except LinkError as error:
                if error.fatal:
                    raise
