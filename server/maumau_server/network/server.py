"""The asyncio shell around the lobby: inputs go in, then the outbox is committed and delivered."""

import asyncio
import logging
import math
import socket
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from maumau_protocol.replies import Bye, ServerInfo, Welcome
from maumau_protocol.requests import VERSION, Hello
from maumau_protocol.text import tidy

from ..bots.workers import BotWorkers
from ..lobby.lobby import Lobby
from ..options import Options
from ..person import Person
from ..refusal import TurnedAway
from ..store.saver import Saver
from ..store.store import Store
from . import limits
from .clock import PULSE_SECONDS, WakingClock
from .connection import Connection
from .download import Handout
from .host_log import Complaints, report_crash
from .listener import Listener
from .password import Password

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Access:
    """What the command line decides about who gets in."""

    password: str | None = None
    download: bool = True
    max_connections: int = limits.MAX_CONNECTIONS
    max_per_address: int = limits.MAX_PER_ADDRESS


class Server:
    def __init__(
        self,
        listener: Listener,
        store: Store,
        options: Options,
        access: Access,
        folder: Path | None = None,
    ) -> None:
        self.loop = asyncio.get_running_loop()
        self.clock = WakingClock(self.loop.time)
        self.listener = listener
        self.handout = Handout() if access.download else None
        self._access = access
        self._folder = folder
        self._password = Password(access.password) if access.password else None
        self._capacity, self._backlog = limits.fit_descriptors(access.max_connections)
        self._connections: set[Connection] = set()
        self._per_address: Counter[str] = Counter()
        self._complaints = Complaints()
        self._name = tidy(socket.gethostname())[:24]

        loaded = store.load()
        self._identity = loaded.identity
        self.lobby = Lobby(options, store, loaded, self.clock())
        self._saver = Saver(store, self.lobby.everything, self.lobby.set_saving)
        self._bot_workers = BotWorkers(self.lobby.thought, options.pace.bot_delay)
        self._flush_is_due = False
        self._stopping = False
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = math.inf

    async def run(self, stop: asyncio.Event) -> None:
        await self.listener.serve(lambda: Connection(self), self._backlog)
        self.flush()
        try:
            while not stop.is_set():
                try:
                    await asyncio.wait_for(stop.wait(), PULSE_SECONDS)
                except TimeoutError:
                    await self._pulse()
        finally:
            await self._shut_down()
        self._saver.finish()

    async def _pulse(self) -> None:
        self.flush()
        self._saver.retry(self.clock())
        self.flush()
        self._complaints.summarise(self.clock())
        await self.listener.mend()

    async def _shut_down(self) -> None:
        self.flush()
        self._stopping = True  # The tables stay as they are, for the next start.
        self.listener.close()
        if self._alarm:
            self._alarm.cancel()
        for connection in list(self._connections):
            connection.turn_away(Bye("shutdown", "The server is stopping.", retry=True))
        await self._bot_workers.stop()
        await asyncio.sleep(0.05)  # For the last words to leave.
        for connection in list(self._connections):
            connection.abort()
        await asyncio.sleep(0)

    # For connections

    def info(self) -> ServerInfo:
        people, tables = len(self.lobby.people), len(self.lobby.tables)
        port, locked = self.listener.port, self._password is not None
        return ServerInfo(VERSION, self._identity, self._name, port, people, tables, locked)

    def admit(self, connection: Connection) -> Bye | None:
        self._connections.add(connection)
        self._per_address[connection.ip] += 1
        if self._per_address[connection.ip] > self._access.max_per_address:
            return Bye("too_many_connections", "Too many connections from your address.", True)
        if len(self._connections) > self._capacity:
            return Bye("server_full", "The server is full.", retry=True)
        return None

    def is_swamped(self) -> bool:
        """Too crowded even to let those who are turned away linger."""
        return len(self._connections) > self._capacity + 16

    def release(self, connection: Connection) -> None:
        self._connections.remove(connection)
        self._per_address[connection.ip] -= 1
        if not self._per_address[connection.ip]:
            del self._per_address[connection.ip]

    def password_wait(self, connection: Connection, hello: Hello) -> float:
        """Someone coming back to their seat never waits behind a guesser."""
        if self._password is None or self.lobby.people.owner(hello):
            return 0
        wait = self._password.wait(connection.ip, self.clock())
        if wait is None:
            raise TurnedAway(Bye("too_many_tries", "Too many wrong passwords: wait.", retry=True))
        return wait

    def let_in(self, connection: Connection, hello: Hello) -> Person:
        now = self.clock()
        if self._password and not self._password.accepts(connection.ip, hello.password, now):
            raise TurnedAway(Bye("wrong_password", "The password is wrong."))
        welcome = Welcome("", self.listener.addresses(now), download=self.handout is not None)
        person = self.lobby.hello(connection, hello, welcome, now)
        self.flush_soon()
        return person

    def see_off(self, person: Person) -> None:
        if not self._stopping:
            self.lobby.dropped(person, self.clock())
            self.flush_soon()

    def complain(self, connection: Connection, why: str) -> None:
        self._complaints.add(f"Turned away {connection.ip}: {why}", self.clock())

    # Delivery

    def flush_soon(self) -> None:
        """All inputs of this turn of the loop then share one commit."""
        if not self._flush_is_due:
            self._flush_is_due = True
            self.loop.call_soon(self.flush)

    def flush(self) -> None:
        self._flush_is_due = False
        if self._stopping:
            return
        out, now = self.lobby.outbox.collect(), self.clock()
        if out.changes:
            self._saver.save(out.changes, now)
        for connection, data in out.frames:
            connection.write(data)
        for connection in out.hang_ups:
            connection.hang_up()
        for question in out.questions:
            self._bot_workers.ask(question)
        for line in out.log:
            log.info("%s", line)
        for crash in out.crashes:
            report_crash(crash, self._folder)
        if (deadline := self.lobby.deadline()) < self._alarm_at:
            if self._alarm:
                self._alarm.cancel()
            self._alarm_at = deadline
            self._alarm = self.loop.call_later(max(0, deadline - now), self._ring)

    def _ring(self) -> None:
        self._alarm, self._alarm_at = None, math.inf
        self.lobby.tick(self.clock())
        self.flush()
