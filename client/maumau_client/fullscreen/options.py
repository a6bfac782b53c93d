"""The player's own preferences. Each change counts at once."""

from functools import partial

from ..storage.profile import OPTIONS
from ..tui.form import Form, Row, choice_row
from .base import Screen, Ui


class OptionsForm(Screen, Form):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self.turn_to("", lambda: list(map(self._row, OPTIONS)))

    def title(self) -> list[str]:
        return [self.words("title.options")]

    def _row(self, name: str) -> Row:
        ui, held = self.ui, getattr(self.ui.profile.preferences, name)
        choose, show = partial(ui.set_option, name), partial(ui.words.option, name)
        return choice_row(ui.words(f"option.{name}"), OPTIONS[name], held, choose, show)
