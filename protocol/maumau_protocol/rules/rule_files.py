"""Reading rule files, for the server and the client. docs/rules.md has the format."""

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
    is_allowed,
    loose_toml,
    shorthand,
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
from .loose_toml import toml_key, toml_value
from .rule_editing import with_card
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
    two_readings,
)

FORMAT = 4
MAX_BYTES = 2**20

MESSAGES = {
    "unreadable": "Cannot read {path}: {cause}.",
    "too_large": "{path} is too large for a rule file, which may hold 1 MiB.",
    "bad_bytes": "This line is not UTF-8 text: save the file as UTF-8.",
    "syntax": 'Expected name = value, as in wish_rank = "J" or KS = {{ draw = 5 }}.',
    "format": "This release reads formats 1 to 4, not {given}.",
    "section": "Rules are top-level keys: remove this [section] line. Only [cards] is one.",
    "set_twice": "{name} is set twice.",
    "no_such_preset": 'There is no preset "{given}". There are {allowed}.',
    "no_such_rule": 'There is no house rule "{given}": "maumau-server rules" lists them all.',
    "bad_value": '{name} cannot be "{given}": it takes {allowed}.',
    "empty": "{path} holds no rules. Has it been saved?",
    "two_readings": '"{given}" could mean {first} or {second}. Write one of those.',
    "unclear_number": '{name}: "{given}" could mean {first} or {second}. Write one of those.',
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
    "which_cards": "{name} could mean any of this game's draw cards, which differ. "
    "Write those of these that you mean instead:\n{instead}",
    "contradiction": "{name} says one thing and the entry for {card} another: delete one of them.",
    "idle_key": "{name} does nothing, as it is about the card's own draw or skip. "
    'To let other cards answer a 7, list them there, as in 7 = {{ cancel = ["J"] }}.',
    "idle_without": "{name} does nothing without {instead}.",
    "unplayable": "These rules cannot be played: {cause}.",
    "inherited": "These rules cannot be played: {cause}. Its {key} comes from the preset {preset}: "
    'add {instead} to its entry, or start from preset = "blank".',
}

_DEFAULT = Settings()
_PACKS_WITH_JOKERS = [*product([52], range(5)), *product([36, 32], range(3))]
_ABOUT_CALLS = ("call_penalty", "call_word", "last_call", "last_call_word")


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
    implied: dict[str, Any] = field(default_factory=dict)  # As `pack = 54` implies two jokers.
    cards: dict[_Cards, dict[str, Any]] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)  # Where each rule and card key is set.
    line: int = 0  # The one being read.
    card_names: dict[str, int] = field(default_factory=dict)  # As written, each with its line.

    def read(self, table: dict[str, Any]) -> None:
        for line, key, given in loose_toml.entries(table):
            self.line = line
            if plain_name(key) == "cards":
                self._read_cards(given)
            elif plain_name(key) != "jokers" and (selector_of(key) or group_of(key)):
                raise RuleFileError("card_outside", given=key)
            elif isinstance(given, dict):
                raise RuleFileError("section")
            else:
                self.set_rule(_rule_name(key, also=("preset", "format", "cards")), given)

    def set_rule(self, name: str, given: object) -> None:
        if name == "pack" and (parts := _pack_and_jokers(given)):
            self.implied |= parts
            given = parts["pack"]
        _set_once(self.values, name, _rule_value(name, given), name)
        self.lines[name] = self.line

    def cards_named(self, parts: Sequence[str]) -> _Cards:
        self.card_names |= dict.fromkeys(parts, self.line)
        return _cards(parts)

    def _read_cards(self, table: object) -> None:
        for line, written, keys in _entries_of(table, "cards"):
            self.line = line
            is_rule = plain_name(written) in (*ABOUT, *TABLE_SETTINGS, "preset", "format")
            if is_rule and not isinstance(keys, dict):
                raise RuleFileError("rule_inside", name=plain_name(written))
            cards = self.cards_named(parts_of(written) or [written])
            label = selector_of(written) or scrub(written)[:40]
            for line, key, given in _entries_of(keys, label):
                self.line = line
                self.set_card(cards, label, key, given)

    def set_card(self, cards: _Cards, label: str, given_key: str, given: object) -> None:
        key = plain_name(given_key)
        if key in (*ABOUT, *TABLE_SETTINGS):
            raise RuleFileError("rule_inside", name=key)
        if key not in CARD_KEYS:
            near, known = meant(key, CARD_KEYS), ", ".join(CARD_KEYS)
            raise RuleFileError("no_such_key", near, name=label, given=given_key, allowed=known)
        name = f"{label}: {key}"
        self.lines[name] = self.line
        keys = self.cards.setdefault(cards, {})
        if key == "wish" and plain_name(given) in ("rank", "value", "number"):
            _set_once(keys, "demand", True, name)  # To wish a rank is to demand one.
            given = False
        _set_once(keys, key, self._card_value(cards, name, key, given), name)

    def _card_value(self, cards: _Cards, name: str, key: str, given: object) -> object:
        word = plain_name(given)
        if key == "wish" and word == "suit":
            return True
        if key not in LIST_KEYS:
            return _choice(name, CARD_CHOICES[key], given)
        if key == "stack" and word in YES and word != "1":
            return cards
        if not isinstance(given, list):
            given = [] if word in ("none", "no", "false") else [str(given).strip(" []")]
        try:
            return self.cards_named([part for item in given for part in parts_of(item)])
        except RuleFileError as error:
            if error.code == "no_such_card":
                error.code, error.values["name"] = "no_such_listed", name
            raise

    @property
    def is_listing(self) -> bool:
        """Whether this is a file that we printed, which also lists rules that its game ignores."""
        return self.values.keys() >= shorthand.SHORTHAND.keys()

    def wanted(self) -> dict[str, Any]:
        """The rules that someone has set on purpose, and that must therefore take effect."""
        rules = {name: value for name, value in self.values.items() if name in ABOUT}
        if not self.is_listing:
            return rules
        if self.values.get("format", FORMAT) < 3:  # Those list unused values of any kind.
            return {}
        changed = {name: held for name, held in rules.items() if held != getattr(CLASSIC, name)}
        return {name: held for name, held in changed.items() if not name.endswith("_rank")}

    def with_rules(self, settings: Settings) -> Settings:
        rules = self.implied | {name: value for name, value in self.values.items() if name in ABOUT}
        table = {name: value for name, value in self.values.items() if name in TABLE_SETTINGS}
        return replace(settings, rules=replace(settings.rules, **rules), **table)

    def entries(self, pack: Collection[Card]) -> Iterator[CardRule]:
        """Yield the card entries. Where two overlap, the one with fewer cards wins."""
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
    if name in CHOICES:
        return _choice(name, CHOICES[name], given)
    value = _figure(name, given) if name in TABLE_SETTINGS else _text(name, given)
    if value is None:
        raise RuleFileError("bad_value", name=name, given=given, allowed=_allowed(name))
    return value


