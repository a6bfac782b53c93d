"""Finds rules that would do nothing, so that a rule file is refused rather than misread.

The rules that go with a rank, such as `stack_draws`, are shorthand. They do nothing in a game that
says card by card what cards do, as most presets do.
"""

from dataclasses import replace
from typing import Any

from ..cards import Card
from . import CHOICES, CLASSIC, Rules
from .card_table import LIST_KEYS, CardEffect, CardRule, cards_of, selectors_for

# Each rule: the key of the cards that it is about, and the key that it sets on them.
SHORTHAND = {
    "draw_count": ("draw", "draw"),
    "stack_draws": ("draw", "stack"),
    "stack_skips": ("skip", "stack"),
    "wish_on_wish": ("wish", "on"),
    "finish_on_wish": ("wish", "wins"),
}
ABOUT_CALLS = ("call_penalty", "call_word", "last_call", "last_call_word")


def is_idle(rules: Rules, name: str) -> bool:
    """Whether the game would be the same with another value of this rule."""
    if name in SHORTHAND:
        other: Any = next(value for value in CHOICES[name] if value != getattr(rules, name))
        return replace(rules, **{name: other}).card_table() == rules.card_table()
    return name == "last_call_word" and not rules.last_call


def idle_keys(rules: Rules, entry: CardRule) -> list[str]:
    """The entry's lists of answers, if none of its cards has a draw or skip to answer."""
    table = rules.card_table()
    if any(table[card].draw or table[card].skip for card in cards_of(entry.card) & table.keys()):
        return []
    return [key for key in LIST_KEYS if getattr(entry, key)]


def without_idle(rules: Rules) -> Rules:
    """The same game, in a form that reads back without complaint."""
    idle = [name for name in (*SHORTHAND, "last_call_word") if is_idle(rules, name)]
    # The lists are emptied, not dropped, or a wider entry's would show through.
    cards = tuple(
        replace(e, stack=(), cancel=()) if idle_keys(rules, e) else e for e in rules.cards
    )
    return replace(rules, cards=cards, **{name: getattr(CLASSIC, name) for name in idle})


def cards_with(rules: Rules, key: str) -> list[Card]:
    return [card for card, effect in rules.card_table().items() if effect.has(key)]


def entries_instead(rules: Rules, name: str) -> dict[str, dict[str, Any]]:
    """The card entries that would do what a shorthand rule says. None are needed if it holds."""
    (marker, key), table, value = SHORTHAND[name], rules.card_table(), getattr(rules, name)
    cards = cards_with(rules, marker)
    if name == "stack_draws":
        cards = [card for card in cards if table[card].target == "next"]
    if key == "stack":
        wrong = [card for card in cards if bool(table[card].stack) != value]
        value = list(selectors_for(cards)) if value else []
    elif key == "on":
        wrong = [card for card in cards if (table[card].on != "any_but_wish") != value]
        value = "any" if value else "any_but_wish"
    else:
        wrong = [card for card in cards if getattr(table[card], key) != value]
    return {selector: {key: value} for selector in selectors_for(wrong)}


def entries_without(rules: Rules, base: Rules, key: str) -> dict[str, dict[str, Any]]:
    """The card entries that take away what `base` gave to cards by name, and they still have."""
    kept = set(cards_with(rules, key)) & set(cards_with(base, key))
    return {selector: {key: getattr(CardEffect(), key)} for selector in selectors_for(kept)}


def missing_for(rules: Rules, name: str) -> dict[str, Any]:
    """The rule without which this idle one has nothing to act on, if any."""
    if name not in SHORTHAND:
        return {"last_call": True}
    marker = SHORTHAND[name][0]
    return (
        {} if cards_with(rules, marker) else {f"{marker}_rank": getattr(CLASSIC, f"{marker}_rank")}
    )
