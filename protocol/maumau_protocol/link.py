"""A connection to a server that mends itself."""

import asyncio
import math
import random
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Self

from .address import Address, is_loopback
from .channel import SILENCE_SECONDS, Channel, LinkError
from .discovery import search
from .replies import Reply, Welcome
from .requests import Join, Move, Ping, Pong, Request
from .resume import ResumeState

_EAGER_SECONDS = 60
_EAGER_PAUSE = (0.2, 0.7)
_PATIENT_PAUSE = (1.0, 1.7)
_MAX_UNREAD = 1000
_STRANGERS_PASSED_OVER = 4


@dataclass(frozen=True)
class Offline:
    """The link broke and is retrying. A `Welcome` follows when it is back."""


class Link:
    """Use as `async with Link(...) as link`, then `async for message in link`.

    `token` maps a server's identity to this player's secret for it; the default lasts as long
    as the link. `join` is where to go unless a seat is waiting. After `patience` seconds
    without a server the link gives up. Entering and iterating raise LinkError.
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
    ) -> None:
        self.address = Address.parse(address) if isinstance(address, str) else address
        secret = secrets.token_hex(16)
        self._token = token or (lambda server: secret)
        self._password = password
        self._patience = patience
        self._resume = ResumeState(name, join)
        self._channel: Channel | None = None  # Set while requests may be sent.
        self._inbox: asyncio.Queue[Reply | Offline | Exception] = asyncio.Queue(_MAX_UNREAD)
        self._pongs: list[asyncio.Event] = []

    async def __aenter__(self) -> Self:
        channel = await Channel.open(self.address)
        await self._greet(channel)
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
        """False if the link is down and the request is lost. Moves, calls and leaving never are."""
        kept = self._resume.sending(request)
        if self._channel and not (kept and self._resume.resuming):
            self._channel.send(request)
        return kept or self._channel is not None

    async def settle(self) -> None:
        """Wait until the server has answered all that was sent, or the link is down."""
        if self._channel:
            self._pongs.append(pong := asyncio.Event())
            self._channel.send(Ping())
            with suppress(TimeoutError):
                await asyncio.wait_for(pong.wait(), SILENCE_SECONDS)

    async def _greet(self, channel: Channel) -> None:
        try:
            if channel.info.password and not self._password:
                raise LinkError("password_needed")
            channel.send(self._resume.hello(self._token(channel.info.id), self._password))
            welcome = await channel.answer()
            if not isinstance(welcome, Welcome):
                raise LinkError("not_maumau")
            self.address = channel.address
            self._resume.received(welcome)
            await self._inbox.put(welcome)
            self._channel = channel
        except BaseException:
            channel.close()
            raise

    async def _run(self, channel: Channel) -> None:
        try:
            while True:
                await self._listen(channel)
                await self._inbox.put(Offline())
                channel = await self._reconnect(channel)
        except Exception as error:
            await self._inbox.put(error)

    async def _listen(self, channel: Channel) -> None:
        """Pass replies on until the connection is lost."""
        try:
            while True:
                reply = await channel.receive()
                for request in self._resume.received(reply):
                    channel.send(request)
                if not isinstance(reply, Pong):
                    await self._inbox.put(reply)
                elif self._pongs:
                    self._pongs.pop(0).set()
        except LinkError as error:
            if error.fatal:
                raise
        finally:
            self._channel = None
            channel.close()
            while self._pongs:
                self._pongs.pop().set()

    async def _reconnect(self, lost: Channel) -> Channel:
        since = asyncio.get_running_loop().time()
        while True:
            try:
                channel = await self._knock(lost, since)
                await self._greet(channel)
            except LinkError as error:
                if error.fatal:
                    raise
            else:
                return channel

    async def _knock(self, lost: Channel, since: float) -> Channel:
        """Start attempts at a steady pace, so that one that hangs delays no other."""
        clock = asyncio.get_running_loop().time
        answers: asyncio.Queue[Channel | LinkError] = asyncio.Queue()
        attempts: set[asyncio.Task[None]] = set()

        on_lan, strangers = not is_loopback(lost.peer_ip), count()

        async def attempt(by_identity: bool) -> None:
            if not (address := await _look_for(lost.info.id) if by_identity else self.address):
                return
            try:
                channel = await Channel.open(address)
            except LinkError as error:
                if error.fatal:
                    answers.put_nowait(error)
                return
            # Another server has the address. It will do only if ours is nowhere to be found.
            other = on_lan and channel.info.id != lost.info.id
            if other and next(strangers) < _STRANGERS_PASSED_OVER:
                channel.close()
            else:
                answers.put_nowait(channel)

        try:
            while (waited := clock() - since) < self._patience:
                pause = random.uniform(*_EAGER_PAUSE if waited < _EAGER_SECONDS else _PATIENT_PAUSE)
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause if attempts else pause / 4):
                        answer = await answers.get()
                    if isinstance(answer, LinkError):
                        raise answer
                    return answer
                attempts = {task for task in attempts if not task.done()}
                attempts.add(asyncio.create_task(attempt(by_identity=False)))
                if on_lan:
                    attempts.add(asyncio.create_task(attempt(by_identity=True)))
            raise LinkError("gave_up")
        finally:
            for task in attempts:
                task.cancel()
            while not answers.empty():
                if isinstance(spare := answers.get_nowait(), Channel):
                    spare.close()


async def _look_for(identity: str) -> Address | None:
    """A server on the LAN may have got a new address."""
    found = await asyncio.to_thread(search, 0.3)
    return next((server.address for server in found if server.info.id == identity), None)
