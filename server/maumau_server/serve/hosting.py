"""A server for as long as it hosts the party, and what its terminal can ask of it."""

import asyncio
import logging
from contextlib import ExitStack, closing
from pathlib import Path

from maumau_protocol.link.address import is_loopback
from maumau_protocol.organiser import OrganiserFile, write_organiser_file

from ..network.certificate import Certificate
from ..network.discovery import answering_searches
from ..network.listener import Listener
from ..network.server import Server
from ..standby.host import StandbyHost
from ..standby.peers import find_successor
from ..standby.role import RoleFile
from ..standby.settings import PartySettings
from ..standby.takeover import Departure, Succession, Takeover, Why
from ..store.store import Store
from . import organiser_lines
from .invitation import print_invitation
from .terminal import Terminal

_YES = ("", "y", "yes")
_NO = ("n", "no")

log = logging.getLogger(__name__)


class Hosting:
    def __init__(
        self,
        folder: Path | None,
        file: RoleFile,
        listener: Listener,
        settings: PartySettings,
        terminal: Terminal,
    ) -> None:
        self._folder = folder
        self._file = file
        self._listener = listener
        self._settings = settings
        self._terminal = terminal
        self._on_lan = settings.discovery and not is_loopback(listener.ip)
        self._server: Server | None = None
        self._standby: StandbyHost | None = None
        self._asking = False
        self._stopped = False

    async def run(self, takeover: Takeover | None) -> Departure | None:
        """None if the party is still here."""
        with closing(Store(self._folder)) as store:
            certificate, role = Certificate.kept_in(self._folder), self._file.role
            if takeover is None and (
                found := await find_successor(role, store.identity(), certificate.key, self._on_lan)
            ):
                return Departure(Why.FOUND_HOSTED, found.address)
            if self._stopped:
                return None
            return await self._serve(store, certificate, takeover)

    async def _serve(
        self, store: Store, certificate: Certificate, takeover: Takeover | None
    ) -> Departure | None:
        settings, listener = self._settings, self._listener
        options, access = settings.options(), settings.access
        self._server = server = Server(listener, store, certificate, options, access, self._folder)
        if self._file.role.is_copy and not (takeover and takeover.planned):
            server.party.skip_decisions()
        succession = Succession(server, self._file, takeover, self._on_lan)
        self._standby = server.party.moderation.standby = StandbyHost(
            server, store, settings, succession, lambda: self._publish_key(server)
        )
        await server.open()
        self._publish_key(server)
        if takeover:
            log.info("This server has taken over the party.")
            self._terminal.tell_parent(standby="hosting")
        else:
            self._terminal.tell_parent(port=listener.port)
        if not self._terminal.child:
            print_invitation(server, self._terminal)
        with ExitStack() as stack:
            stack.callback(asyncio.create_task(succession.watch()).cancel)
            try:
                if settings.discovery:
                    stack.enter_context(answering_searches(listener, server.info))
            except OSError as error:
                log.warning("Friends must type the address: discovery is off (%s).", error.strerror)
            await server.run()
        departure = succession.departure
        if not departure or departure.why is not Why.HANDED_OVER:  # Or the standby has it all.
            server.dispatcher.saver.finish()
        return departure

    def _publish_key(self, server: Server) -> None:
        listener = self._listener
        content = OrganiserFile(
            server=server.admission.identity,
            host="127.0.0.1" if listener.everywhere and listener.ip != "::1" else listener.ip,
            port=listener.port,
            key=server.party.moderation.key,
            fingerprint=server.certificate.fingerprint,
        )
        try:
            if self._folder:
                write_organiser_file(self._folder, content)
        except OSError as error:
            log.warning("`maumau-server admin` may not find this server (%s).", error.strerror)

    def stop(self) -> None:
        self._stopped = True
        if self._server:
            self._server.stop()

    def interrupt(self) -> None:
        """Ctrl-C. With a standby at hand, the first one only asks."""
        name = self._standby and self._standby.ready_standby
        if name and self._terminal.interactive and not self._asking:
            self._asking = True
            self._terminal.say(f"\nHand the party over to {name} first? [Y/n]")
        else:
            self.stop()

    def line(self, typed: str) -> None:
        server, asking = self._server, self._asking
        if server is None or self._standby is None or server.stopping:
            return
        self._asking = False
        if asking and typed.lower() in _NO:
            self.stop()
        elif (asking and typed.lower() in _YES) or (self._terminal.child and typed == "hand-over"):
            self._standby.hand_over(self._handed_over)
        else:
            organiser_lines.obey(server.party, typed, server.clock())
            server.dispatcher.flush()

    def _handed_over(self, problem: str | None) -> None:
        if problem:
            self._terminal.tell_parent(standby="hand_over_failed")
            log.warning("Play goes on here.")