def _pack_and_jokers(given: object) -> dict[str, int]:
    """The rules for such as 54 or 108 cards. Empty for a plain pack, and for any other number."""
    for decks, (pack, jokers) in product((1, 2), _PACKS_WITH_JOKERS):
        if plain_name(given) == str(decks * (pack + jokers)) and (jokers or decks > 1):
            return {"pack": pack, "jokers": jokers} | ({"decks": decks} if decks > 1 else {})
    return {}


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
    if not (changes.values or changes.cards):
        raise RuleFileError("empty", path=path)
    return changes


def _read_flag(flag: str) -> _Changes:
    """Read one --rule flag, such as "hand_size=6" or "KS.draw=5"."""
    changes = _Changes()
    key, equals, given = flag.partition("=")
    written, dot, card_key = re.sub(r"(?i)^cards\.", "", key).rpartition(".")
    if dot:
        label = selector_of(written) or scrub(written)[:40]
        changes.set_card(
            changes.cards_named(parts_of(written) or [written]), label, card_key, given
        )
        return changes
    name = _rule_name(key)
    if not equals:
        raise RuleFileError("flag_syntax", name=name, allowed=_allowed(name))
    changes.set_rule(name, given)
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
    flag_changes = [_read_flag(flag) for flag in flags]
    if preset is not None:
        start = base.with_preset(preset_name(preset))
        brought = start.rules.changes().items()
        undone = [name for name, value in brought if file.values.get(name, value) != value]
        if undone and on_undone:
            on_undone(undone)
    else:
        start = base if path is None else base.with_preset(file.values.get("preset", "classic"))

    final = start
    for changes in (file, *flag_changes):
        final = changes.with_rules(final)
    _refuse_two_readings([file, *flag_changes], final.rules.faces)
    pack = cards_in(final.rules.pack, final.rules.jokers)
    settings = _applied(flag_changes, _applied([file], start, pack), pack)
    try:
        settings.check()
    except RulesError as error:
        raise _unplayable(error, start.rules) from None
    return settings


