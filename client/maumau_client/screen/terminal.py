"""Joins the screens to a real terminal, and to the steps of a visit."""

import asyncio
import math
import signal
import sys
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import cache
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, UIContent, UIControl, Window
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType
from prompt_toolkit.styles import DynamicStyle

from maumau_protocol import Link
from maumau_protocol.discovery import Found, search

from ..connect import Frontend, Quit
from ..profile import Profile
from ..session import Session
from ..start_options import StartOptions
from ..words import Words
from .canvas import width_of
from .entrance import Finder, Question
from .style import STYLES
from .ui import Ui

_NAMES = {"c-m": "enter", "c-j": "enter", "c-h": "backspace", "c-i": "tab"}
_WHEEL = {MouseEventType.SCROLL_UP: "up", MouseEventType.SCROLL_DOWN: "down"}
_NOT_KEYS = (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent, Keys.CPRResponse, Keys.Any)


@cache
def _classes(style: str) -> str:
    return f"class:{','.join(style.split())}" if style.strip() else ""


class _Control(UIControl):
    def __init__(self, ui: Ui, redraw: Callable[[], None]) -> None:
        self._ui = ui
        self._redraw = redraw
        self._timer: asyncio.TimerHandle | None = None
        self._rows: list[StyleAndTextTuples] = []

    def is_focusable(self) -> bool:
        return True

    def create_content(self, width: int, height: int) -> UIContent:
        ui = self._ui
        rows: list[StyleAndTextTuples] = [
            [(_classes(style), text) for style, text in row]
            for row in ui.draw(width, height).rows(ui.words.ascii)
        ]
        if self._timer:
            self._timer.cancel()
        if ui.next_redraw < math.inf:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(ui.next_redraw + 0.01, self._redraw)
        self._rows = rows
        return UIContent(rows.__getitem__, len(rows), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> None:
        if mouse_event.event_type == MouseEventType.MOUSE_DOWN:
            index, y = mouse_event.position
            # prompt_toolkit counts characters, and the canvas counts cells.
            line = "".join(part[1] for row in self._rows[y : y + 1] for part in row)
            self._ui.click(width_of(line[:index]), y)
        elif key := _WHEEL.get(mouse_event.event_type):
            self._ui.press(key)


def _bindings(ui: Ui) -> KeyBindings:
    def pressed(event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        if key == Keys.BracketedPaste:
            ui.paste(event.data)
        elif key == Keys.SIGINT:
            ui.press("c-c")
        elif key == Keys.ControlL:
            event.app.renderer.clear()
        elif key != Keys.Ignore:
            name = key.value if isinstance(key, Keys) else key
            ui.press(_NAMES.get(name, name))

    bindings = KeyBindings()
    # Each by name and eagerly: the built-in bindings would swallow some, and make Escape wait.
    for key in Keys:
        if key not in _NOT_KEYS:
            bindings.add(key, eager=True)(pressed)
    bindings.add(Keys.Any)(pressed)
    return bindings


class FullScreen:
    def __init__(self, profile: Profile, words: Words) -> None:
        self._exit: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._ui = Ui(profile, words, lambda: self.app.output.bell(), self.exit)
        self._session: Session | None = None
        self.seat_kept = False
        self.app: Application[None] = Application(
            Layout(Window(_Control(self._ui, lambda: self.app.invalidate()))),
            style=DynamicStyle(lambda: STYLES[profile.preferences.four_colours]),
            include_default_pygments_style=False,
            key_bindings=_bindings(self._ui),
            full_screen=True,
            mouse_support=True,
            enable_page_navigation_bindings=False,
            min_redraw_interval=0.015,
            max_render_postpone_time=None,
        )
        self.app.ttimeoutlen = 0.03

    def exit(self, give_up_seat: bool = False) -> None:
        if not self._exit.done():
            self._exit.set_result(give_up_seat)

    async def run(self, visit: Coroutine[Any, Any, None]) -> None:
        """Until the visit ends or the player quits. The terminal is restored before it returns."""
        showing = asyncio.create_task(self.app.run_async(set_exception_handler=False))
        visiting = asyncio.create_task(visit)
        try:
            ways_out: list[asyncio.Future[Any]] = [showing, visiting, self._exit]
            await asyncio.wait(ways_out, return_when=asyncio.FIRST_COMPLETED)
            if self._exit.done() and (session := self._session):
                if self._exit.result():
                    await session.say_goodbye()
                else:
                    self.seat_kept = (
                        session.model.seat is not None and not session.options.own_server
                    )
        finally:
            visiting.cancel()
            showing.cancel()
            await asyncio.wait([showing, visiting])
        for task in (visiting, showing):
            # The terminal itself may be what has gone.
            gone = (EOFError, OSError) if task is showing else ()
            if not task.cancelled() and (error := task.exception()) and not isinstance(error, gone):
                raise error

    # The steps of a visit

    def show_status(self, text: str) -> None:
        self._ui.doorstep.status = text
        self.app.invalidate()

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
        finder = Finder(self._ui, options, problem, chosen.put_nowait)
        finder.update(found)

        async def keep_looking() -> None:
            while True:
                self.app.invalidate()
                await asyncio.sleep(0.5)
                finder.update(await asyncio.to_thread(search))
                if finder.untouched and not found and len(finder.found) == 1:
                    chosen.put_nowait(replace(options, address=finder.found[0].address))

        self._ui.open(finder)
        looking = asyncio.create_task(keep_looking())
        try:
            return await chosen.get()
        finally:
            looking.cancel()
            finder.close()

    async def play(self, session: Session, link: Link) -> None:
        self._session = session
        self._ui.begin(session)
        async for message in link:
            self._ui.receive(message)
            self.app.invalidate()


async def full_screen(
    profile: Profile, words: Words, visit: Callable[[Frontend], Coroutine[Any, Any, None]]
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
    await screen.run(visit(screen))
    if faults:
        raise faults[0]
    if screen.seat_kept:
        print(words("seat_kept"))
