"""What this computer does for the party: it may run its server, or keep the standby's copy."""

import asyncio
import hashlib
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Protocol

from maumau_protocol import Address, Link, Offline, replies, requests
from maumau_protocol.link.address import is_loopback
from maumau_protocol.organiser import OrganiserFile, read_organiser_file
from maumau_protocol.system.files import UnreadableFile
from maumau_protocol.system.tasks import start_task

from ..failure import Failure
from ..text.words import Words
from .options import StartOptions
from .own_server import News, NotStarted, OwnServer, server_for

_RESTART_SECONDS = 0.5
_RETURN_SECONDS = 5  # After a hand-over, for our own link to reach the new host.
_RETRY_SECONDS = 10  # After a start that failed.


class Player(Protocol):
    def tell(self, text: str) -> None: ...

    async def confirm(self, question: str) -> bool:
        """Cancelling this withdraws the question."""


class Hosting:
    def __init__(self, player: Player, folder: Path, words: Words) -> None:
        self.role: Literal["guest", "host", "standby"] = "guest"
        self.host_silent = False
        self.take_over_question = ""  # While the host is silent.
        self.parting_words = ""
        self._name = ""
        self._offered = False
        self._offers: tuple[str, ...] = ()  # Those of others, which an organiser has been told of.
        self._link: Link | None = None
        self._player = player
        self._words = words
        self._folder = folder
        self._copy: Path | None = None  # The standby's data folder.
        self._server: OwnServer | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        self._question: asyncio.Task[None] | None = None
        self._handed_over: asyncio.Queue[bool] | None = None
        self._online = asyncio.Event()

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        self._tasks.add(task := start_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def serve(self, options: StartOptions, folder: Path) -> Address:
        self._server, host = server_for(options, folder)
        try:
            port = await self._server.start(self._agrees_to_host)
        except NotStarted as error:
            raise Failure(self._words("no_server_started", reason=error)) from None
        self.role = "host"
        self._spawn(self._keep_running(self._server))
        return Address(host, port)

    async def _keep_running(self, server: OwnServer) -> None:
        """If it dies, start it again: a hosted game then resumes from its database."""
        while await self._watch(server):
            await asyncio.sleep(_RESTART_SECONDS)
            try:
                await server.start(self._agrees_to_host)
            except NotStarted as error:
                self._player.tell(self._words("no_server_started", reason=error))
                await asyncio.sleep(_RETRY_SECONDS)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        server, self._server = self._server, None
        if server and await server.stop() and self.role == "host":
            self.parting_words = server.last_line  # Such as what it could not save.
        elif self.role == "host" and self._copy:
            self.parting_words = self._words("standby.kept", folder=self._copy)
        self.role = "guest"

    def attach(self, link: Link) -> None:
        """For a person's link. Autoplay and the wall organise nothing."""
        self._link = link

    def received(self, message: replies.Reply | Offline) -> None:
        if (link := self._link) is None:
            return
        if isinstance(message, Offline):
            self._online.clear()
        elif isinstance(message, replies.Welcome):
            self._name = message.name
            self._online.set()
            self._claim(link)
        elif isinstance(message, replies.Party) and self._name in message.organisers:
            self._announce_offers(message.standby_offers)
        elif isinstance(message, replies.StandbyCode) and self._offered and self.role == "guest":
            self.role, self._offered = "standby", False
            self._spawn(self._follow(link, message.code))

    def _claim(self, link: Link) -> None:
        """Whoever can read the server's data folder is its organiser."""
        for folder in filter(None, (self._copy, self._folder)):
            file = self._organiser_file(folder)
            if file and (file.server, file.fingerprint) == (link.server_id, link.fingerprint):
                link.send(requests.Organise("claim", key=file.key))
                return

    def _organiser_file(self, folder: Path) -> OrganiserFile | None:
        try:
            return read_organiser_file(folder)
        except UnreadableFile as error:
            self._player.tell(self._words("organiser_file_unreadable", reason=error))
            return None

    # The standby

    def _announce_offers(self, names: tuple[str, ...]) -> None:
        new, self._offers = set(names) - set(self._offers), names
        if new:
            offers = self._words("standby.offers", names=", ".join(names))
            self._player.tell(f"{offers} {self._words.how_to('standby.to_accept')}")

    def offer(self) -> requests.Request:
        """No server can start a process here unless the player has offered it."""
        self._offered = True
        return requests.OfferStandby()

    async def _follow(self, link: Link, code: str) -> None:
        # A server's id is its own claim, and must not choose a path.
        name = hashlib.sha256(str(link.server_id).encode()).hexdigest()[:16]
        own = self._organiser_file(self._folder)
        began_here = own and own.server == link.server_id
        self._copy = self._folder if began_here else self._folder / "standby" / name
        flags = [f"--follow={link.address.with_port}", f"--data={self._copy}"]
        with suppress(ValueError):  # A host's name.
            if link.address.host == "localhost" or is_loopback(link.address.host):
                flags.append("--bind=127.0.0.1")
        self._server = server = OwnServer(flags, {"MAUMAU_CODE": code, "MAUMAU_PASSWORD": ""})
        with suppress(NotStarted):
            await server.start(self._agrees_to_host)
            if not await self._watch(server):
                return
        if self.role == "host":
            self._player.tell(self._words("standby.kept", folder=self._copy))
        else:
            self._player.tell(self._words("standby.ended", reason=server.last_line))
        self._change("guest")

    async def _watch(self, server: OwnServer) -> bool:
        """Until it ends. False if that is because the party has moved away."""
        async for news in server.news():
            if (state := news.get("standby")) == "host_silent":
                self._change(self.role)
                self.take_over_question = self._question_in(news)
                self.host_silent, self._question = True, self._spawn(self._ask_to_take_over())
            elif state in ("following", "hosting", "moved"):
                self._change("standby" if state == "following" else "host")
                self._player.tell(self._words(f"standby.{state}"))
            if state == "moved":
                self._change("guest")
            if self._handed_over and state in ("moved", "hand_over_failed"):
                self._handed_over.put_nowait(state == "moved")
        if self._handed_over:
            self._handed_over.put_nowait(False)
        return self.role != "guest"

    def _change(self, role: Literal["guest", "host", "standby"]) -> None:
        self.role, self.host_silent = role, False
        if self._question:
            self._question.cancel()

    def _question_in(self, news: News) -> str:
        words, minutes = self._words, news["minutes"]
        age = words("standby.minutes", count=minutes)
        if minutes >= 120:
            age = words("standby.hours", count=minutes // 60)
        copy = words("standby.copy", count=news["rounds"], age=age)
        kind = "take_over" if news["standby"] == "host_silent" else news["standby"]
        return f"{copy} {words(f'standby.{kind}', address=news['address'])}"

    async def _agrees_to_host(self, news: News) -> bool:
        return await self._player.confirm(self._question_in(news))

    async def _ask_to_take_over(self) -> None:
        if await self._player.confirm(self.take_over_question):
            self.take_over()

    def take_over(self) -> None:
        if self._server and self.host_silent:
            self._server.type_line("yes")

    def hand_over(self) -> asyncio.Task[bool]:
        """The task's result says whether the party has moved to its standby."""
        return self._spawn(self._hand_over())

    async def _hand_over(self) -> bool:
        if not self._server or self.role != "host":
            return False
        self._player.tell(self._words("standby.handing_over"))
        self._handed_over = outcome = asyncio.Queue[bool]()
        self._online.clear()
        self._server.type_line("hand-over")
        if not await outcome.get():
            self._player.tell(self._words("organised.hand_over_failed"))
            return False
        self.parting_words = self._words("standby.goes_on")
        with suppress(TimeoutError):
            await asyncio.wait_for(self._online.wait(), _RETURN_SECONDS)
        return True
