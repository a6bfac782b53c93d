"""Reading and writing rule files, for the server and the client. docs/rules.md has the format."""

import json
import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from ..cards import Card, cards_in
from ..system.files import decode
from ..text import scrub, tidy_chat
from ..views import Settings
from . import (
    ABOUT,
    CHOICES,
    CLASSIC,
    PRESETS,
    TABLE_SETTINGS,
    Rules,
    RulesError,
    allowed,
    idle_rules,
    is_allowed,
    loose_toml,
)
from .card_table import (
    CARD_CHOICES,
    CARD_KEYS,
    LIST_KEYS,
    CardEffect,
    CardRule,
    cards_of,
    in_words,
    selectors_for,
)
from .spelling import (
    YES,
    choice_of,
    group_of,
    meant,
    meant_selector,
    parts_of,
    plain_name,
    plural_rank,
    selector_of,
)

FORMAT = 3
MAX_BYTES = 2**20

MESSAGES = {
    "unreadable": "Cannot read {path}: {cause}.",
    "too_large": "{path} is too large for a rule file, which may hold 1 MiB.",
    "bad_bytes": "This line is not UTF-8 text: save the file as UTF-8.",
    "syntax": 'Expected name = value, as in wish_rank = "J" or KS = {{ draw = 5 }}.',
    "format": "This release reads formats 1 to 3, not {given}.",
    "section": "Rules are top-level keys: remove this [section] line. Only [cards] is one.",
    "set_twice": "{name} is set twice.",
    "no_such_preset": 'There is no preset "{given}". There are {allowed}.',
    "no_such_rule": 'There is no house rule "{given}": "maumau-server rules" lists them all.',
    "bad_value": '{name} cannot be "{given}": it takes {allowed}.',
    "unclear_number": '{name}: "{given}" could mean {first} or {second}. Write one of those.',
    "write_instead": '{name} cannot be "{given}". Write instead: {instead}',
    "card_outside": "{given} is a card: put it under a [cards] line.",
    "rule_inside": "{name} is a rule of the table: move it above the [cards] line.",
    "no_such_card": 'There is no card "{given}". Cards are named as in 7, red J, KS, joker, '
    "spades, 2-10 or all.",
    "no_such_listed": '{name}: there is no card "{given}". It takes a list, as in ["7", "red J"].',
    "unclear_card": '"{given}" could mean every {rank} or the {rank} of spades: '
    "write {rank} or {rank}S.",
    "no_such_key": '{name}: a card has no key "{given}". It has {allowed}.',
    "keys_expected": "{name} takes keys in braces, as in KS = {{ draw = 5 }}.",
    "flag_syntax": "--rule takes NAME=VALUE, and {name} takes {allowed}.",
    "idle": "{name} does nothing in this game, whose cards have entries of their own. "
    "Write instead: {instead}",
    "idle_key": "{name} does nothing, as it is about the card's own draw or skip. "
    'To let other cards answer a 7, list them there, as in 7 = {{ cancel = ["J"] }}.',
    "idle_without": "{name} does nothing without {instead}.",
    "unplayable": "These rules cannot be played: {cause}.",
    "inherited": "These rules cannot be played: {cause}. Its {key} comes from the preset {preset}: "
    'add {instead} to its entry, or start from preset = "blank".',
}

_DEFAULT = Settings()


class RuleFileError(Exception):
    """`code` is a key of MESSAGES, and `values` fill it in, so that a client can word it too.

    `values["cause"]` may be a RulesError, and `nearest` is the word that was probably meant.
    """

    def __init__(self, code: str, nearest: str | None = None, **values: object) -> None:
        if "given" in values:
            values["given"] = scrub(str(values["given"]))[:40]
        self.code = code
        self.values = values
        self.nearest = nearest
        self.path = ""
        self.line = 0

    def __str__(self) -> str:
        where = f"{self.path}, line {self.line}: " if self.line else ""
        guess = f" Did you mean {self.nearest}?" if self.nearest else ""
        return where + MESSAGES[self.code].format(**self.values) + guess


class _Cards(NamedTuple):
    """The cards that a key or a list names. Unlike a selector, a group may exceed the pack."""

    selectors: tuple[str, ...]
    groups: tuple[frozenset[Card], ...]

    def within(self, pack: Collection[Card]) -> tuple[str, ...]:
        groups = (group.intersection(pack) or group for group in self.groups)
        return (*self.selectors, *(each for group in groups for each in selectors_for(group)))


