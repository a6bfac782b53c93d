"""What each card does: the entries that rules hold, and the table that they compile to.

An entry applies to the cards of its *selector*: a rank ("7"), a colour and a rank ("red J"),
one card ("KS") or "joker".
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, get_args

from ..cards import JOKER, RANKS, SUITS, Card, rank_of
from ..schema import changed_fields, schema

RuleValue = bool | int | str

# All that a card can do. Each key is a field of `CardRule` and of `CardEffect`, in this order.
CardKey = Literal[
    "draw",
    "target",
    "skip",
    "reverse",
    "wish",
    "again",
    "on",
    "next",
    "stack",
    "cancel",
    "wins",
    "points",
    "doubles",
    "demand",
    "hands",
    "bonus",
]
CARD_KEYS: tuple[CardKey, ...] = get_args(CardKey)
Target = Literal["next", "previous"]
Again = Literal["no", "once", "until"]
GoesOn = Literal["match", "any", "any_but_wish"]
FollowedBy = Literal["match", "any", "under"]
Hands = Literal["stay", "swap", "rotate"]

COLOURS = {"red": "DH", "black": "CS"}


def _selectors() -> Iterator[tuple[str, frozenset[Card]]]:
    for rank in RANKS:
        yield rank, frozenset(rank + suit for suit in SUITS)
        for colour, suits in COLOURS.items():
            yield f"{colour} {rank}", frozenset(rank + suit for suit in suits)
        for suit in SUITS:
            yield rank + suit, frozenset([rank + suit])
    yield "joker", frozenset([JOKER])


# Within a rank the wider selector comes first, so that the narrower entry overrides it.
SELECTORS = dict(_selectors())
_ORDER = {selector: index for index, selector in enumerate(SELECTORS)}
# Two selectors for each rank and one for the joker can name any set of cards.
MAX_LIST = 2 * len(RANKS) + 1
MAX_DRAW = 10

_SWITCH = (False, True)
CARD_CHOICES: dict[str, tuple[RuleValue, ...]] = {
    "draw": tuple(range(MAX_DRAW + 1)),
    "target": get_args(Target),
    "skip": _SWITCH,
    "reverse": _SWITCH,
    "wish": _SWITCH,
    "again": get_args(Again),
    "on": get_args(GoesOn),
    "next": get_args(FollowedBy),
    "wins": _SWITCH,
    "points": tuple(range(101)),
    "doubles": _SWITCH,
    "demand": _SWITCH,
    "hands": get_args(Hands),
    "bonus": tuple(range(101)),
}
LIST_KEYS = ("stack", "cancel")
# A card that has the first key cannot have any of the others, nor be in a `stack` list.
_CLASHES = {
    "again": ("draw", "skip", "reverse", "wish", "hands"),
    "demand": ("draw", "skip", "reverse", "wish", "again", "hands"),
}


class RulesError(ValueError):
    """An impossible set of rules. `code` and `names` let a client word it in its own language."""

    def __init__(self, sentence: str, code: str, *names: str) -> None:
        super().__init__(sentence)
        self.code = code
        self.names = names


@schema
class CardRule:
    """An entry. A key that is None stays as the rank rules and wider entries leave it."""

    card: str
    draw: int | None = None
    target: str | None = None
    skip: bool | None = None
    reverse: bool | None = None
    wish: bool | None = None
    again: str | None = None
    on: str | None = None
    next: str | None = None
    stack: tuple[str, ...] | None = None
    cancel: tuple[str, ...] | None = None
    wins: bool | None = None
    points: int | None = None
    doubles: bool | None = None
    demand: bool | None = None
    hands: str | None = None
    bonus: int | None = None

    def values(self) -> dict[str, Any]:
        """The keys that it sets, as a rule file has them."""
        held = changed_fields(self)
        del held["card"]
        return held | {key: list(held[key]) for key in LIST_KEYS if key in held}


@schema
class CardEffect:
    """All that one card does. docs/rules.md explains each key."""

    draw: int = 0
    target: Target = "next"
    skip: bool = False
    reverse: bool = False
    wish: bool = False
    again: Again = "no"
    on: GoesOn = "match"
    next: FollowedBy = "match"
    stack: frozenset[Card] = frozenset()
    cancel: frozenset[Card] = frozenset()
    wins: bool = True
    points: int = 0
    doubles: bool = False
    demand: bool = False
    hands: Hands = "stay"
    bonus: int = 0

    def has(self, key: str) -> bool:
        """Whether the key differs from its default."""
        return bool(getattr(self, key) != getattr(_NO_EFFECT, key))

    @property
    def is_special(self) -> bool:
        """Whether playing the card does more than put it on the pile."""
        return any(self.has(key) for key in CARD_KEYS if makes_a_card_special(key))


def makes_a_card_special(key: CardKey) -> bool:
    match key:
        case "draw" | "skip" | "reverse" | "wish" | "again" | "on" | "next" | "demand" | "hands":
            return True
        case "target" | "stack" | "cancel" | "wins" | "points" | "doubles" | "bonus":
            return False


_NO_EFFECT = CardEffect()
CardTable = Mapping[Card, CardEffect]


def cards_of(*selectors: str) -> frozenset[Card]:
    return frozenset().union(*filter(None, map(SELECTORS.get, selectors)))


def selectors_for(cards: Iterable[Card]) -> tuple[str, ...]:
    """The fewest selectors that name just these cards, low ranks first."""
    left, found = set(cards), []
    for selector, named in SELECTORS.items():
        if not left:
            break
        if named <= left:
            found.append(selector)
            left -= named
    return tuple(found)


def card_rules(given: Iterable[CardRule] | Mapping[str, Mapping[str, Any]]) -> tuple[CardRule, ...]:
    """One entry for each selector, in a fixed order and with lists of bounded length."""
    pairs = given.items() if isinstance(given, Mapping) else ((e.card, e.values()) for e in given)
    merged: dict[str, dict[str, Any]] = {}
    for selector, values in pairs:
        lists = {key: _short_list(values[key]) for key in LIST_KEYS if key in values}
        merged[selector] = {**merged.get(selector, {}), **values, **lists}
    order = sorted(merged, key=lambda selector: _ORDER.get(selector, -1))
    return tuple(CardRule(selector, **merged[selector]) for selector in order)


def _short_list(selectors: Collection[str]) -> tuple[str, ...]:
    if len(selectors) > MAX_LIST and SELECTORS.keys() >= set(selectors):
        return selectors_for(cards_of(*selectors))
    return tuple(dict.fromkeys(selectors))


def _defaults(card: Card) -> dict[str, Any]:
    if card == JOKER:
        return {"on": "any", "next": "any", "points": 50}
    rank = rank_of(card)
    return {"points": int(rank) if rank.isdigit() else 11 if rank == "A" else 10}


def default_effect(card: Card) -> CardEffect:
    """What the card does if no rule mentions it."""
    return CardEffect(**_defaults(card))


def compile_cards(pack: Iterable[Card], entries: Iterable[CardRule]) -> CardTable:
    """Later entries override earlier ones, key by key."""
    table = {card: _defaults(card) for card in pack}
    for entry in entries:
        values = entry.values()
        for card in cards_of(entry.card) & table.keys():
            table[card] |= values
    for values in table.values():
        values |= {key: cards_of(*values[key]) for key in LIST_KEYS if key in values}
    return {card: _shared_effect(**values) for card, values in table.items()}


_shared_effect = lru_cache(maxsize=1024)(CardEffect)


def in_words(choices: Sequence[RuleValue]) -> str:
    """Such as "auto or 1 to 250"."""
    words = [str(choice).lower() if type(choice) is bool else str(choice) for choice in choices]
    last = choices[-1]
    if type(last) is int:
        run = sum(choice == last - steps for steps, choice in enumerate(reversed(choices)))
        if run > 3:
            words[-run:] = [f"{words[-run]} to {last}"]
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def check_cards(entries: Iterable[CardRule], table: CardTable) -> None:
    """Raises RulesError, whose `names` are a selector and a key, unless the table can be played."""
    in_pack = {selector for selector, cards in SELECTORS.items() if not cards.isdisjoint(table)}
    for entry in entries:
        _check_entry(entry, in_pack)
    _check_clashes(table)
    if joker := table.get(JOKER):
        if joker.on == "match":
            sentence = 'joker: on cannot be "match", as a joker has no suit or rank'
            raise RulesError(sentence, "joker_needs_any", "joker", "on")
        if joker.next == "match" and not joker.wish:
            sentence = 'joker: next cannot be "match" without a wish, as nothing matches a joker'
            raise RulesError(sentence, "joker_needs_next", "joker", "next")
    if not any(effect.wins for effect in table.values()):
        raise RulesError("no card wins, so nobody could go out", "no_winning_card")


def _check_entry(entry: CardRule, in_pack: set[str]) -> None:
    card = entry.card
    if card not in in_pack:
        raise RulesError(f"{card}: {_not_in_pack(card)}", "card_not_in_pack", card, "card")
    for key, value in entry.values().items():
        if key in LIST_KEYS:
            if missing := [selector for selector in value if selector not in in_pack]:
                sentence = f"{card}: {key} lists {missing[0]}, but {_not_in_pack(missing[0])}"
                raise RulesError(sentence, "card_not_in_pack", missing[0], key)
        elif value not in CARD_CHOICES[key]:
            sentence = f"{card}: {key} must be {in_words(CARD_CHOICES[key])}"
            raise RulesError(sentence, "bad_card_value", card, key)


def _not_in_pack(selector: str) -> str:
    if selector == "joker":
        return "the pack has no joker (set jokers)"
    if selector in SELECTORS:
        return f"the pack has no {selector} (set a larger pack)"
    return "there is no such card"


def _check_clashes(table: CardTable) -> None:
    for first, others in _CLASHES.items():
        cards = {card for card, effect in table.items() if effect.has(first)}
        for key in others:
            if clash := selectors_for(card for card in cards if table[card].has(key)):
                sentence = f"{clash[0]}: a card with {first} cannot also have {key}"
                raise RulesError(sentence, f"{first}_with_effect", clash[0], key)
        for effect in table.values():
            if clash := selectors_for(cards & effect.stack):
                owner = selectors_for(c for c in table if table[c].stack == effect.stack)[0]
                sentence = f"{clash[0]}: a card with {first} cannot be in a stack list"
                raise RulesError(
                    f"{sentence}, as in {owner}'s", f"{first}_in_stack", clash[0], "stack"
                )
