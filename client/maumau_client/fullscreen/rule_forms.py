"""The forms for a table's settings and for a new tournament."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

from maumau_protocol import requests
from maumau_protocol.rules import CHOICES, CLASSIC, Rules, RuleValue, is_allowed
from maumau_protocol.rules.rule_editing import is_playable, with_rule
from maumau_protocol.text import tidy
from maumau_protocol.views import Settings

from ..text import party, rules
from ..tui.dialogs import Choice, Question
from ..tui.form import Button, Field, Form, attribute_field
from .base import Key, Ui
from .card_editor import CardList
from .game_list import GameList, save_game

T = TypeVar("T", bound=Settings | requests.OpenTournament)

TURN_SECONDS = (0, 10, 15, 20, 30, 45, 60, 90, 120, 300)
_MATCH_ROUNDS = (0, 1, 2, 3, 5, 7, 10, 15, 20)
_MATCH_POINTS = (0, 50, 100, 150, 200, 300, 500)


def _with_rules(value: T, game: Rules) -> T:
    return cast(T, replace(cast(Any, value), rules=game))


def _is_released(name: str) -> bool:
    choices = CHOICES.get(name, ())[:2]
    return bool(choices) and all(with_rule(CLASSIC, name, held).is_released() for held in choices)


def _matters(game: Rules, name: str) -> bool:
    if name == "last_call_word" and not game.last_call:
        return False
    return game.call != "off" or name == "call" or "call" not in name


@lru_cache(maxsize=64)
def _possible(game: Rules, name: str) -> Sequence[RuleValue]:
    if name not in ("pack", "jokers", *rules.RANK_RULES):  # The others clash with nothing.
        return CHOICES[name]
    return [held for held in CHOICES[name] if is_playable(with_rule(game, name, held))]


class _RulesForm(Form[T]):
    """For a value that has `rules`."""

    def __init__(self, ui: Ui, value: T) -> None:
        super().__init__(ui, value)
        self._before: T = value

    def _settings(self) -> Settings:
        """The game as it would be saved."""
        return Settings(self.value.rules)

    def _take_game(self, game: Settings) -> None:
        self._take_rules(game.rules)
        self.list.go(1)  # Where Enter saves.

    def _take_rules(self, game: Rules) -> None:
        self.value = _with_rules(self.value, game)

    def _game_button(self) -> Button:
        def choose() -> None:
            self.ui.open(GameList(self.ui, self._settings(), self._take_game))

        return Button(self.words("form.game"), choose, rules.preset(self.words, self.value.rules))

    def _rule_lines(self) -> list[Field[T] | Button]:
        ui, words, game = self.ui, self.words, self.value.rules
        lines: list[Field[T] | Button] = []
        names = [name for name in rules.TABLE_RULES if _matters(game, name)]
        if ui.session.model.server_has("card_table"):
            special = ", ".join(rules.special_cards(words, game)) or words("rank.none")
            cards = CardList(ui, game, self._take_rules)
            lines.append(Button(words("form.cards"), partial(ui.open, cards), special))
        else:
            names = [name for name in names if _is_released(name)]
        lines += [self._rule_field(n) if n in CHOICES else self._word_button(n) for n in names]
        # Entries for cards would override these, which would then seem to do nothing.
        if not game.cards:
            lines += map(self._rule_field, rules.RANK_RULES)
        return [*lines, Button(words("form.save_game"), self._save_game)]

    def _save_game(self) -> None:
        def take_name(name: str) -> None:
            if self.ui.session.can_play(named := replace(self.value.rules, name=name)):
                self._take_rules(named)

        save_game(self.ui, self._settings(), take_name)

    def _rule_field(self, name: str) -> Field[T]:
        return Field(
            self.words(f"rule.{name}"),
            _possible(self.value.rules, name),
            lambda value: getattr(value.rules, name),
            lambda value, held: _with_rules(value, with_rule(value.rules, name, held)),
            partial(rules.value, self.words, name),
            usual=getattr(self._before.rules, name),
        )

    def _word_button(self, name: str) -> Button:
        label, held = self.words(f"rule.{name}"), getattr(self.value.rules, name)

        def answered(text: str | None) -> None:
            if text and is_allowed(name, tidy(text)):
                self._take_rules(with_rule(self.value.rules, name, tidy(text)))

        def ask() -> None:
            self.ui.open(Question(self.ui, label, answered, suggestion=held, limit=20))

        return Button(label, ask, held)

    def keys(self) -> list[Key]:
        # On a button Enter is taken, so saving needs a key of its own.
        usual = super().keys()
        return [key if key.name else key._replace(name="s") for key in usual]

    def back_keys(self, *others: str) -> list[Key]:
        return [key._replace(action=self._leave) for key in super().back_keys(*others)]

    def _leave(self) -> None:
        if self.value == self._before:
            self.close()
            return
        answers = [Key("s", self.submit, self.save_label), Key("x", self.close, "discard")]
        self.ui.open(Choice(self.ui, self.words("form.unsaved"), answers))

    def problem(self) -> str | None:
        return rules.impossible(self.words, self.value.rules)


class SettingsForm(_RulesForm[Settings]):
    save_label = "apply"

    def title(self) -> list[str]:
        return [self.words("title.settings")]

    def _settings(self) -> Settings:
        return self.value

    def _take_game(self, game: Settings) -> None:
        self.value = game
        super()._take_game(game)

    def fields(self) -> list[Field[Settings] | Button]:
        words = self.words

        def figure(name: str, usual: Sequence[float], show: Any) -> Field[Settings]:
            choices = sorted({*usual, getattr(self._before, name), getattr(self.value, name)})
            return attribute_field(words(f"form.{name}"), name, choices, show)

        return [
            self._game_button(),
            figure("turn_seconds", TURN_SECONDS, partial(rules.turn_time, words)),
            figure("match_rounds", _MATCH_ROUNDS, lambda n: words.form("limit", n, count=n)),
            figure("match_points", _MATCH_POINTS, lambda n: words.form("limit", n, count=n)),
            *self._rule_lines(),
        ]

    def _changes(self) -> dict[str, Any]:
        held = {field.name: getattr(self.value, field.name) for field in fields(self.value)}
        return {name: now for name, now in held.items() if now != getattr(self._before, name)}

    def remark(self) -> str:
        if self._changes().keys() & {"match_rounds", "match_points"}:
            return self.words("form.new_match")
        return rules.about(self.words, self.value.rules)

    def save(self) -> bool:
        changes = self._changes()
        return not changes or self.ui.send(self.ui.session.adjustment(**changes))


class TournamentForm(_RulesForm[requests.OpenTournament]):
    save_label = "open_it"
    stays = True

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui, ui.session.tournament_plan())
        self.list.go(1)  # Where Enter opens it.

    def title(self) -> list[str]:
        return [self.words("title.tournament")]

    def fields(self) -> list[Field[requests.OpenTournament] | Button]:
        words = self.words
        lines: list[Field[requests.OpenTournament] | Button] = [
            self._game_button(),
            attribute_field(words("form.table_size"), "table_size", range(2, 13), str),
            attribute_field(words("form.stage_rounds"), "rounds", range(1, 21), str),
        ]
        if self.ui.session.model.server_has("league"):
            formats, show = requests.TOURNAMENT_FORMATS, partial(words.form, "format")
            lines.append(attribute_field(words("form.format"), "format", formats, show))
        if self.value.format == "league":
            levels = (None, *requests.BOT_LEVELS)
            lines += [
                attribute_field(words("form.stages"), "stages", range(1, 11), str),
                attribute_field(words("form.bots"), "bots", levels, self._bots),
            ]
        return lines + self._rule_lines()

    def _bots(self, level: str | None) -> str:
        return self.words(f"level.{level}" if level else "value.False")

    def remark(self) -> str:
        return party.ranking(self.words, self.value.format, self.value.rules)

    def save(self) -> bool:
        league = self.value.format == "league"
        return self.ui.send(self.value if league else replace(self.value, bots=None))
