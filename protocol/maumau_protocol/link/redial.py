"""Finding a server again: at its address, at its standby's, or anywhere on the LAN."""

import asyncio
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count

from ..system.tasks import start_task
from .address import Address, is_loopback
from .channel import Channel, LinkError
from .discovery import look_for
from .trust import Doubt

_EAGER_SECONDS = 60
_EAGER_PAUSE = (0.2, 0.7)
_PATIENT_PAUSE = (1.0, 1.7)
_DOUBTS_PASSED_OVER = 4  # Our own server gets this many more tries before a person is asked.


class Redial:
    """Looks for the server during one outage.

    Attempts start at a steady pace and may overlap, so that one that hangs delays no other.
    """

    def __init__(
        self,
        lost: Channel,
        moved: bool,
        others: Sequence[Address],
        doubt: Callable[[Channel], Doubt | None],
        patience: float,
        on_older_copy: Callable[[], None],
    ) -> None:
        """`moved` is whether the lost server said that the party has moved.

        `others` are the addresses of that server's standby.
        `on_older_copy` is called whenever a server is passed over for being out of date.
        """
        self._on_older_copy = on_older_copy
        self._lost = lost
        self._moved = moved
        self._others = others
        self._doubt = doubt
        self._patience = patience
        self._on_lan = not is_loopback(lost.peer_ip)
        self._doubts = count()
        self._clock = asyncio.get_running_loop().time
        self._since = self._clock()
        self._answers: asyncio.Queue[Channel | LinkError] = asyncio.Queue()

    async def next_answer(self) -> Channel:
        """Wait for a server to answer. The caller must still check whether it is in doubt.

        Raises a fatal LinkError if the old address refuses us for good, or patience runs out.
        """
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
                attempts.add(start_task(self._try(self._lost.address)))
                attempts |= {start_task(self._try(other)) for other in self._others}
                if self._on_lan:
                    attempts.add(start_task(self._try_lan()))
            raise LinkError("gave_up")
        finally:
            for task in attempts:
                task.cancel()
            while not self._answers.empty():
                if isinstance(spare := self._answers.get_nowait(), Channel):
                    spare.close()

    async def _try(self, address: Address) -> None:
        at_old_address = address == self._lost.address
        try:
            channel = await Channel.open(address)
        except LinkError as error:
            if error.fatal and at_old_address:
                self._answers.put_nowait(error)
            return
        doubt = self._doubt(channel)
        # At any other address, an unknown key that claims our server's id is worth asking the user
        # about only if the party has moved.
        sent_there = self._moved and channel.info.id == self._lost.info.id
        if doubt and doubt.code == "older_copy":
            channel.close()
            self._on_older_copy()
        elif doubt is None or ((at_old_address or sent_there) and self._worth_asking()):
            self._answers.put_nowait(channel)
        else:
            channel.close()

    def _worth_asking(self) -> bool:
        """Whether to ask the user about a doubtful server now, or keep looking for our own."""
        may_be_elsewhere = self._on_lan or self._others
        return not may_be_elsewhere or next(self._doubts) >= _DOUBTS_PASSED_OVER

    async def _try_lan(self) -> None:
        await asyncio.gather(*map(self._try, await look_for(self._lost.info.id)))
