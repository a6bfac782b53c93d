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
from maumau_protocol.text import MAX_NAME, is_name, scrub, tidy

from .own_server import own_server
from .plan import Failure, Plan
from .profile import Profile
from .session import Session
from .words import Words

_AUTOPLAY_PATIENCE = 120


class Front(Protocol):
    """The full screen, line mode or autoplay."""

    def show_status(self, text: str) -> None: ...

    async def ask(
        self, question: str, problem: str = "", suggestion: str = "", secret: bool = False
    ) -> str | None:
        """None if there is nobody to ask."""

    async def choose_server(self, plan: Plan, found: list[Found], problem: str) -> Plan: ...

    async def play(self, session: Session, link: Link) -> None: ...


class Quit(Exception):
    """The player has backed out before sitting down."""


def parse_address(words: Words, text: str) -> Address:
    try:
        return Address.parse(text)
    except ValueError as error:
        raise Failure(words(str(error), text=scrub(text))) from None


class Visit:
    def __init__(self, front: Front, plan: Plan, profile: Profile, words: Words) -> None:
        self._front = front
        self._plan = plan
        self._profile = profile
        self._words = words
        self._name = ""
        # These two must never take the seat, or the remembered name, of this computer's player.
        self._anonymous = plan.autoplay or plan.wall
        self._seated = False

    async def run(self) -> None:
        plan = self._plan
        self._name = plan.name or await self._default_name()
        if plan.address or plan.own_server:
            await self._go(plan)
            return
        self._front.show_status(self._words("find.looking"))
        found, problem = await asyncio.to_thread(search), ""
        while True:
            if len(found) == 1 and not problem:
                chosen = replace(plan, address=found[0].address)
            else:
                chosen = await self._front.choose_server(plan, found, problem)
            try:
                await self._go(chosen)
                return
            except Failure as failure:
                if self._seated or plan.autoplay:
                    raise
                problem = str(failure)

    async def _default_name(self) -> str:
        if self._anonymous:
            return f"{'Wall' if self._plan.wall else 'Auto'} {secrets.token_hex(3)}"
        if is_name(last := tidy(self._profile.preferences.name or "")):
            return last
        try:
            login = tidy(getpass.getuser().capitalize())[:MAX_NAME]
        except (OSError, KeyError, ImportError):
            login = ""
        return await self._ask_name("", login) or login or "Player"

    async def _ask_name(self, problem: str, suggestion: str) -> str | None:
        while True:
            answer = await self._front.ask(self._words("ask.name"), problem, suggestion)
            if answer is None or is_name(tidy(answer)):
                return answer and tidy(answer)
            problem = self._words("failed.bad_name")

    async def _go(self, plan: Plan) -> None:
        async with AsyncExitStack() as stack:
            if plan.own_server:
                self._front.show_status(self._words("starting"))
                server = own_server(plan, self._profile.folder, self._words)
                address = await stack.enter_async_context(server)
            else:
                assert plan.address
                address = plan.address
            link = await self._connect(stack, plan, address)
            self._seated = True
            if not self._anonymous:
                self._profile.remember(name=self._name)
            try:
                await self._front.play(Session(link, plan), link)
            except LinkError as error:
                raise Failure(self._explain(error, link.address)) from None

    async def _connect(self, stack: AsyncExitStack, plan: Plan, address: Address) -> Link:
        front, words, password = self._front, self._words, plan.password
        while True:
            if not plan.own_server:
                front.show_status(words("connecting", address=address))
            fleeting = plan.solo or (self._anonymous and not plan.name)
            link = Link(
                address,
                self._name,
                join=plan.join(),
                password=password,
                token=None if fleeting else partial(self._profile.token, name=self._name),
                patience=_AUTOPLAY_PATIENCE if plan.autoplay else math.inf,
            )
            try:
                return await stack.enter_async_context(link)
            except LinkError as error:
                problem, answer = self._explain(error, address), None
                if error.code in ("password_needed", "wrong_password") and not plan.password:
                    shown = problem if password else ""
                    answer = await front.ask(words("ask.password"), shown, secret=True)
                    password = answer and scrub(answer)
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
