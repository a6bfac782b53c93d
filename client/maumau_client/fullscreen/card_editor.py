"""Editing a game card by card. Every step offers only what leaves it playable."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import combinations

from maumau_protocol.cards import Card
from maumau_protocol.rules import Rules
from maumau_protocol.rules.card_table import (
    CARD_KEYS,
    LIST_KEYS,
    SELECTORS,
    CardEffect,
    cards_of,
    selectors_for,
)
from maumau_protocol.rules.rule_editing import card_choices, with_card

from ..text import rules as phrases
from ..text.words import Words
from ..tui.form import Form, Row, choice_row

_choices = lru_cache(maxsize=64)(card_choices)


def _families(rules: Rules) -> list[str]:
    """The pack's ranks, and the joker."""
    return list(selectors_for(rules.card_table()))


def _within(family: str) -> list[str]:
    return [selector for selector, cards in SELECTORS.items() if cards <= cards_of(family)]


def _effect_of(rules: Rules, selector: str) -> CardEffect:
    """Return the effect that most of the selector's cards have."""
    effects = [rules.card_table()[card] for card in sorted(cards_of(selector))]
    return max(effects, key=effects.count)


class CardEditor:
    """Three pages of a form: the ranks, what some cards do, and which cards answer them."""

    def __init__(
        self, form: Form, words: Words, rules: Callable[[], Rules], change: Callable[[Rules], None]
    ) -> None:
        self._form = form
        self._words = words
        self._rules = rules
        self._change = change
        self._selector = ""  # The cards that are being edited.

    def open(self) -> None:
        self._form.turn_to(self._words("form.cards"), lambda: list(self._ranks()))

    def _name(self, selector: str) -> str:
        return phrases.selector(self._words, selector)

    def _does(self, selector: str) -> str:
        return phrases.does(self._words, _effect_of(self._rules(), selector), cards_of(selector))

    def _set(self, key: str, value: object) -> None:
        self._change(with_card(self._rules(), self._selector, key, value))

    def _ranks(self) -> Iterator[Row]:
        """Each rank, and under it those of its cards that do something else."""
        table = self._rules().card_table()
        for family in _families(self._rules()):
            usual = _effect_of(self._rules(), family)
            odd = sorted(card for card in cards_of(family) if table[card] != usual)
            selectors = [family]
            for effect in dict.fromkeys(table[card] for card in odd):
                selectors += selectors_for(card for card in odd if table[card] == effect)
            for selector in selectors:
                label = self._name(selector) if selector == family else f"  {self._name(selector)}"
                does = self._does(selector)
                yield Row(label, does, open=partial(self._edit, family, selector), remark=does)

    def _edit(self, family: str, selector: str) -> None:
        self._select(selector)
        self._form.turn_to(self._name(family), lambda: self._card(family))

    def _select(self, selector: str) -> None:
        self._selector = selector

    def _card(self, family: str) -> list[Row]:
        words, selector = self._words, self._selector

        def show(chosen: str) -> str:
            name = self._name(chosen)
            return words("form.every", cards=name) if chosen == family else name

        effect = _effect_of(self._rules(), selector)
        idle = set() if effect.draw else {"target"}
        if not phrases.has_debt(effect):
            idle |= set(LIST_KEYS)
        rows = [
            choice_row(words("form.which_cards"), _within(family), selector, self._select, show)
        ]
        rows += [self._key(key, effect) for key in CARD_KEYS if key not in idle]
        remark = f"{self._name(selector)}: {self._does(selector)}."
        return [row._replace(remark=remark) for row in rows]

    def _key(self, key: str, effect: CardEffect) -> Row:
        words, held = self._words, getattr(effect, key)
        label = words.form("card_key", key, key=key)
        if key in LIST_KEYS:
            listed = phrases.selectors(words, selectors_for(held)) or words("rank.none")
            page = partial(self._form.turn_to, label, lambda: self._answers(key))
            return Row(label, listed, open=page)
        choices = _choices(self._rules(), self._selector, key)
        show = partial(phrases.value, words, key)
        return choice_row(label, choices, held, partial(self._set, key), show)

    def _answers(self, key: str) -> list[Row]:
        """Which cards pass on, or cancel, a card's draw or skip: one row for each rank."""
        words, rules = self._words, self._rules()
        allowed = cards_of(*_choices(rules, self._selector, key))
        listed: frozenset[Card] = getattr(_effect_of(rules, self._selector), key)

        def row(family: str) -> Row:
            cards = cards_of(family)
            # What one selector names comes first, then any other mix of suits.
            mixes = [frozenset[Card](), *map(cards_of, _within(family))]
            mixes += [
                frozenset(mix) for size in (2, 3) for mix in combinations(sorted(cards), size)
            ]

            def show(held: frozenset[Card]) -> str:
                if held in (cards, frozenset()):
                    return words.form("value", bool(held))
                return phrases.selectors(words, selectors_for(held))

            return choice_row(
                self._name(family),
                [mix for mix in dict.fromkeys(mixes) if mix <= allowed],
                listed & cards,
                lambda held: self._set(key, selectors_for(listed - cards | held)),
                show,
            )

        return list(map(row, _families(rules)))
