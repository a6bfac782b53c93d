"""Reading and writing rule files, for the server and the client. docs/rules.md has the format."""

import json
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..system.files import decode
from ..text import scrub, tidy_chat
from ..views import Settings
from . import ABOUT, CHOICES, CLASSIC, PRESETS, Rules, RulesError, allowed, is_allowed, loose_toml
from .card_table import CARD_CHOICES, CARD_KEYS, LIST_KEYS, CardRule, in_words
from .spelling import choice_of, nearest, nearest_selector, plain_name, selector_of

FORMAT = 2
MAX_BYTES = 2**20
MAX_TURN_SECONDS = 3600

# What a file may say about the table besides its rules: the most, and what it is.
TABLE_SETTINGS = {
    "turn_seconds": (MAX_TURN_SECONDS, "Time to move, 0 for no limit"),
    "match_rounds": (1_000_000, "Rounds in a match, 0 for no limit"),
    "match_points": (1_000_000, "Points that end a match, 0 for no limit"),
}

MESSAGES = {
    "unreadable": "Cannot read {path}: {cause}.",
    "too_large": "{path} is too large for a rule file, which may hold 1 MiB.",
    "bad_bytes": "This line is not UTF-8 text: save the file as UTF-8.",
    "syntax": 'Expected name = value, as in wish_rank = "J" or KS = {{ draw = 5 }}.',
    "format": "This release reads formats 1 and 2, not {given}.",
    "section": "Rules are top-level keys: remove this [section] line. Only [cards] is one.",
    "set_twice": "{name} is set twice.",
    "no_such_preset": 'There is no preset "{given}". Did you mean {nearest}? There are {allowed}.',
    "no_such_rule": 'There is no house rule "{given}". Did you mean {nearest}?',
    "bad_value": '{name} cannot be "{given}": it takes {allowed}.',
    "bad_word": '{name} cannot be "{given}": it takes {allowed}. Did you mean {nearest}?',
    "card_outside": "{given} is a card: put it under a [cards] line.",
    "rule_inside": "{name} is a rule of the table: move it above the [cards] line.",
    "no_such_card": 'There is no card "{given}". Did you mean {nearest}?',
    "no_such_listed": '{name}: there is no card "{given}". Did you mean {nearest}?',
    "no_such_key": '{name}: a card has no key "{given}". Did you mean {nearest}?',
    "keys_expected": "{name} takes keys in braces, as in KS = {{ draw = 5 }}.",
    "flag_syntax": "--rule takes NAME=VALUE, and {name} takes {allowed}.",
    "unplayable": "These rules cannot be played: {cause}.",
}

_DEFAULT = Settings()


class RuleFileError(Exception):
    """`code` is a key of MESSAGES, and `values` fill it in, so that a client can word it too.

    For "unplayable", `values["cause"]` is the RulesError.
    """

    def __init__(self, code: str, **values: object) -> None:
        if "given" in values:
            values["given"] = scrub(str(values["given"]))[:40]
        self.code = code
        self.values = values
        self.path = ""
        self.line = 0

    def __str__(self) -> str:
        where = f"{self.path}, line {self.line}: " if self.line else ""
        return where + MESSAGES[self.code].format(**self.values)


