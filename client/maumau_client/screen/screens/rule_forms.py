"""The forms for a table's settings and for a new tournament."""

from dataclasses import replace
from functools import partial
from typing import Any

from maumau_protocol import requests
from maumau_protocol.rules import CHOICES, CLASSIC, PRESETS
from maumau_protocol.views import Settings

from ...phrases import rules
from ...words import Words
from ..base import Ui
from ..widgets.form import Field, Form, attribute_field

_TURN_SECONDS = (0, 10, 15, 20, 30, 45, 60, 90, 120, 300)
_MATCHES = [(0, 0), *((n, 0) for n in (1, 2, 3, 5, 7, 10, 15, 20))]
_MATCHES += [(0, n) for n in (50, 100, 150, 200, 300, 500)]


def _preset_field(words: Words) -> Field[Any]:
    presets = [*PRESETS.values()]
    return attribute_field(words("form.preset"), "rules", presets, partial(rules.preset, words))


def _rule_field(words: Words, name: str) -> Field[Any]:
    return Field(
        words(f"rule.{name}"),
        CHOICES[name],
        lambda value: getattr(value.rules, name),
        lambda value, held: replace(value, rules=replace(value.rules, **{name: held})),
        partial(rules.value, words, name),
        usual=getattr(CLASSIC, name),
    )


def _match_length(settings: Settings) -> tuple[int, int]:
    return settings.match_rounds, settings.match_points


class SettingsForm(Form[Settings]):
    def __init__(self, ui: Ui, settings: Settings) -> None:
        super().__init__(ui, settings)
        self._before = settings

    def title(self) -> list[str]:
        return [self.words("title.settings")]

    def fields(self) -> list[Field[Settings]]:
        words = self.words
        match: Field[Settings] = Field(
            words("form.match"),
            _MATCHES,
            _match_length,
            lambda value, held: replace(value, match_rounds=held[0], match_points=held[1]),
            lambda held: rules.match_length(words, *held),
        )
        time = attribute_field(
            words("form.turn"), "turn_seconds", _TURN_SECONDS, partial(rules.turn_time, words)
        )
        return [_preset_field(words), time, match, *(_rule_field(words, name) for name in CHOICES)]

    def problem(self) -> str | None:
        return rules.impossible(self.words, self.value.rules)

    def remark(self) -> str:
        same = _match_length(self.value) == _match_length(self._before)
        return self.words("form.legend" if same else "form.new_match")

    def save(self) -> bool:
        return self.ui.send(requests.Configure(self.value))


class TournamentForm(Form[requests.OpenTournament]):
    save_label = "open_it"

    def __init__(self, ui: Ui) -> None:
        model = ui.session.model
        # The rules at hand: this table's, or else those of the lobby's first.
        listed = model.lobby.tables if model.lobby else ()
        near = model.table.settings.rules if model.table else listed[0].rules if listed else CLASSIC
        super().__init__(ui, requests.OpenTournament(near))

    def title(self) -> list[str]:
        return [self.words("title.tournament")]

    def fields(self) -> list[Field[requests.OpenTournament]]:
        words = self.words
        return [
            _preset_field(words),
            attribute_field(words("form.table_size"), "table_size", range(2, 13), str),
            attribute_field(words("form.stage_rounds"), "rounds", range(1, 21), str),
            *(_rule_field(words, name) for name in CHOICES),
        ]

    def problem(self) -> str | None:
        return rules.impossible(self.words, self.value.rules)

    def remark(self) -> str:
        return self.words("tournament.ranking")

    def save(self) -> bool:
        return self.ui.send(self.value)