def _refuse_two_readings(layers: Iterable[_Changes], faces: str) -> None:
    for layer in layers:
        for written, line in layer.card_names.items():
            if both := two_readings(written, faces):
                error = RuleFileError("two_readings", given=written, first=both[0], second=both[1])
                error.path, error.line = layer.path, line
                raise error


def _applied(layers: Sequence[_Changes], start: Settings, pack: Collection[Card]) -> Settings:
    """The settings after a file, or after all flags. Each rule that they set takes effect."""
    settings = start
    for layer in layers:
        settings = layer.with_rules(settings)
    entries = [(layer, entry) for layer in layers for entry in layer.entries(pack)]
    own_entries = [entry for _, entry in entries]
    rules = replace(settings.rules, cards=(*settings.rules.cards, *own_entries))
    set_by = {name: layer for layer in layers for name in layer.wanted()}
    rules = _with_calls_turned_on(rules, set_by, layers)
    for name, layer in set_by.items():
        if name.endswith("_rank") and getattr(rules, name) == "none" == getattr(start.rules, name):
            rules = _without_effect(rules, start.rules, name.removesuffix("_rank"), own_entries)
        elif name in shorthand.SHORTHAND and shorthand.has_no_effect(rules, name):
            rules = _spelled_out(rules, name, layer, own_entries)
    for layer, entry in entries:
        if not layer.is_listing and (idle := shorthand.idle_keys(rules, entry)):
            raise layer.mistake(f"{entry.card}: {idle[0]}", "idle_key")
    return replace(settings, rules=rules)


def _with_calls_turned_on(
    rules: Rules, set_by: dict[str, _Changes], layers: Sequence[_Changes]
) -> Rules:
    """Turn a call on if one of its details was set, unless it was turned off on purpose."""
    named = {name for layer in layers for name in layer.values}
    details = {n for n in _ABOUT_CALLS if n in set_by and getattr(rules, n) != getattr(CLASSIC, n)}
    if details and rules.call == "off" and "call" not in named:
        rules = replace(rules, call=CLASSIC.call)
    if "last_call_word" in details and "last_call" not in set_by:
        rules = replace(rules, last_call=True)
    return rules


def _cards_set(entries: Iterable[CardRule], key: str) -> frozenset[Card]:
    return cards_of(*(entry.card for entry in entries if key in entry.values()))


def _without_effect(rules: Rules, start: Rules, key: str, own_entries: list[CardRule]) -> Rules:
    """Take an effect off the cards that inherit it from entries, for `skip_rank = "none"`."""
    inherited = set(shorthand.cards_with(start, key)) - _cards_set(own_entries, key)
    for selector in selectors_for(inherited):
        rules = with_card(rules, selector, key, getattr(CardEffect(), key))
    return rules


def _spelled_out(rules: Rules, name: str, layer: _Changes, own_entries: list[CardRule]) -> Rules:
    """Turn a shorthand such as `stack_draws` into entries, for cards that have their own."""
    (marker, key), value = shorthand.SHORTHAND[name], getattr(rules, name)
    cards, entries = shorthand.cards_meant(rules, name), shorthand.entries_for(rules, name, value)
    if not cards and value != getattr(CLASSIC, name):
        missing = f"{marker}_rank"
        instead = _as_written(layer, missing, getattr(CLASSIC, missing))
        raise layer.mistake(name, "idle_without", instead=instead)
    if clash := selectors_for(cards_of(*entries) & _cards_set(own_entries, key)):
        raise layer.mistake(name, "contradiction", card=clash[0])
    if key == "draw" and len({shorthand.value_on(rules, name, card) for card in cards}) > 1:
        lines = (_as_written(layer, f"cards.{toml_key(card)}.draw", value) for card in entries)
        raise layer.mistake(name, "which_cards", instead="\n".join(lines))
    return shorthand.with_shorthand(rules, name, value)


def _as_written(layer: _Changes, key: str, value: object) -> str:
    """A line that can be pasted into the file, or else a flag."""
    return f"{key} = {toml_value(value)}" if layer.path else f"--rule {key}={value}"


def _unplayable(error: RulesError, start: Rules) -> RuleFileError:
    """Build the error for unplayable rules.

    If one of two clashing keys comes from the preset, it says so, since the file's author may not
    know.
    """
    first, clash, _ = error.code.partition("_with_effect")
    if clash and (preset := start.preset()):
        selector, second = error.names
        for key in (first, second):
            if cards_of(selector) & set(shorthand.cards_with(start, key)):
                instead = f"{key} = {toml_value(getattr(CardEffect(), key))}"
                return RuleFileError(
                    "inherited", cause=error, key=key, preset=preset, instead=instead
                )
    return RuleFileError("unplayable", cause=error)
