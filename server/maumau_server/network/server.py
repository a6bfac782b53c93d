"""The asyncio shell around the lobby: it puts the network's parts together, runs and stops them."""

import asyncio
from pathlib import Path

from maumau_protocol.replies import Bye

from ..lobby.lobby import Lobby
from ..options import Options
from ..store.store import Store
from .certificate import Certificate
from .clock import PULSE_SECONDS, WakingClock
from .connection import Connection
from .dispatcher import Dispatcher
from .download import Download, Handout
from .entrance import Access, Entrance
from .gate import Gate
from .greeting import Greeting
from .listener import Listener
from .sniffing import Services, Sniffer


class Server:
    def __init__(
        self,
        listener: Listener,
        store: Store,
        certificate: Certificate,
        options: Options,
        access: Access,
        folder: Path | None = None,
    ) -> None:
        self.listener = listener
        self.certificate = certificate
        self.clock = clock = WakingClock(asyncio.get_running_loop().time)
        loaded = store.load()
        self.lobby = Lobby(options, store, loaded, clock())
        self.dispatcher = Dispatcher(self.lobby, store, clock, folder)
        self.entrance = Entrance(loaded.identity, access, listener, self.dispatcher)
        self.info = self.entrance.info
        self.handout = Handout(listener, certificate.fingerprint) if access.download else None
        self._gate = Gate(self._sniffer, clock, access.max_connections, access.max_per_address)
        self._services = Services(
            certificate.context,
            self._gate.allows_handshake,
            http=lambda connection: Download(connection, self.handout),
            frames=lambda connection: Greeting(connection, self.entrance),
        )

    def _sniffer(self, connection: Connection) -> Sniffer:
        return Sniffer(connection, self._services)

    async def run(self, stop: asyncio.Event) -> None:
        await self.listener.serve(lambda: Connection(self._gate), self._gate.backlog)
        self.dispatcher.flush()
        try:
            while not stop.is_set():
                try:
                    await asyncio.wait_for(stop.wait(), PULSE_SECONDS)
                except TimeoutError:
                    self.dispatcher.pulse()
                    self._gate.pulse()
                    await self.listener.mend()
        finally:
            await self._shut_down()
        self.dispatcher.saver.finish()

    async def _shut_down(self) -> None:
        self.dispatcher.stop()
        self.listener.close()
        for connection in self._gate:
            connection.handler.turn_away(Bye("shutdown", "The server is stopping.", retry=True))
        await self.dispatcher.wait_stopped()
        await asyncio.sleep(0.05)  # For the last words to leave.
        for connection in self._gate:
            connection.abort()
        await asyncio.sleep(0)
