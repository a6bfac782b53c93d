"""The chat line. It belongs to no screen, so nothing that happens in the game can close it."""

from functools import partial

from maumau_protocol import Offline, events, replies, requests
from maumau_protocol.text import MAX_CHAT

from ..actions.table import offered, perform
from ..tui.canvas import Canvas
from ..tui.layer import Key
from ..tui.text_field import TextField
from .base import Screen, Ui


class ChatLine(Screen):
    field: TextField

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self.field = TextField(MAX_CHAT)
        self.is_open = False
        self._unconfirmed = ""  # Sent, but not yet seen to arrive.

    def close(self) -> None:
        self.is_open = False

    def keys(self) -> list[Key]:
        keys = [Key("enter", self._send, "send"), Key("escape", self.close, "keep_text", "Esc")]
        if offered(self.ui.session, ["call"]):  # M would be a letter here.
            keys.append(Key("tab", partial(perform, self.ui, "call"), "call"))
        return keys

    def _send(self) -> None:
        if text := self.field.text.strip():
            perform(self.ui, "talk", text)
        self._unconfirmed = text
        self.field.set("")
        self.close()

    def received(self, message: replies.Reply | Offline) -> None:
        """A line that did not arrive comes back into the field."""
        news = message.events if isinstance(message, replies.Update) else [message]
        refused = isinstance(message, replies.Refused) and message.request == requests.Say.tag
        if any(isinstance(said, events.Said) and said.name == self.model.name for said in news):
            if self.field.text == self._unconfirmed and not self.is_open:  # It arrived after all.
                self.field.set("")
            self._unconfirmed = ""
        elif (refused or isinstance(message, Offline)) and not self.field.text:
            self.field.set(self._unconfirmed)

    def draw(self, canvas: Canvas) -> None:
        canvas.put(0, 0, " " * canvas.width)
        self.field.draw(canvas.area(canvas.put(0, 0, self.words("chat.prompt"), "strong") + 1, 0))