@dataclass
class _Changes:
    """What a file or a flag sets, with every word in its plain form."""

    path: str = ""  # Empty for a flag.
    values: dict[str, Any] = field(default_factory=dict)
    cards: dict[_Cards, dict[str, Any]] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)  # Where each rule and card key is set.
    line: int = 0  # The one being read.

    def read(self, table: dict[str, Any]) -> None:
        for self.line, key, given in loose_toml.entries(table):
            if plain_name(key) == "cards":
                self._read_cards(given)
            elif plain_name(key) != "jokers" and (selector_of(key) or group_of(key)):
                raise RuleFileError("card_outside", given=key)
            elif isinstance(given, dict):
                raise RuleFileError("section")
            else:
                name = _rule_name(key, also=("preset", "format", "cards"))
                _set_once(self.values, name, _rule_value(name, given), name)
                self.lines[name] = self.line

    def _read_cards(self, table: object) -> None:
        for self.line, written, keys in _entries_of(table, "cards"):
            is_rule = plain_name(written) in (*ABOUT, *TABLE_SETTINGS, "preset", "format")
            if is_rule and not isinstance(keys, dict):
                raise RuleFileError("rule_inside", name=plain_name(written))
            cards = _cards(parts_of(written) or [written])
            label = selector_of(written) or scrub(written)[:40]
            for self.line, key, given in _entries_of(keys, label):
                self.set_card(cards, label, key, given)

    def set_card(self, cards: _Cards, label: str, given_key: str, given: object) -> None:
        key = plain_name(given_key)
        if key in (*ABOUT, *TABLE_SETTINGS):
            raise RuleFileError("rule_inside", name=key)
        if key not in CARD_KEYS:
            near, keys = meant(key, CARD_KEYS), ", ".join(CARD_KEYS)
            raise RuleFileError("no_such_key", near, name=label, given=given_key, allowed=keys)
        name = f"{label}: {key}"
        self.lines[name] = self.line
        _set_once(self.cards.setdefault(cards, {}), key, _card_value(cards, name, key, given), name)

    def with_rules(self, settings: Settings) -> Settings:
        rules = {name: value for name, value in self.values.items() if name in ABOUT}
        table = {name: value for name, value in self.values.items() if name in TABLE_SETTINGS}
        return replace(settings, rules=replace(settings.rules, **rules), **table)

    def entries(self, pack: Collection[Card]) -> Iterator[CardRule]:
        """Where entries overlap, the one with fewer cards wins."""
        named = [(cards.within(pack), keys) for cards, keys in self.cards.items()]
        # Single selectors override each other by themselves, and stay as they are written.
        is_simple = all(len(selectors) == 1 for selectors, _ in named)
        settled: dict[tuple[str, Card], tuple[int, object]] = {}
        for selectors, keys in sorted(named, key=lambda entry: len(cards_of(*entry[0]))):
            cards = cards_of(*selectors)
            for key, given in keys.items():
                value = given.within(pack) if key in LIST_KEYS else given
                left = [card for card in cards if (key, card) not in settled]
                for card in sorted(cards):
                    width, held = settled.setdefault((key, card), (len(cards), value))
                    if width == len(cards) and held != value:
                        raise RuleFileError("set_twice", name=f"{card}: {key}")
                for selector in selectors if is_simple else selectors_for(left):
                    yield CardRule(selector, **{key: value})

    def mistake(self, name: str, code: str, **values: Any) -> RuleFileError:
        error = RuleFileError(code, name=name, **values)
        error.path, error.line = self.path, self.lines.get(name, 0)
        return error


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
        raise RuleFileError("no_such_rule", meant(given, known), given=given)
    return plain_name(given)


def _allowed(name: str) -> str:
    return f"0 to {TABLE_SETTINGS[name][0]}" if name in TABLE_SETTINGS else allowed(name)


def _rule_value(name: str, given: object) -> object:
    if name == "preset":
        return preset_name(given)
    if name == "format":
        if (number := choice_of(range(1, FORMAT + 1), given)) is None:
            raise RuleFileError("format", given=plain_name(given))
        return number
    if name == "pack" and (instead := _pack_and_jokers(given)):
        raise RuleFileError("write_instead", name=name, given=given, instead=instead)
    if name in CHOICES:
        return _choice(name, CHOICES[name], given)
    value = _figure(name, given) if name in TABLE_SETTINGS else _text(name, given)
    if value is None:
        raise RuleFileError("bad_value", name=name, given=given, allowed=_allowed(name))
    return value


