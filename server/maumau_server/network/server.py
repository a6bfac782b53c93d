"""The asyncio shell around the party: it puts the network's parts together, runs and stops them."""

import asyncio
from contextlib import ExitStack
from pathlib import Path

from maumau_protocol.link.proof import proofs
from maumau_protocol.replies import Bye
from maumau_protocol.system.awake import staying_awake

from ..context import Options
from ..room.room import Room
from ..store.store import Store
from .admission import Access, Admission, Sniffer
from .certificate import Certificate
from .connection import SHUTDOWN, Connection, OpenConnections
from .dispatcher import Dispatcher, WakingClock
from .download import Handout
from .limits import BEAT_SECONDS
from .listener import Listener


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
        self._bye: asyncio.Future[Bye] = asyncio.get_running_loop().create_future()
        self.certificate = certificate
        self.clock = clock = WakingClock(asyncio.get_running_loop().time)
        loaded = store.load()
        self.room = Room(options, store, loaded, clock())
        self.dispatcher = Dispatcher(self.room, store, clock, folder)
        self._awake, self._is_awake = ExitStack(), False
        handout = Handout(listener, certificate.fingerprint, has_password=bool(access.password))
        self.handout = handout if access.download else None
        self.admission = Admission(
            loaded.identity, access, listener, certificate, self.dispatcher, self.handout
        )
        self.info = self.admission.info
        self._connections = OpenConnections(
            self._sniffer, clock, access.max_connections, access.max_per_address
        )

    def _sniffer(self, connection: Connection) -> Sniffer:
        return Sniffer(connection, self.admission, self._connections.allows_handshake)

    async def open(self) -> None:
        if password := self.admission.access.password:
            self.admission.proofs = await proofs(password, self.certificate.key)
        await self.listener.serve(lambda: Connection(self._connections), self._connections.backlog)
        self.dispatcher.flush()  # Save the main table before the server says that it is open.

    async def run(self) -> None:
        """Serve until `stop` is called. Call `open` first."""
        try:
            while not self.stopping:
                await asyncio.wait([self._bye], timeout=BEAT_SECONDS)
                self.dispatcher.beat()
                self._connections.beat()
                self._stay_awake_for_guests()
                await self.listener.mend()
        finally:
            self._awake.close()
            await self._shut_down()

    def _stay_awake_for_guests(self) -> None:
        has_guests = any(person.connection and not person.is_local for person in self.room.people)
        if has_guests and not self._is_awake:
            self._awake.enter_context(staying_awake())
        elif not has_guests:
            self._awake.close()
        self._is_awake = has_guests

    @property
    def stopping(self) -> bool:
        return self._bye.done()

    def stop(self, bye: Bye = SHUTDOWN) -> None:
        if not self.stopping:
            self.dispatcher.stop()
            self._bye.set_result(bye)

    async def _shut_down(self) -> None:
        self.stop()
        self.listener.close()
        for connection in self._connections:
            connection.handler.turn_away(self._bye.result())
        await self.dispatcher.wait_stopped()
        await asyncio.sleep(0.05)  # Give the byes time to be sent.
        for connection in self._connections:
            connection.abort()
        await asyncio.sleep(0)
