"""The menu behind Tab: what matters now, and the rest under headings."""

from collections.abc import Iterable
from functools import partial

from ..actions.action import Action
from ..actions.table import GROUPS
from ..tui.dialogs import Menu
from ..tui.layer import Key
from ..tui.lists import Item
from .base import Screen
from .frame import cap_of

_LAST = ("help", "quit")
_FEW = 8  # So many actions need no headings.


class ActionMenu(Menu):
    """With a `group`, the actions under that heading."""

    def __init__(self, screen: Screen, group: str | None = None) -> None:
        self._screen = screen
        self._group = group
        heading = screen.words(f"group.{group}" if group else "title.menu")
        super().__init__(screen.ui, heading, self._lines)

    def _item(self, key: Key) -> Item:
        words = self._screen.words
        cells = [[("", words(f"key.{key.label}"))], [("faint", cap_of(words, key))]]
        return Item(cells, key.action, identity=key.label)

    def _items_for(self, actions: Iterable[Action]) -> list[Item]:
        return [self._item(self._screen.ui.key_for(action)) for action in actions]

    def _lines(self) -> list[Item]:
        screen, ui = self._screen, self._screen.ui
        offered = [action for action in screen.offered() if action.in_menu]
        if "organise" in (action.name for action in offered):
            # An organiser has one pause, which is for everyone.
            offered = [action for action in offered if action.name != "pause"]
        if self._group:
            return self._items_for(action for action in offered if action in GROUPS[self._group])
        keys = screen.keys()
        own = (k for k in keys if k.label and k.cap in ("", "Esc") and k.name != "enter")
        items = list(map(self._item, own))
        if len(offered) <= _FEW:
            return items + self._items_for(offered)
        first, *headed = GROUPS
        top = [a for a in offered if a.now(ui.session) or a in GROUPS[first]]
        items += self._items_for(action for action in top if action.name not in _LAST)
        for group in headed:
            if any(action in GROUPS[group] and action not in top for action in offered):
                submenu = partial(open_menu, screen, group)
                items.append(Item([f"{screen.words(f'group.{group}')}…"], submenu))
        return items + self._items_for(action for action in top if action.name in _LAST)

    def press(self, name: str) -> bool:
        """The keys that the menu names work in it too."""
        if super().press(name):
            return True
        screen = self._screen
        in_menu = (action for action in screen.offered() if action.in_menu)
        for key in (*screen.keys(), *map(screen.ui.key_for, in_menu)):
            if key.label and key.name == name.lower():
                self.closing(partial(screen.ui.press, name))()
                return True
        return False


def open_menu(screen: Screen, group: str | None = None) -> None:
    screen.ui.open(ActionMenu(screen, group))
