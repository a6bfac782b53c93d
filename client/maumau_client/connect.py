"""From the command line to a seat: a name, a server, a password, and what to say if it fails."""

import asyncio
import getpass
import math
import secrets
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from typing import Protocol

from maumau_protocol import Address, Link, LinkError
from maumau_protocol.discovery import Found, search
from maumau_protocol.text import MAX_NAME, is_name, scrub, tidy, visible

from .own_server import own_server
from .profile import Profile
from .session import Session
from .start_options import Failure, StartOptions
from .words import Words

_AUTOPLAY_PATIENCE = 120


class Frontend(Protocol):
    """The full screen, line mode or autoplay."""

    def show_status(self, text: str) -> None: ...

    async def ask(
        self, question: str, problem: str = "", suggestion: str = "", secret: bool = False
    ) -> str | None:
        """None if there is nobody to ask."""

    async def choose_server(
        self, options: StartOptions, found: list[Found], problem: str
    ) -> StartOptions: ...

    async def play(self, session: Session, link: Link) -> None: ...


class Quit(Exception):
    """The player has backed out before sitting down."""


def parse_address(words: Words, text: str) -> Address:
    try:
        return Address.parse(text)
    except ValueError as error:
        raise Failure(words(str(error), text=scrub(text))) from None


class Connector:
    def __init__(
        self, frontend: Frontend, options: StartOptions, profile: Profile, words: Words
    ) -> None:
        self._frontend = frontend
        self._options = options
        self._profile = profile
        self._words = words
        self._name = ""
        # These two must never take the seat, or the remembered name, of this computer's player.
        self._anonymous = options.autoplay or options.wall
        self._seated = False

    async def run(self) -> None:
        options = self._options
        self._name = options.name or await self._default_name()
        if options.address or options.own_server:
            await self._go(options)
            return
        self._frontend.show_status(self._words("find.looking"))
        found, problem = await asyncio.to_thread(search), ""
        while True:
            if len(found) == 1 and not problem:
                chosen = replace(options, address=found[0].address)
            else:
                chosen = await self._frontend.choose_server(options, found, problem)
            try:
                await self._go(chosen)
                return
            except Failure as failure:
                if self._seated or options.autoplay:
                    raise
                problem = str(failure)

    async def _default_name(self) -> str:
        if self._anonymous:
            return f"{'Wall' if self._options.wall else 'Auto'} {secrets.token_hex(3)}"
        if is_name(last := tidy(self._profile.preferences.name or "")):
            return last
        try:
            login = tidy(getpass.getuser().capitalize())[:MAX_NAME]
        except (OSError, KeyError, ImportError):
            login = ""
        return await self._ask_name("", login) or login or "Player"

    async def _ask_name(self, problem: str, suggestion: str) -> str | None:
        while True:
            answer = await self._frontend.ask(self._words("ask.name"), problem, suggestion)
            if answer is None or is_name(tidy(answer)):
                return answer and tidy(answer)
            problem = self._words("failed.bad_name")

    async def _go(self, options: StartOptions) -> None:
        # The server stops first. Else its guests would see the host leave, and their turn come.
        async with AsyncExitStack() as links, AsyncExitStack() as servers:
            if options.own_server:
                self._frontend.show_status(self._words("starting"))
                server = own_server(options, self._profile.folder, self._words)
                address = await servers.enter_async_context(server)
            else:
                assert options.address
                address = options.address
            link = await self._connect(links, options, address)
            self._seated = True
            if not self._anonymous:
                self._profile.remember(name=self._name)
            try:
                await self._frontend.play(Session(link, options), link)
            except LinkError as error:
                raise Failure(self._explain(error, link.address)) from None

    async def _connect(
        self, stack: AsyncExitStack, options: StartOptions, address: Address
    ) -> Link:
        frontend, words, password = self._frontend, self._words, options.password
        while True:
            if not options.own_server:
                frontend.show_status(words("connecting", address=address))
            fleeting = options.solo or (self._anonymous and not options.name)
            link = Link(
                address,
                self._name,
                join=options.join(),
                password=password,
                token=None if fleeting else partial(self._profile.token, name=self._name),
                patience=_AUTOPLAY_PATIENCE if options.autoplay else math.inf,
            )
            try:
                return await stack.enter_async_context(link)
            except LinkError as error:
                problem, answer = self._explain(error, address), None
                if error.code in ("password_needed", "wrong_password") and not options.password:
                    shown = problem if password else ""
                    answer = await frontend.ask(words("ask.password"), shown, secret=True)
                    password = answer and visible(answer)
                elif error.bye and error.bye.free_name:
                    answer = await self._ask_name(problem, error.bye.free_name)
                    self._name = answer or self._name
                if answer is None:
                    raise Failure(problem) from None

    def _explain(self, error: LinkError, address: Address) -> str:
        return self._words.form(
            "failed",
            error.code,
            address=address.with_port,
            host=address.host,
            name=self._name,
            text=error,
            free=error.bye.free_name if error.bye else "",
        )
