"""The rules that are short for a key of some cards, such as `stack_draws`.

By themselves they reach only the rank that a rule such as `draw_rank` names. Most presets say card
by card what cards do, and there a shorthand has to be spelled out as entries for those cards.
"""

from dataclasses import replace
from typing import Any

from ..cards import Card
from . import CHOICES, CLASSIC, Rules
from .card_table import LIST_KEYS, CardRule, cards_of, selectors_for
from .rule_editing import with_card

# Each rule: the key that marks the cards that it is about, and the key that it sets on them.
SHORTHAND = {
    "draw_count": ("draw", "draw"),
    "stack_draws": ("draw", "stack"),
    "stack_skips": ("skip", "stack"),
    "wish_on_wish": ("wish", "on"),
    "finish_on_wish": ("wish", "wins"),
}


def cards_with(rules: Rules, key: str) -> list[Card]:
    return [card for card, effect in rules.card_table().items() if effect.has(key)]


def cards_meant(rules: Rules, name: str) -> list[Card]:
    """Return the cards that a shorthand is about. A draw for the previous player cannot stack."""
    cards, table = cards_with(rules, SHORTHAND[name][0]), rules.card_table()
    return [card for card in cards if name != "stack_draws" or table[card].target == "next"]


def value_on(rules: Rules, name: str, card: Card) -> Any:
    """The value of the shorthand that is true of this card."""
    key = SHORTHAND[name][1]
    held = getattr(rules.card_table()[card], key)
    if key == "stack":
        return bool(held)
    return held != "any_but_wish" if key == "on" else held


def entries_for(rules: Rules, name: str, value: Any) -> dict[str, Any]:
    """Return the entries, by selector, that make `value` true of the shorthand's cards."""
    cards, key = cards_meant(rules, name), SHORTHAND[name][1]
    wrong = selectors_for(card for card in cards if value_on(rules, name, card) != value)
    if key == "stack":
        return dict.fromkeys(wrong, list(selectors_for(cards)) if value else [])
    if key == "on":
        return dict.fromkeys(wrong, "any" if value else "any_but_wish")
    return dict.fromkeys(wrong, value)


def with_shorthand(rules: Rules, name: str, value: Any) -> Rules:
    """The rules with `value` true of every card that the shorthand is about."""
    if not has_no_effect(rules, name):
        rules = replace(rules, **{name: value})
    for selector, held in entries_for(rules, name, value).items():
        rules = with_card(rules, selector, SHORTHAND[name][1], held)
    return rules


def has_no_effect(rules: Rules, name: str) -> bool:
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


def without_unused(rules: Rules) -> Rules:
    """The same game, in a form that a rule file reads back as it is."""
    idle = [name for name in (*SHORTHAND, "last_call_word") if has_no_effect(rules, name)]
    # The lists are emptied, not dropped, or a wider entry's would show through.
    cards = tuple(
        replace(e, stack=(), cancel=()) if idle_keys(rules, e) else e for e in rules.cards
    )
    return replace(rules, cards=cards, **{name: getattr(CLASSIC, name) for name in idle})
