"""Running as the host, as a standby, or as one after the other."""

import asyncio
import logging
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from maumau_protocol.link.address import Address, is_loopback

from ..network.listener import Listener
from ..standby.follow_code import follow_command
from ..standby.follower import Follower, Orders, StandbyError
from ..standby.role import RoleFile
from ..standby.settings import PartySettings
from ..standby.takeover import Departure, Takeover, Why
from .hosting import Hosting
from .terminal import Terminal

_TAKE_OVER = ("y", "yes", "take-over")

log = logging.getLogger(__name__)


class Roles:
    """Passes what the terminal says to whichever of the two roles the server has."""

    def __init__(
        self, folder: Path | None, listener: Listener, terminal: Terminal, discovery: bool
    ) -> None:
        self._folder = folder
        self._file = RoleFile(folder)
        self._listener = listener
        self._terminal = terminal
        self._discovery = discovery
        self._hosting: Hosting | None = None
        self._follower: Follower | None = None
        self._stop = asyncio.Event()

    async def run(self, settings: PartySettings, orders: Orders | None) -> None:
        with (
            closing(self._listener),  # While the loop still runs.
            self._terminal.listening(self._line, self._interrupt, self._ask_to_stop),
        ):
            departure = await (self._stand_by(orders) if orders else self._host(settings, None))
        if departure:
            self._see_off(departure)
        elif self._folder and not self._file.role.is_copy:
            log.info("Stopped. The same command resumes all games.")
        else:
            log.info("Stopped.")

    async def _stand_by(self, orders: Orders) -> Departure | None:
        role = self._file.role
        if role.settings and not role.is_copy and role.joined_with == orders.code:
            # It took over before it was stopped, and this is "the same command".
            departure = await self._host(role.settings, None)
            if not departure or departure.why is not Why.FOUND_HOSTED:
                return departure
            orders = orders._replace(host=departure.to)
        self._terminal.tell_parent(port=self._listener.port)
        while takeover := await self._follow(orders):
            assert self._file.role.settings
            departure = await self._host(self._file.role.settings, takeover)
            if not departure or departure.why is not Why.STEPPED_BACK:
                return departure
            log.info("The host is still there, so this server is its standby again.")
            orders = orders._replace(host=departure.to)
        return None

    async def _host(self, settings: PartySettings, takeover: Takeover | None) -> Departure | None:
        settings = replace(settings, discovery=settings.discovery and self._discovery)
        self._hosting = Hosting(self._folder, self._file, self._listener, settings, self._terminal)
        if self._stop.is_set():
            self._hosting.stop()
        try:
            return await self._hosting.run(takeover)
        finally:
            self._hosting = None

    async def _follow(self, orders: Orders) -> Takeover | None:
        assert self._folder
        on_lan = self._discovery and not is_loopback(self._listener.ip)
        self._follower = Follower(
            self._folder, self._file, self._listener, orders, on_lan, self._report
        )
        try:
            return await self._follower.run(self._stop)
        finally:
            self._follower = None

    def _report(self, state: str, host: Address) -> None:
        self._terminal.tell_parent(standby=state)
        if state == "following":
            log.info("Following %s with a live copy, on port %d.", host, self._listener.port)
        else:
            log.warning(
                "The host %s is silent. If its computer is really gone, take over the party? "
                "Type y and press Enter. Until then this server keeps trying.",
                host,
            )

    def _see_off(self, departure: Departure) -> None:
        if departure.why is not Why.FOUND_HOSTED:
            self._terminal.tell_parent(standby="moved")
        role = self._file.role
        code = role.used.code if role.used and not role.is_copy else role.joined_with
        command = follow_command(departure.to, code or "CODE")
        how = (
            "To be its standby, run this with the same --data, or get a new code from its "
            f"organiser:\n\n    {command}\n"
        )
        if departure.why is Why.HANDED_OVER:
            log.info("The party has moved to %s. %s", departure.to, how)
        else:
            raise StandbyError(
                f"The party is now hosted at {departure.to}, so this server stands down and keeps "
                f"its data. {how}"
            )

    def _line(self, typed: str) -> None:
        if self._hosting:
            self._hosting.line(typed)
        elif self._follower and typed.lower() in _TAKE_OVER:
            self._follower.take_over()

    def _interrupt(self) -> None:
        if self._hosting:
            self._hosting.interrupt()
        else:
            self._ask_to_stop()

    def _ask_to_stop(self) -> None:
        self._stop.set()
        if self._hosting:
            self._hosting.stop()
