"""Changing computers, being the standby, and the questions that come with both."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from maumau_protocol import replies, requests

from ..text import organiser
from ..tui.canvas import Canvas
from ..tui.cells import wrap
from ..tui.dialogs import Confirm, Dialog
from .base import Key, Ui
from .drawing.loader import Loader

_WIDTH = 64


class Message(Dialog):
    """Text that stays until it is put away, so that it can be copied."""

    stays = True

    def __init__(self, ui: Ui, heading: str, lines: Sequence[str] = ()) -> None:
        super().__init__(ui)
        self._heading = heading
        self._lines = lines

    def lines(self) -> Sequence[str]:
        return self._lines

    def keys(self) -> list[Key]:
        return self.back_keys("enter")

    def draw(self, canvas: Canvas) -> None:
        width = min(_WIDTH, canvas.width - 4)
        rows = [row for line in self.lines() for row in wrap(line, width)]
        box = self.box(canvas, self._heading, width, len(rows))
        for y, row in enumerate(rows):
            box.put(0, y, row)


class MoveCodeDialog(Message):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui, ui.words("title.move"))
        self._loader = Loader(ui, replies.MoveCode)
        self._loader.ask(requests.AskMoveCode())

    def received(self, message: replies.Reply) -> None:
        if self._loader.received(message) and isinstance(message, replies.MoveCode):
            address = self.ui.session.address_for_friends
            self._lines = organiser.move_code(self.words, self.model.name, message.code, address)

    def keys(self) -> list[Key]:
        return self._loader.keys() + super().keys()

    def lines(self) -> Sequence[str]:
        return self._lines or [self._loader.status()]


class Decision(Confirm):
    """A question that the program waits on. Putting it away means no."""

    stays = True

    def __init__(self, ui: Ui, question: str) -> None:
        self.answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        super().__init__(ui, question, partial(self._decide, True))

    def _decide(self, yes: bool) -> None:
        if not self.answer.done():
            self.answer.set_result(yes)

    def close(self) -> None:
        super().close()
        self.answer.get_loop().call_soon(self._decide, False)  # After a yes, if that closed it.


def standby_keys(ui: Ui) -> list[Key]:
    session, hosting = ui.session, ui.session.hosting
    if hosting and hosting.host_silent:
        question = Confirm(ui, ui.words("standby.take_over"), hosting.take_over)
        return [Key("", partial(ui.open, question), "take_over")]
    if not hosting or hosting.role != "guest" or session.model.standby:
        return []

    def offer() -> None:
        if ui.send(hosting.offer()):
            ui.notify(ui.words("standby.offered"), "good")

    return [Key("", lambda: ui.open(Confirm(ui, ui.words("standby.offer"), offer)), "standby")]


def hand_over_keys(ui: Ui, quit: Callable[[], None]) -> list[Key]:
    """One more answer for a host who is about to quit."""
    hosting = ui.session.hosting
    if not (hosting and ui.session.standby_to_hand_over_to):
        return []

    def quit_if_moved(task: asyncio.Task[bool]) -> None:
        if not task.cancelled() and task.result():
            quit()

    return [Key("h", lambda: hosting.hand_over().add_done_callback(quit_if_moved), "hand_over")]