def _pack_and_jokers(given: object) -> str | None:
    """What to write for such as 54 or 108 cards."""
    if choice_of(CHOICES["pack"], given) is None:
        for decks, pack, jokers in product((1, 2), (52, 36, 32), range(5)):
            if plain_name(given) == str(decks * (pack + jokers)):
                return f"pack = {pack}, jokers = {jokers}" + (", decks = 2" if decks > 1 else "")
    return None


def _card_value(cards: _Cards, name: str, key: str, given: object) -> object:
    word = plain_name(given)
    if key == "wish" and word in ("rank", "value", "number"):
        instead = "wish = false, demand = true"
        raise RuleFileError("write_instead", name=name, given=given, instead=instead)
    if key not in LIST_KEYS:
        return (key == "wish" and word == "suit") or _choice(name, CARD_CHOICES[key], given)
    if key == "stack" and word in YES and word != "1":
        return cards
    if not isinstance(given, list):
        given = [] if word in ("none", "no", "false") else [str(given).strip(" []")]
    try:
        return _cards([part for item in given for part in parts_of(item)])
    except RuleFileError as error:
        if error.code == "no_such_card":
            error.code, error.values["name"] = "no_such_listed", name
        raise


def _choice(name: str, choices: Sequence[Any], given: object) -> object:
    if (value := choice_of(choices, given)) is not None:
        return value
    words = [str(choice).lower() for choice in choices]
    near = meant(given, words)
    raise RuleFileError("bad_value", near, name=name, given=given, allowed=in_words(choices))


def _figure(name: str, given: object) -> float | None:
    if choice_of([0], given) == 0:
        return 0
    if found := re.fullmatch(r"([1-9]\d{0,2})[.,](\d\d0)", str(given).strip()):
        first, second = "".join(found.groups()), f"{float('.'.join(found.groups())):g}"
        raise RuleFileError("unclear_number", name=name, given=given, first=first, second=second)
    try:
        number = float(str(given))
    except ValueError:
        return None
    if not 0 <= number <= TABLE_SETTINGS[name][0]:
        return None
    if number.is_integer():
        return int(number)
    return number if name.endswith("_seconds") else None


def _text(name: str, given: object) -> str | None:
    text = tidy_chat(toml_value(given) if isinstance(given, bool) else str(given))
    return text if not isinstance(given, list) and is_allowed(name, text) else None


def _cards(parts: Iterable[str]) -> _Cards:
    selectors, groups = [], []
    for part in dict.fromkeys(parts):
        if rank := plural_rank(part):
            raise RuleFileError("unclear_card", given=part, rank=rank)
        if selector := selector_of(part):
            selectors.append(selector)
        elif group := group_of(part):
            groups.append(group)
        else:
            raise RuleFileError("no_such_card", meant_selector(part), given=part)
    return _Cards(tuple(selectors), tuple(groups))


def preset_name(given: object) -> str:
    if plain_name(given) not in PRESETS:
        near, names = meant(given, PRESETS), ", ".join(PRESETS)
        raise RuleFileError("no_such_preset", near, given=given, allowed=names)
    return plain_name(given)


def _read_file(path: str | Path) -> _Changes:
    location = Path(os.path.expanduser(path))  # noqa: PTH111  (Path's raises on an unknown user)
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else location.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RuleFileError("unreadable", path=path, cause=error.strerror) from None
    if len(data) > MAX_BYTES:
        raise RuleFileError("too_large", path=path)
    changes = _Changes(str(path))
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
    written, dot, card_key = re.sub(r"(?i)^cards\.", "", key).rpartition(".")
    if dot:
        label = selector_of(written) or scrub(written)[:40]
        changes.set_card(_cards(parts_of(written) or [written]), label, card_key, given)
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
    file = _Changes() if path is None else _read_file(path)
    layers = [file, *map(_read_flag, flags)]
    if preset is not None:
        start = base.with_preset(preset_name(preset))
        changes = start.rules.changes().items()
        undone = [name for name, value in changes if file.values.get(name, value) != value]
        if undone and on_undone:
            on_undone(undone)
    else:
        start = base if path is None else base.with_preset(file.values.get("preset", "classic"))

    settings = _applied(layers, start)
    try:
        settings.check()
    except RulesError as error:
        raise _unplayable(error, start.rules) from None
    _refuse_idle_rules(layers, start, settings.rules)
    return settings


def _applied(layers: Sequence[_Changes], settings: Settings) -> Settings:
    for layer in layers:
        settings = layer.with_rules(settings)
    rules = settings.rules
    pack = cards_in(rules.pack, rules.jokers)
    entries = [entry for layer in layers for entry in layer.entries(pack)]
    return replace(settings, rules=replace(rules, cards=(*rules.cards, *entries)))


