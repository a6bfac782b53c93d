"""The full screen from start to end: the questions on the way to a seat, then the game."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any

from prompt_toolkit.output import create_output

from maumau_protocol import Link
from maumau_protocol.link.discovery import Found, search
from maumau_protocol.system.tasks import start_task

from ..start.connect import Frontend, Quit
from ..start.options import StartOptions
from ..state.session import Session
from ..storage.profile import Profile
from ..text.words import Words
from ..tui.dialogs import Choice, Question
from ..tui.keyboard import terminal_input
from ..tui.terminal import Terminal
from .controller import Controller
from .start import ServerList
from .style import looks


class Decision(Choice):
    """A question that the program waits on. Putting it away means no."""

    stays = True

    def __init__(self, ui: Controller, question: str) -> None:
        self.answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        answers = {"yes": lambda: self._decide(True), "no": lambda: None}
        super().__init__(ui, question, ui.answer_keys(answers))

    def _decide(self, yes: bool) -> None:
        if not self.answer.done():
            self.answer.set_result(yes)

    def close(self) -> None:
        super().close()
        self.answer.get_loop().call_soon(self._decide, False)  # After a yes, if that closed it.


class FullScreen:
    def __init__(self, profile: Profile, words: Words) -> None:
        output = create_output()
        self._exit: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._ring = output.bell
        self._ui = Controller(profile, words, output.bell, self.exit)
        self._terminal = Terminal(
            self._ui,
            lambda: looks(words.ascii, profile.preferences.four_colours),
            terminal_input(),
            output,
            self.exit,
        )
        self.seat_kept = False

    def exit(self, give_up_seat: bool = False) -> None:
        if not self._exit.done():
            self._exit.set_result(give_up_seat)

    async def run(self, game: Coroutine[Any, Any, None]) -> None:
        """Until the game ends or the player quits. The terminal is restored before it returns."""
        playing = asyncio.create_task(game)
        try:
            with self._terminal.showing():
                ways_out: list[asyncio.Future[Any]] = [playing, self._exit]
                await asyncio.wait(ways_out, return_when=asyncio.FIRST_COMPLETED)
                if self._exit.done() and self._ui.begun:
                    await self._leave(self._ui.session, give_up_seat=self._exit.result())
        finally:
            playing.cancel()
            await asyncio.wait([playing])
        if not playing.cancelled():
            playing.result()

    async def _leave(self, session: Session, give_up_seat: bool) -> None:
        if give_up_seat:
            await session.say_goodbye()
        else:
            self.seat_kept = session.model.seat is not None and not session.runs_server

    # What `connect` asks of a frontend

    def show_status(self, text: str) -> None:
        self._ui.start_screen.status = text
        self._terminal.redraw()

    def tell(self, text: str) -> None:
        self._ui.tell(text, "loud")
        self._terminal.redraw()

    async def confirm(self, question: str) -> bool:
        self._ui.open(decision := Decision(self._ui, question))
        self._ring()
        self.show_status("")
        try:
            return await decision.answer
        finally:
            decision.close()
            self._terminal.redraw()

    async def ask(
        self, question: str, problem: str = "", suggestion: str = "", secret: bool = False
    ) -> str:
        answers: asyncio.Queue[str | None] = asyncio.Queue()
        self._ui.open(Question(self._ui, question, answers.put_nowait, problem, suggestion, secret))
        self.show_status("")
        if (answer := await answers.get()) is None:
            raise Quit
        return answer

    async def choose_server(
        self, options: StartOptions, found: list[Found], problem: str
    ) -> StartOptions:
        chosen: asyncio.Queue[StartOptions] = asyncio.Queue()
        servers = ServerList(self._ui, options, problem, chosen.put_nowait)
        servers.found = found

        async def keep_looking() -> None:
            while True:
                self._terminal.redraw()
                await asyncio.sleep(0.5)
                servers.found = await asyncio.to_thread(search)
                if servers.untouched and not found and len(servers.found) == 1:
                    chosen.put_nowait(replace(options, address=servers.found[0].address))

        self._ui.open(servers)
        looking = start_task(keep_looking())
        try:
            return await chosen.get()
        finally:
            looking.cancel()
            servers.close()

    async def play(self, session: Session, link: Link) -> None:
        self._ui.begin(session)
        async for message in link:
            self._ui.receive(message)
            self._terminal.redraw()


async def full_screen(
    profile: Profile, words: Words, game: Callable[[Frontend], Coroutine[Any, Any, None]]
) -> None:
    screen, loop = FullScreen(profile, words), asyncio.get_running_loop()
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            loop.add_signal_handler(number, screen.exit)
    # A fault while drawing or in a key's action ends the program, on a restored terminal.
    faults: list[BaseException] = []

    def on_fault(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if (error := context.get("exception")) and not isinstance(error, OSError):
            faults.append(error)
            screen.exit()

    loop.set_exception_handler(on_fault)
    await screen.run(game(screen))
    if faults:
        raise faults[0]
    if screen.seat_kept:
        with suppress(OSError):  # The window may have been closed.
            print(words("seat_kept"), flush=True)
