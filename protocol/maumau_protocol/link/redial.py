"""Finding a server again: at its address, at its standby's, or anywhere on the LAN."""

import asyncio
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count

from .address import Address, is_loopback
from .channel import Channel, LinkError
from .discovery import search
from .trust import Doubt

_EAGER_SECONDS = 60
_EAGER_PAUSE = (0.2, 0.7)
_PATIENT_PAUSE = (1.0, 1.7)
_DOUBTS_PASSED_OVER = 4


class Redial:
    """One outage. Attempts start at a steady pace, so that one that hangs delays no other."""

    def __init__(
        self,
        lost: Channel,
        others: Sequence[Address],
        doubt: Callable[[Channel], Doubt | None],
        patience: float,
    ) -> None:
        self._lost = lost
        self._others = others
        self._doubt = doubt
        self._patience = patience
        self._on_lan = not is_loopback(lost.peer_ip)
        self._doubts = count()
        self._clock = asyncio.get_running_loop().time
        self._since = self._clock()
        self._answers: asyncio.Queue[Channel | LinkError] = asyncio.Queue()

    async def next_answer(self) -> Channel:
        """Only the old address gives one that is in doubt. Raises a fatal LinkError."""
        attempts: set[asyncio.Task[None]] = set()
        try:
            while (waited := self._clock() - self._since) < self._patience:
                pause = random.uniform(*_EAGER_PAUSE if waited < _EAGER_SECONDS else _PATIENT_PAUSE)
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause if attempts else pause / 4):
                        answer = await self._answers.get()
                    if isinstance(answer, LinkError):
                        raise answer
                    return answer
                attempts = {task for task in attempts if not task.done()}
                attempts.add(asyncio.create_task(self._try_old_address()))
                attempts |= {asyncio.create_task(self._try(other)) for other in self._others}
                if self._on_lan:
                    attempts.add(asyncio.create_task(self._try_lan()))
            raise LinkError("gave_up")
        finally:
            for task in attempts:
                task.cancel()
            while not self._answers.empty():
                if isinstance(spare := self._answers.get_nowait(), Channel):
                    spare.close()

    async def _try_old_address(self) -> None:
        try:
            channel = await Channel.open(self._lost.address)
        except LinkError as error:
            if error.fatal:
                self._answers.put_nowait(error)
            return
        doubt = self._doubt(channel)
        if doubt is None or self._worth_asking(doubt):
            self._answers.put_nowait(channel)
        else:
            channel.close()

    def _worth_asking(self, doubt: Doubt) -> bool:
        """Another server will do only if ours is nowhere to be found."""
        if doubt.code == "older_copy":
            return False
        may_have_moved = self._on_lan or self._others
        return not may_have_moved or next(self._doubts) >= _DOUBTS_PASSED_OVER

    async def _try(self, address: Address) -> None:
        with suppress(LinkError):
            channel = await Channel.open(address)
            if self._doubt(channel):
                channel.close()
            else:
                self._answers.put_nowait(channel)

    async def _try_lan(self) -> None:
        if address := await look_for(self._lost.info.id):
            await self._try(address)


async def look_for(identity: str) -> Address | None:
    """Where on the LAN the latest generation of this server says that it is."""
    found = await asyncio.to_thread(search, 0.3)
    return next((server.address for server in found if server.info.id == identity), None)
