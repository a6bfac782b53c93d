"""A layer is a screen or a dialog: it has keys, and draws itself without changing anything."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from .canvas import Action, Canvas
from .text_field import TextField


class Key(NamedTuple):
    """A key with a `label`, which names the text "key.LABEL", is in the help.

    If `listed`, it is also in the footer, as `cap` or else by its name.
    """

    name: str
    action: Action
    label: str = ""
    cap: str = ""
    listed: bool = True


class Window(Protocol):
    """What holds the layers."""

    @property
    def words(self) -> Callable[[str], str]: ...

    def open(self, layer: "Layer") -> None: ...

    def close(self, layer: "Layer") -> None: ...

    def scroll(self, rows: int) -> None: ...


class Layer:
    covers = True  # A dialog does not: it is drawn over what lies beneath.
    stays = False  # It is not closed to make way for news.
    field: TextField | None = None  # It gets pasted text, and every key that `keys` lacks.

    def __init__(self, window: Window) -> None:
        self.window = window

    def title(self) -> list[str]:
        return []

    def keys(self) -> list[Key]:
        return []

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def tick(self) -> None:
        """Called before each painting, for what changes with time."""

    def press(self, name: str) -> bool:
        """False if the key means nothing here."""
        if key := next((key for key in self.keys() if key.name == name.lower()), None):
            key.action()
        elif self.field and name != "tab":
            self.field.press(name)
        else:
            return False
        return True

    def close(self) -> None:
        self.window.close(self)

    def back_keys(self, *others: str) -> list[Key]:
        """Esc closes this layer, and so do the others."""
        return [Key("escape", self.close, "back", "Esc"), *(Key(n, self.close) for n in others)]
