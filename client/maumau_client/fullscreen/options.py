"""The player's own preferences."""

from ..profile import FACES, Preferences
from ..text.words import LANGUAGES, language, system_language
from ..tui.form import Field, Form, attribute_field
from .base import Ui

_SWITCH = (True, False)
_CHOICES = {
    "bell": _SWITCH,
    "four_colours": _SWITCH,
    "language": (None, *LANGUAGES),
    "faces": (None, *FACES),
    "motion": _SWITCH,
}


class OptionsForm(Form[Preferences]):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui, ui.profile.preferences)

    def title(self) -> list[str]:
        return [self.words("title.options")]

    def fields(self) -> list[Field[Preferences]]:
        return [self._field(name) for name in _CHOICES]

    def _field(self, name: str) -> Field[Preferences]:
        words, choices = self.words, _CHOICES[name]
        key = {"language": "language", "faces": "own_faces"}.get(name, "value")
        return attribute_field(
            words(f"option.{name}"),
            name,
            choices,
            lambda held: language(held).name if held in LANGUAGES else words.form(key, held),
        )

    def save(self) -> bool:
        chosen = self.value
        self.ui.profile.remember(**{name: getattr(chosen, name) for name in _CHOICES})
        self.words.language = chosen.language or system_language()
        return True
