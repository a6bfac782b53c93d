"""Forms, in which each line steps through its choices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from maumau_protocol import requests
from maumau_protocol.rules import CHOICES, CLASSIC, PRESETS
from maumau_protocol.views import Settings

from ..phrases import rules
from ..profile import Preferences
from ..words import LANGUAGES, Words
from .base import Cursor, Key, Screen
from .canvas import Canvas

if TYPE_CHECKING:
    from .ui import Ui

T = TypeVar("T", Settings, requests.OpenTournament, Preferences)

_TURN_SECONDS = (0, 10, 15, 20, 30, 45, 60, 90, 120, 300)
_MATCHES = [(0, 0), *((n, 0) for n in (1, 2, 3, 5, 7, 10, 15, 20))]
_MATCHES += [(0, n) for n in (50, 100, 150, 200, 300, 500)]


@dataclass
class Field(Generic[T]):
    label: str
    choices: Sequence[Any]
    get: Callable[[T], Any]
    set: Callable[[T, Any], T]
    show: Callable[[Any], str]
    usual: Any = None  # Any other value is marked.


class Form(Screen, Generic[T]):
    def __init__(
        self,
        ui: Ui,
        title: str,
        value: T,
        fields: list[Field[T]],
        save: Callable[[T], object],
        remark: Callable[[T], str] = lambda value: "",
        label: str = "save",
    ) -> None:
        super().__init__(ui)
        self._title = title
        self._label = label
        self._value: T = value
        self._fields: list[Field[T]] = fields
        self._save: Callable[[T], object] = save
        self._remark: Callable[[T], str] = remark
        self._cursor = Cursor()

    def title(self) -> list[str]:
        return [self.words(self._title)]

    def keys(self) -> list[Key]:
        index = self._cursor.fit(len(self._fields))
        return [
            *self._cursor.keys(),
            Key("left", partial(self._change, index, -1), "change", "←→"),
            Key("right", partial(self._change, index, 1)),
            Key(" ", partial(self._change, index, 1)),
            Key("enter", self._submit, self._label),
            *self.back_keys(),
        ]

    def _change(self, index: int, step: int) -> None:
        self._cursor.go(index)
        field = self._fields[index]
        held, choices = field.get(self._value), field.choices
        at = choices.index(held) + step if held in choices else 0
        self._value = field.set(self._value, choices[at % len(choices)])

    def _problem(self) -> str | None:
        value = self._value
        return None if isinstance(value, Preferences) else rules.impossible(self.words, value.rules)

    def _submit(self) -> None:
        if problem := self._problem():
            self.ui.notify(problem)
        elif self._save(self._value) is not False:
            self.close()

    def draw(self, canvas: Canvas) -> None:
        body, x = canvas.area(0, 0, height=canvas.height - 1), min(36, canvas.width * 3 // 5)
        for y, index in self._cursor.rows(body, len(self._fields)):
            field, chosen = self._fields[index], index == self._cursor.index
            held = field.get(self._value)
            body.area(0, y, x - 1).put(0, 0, f"{'▶' if chosen else ' '} {field.label}")
            text = f"‹ {field.show(held)} ›" if chosen else f"  {field.show(held)}"
            end = body.put(x, y, text, "banner" * chosen)
            if field.usual not in (None, held):
                body.put(end + 1, y, "*", "loud")
            body.on_click(0, y, x, 1, partial(self._cursor.go, index))
            body.on_click(x, y, 2, 1, partial(self._change, index, -1))
            body.on_click(x + 2, y, end - x, 1, partial(self._change, index, 1))
        problem = self._problem()
        remark = problem or self._remark(self._value)
        canvas.put(0, canvas.height - 1, remark, "alert" if problem else "faint")


def _plain(label: str, name: str, choices: Sequence[Any], show: Callable[[Any], str]) -> Field[Any]:
    return Field(
        label,
        choices,
        lambda value: getattr(value, name),
        lambda value, held: replace(value, **{name: held}),
        show,
    )


def _preset_field(words: Words) -> Field[Any]:
    return _plain(words("form.preset"), "rules", [*PRESETS.values()], partial(rules.preset, words))


def _rule_field(words: Words, name: str) -> Field[Any]:
    return Field(
        words(f"rule.{name}"),
        CHOICES[name],
        lambda value: getattr(value.rules, name),
        lambda value, held: replace(value, rules=replace(value.rules, **{name: held})),
        partial(rules.value, words, name),
        usual=getattr(CLASSIC, name),
    )


def settings_form(ui: Ui, settings: Settings) -> Screen:
    words = ui.words
    match: Field[Settings] = Field(
        words("form.match"),
        _MATCHES,
        lambda value: (value.match_rounds, value.match_points),
        lambda value, held: replace(value, match_rounds=held[0], match_points=held[1]),
        lambda held: rules.match_length(words, *held),
    )
    time = _plain(
        words("form.turn"), "turn_seconds", _TURN_SECONDS, partial(rules.turn_time, words)
    )
    return Form(
        ui,
        "title.settings",
        settings,
        [_preset_field(words), time, match, *(_rule_field(words, name) for name in CHOICES)],
        lambda value: ui.send(requests.Configure(value)),
        lambda value: words(
            "form.legend" if match.get(value) == match.get(settings) else "form.new_match"
        ),
    )


def tournament_form(ui: Ui) -> Screen:
    words = ui.words
    fields = [
        _preset_field(words),
        _plain(words("form.table_size"), "table_size", range(2, 13), str),
        _plain(words("form.stage_rounds"), "rounds", range(1, 21), str),
        *(_rule_field(words, name) for name in CHOICES),
    ]
    model, ranking = ui.session.model, words("tournament.ranking")
    # The rules at hand: this table's, or else those of the lobby's first.
    listed = model.lobby.tables if model.lobby else ()
    near = model.table.settings.rules if model.table else listed[0].rules if listed else CLASSIC
    options = requests.OpenTournament(near)
    return Form(ui, "title.tournament", options, fields, ui.send, lambda value: ranking, "open_it")


def options_form(ui: Ui) -> Screen:
    words = ui.words
    yes_or_no = partial(rules.value, words, "")
    fields = [
        _plain(words("option.bell"), "bell", (True, False), yes_or_no),
        _plain(words("option.four_colours"), "four_colours", (True, False), yes_or_no),
        _plain(
            words("option.language"),
            "language",
            (None, *LANGUAGES),
            lambda held: words.form("language", held),
        ),
    ]
    return Form(ui, "title.options", ui.profile.preferences, fields, ui.set_preferences)