def _unplayable(error: RulesError, start: Rules) -> RuleFileError:
    """Of two keys that clash, one may come from the preset without the file's author knowing."""
    first, clash, _ = error.code.partition("_with_effect")
    if clash and (preset := start.preset()):
        selector, second = error.names
        for key in (first, second):
            if cards_of(selector) & set(idle_rules.cards_with(start, key)):
                instead = f"{key} = {toml_value(getattr(CardEffect(), key))}"
                return RuleFileError(
                    "inherited", cause=error, key=key, preset=preset, instead=instead
                )
    return RuleFileError("unplayable", cause=error)


def _refuse_idle_rules(layers: Sequence[_Changes], start: Settings, rules: Rules) -> None:
    """A rule that is set must take effect, or at least be true of the game."""
    file, after_file = layers[0], _applied(layers[:1], start).rules
    # A file that the program printed lists every rule, also those that its game has no use for.
    is_listing = file.values.keys() >= idle_rules.SHORTHAND.keys()
    for layer in layers[is_listing:]:
        for entry in layer.entries(rules.card_table()):
            for key in idle_rules.idle_keys(rules, entry):
                if layer is not file or key in idle_rules.idle_keys(after_file, entry):
                    raise layer.mistake(f"{entry.card}: {key}", "idle_key")
    set_last_by = {name: layer for layer in layers for name in layer.values}
    for name, layer in set_last_by.items():
        if name not in ABOUT:
            continue
        sets_call = "call" in set_last_by and (layer is file or set_last_by["call"] is not file)
        if name in idle_rules.ABOUT_CALLS and rules.call == "off" and sets_call:
            continue  # Whoever turns calls off knows that their details no longer matter.
        if layer is file and is_listing:
            is_default = file.values[name] == getattr(CLASSIC, name)
            if is_default or name.endswith("_rank") or file.values.get("format", FORMAT) < 3:
                continue
        if layer is file and not _idleness(layer, name, start.rules, after_file):
            continue  # A flag has overruled the file, which is what flags are for.
        if error := _idleness(layer, name, start.rules, rules):
            raise error


def _idleness(layer: _Changes, name: str, start: Rules, rules: Rules) -> RuleFileError | None:
    value, entries, missing = getattr(rules, name), {}, {}
    is_default = value == getattr(CLASSIC, name)
    if name.endswith("_rank") and value == "none" == getattr(start, name):
        entries = idle_rules.entries_without(rules, start, name.removesuffix("_rank"))
    elif name in idle_rules.ABOUT_CALLS and rules.call == "off":
        missing = {} if is_default else {"call": CLASSIC.call}
    elif idle_rules.is_idle(rules, name):
        entries = idle_rules.entries_instead(rules, name) if name in idle_rules.SHORTHAND else {}
        missing = {} if is_default else idle_rules.missing_for(rules, name)
    if entries:
        return layer.mistake(name, "idle", instead=_as_written(entries, as_flags=not layer.path))
    return (
        layer.mistake(name, "idle_without", instead=toml_value(missing)[2:-2]) if missing else None
    )


def _as_written(entries: dict[str, dict[str, Any]], as_flags: bool) -> str:
    if not as_flags:
        lines = (f"{_toml_key(card)} = {toml_value(keys)}" for card, keys in entries.items())
        return f"[cards] {'; '.join(lines)}"
    flags = [
        f"{card}.{key}={','.join(value) or 'none' if key in LIST_KEYS else str(value).lower()}"
        for card, keys in entries.items()
        for key, value in keys.items()
    ]
    return " ".join(f"--rule {_toml_key(flag)}" for flag in flags)


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        keys = ", ".join(f"{_toml_key(key)} = {toml_value(held)}" for key, held in value.items())
        return f"{{ {keys} }}" if keys else "{}"
    return json.dumps(value, ensure_ascii=False)


def _toml_key(key: str) -> str:
    return json.dumps(key) if " " in key else key


def rule_file_text(settings: Settings) -> str:
    """Every rule with its comment, as a file that reads back the same."""
    rules, preset = idle_rules.without_idle(settings.rules).values(), settings.rules.preset()
    title = f"the {preset} preset" if preset else "house rules"
    lines = [f"# Mau-Mau: {title}. Use with: maumau-server --rules FILE", f"format = {FORMAT}"]
    for name in sorted(ABOUT, key=lambda name: name != "name"):
        value, classic = rules[name], getattr(CLASSIC, name)
        note = "" if value == classic or name == "name" else f"  # classic: {toml_value(classic)}"
        if idle_rules.is_idle(settings.rules, name):
            note = "  # does nothing in this game"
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
