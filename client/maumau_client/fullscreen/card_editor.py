"""Editing a game card by card. Every step offers only what leaves it playable."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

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
from ..tui.canvas import Canvas
from ..tui.cells import wrap
from ..tui.form import Button, Field, Form
from ..tui.lists import Item, ListView
from .base import Key, Screen, Ui

Changed = Callable[[Rules], None]

_choices = lru_cache(maxsize=64)(card_choices)


def _families(rules: Rules) -> list[str]:
    """The pack's ranks, and the joker."""
    return list(selectors_for(rules.card_table()))


def _within(family: str) -> list[str]:
    return [selector for selector, cards in SELECTORS.items() if cards <= cards_of(family)]


def _effect_of(rules: Rules, selector: str) -> CardEffect:
    """That of most of its cards."""
    effects = [rules.card_table()[card] for card in sorted(cards_of(selector))]
    return max(effects, key=effects.count)


class _Step(Form[Rules]):
    """However it is left, its changes go to the screen beneath. The first form can discard all."""

    save_label = "done"

    def __init__(self, ui: Ui, rules: Rules, changed: Changed) -> None:
        super().__init__(ui, rules)
        self._changed = changed

    def save(self) -> bool:
        return True

    def close(self) -> None:
        self._changed(self.value)
        super().close()


class CardList(Screen):
    def __init__(self, ui: Ui, rules: Rules, changed: Changed) -> None:
        super().__init__(ui)
        self._rules = rules
        self._changed = changed
        self._list = ListView()

    def title(self) -> list[str]:
        return [self.words("form.cards")]

    def _take(self, rules: Rules) -> None:
        self._rules = rules
        self._changed(rules)

    def _items(self) -> list[Item]:
        """Each rank, and under it those of its cards that do something else."""
        table, items = self._rules.card_table(), []
        for family in _families(self._rules):
            usual = _effect_of(self._rules, family)
            items.append(self._item(family, family, ""))
            odd = sorted(card for card in cards_of(family) if table[card] != usual)
            for effect in dict.fromkeys(table[card] for card in odd):
                alike = selectors_for(card for card in odd if table[card] == effect)
                items += [self._item(family, selector, "  ") for selector in alike]
        return items

    def _item(self, family: str, selector: str, indent: str) -> Item:
        words, rules = self.words, self._rules
        does = phrases.does(words, _effect_of(rules, selector), cards_of(selector))
        return Item(
            f"{indent}{phrases.selector(words, selector)}: {does}",
            lambda: self.ui.open(CardForm(self.ui, rules, self._take, family, selector)),
        )

    def keys(self) -> list[Key]:
        items = self._items()
        edit = items[self._list.fit(len(items))].action
        keys = [Key("enter", edit, "change"), Key("right", edit), Key("left", self.close)]
        return [*self._list.keys(), *keys, *self.back_keys()]

    def draw(self, canvas: Canvas) -> None:
        items = self._items()
        # The list cuts a long line short, so the chosen one is told in full below it.
        chosen = items[self._list.fit(len(items))].text.strip()
        whole = wrap(chosen, canvas.width)[: canvas.height // 4]
        self._list.draw(canvas.area(0, 0, height=canvas.height - len(whole)), items)
        for y, line in enumerate(whole, canvas.height - len(whole)):
            canvas.put(0, y, line, "faint")


class CardForm(_Step):
    def __init__(self, ui: Ui, rules: Rules, changed: Changed, family: str, selector: str) -> None:
        super().__init__(ui, rules, changed)
        self._family = family
        self._selector = selector

    def title(self) -> list[str]:
        return [self.words("form.cards"), phrases.selector(self.words, self._selector)]

    def fields(self) -> list[Field[Rules] | Button]:
        which: Field[Rules] = Field(
            self.words("form.which_cards"),
            _within(self._family),
            lambda _: self._selector,
            self._choose_cards,
            self._cards_named,
        )
        effect = _effect_of(self.value, self._selector)
        idle = set() if effect.draw else {"target"}
        if not phrases.has_debt(effect):
            idle |= set(LIST_KEYS)
        return [which, *(self._field(key, effect) for key in CARD_KEYS if key not in idle)]

    def _choose_cards(self, rules: Rules, selector: str) -> Rules:
        self._selector = selector
        return rules

    def _cards_named(self, selector: str) -> str:
        name = phrases.selector(self.words, selector)
        return self.words("form.every", cards=name) if selector == self._family else name

    def _field(self, key: str, effect: CardEffect) -> Field[Rules] | Button:
        words, selector, label = self.words, self._selector, self.words(f"card_key.{key}")
        if key in LIST_KEYS:
            listed = phrases.selectors(words, selectors_for(getattr(effect, key)))
            return Button(label, partial(self._edit_answers, key), listed or words("rank.none"))
        return Field(
            label,
            _choices(self.value, selector, key),
            lambda _: getattr(effect, key),
            lambda rules, held: with_card(rules, selector, key, held),
            partial(phrases.value, words, key),
        )

    def _edit_answers(self, key: str) -> None:
        def take(rules: Rules) -> None:
            self.value = rules

        self.ui.open(AnswerForm(self.ui, self.value, take, self._selector, key))

    def remark(self) -> str:
        does = phrases.does(
            self.words, _effect_of(self.value, self._selector), cards_of(self._selector)
        )
        return f"{phrases.selector(self.words, self._selector)}: {does}."


class AnswerForm(_Step):
    """Which cards pass on, or cancel, a card's draw or skip: one line for each rank."""

    def __init__(self, ui: Ui, rules: Rules, changed: Changed, selector: str, key: str) -> None:
        super().__init__(ui, rules, changed)
        self._selector = selector
        self._key = key

    def title(self) -> list[str]:
        return [phrases.selector(self.words, self._selector), self.words(f"card_key.{self._key}")]

    def _listed(self, rules: Rules) -> frozenset[Card]:
        cards: frozenset[Card] = getattr(_effect_of(rules, self._selector), self._key)
        return cards

    def fields(self) -> Sequence[Field[Rules]]:
        allowed = cards_of(*_choices(self.value, self._selector, self._key))
        return [self._field(family, allowed) for family in _families(self.value)]

    def _field(self, family: str, allowed: frozenset[Card]) -> Field[Rules]:
        cards = cards_of(family)
        # What one selector names comes first, then any other mix of suits.
        mixes = [cards_of(selector) for selector in _within(family)]
        mixes += [frozenset(mix) for size in (2, 3) for mix in combinations(sorted(cards), size)]

        def choose(rules: Rules, held: frozenset[Card]) -> Rules:
            listed = selectors_for(self._listed(rules) - cards | held)
            return with_card(rules, self._selector, self._key, listed)

        def show(held: Any) -> str:
            if held in (cards, frozenset()):
                return self.words.form("value", bool(held))
            return phrases.selectors(self.words, selectors_for(held))

        return Field(
            phrases.selector(self.words, family),
            [frozenset(), *(mix for mix in dict.fromkeys(mixes) if mix <= allowed)],
            lambda rules: self._listed(rules) & cards,
            choose,
            show,
            usual=frozenset(),
        )
