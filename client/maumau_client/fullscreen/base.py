"""What every screen has in common, and what it may ask of the controller."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import partial

from maumau_protocol import Offline, replies
from maumau_protocol.views import TableView

from ..actions.action import Action, ActionName
from ..actions.mode import Mode
from ..actions.table import ACTIONS, offered
from ..state.model import Model
from ..text import rules
from ..tui.layer import Key, Layer


class Ui(Mode):
    """The controller, as the screens see it."""

    @abstractmethod
    def open(self, layer: Layer) -> None: ...

    @abstractmethod
    def close(self, layer: Layer) -> None: ...

    @abstractmethod
    def scroll(self, rows: int) -> None: ...

    @abstractmethod
    def press(self, key: str) -> None: ...

    @abstractmethod
    def open_chat(self) -> None: ...

    @abstractmethod
    def main_screen(self) -> "Screen":
        """The lobby, the table or whatever else lies beneath all that has been opened."""

    @abstractmethod
    def keys_of(self, layer: Layer) -> list[Key]: ...

    def key_for(self, action: Action) -> Key:
        """An action without a key is only in the menu."""
        key = action.first_key
        return Key(
            name=key,
            action=partial(action.perform, self, action.all_keys.get(key, "")),
            label=action.label(self.session),
            cap=self.words("cap.space") if key == " " else action.cap,
            listed=bool(action.now(self.session)),
        )


class Screen(Layer):
    # Those of `ACTIONS` that work here, after the screen's own keys.
    actions: Iterable[ActionName] = ()
    steady = False  # Its keys keep to one row where they can, so that nothing above them jumps.

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self.ui = ui
        self.words = ui.words

    @property
    def model(self) -> Model:
        return self.ui.session.model

    def offered(self, only_now: bool = False) -> list[Action]:
        names = (n for n in self.actions if not only_now or ACTIONS[n].now(self.ui.session))
        return offered(self.ui.session, names) if self.actions else []  # There may be no session.

    def subject(self) -> str | None:
        """The chosen name, for an action's key that needs one."""
        return None

    def received(self, message: replies.Reply | Offline) -> None:
        pass

    def catch_up(self) -> None:
        """Esc has been pressed, with nothing to close."""

    def make_way(self) -> None:
        """A round has been dealt, and the player must see it."""
        self.close()

    def awaited(self, answer: type[replies.Reply]) -> str:
        """What to show in place of an answer that has not come."""
        if not self.ui.session.awaits(answer):
            return self.words("loading.refused")
        return self.words("loading" if self.model.online else "loading.offline")

    def table_title(self, table: TableView | None) -> list[str]:
        if table is None:
            return []
        words, rounds = self.words, table.settings.match_rounds
        title = [] if self.ui.session.options.solo else [table.name]
        if table.round:
            key = "title.round_of" if rounds else "title.round"
            title.append(words(key, number=table.round, rounds=rounds))
        title.append(rules.preset(words, table.settings.rules))
        if table.watchers:
            title.append(words("title.watchers", count=table.watchers))
        return title