@dataclass
class _Changes:
    """What a file or a flag sets, with every word in its plain form."""

    values: dict[str, Any] = field(default_factory=dict)
    cards: dict[str, dict[str, Any]] = field(default_factory=dict)
    line: int = 0

    def read(self, table: dict[str, Any]) -> None:
        for self.line, key, given in loose_toml.entries(table):
            if plain_name(key) == "cards":
                self._read_cards(given)
            elif plain_name(key) != "jokers" and selector_of(key):
                raise RuleFileError("card_outside", given=key)
            elif isinstance(given, dict):
                raise RuleFileError("section")
            else:
                name = _rule_name(key, also=("preset", "format", "cards"))
                _set_once(self.values, name, _rule_value(name, given), name)

    def _read_cards(self, table: object) -> None:
        for self.line, selector, keys in _entries_of(table, "cards"):
            is_rule = plain_name(selector) in (*ABOUT, *TABLE_SETTINGS, "preset", "format")
            if is_rule and not isinstance(keys, dict):
                raise RuleFileError("rule_inside", name=plain_name(selector))
            card = _selector(selector)
            for self.line, key, given in _entries_of(keys, card):
                self.set_card(card, key, given)

    def set_card(self, card: str, given_key: str, given: object) -> None:
        key = plain_name(given_key)
        if key in (*ABOUT, *TABLE_SETTINGS):
            raise RuleFileError("rule_inside", name=key)
        if key not in CARD_KEYS:
            near = nearest(key, CARD_KEYS)
            raise RuleFileError("no_such_key", name=card, given=given_key, nearest=near)
        name = f"{card}: {key}"
        value = (
            _listed(name, given) if key in LIST_KEYS else _choice(name, CARD_CHOICES[key], given)
        )
        _set_once(self.cards.setdefault(card, {}), key, value, name)

    def applied_to(self, settings: Settings) -> Settings:
        entries = [CardRule(card, **values) for card, values in self.cards.items()]
        values = {name: value for name, value in self.values.items() if name in ABOUT}
        rules = replace(settings.rules, cards=(*settings.rules.cards, *entries), **values)
        table = {name: value for name, value in self.values.items() if name in TABLE_SETTINGS}
        return replace(settings, rules=rules, **table)


def _entries_of(table: object, name: str) -> Iterable[tuple[int, str, Any]]:
    if not isinstance(table, dict):
        raise RuleFileError("keys_expected", name=name)
    return loose_toml.entries(table)


def _set_once(values: dict[str, Any], key: str, value: object, name: str) -> None:
    if key in values:
        raise RuleFileError("set_twice", name=name)
    values[key] = value


def _rule_name(given: str, also: Collection[str] = ()) -> str:
    known = [*ABOUT, *TABLE_SETTINGS, *also]
    if plain_name(given) not in known:
        raise RuleFileError("no_such_rule", given=given, nearest=nearest(given, known))
    return plain_name(given)


def _allowed(name: str) -> str:
    return f"0 to {TABLE_SETTINGS[name][0]}" if name in TABLE_SETTINGS else allowed(name)


def _rule_value(name: str, given: object) -> object:
    if name == "preset":
        return preset_named(given)
    if name == "format":
        if plain_name(given) not in ("1", "2"):
            raise RuleFileError("format", given=plain_name(given))
        return given
    if name in CHOICES:
        return _choice(name, CHOICES[name], given)
    value = _figure(name, given) if name in TABLE_SETTINGS else _text(name, given)
    if value is None:
        raise RuleFileError("bad_value", name=name, given=given, allowed=_allowed(name))
    return value


def _choice(name: str, choices: Sequence[Any], given: object) -> object:
    if (value := choice_of(choices, given)) is not None:
        return value
    values = {"name": name, "given": given, "allowed": in_words(choices)}
    words = in_words(choices).replace(",", "").replace(" or ", " ").split()
    if not all(word.isidentifier() for word in words):
        raise RuleFileError("bad_value", **values)
    raise RuleFileError("bad_word", **values, nearest=nearest(given, words))


def _figure(name: str, given: object) -> float | None:
    if choice_of([0], given) == 0:
        return 0
    try:
        number = float(str(given))
    except ValueError:
        return None
    if not 0 <= number <= TABLE_SETTINGS[name][0]:
        return None
    if number.is_integer():
        return int(number)
    return number if name == "turn_seconds" else None


def _text(name: str, given: object) -> str | None:
    text = tidy_chat(str(given))
    return text if not isinstance(given, list) and is_allowed(name, text) else None


def _selector(given: object) -> str:
    if selector := selector_of(given):
        return selector
    raise RuleFileError("no_such_card", given=given, nearest=nearest_selector(given))


def _listed(name: str, given: object) -> tuple[str, ...]:
    if not isinstance(given, list):
        is_empty = plain_name(given) in ("", "none", "no", "false")
        given = [] if is_empty else str(given).strip(" []").split(",")
    try:
        return tuple(_selector(item) for item in given if item != "")
    except RuleFileError as error:
        raise RuleFileError("no_such_listed", name=name, **error.values) from None


