"""From the command line to a seat: a name, a server, a password, and what to say if it fails."""

import asyncio
import getpass
import math
import re
import secrets
import unicodedata
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Protocol

from maumau_protocol import Address, Doubt, KnownServers, Link, LinkError
from maumau_protocol.link.discovery import Found, search
from maumau_protocol.text import MAX_NAME, is_name, scrub, tidy, visible
from maumau_protocol.views import Settings

from ..failure import Failure
from ..state.session import Session
from ..storage.profile import Profile
from ..storage.saved_games import Games
from ..text.words import Words
from .options import StartOptions
from .own_role import Hosting, Player

_AUTOPLAY_PATIENCE = 120


class Frontend(Player, Protocol):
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


def move_code_in(text: str) -> str | None:
    digits = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", visible(text)))
    return digits if re.fullmatch("[0-9]{6}", digits) else None


class Connector:
    def __init__(self, options: StartOptions, profile: Profile, words: Words) -> None:
        self.parting_words = ""  # For when the terminal has been restored.
        self._options = options
        self._profile = profile
        self._words = words
        self._name = ""
        # These two must never take the seat, or the remembered name, of this computer's player.
        self._anonymous = options.autoplay or options.wall
        self._seated = False

    async def run(self, frontend: Frontend) -> None:
        self._frontend, options = frontend, self._options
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
            # A borrowed computer remembers its owner's name, not the one that the code is for.
            asked = self._options.move_code and await self._ask_name("ask.name", "", last)
            return asked or last
        try:
            login = tidy(getpass.getuser().capitalize())[:MAX_NAME]
        except (OSError, KeyError, ImportError):
            login = ""
        return await self._ask_name("ask.name", "", login) or login or "Player"

    async def _ask_name(self, question: str, problem: str, suggestion: str) -> str | None:
        while True:
            answer = await self._frontend.ask(self._words(question), problem, suggestion)
            if answer is None or is_name(tidy(answer)):
                return answer and tidy(answer)
            problem = self._words("failed.bad_name")

    async def _go(self, options: StartOptions) -> None:
        hosting = Hosting(self._frontend, self._profile.folder, self._words)
        games = None if self._anonymous else Games(self._profile.folder, self._words)
        options = replace(options, game_given=options.settings is not None)
        if games and (options.own_server or options.table) and not options.settings:
            options = _with_last_rules(options, games.last())
        async with AsyncExitStack() as links:
            try:
                address = options.address
                if options.own_server:
                    self._frontend.show_status(self._words("starting"))
                    options, address = await self._serve(hosting, options)
                assert address
                link = await self._connect(links, options, address)
                if not self._anonymous:
                    hosting.attach(link)
                    self._profile.remember(name=self._name)
                await self._play(Session(link, options, games=games, hosting=hosting), link)
            finally:
                # Before the link closes. Else guests would see the host leave, and their turn come.
                await hosting.stop()
                self.parting_words = f"{self.parting_words}\n{hosting.parting_words}".strip()

    async def _serve(self, hosting: Hosting, options: StartOptions) -> tuple[StartOptions, Address]:
        """A solo game whose folder is in use, or cannot be written, goes on unsaved."""
        if options.solo and not self._anonymous:
            with suppress(Failure):
                return options, await hosting.serve(options, self._profile.solo_folder(self._name))
        options = replace(options, unsaved=options.solo)
        return options, await hosting.serve(options, self._profile.folder)

    async def _play(self, session: Session, link: Link) -> None:
        self._seated = True
        try:
            await self._frontend.play(session, link)
        except LinkError as error:
            raise Failure(self._explain(error, link.address)) from None
        finally:
            self.parting_words = session.parting_words
            if session.options.solo and not session.options.unsaved and session.model.table:
                self.parting_words = self._words("solo.saved")

    def _link(self, options: StartOptions, address: Address) -> Link:
        fleeting = options.unsaved or (self._anonymous and not options.name)
        return Link(
            address,
            self._name,
            join=options.join(),
            password=options.password,
            token=None if fleeting else partial(self._profile.token, name=self._name),
            patience=_AUTOPLAY_PATIENCE if options.autoplay else math.inf,
            move_code=options.move_code,
            known=None if options.own_server else KnownServers(self._profile.folder),
            confirm=None if options.autoplay else partial(self._confirm, options),
        )

    async def _confirm(self, options: StartOptions, doubt: Doubt) -> bool:
        if options.solo:  # An unsaved one has started again.
            return doubt.code == "other_server"
        question = self._words(
            f"doubt.{doubt.code}",
            address=doubt.address,
            name=doubt.name,
            fingerprint=doubt.fingerprint,
            expected=doubt.expected,
        )
        return await self._frontend.confirm(question)

    async def _connect(self, links: AsyncExitStack, given: StartOptions, address: Address) -> Link:
        options = given
        while True:
            if not options.own_server:
                self._frontend.show_status(self._words("connecting", address=address))
            link = self._link(options, address)
            try:
                return await links.enter_async_context(link)
            except LinkError as error:
                problem = self._explain(error, address)
                mended = None
                if error.code in ("password_needed", "wrong_password") and not given.password:
                    mended = await self._ask_password(options, problem)
                elif error.bye and (error.bye.free_name or error.code == "wrong_code"):
                    if free := error.bye.free_name or "":
                        problem += f" {self._words('move.if_yours')}"
                    answer = await self._ask_name("ask.name_or_code", problem, free)
                    mended = self._with_name_or_code(options, answer) if answer else None
                if mended is None:
                    raise Failure(problem) from None
                options = mended

    async def _ask_password(self, options: StartOptions, problem: str) -> StartOptions | None:
        shown = problem if options.password else ""
        answer = await self._frontend.ask(self._words("ask.password"), shown, secret=True)
        return None if answer is None else replace(options, password=visible(answer))

    def _with_name_or_code(self, options: StartOptions, answer: str) -> StartOptions:
        if not (code := move_code_in(answer)):
            self._name = answer
        return replace(options, move_code=code)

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


def _with_last_rules(options: StartOptions, last: Settings | None) -> StartOptions:
    if last and options.solo:
        last = replace(last, turn_seconds=options.usual_settings.turn_seconds)
    return replace(options, settings=last)
