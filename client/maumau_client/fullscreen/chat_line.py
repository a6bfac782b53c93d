"""The chat line. It belongs to no screen, so nothing that happens in the game can close it."""

from maumau_protocol import Offline, events, replies, requests
from maumau_protocol.text import MAX_CHAT

from ..model import Entry
from ..tui.canvas import Canvas
from ..tui.text_field import TextField
from .base import Key, Screen, Ui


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
        if self.model.hand:
            keys.append(Key("tab", self.ui.session.call, "call"))
        return keys

    def _send(self) -> None:
        text = self.field.text.strip()
        if not text or self.ui.send(requests.Say(text)):
            self._unconfirmed = text
            self.field.set("")
            self.close()

    def follow(self, message: replies.Reply | Offline, entries: list[Entry]) -> None:
        """A line that did not arrive comes back into the field."""
        said = [entry.what for entry in entries if isinstance(entry.what, events.Said)]
        if any(line.name == self.model.name for line in said):
            self._unconfirmed = ""
        elif isinstance(message, replies.Refused | Offline) and not self.field.text:
            self.field.set(self._unconfirmed)
            self._unconfirmed = ""

    def draw(self, canvas: Canvas) -> None:
        canvas.put(0, 0, " " * canvas.width)
        self.field.draw(canvas.area(canvas.put(0, 0, self.words("chat.prompt"), "strong") + 1, 0))