def preset_named(given: object) -> Rules:
    if plain_name(given) not in PRESETS:
        near, names = nearest(given, PRESETS), ", ".join(PRESETS)
        raise RuleFileError("no_such_preset", given=given, nearest=near, allowed=names)
    return PRESETS[plain_name(given)]


def _read_file(path: str | Path) -> _Changes:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RuleFileError("unreadable", path=path, cause=error.strerror) from None
    if len(data) > MAX_BYTES:
        raise RuleFileError("too_large", path=path)
    changes = _Changes()
    try:
        changes.read(loose_toml.parse(decode(data, errors="replace")))
    except loose_toml.NotToml as error:
        mistake = RuleFileError("bad_bytes" if error.bad_bytes else "syntax")
        mistake.path, mistake.line = str(path), error.line
        raise mistake from None
    except RuleFileError as mistake:
        mistake.path, mistake.line = str(path), changes.line
        raise
    return changes


def _read_flag(flag: str) -> _Changes:
    """Such as "hand_size=6" or "KS.draw=5"."""
    changes = _Changes()
    key, equals, given = flag.partition("=")
    card, dot, card_key = key.lower().removeprefix("cards.").rpartition(".")
    if dot:
        changes.set_card(_selector(card), card_key, given)
        return changes
    name = _rule_name(key)
    if not equals:
        raise RuleFileError("flag_syntax", name=name, allowed=_allowed(name))
    changes.values[name] = _rule_value(name, given)
    return changes


def settings_from(
    preset: str | None,
    path: str | Path | None,
    flags: Iterable[str] = (),
    base: Settings = _DEFAULT,
    on_undone: Callable[[list[str]], None] | None = None,
) -> Settings:
    """The preset, then the file's rules, then each flag. `preset` replaces the file's.

    `base` gives what none of them mentions, except that a file's rules start from classic.
    `on_undone` hears of the preset's rules that the file sets otherwise.
    """
    file, rules = _Changes(), base.rules
    if path is not None:
        file = _read_file(path)
        rules = file.values.get("preset", CLASSIC)
    if preset is not None:
        rules = preset_named(preset)
        undone = [n for n, value in rules.changes().items() if file.values.get(n, value) != value]
        if undone and on_undone:
            on_undone(undone)
    settings = replace(base, rules=rules)
    for changes in (file, *map(_read_flag, flags)):
        settings = changes.applied_to(settings)
    try:
        settings.rules.check()
    except RulesError as error:
        raise RuleFileError("unplayable", cause=error) from None
    return settings


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        keys = ", ".join(f"{_toml_key(key)} = {toml_value(held)}" for key, held in value.items())
        return f"{{ {keys} }}" if keys else "{}"
    return json.dumps(value, ensure_ascii=False)


def _toml_key(key: str) -> str:
    return json.dumps(key) if " " in key else key


def rule_file_text(settings: Settings) -> str:
    """Every rule with its comment, as a file that reads back the same."""
    rules, preset = settings.rules.values(), settings.rules.preset()
    title = f"the {preset} preset" if preset else "house rules"
    lines = [f"# Mau-Mau: {title}. Use with: maumau-server --rules FILE", f"format = {FORMAT}"]
    for name in sorted(ABOUT, key=lambda name: name != "name"):
        value, classic = rules[name], getattr(CLASSIC, name)
        note = "" if value == classic or name == "name" else f"  # classic: {toml_value(classic)}"
        lines += ["", f"# {ABOUT[name]}: {allowed(name)}", f"{name} = {toml_value(value)}{note}"]
    for name, (_, about) in TABLE_SETTINGS.items():
        lines += ["", f"# {about}", f"{name} = {toml_value(getattr(settings, name))}"]
    lines += ["", '# What cards do, as in: KS = { draw = 5, cancel = ["red 9"] }']
    lines += ['# A card is a rank, a colour and a rank, one card, or "joker". Its keys:']
    for key in CARD_KEYS:
        takes = "a list of cards" if key in LIST_KEYS else in_words(CARD_CHOICES[key])
        lines += [f"#   {key}: {takes}"]
    lines += ["[cards]"]
    lines += [f"{_toml_key(card)} = {toml_value(keys)}" for card, keys in rules["cards"].items()]
    return "\n".join(lines) + "\n"
