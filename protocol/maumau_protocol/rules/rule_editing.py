"""Changing rules one key at a time, and grouping cards for their description."""

from dataclasses import replace
from typing import Any

from ..cards import Card, cards_in
from . import Rules, RulesError
from .card_table import (
    CARD_CHOICES,
    LIST_KEYS,
    SELECTORS,
    CardEffect,
    cards_of,
    default_effect,
    selectors_for,
)

_Entries = dict[str, dict[str, Any]]


def _with_entries(rules: Rules, entries: _Entries, **values: Any) -> Rules:
    values["cards"] = {selector: keys for selector, keys in entries.items() if keys}
    return replace(rules, **values)


def with_card(rules: Rules, selector: str, key: str, value: Any) -> Rules:
    """All the selector's cards get this value. For `stack` and `cancel` it is selectors."""
    cards = cards_of(selector)
    entries: _Entries = rules.values()["cards"]
    for other, keys in entries.items():
        if cards_of(other) <= cards:
            keys.pop(key, None)
    # An entry that would say nothing new is left out, so that undoing a change leaves no trace.
    without = _with_entries(rules, entries)
    wanted = cards_of(*value) if key in LIST_KEYS else value
    table = without.card_table()
    if all(card in table and getattr(table[card], key) == wanted for card in cards):
        return without
    entries.setdefault(selector, {})[key] = selectors_for(wanted) if key in LIST_KEYS else value
    return _with_entries(rules, entries)


def with_rule(rules: Rules, name: str, value: Any) -> Rules:
    """Change one rule. Cards that this takes out of the pack also leave the card entries."""
    changed = replace(rules, **{name: value})
    pack = set(cards_in(changed.pack, changed.jokers))
    entries: _Entries = changed.values()["cards"]
    for keys in entries.values():
        for key in keys.keys() & LIST_KEYS:
            keys[key] = [selector for selector in keys[key] if cards_of(selector) <= pack]
    return _with_entries(changed, {s: keys for s, keys in entries.items() if cards_of(s) <= pack})


def card_choices(rules: Rules, selector: str, key: str) -> list[Any]:
    """The values that leave the rules playable. For a list, the selectors that it may hold."""
    table = rules.card_table()
    if key in LIST_KEYS:
        stackable = {c for c in table if not (table[c].has("again") or table[c].demand)}
        may = stackable if key == "stack" else set(table)
        return [other for other, cards in SELECTORS.items() if cards <= may]
    if key in ("points", "bonus"):  # They clash with nothing, and are too many to try.
        return list(CARD_CHOICES[key])
    return [v for v in CARD_CHOICES[key] if is_playable(with_card(rules, selector, key, v))]


def is_playable(rules: Rules) -> bool:
    try:
        rules.check()
    except RulesError:
        return False
    return True


def card_groups(rules: Rules) -> list[tuple[tuple[str, ...], CardEffect]]:
    """The cards that are special or differ from their defaults, grouped by what they do."""
    groups: dict[CardEffect, list[Card]] = {}
    for card, effect in rules.card_table().items():
        if effect.is_special or effect != default_effect(card):
            groups.setdefault(effect, []).append(card)
    named = [(selectors_for(cards), effect) for effect, cards in groups.items()]
    order = list(SELECTORS)
    return sorted(named, key=lambda group: order.index(group[0][0]))
