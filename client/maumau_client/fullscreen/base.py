"""What every screen and dialog has in common, and what it may ask of the rest."""

import math
from typing import NamedTuple, Protocol

from maumau_protocol import replies, requests

from ..model import Model
from ..profile import Profile
from ..session import Session
from ..text.words import Words
from ..tui.canvas import Action, Canvas
from ..tui.text_field import TextField


class Key(NamedTuple):
    """Something that the player can do.

    With a `label`, which names the text "key.LABEL", it is in the menu, and if `listed` also at
    the foot of the screen, as `cap` or else its name. With no `name` it is only in the menu.
    """

    name: str
    action: Action
    label: str = ""
    cap: str = ""
    listed: bool = True

    @property
    def in_menu(self) -> bool:
        """Every keyboard has arrows and Enter."""
        return bool(self.label) and self.name not in ("up", "down", "left", "right", "enter")


class Ui(Protocol):
    """The controller, as the screens see it."""

    profile: Profile
    words: Words

    @property
    def session(self) -> Session: ...

    def open(self, screen: "Screen") -> None: ...

    def close(self, screen: "Screen") -> None: ...

    def notify(self, text: str, style: str = "alert", seconds: float = math.inf) -> None:
        """A line at the foot of the screen, until the next key at the latest."""

    def redraw_in(self, seconds: float) -> None:
        """Call this while drawing something that changes with time."""

    def send(self, request: requests.Request) -> bool:
        """If the link is down, the player is told and the result is False."""

    def start_chat(self) -> None: ...

    def quit(self) -> None: ...


class Screen:
    covers = True  # A dialog does not: it is drawn over what lies beneath.
    stays = False  # A deal does not close it, or keys that were meant for it would be moves.
    steady = False  # Its keys keep to one row where they can, so that nothing above them jumps.
    field: TextField | None = None  # It gets pasted text, and every key that `keys` lacks.

    def __init__(self, ui: Ui) -> None:
        self.ui = ui
        self.words = ui.words

    @property
    def model(self) -> Model:
        return self.ui.session.model

    def title(self) -> list[str]:
        return []

    def keys(self) -> list[Key]:
        return []

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def press(self, name: str) -> bool:
        """False if the key means nothing here."""
        if key := next((key for key in self.keys() if key.name == name.lower()), None):
            key.action()
        elif self.field and name != "tab":
            self.field.press(name)
        else:
            return False
        return True

    def scroll(self, lines: int) -> None:
        """The mouse wheel."""
        self.press("up" if lines < 0 else "down")

    def received(self, message: replies.Reply) -> None:
        pass

    def went_offline(self) -> None:
        pass

    def close(self) -> None:
        self.ui.close(self)

    def back_keys(self, *others: str) -> list[Key]:
        """Esc closes this screen, and so do Q and the others."""
        unlisted = [Key(name, self.close) for name in ("q", *others)]
        return [Key("escape", self.close, "back", "Esc"), *unlisted]
