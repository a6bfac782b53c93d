"""The menu behind Tab: all that the screen beneath can do, for keyboards without its letters."""

from collections.abc import Callable

from maumau_protocol import replies

from ..tui.dialogs import Menu
from ..tui.lists import Item
from .base import Screen, Ui
from .frame import cap_of


class ActionMenu(Menu):
    def __init__(self, ui: Ui, screen: Screen, in_sight: Callable[[], bool]) -> None:
        super().__init__(ui, ui.words("title.menu"))
        self._screen = screen
        self._in_sight = in_sight
        self._texts = [item.text for item in self.items()]

    def items(self) -> list[Item]:
        words, keys = self.words, self._screen.keys()
        return [
            Item(words(f"key.{key.label}"), key.action, cap_of(words, key))
            for key in sorted(keys, key=lambda key: key.name.startswith("page"))
            if key.in_menu
        ]

    def received(self, message: replies.Reply) -> None:
        """The choice stays on its line while others come and go. If that goes, so does the menu."""
        before, self._texts = self._texts, [item.text for item in self.items()]
        chosen = before[self.list.fit(len(before))] if before else None
        if self._in_sight() and chosen in self._texts:
            self.list.go(self._texts.index(chosen))
        else:
            self.close()

    def press(self, name: str) -> bool:
        """The keys that the menu names work in it too."""
        if super().press(name):
            return True
        keys = self._screen.keys()
        if any(key.label and key.name == name.lower() for key in keys):
            self.close()
            return self._screen.press(name)
        return False
