"""What a round is played with: its actions, its pack, what fits on what, and debts.

"Ruling N" refers to docs/rules.md.
"""

import math
import random
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, get_args

from maumau_protocol.cards import (
    ALL_CARDS,
    CARDS,
    JOKER,
    SUITS,
    Card,
    Rank,
    Suit,
    cards_in,
    rank_of,
    ranks_in,
    suit_of,
)
from maumau_protocol.rules import Rules
from maumau_protocol.rules.card_table import cards_of
from maumau_protocol.schema import schema
from maumau_protocol.views import CardNote

Verb = Literal["play", "draw", "pass", "call", "miss", "leave", "stop"]
TURN_ACTIONS: tuple[Verb, ...] = ("play", "draw", "pass")  # Only the seat on turn may do these.

# Returns the same cards in a new order, top first.
Shuffle = Callable[[list[Card]], list[Card]]

_PLAYERS_PER_PACK = 4
_LEAST_PILE = 5

# What the next card must match: a card (its suit or rank), a wished suit alone, or ANYTHING.
Follow = str
ANYTHING: Follow = ""

MATCHING: dict[Follow, frozenset[Card]] = {
    ANYTHING: frozenset(ALL_CARDS),
    **{suit: frozenset(card for card in CARDS if suit_of(card) == suit) for suit in SUITS},
    **{
        top: frozenset(c for c in CARDS if suit_of(c) == suit_of(top) or rank_of(c) == rank_of(top))
        for top in CARDS
    },
}


@schema
class Action:
    """One input to a round, as a record keeps it."""

    seat: int
    do: Annotated[Verb, get_args(Verb)]
    card: Card | None = None
    wish: Suit | None = None
    call: bool = False
    more: tuple[Card, ...] = ()
    demand: Rank | None = None
    swap_with: int | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        """All that it puts down, in order."""
        return (self.card, *self.more) if self.card else ()


class Debt(NamedTuple):
    """The cards and skips that wait for the next player. `source` is the card that set it."""

    source: Card
    cards: int
    skips: int = 0


class Ruleset:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.effects = table = rules.card_table()
        self.calls = rules.call != "off"
        self.last_call = rules.last_call and self.calls
        self.wish_cards = frozenset(card for card in table if table[card].wish)
        self.answers = {card: effect.stack | effect.cancel for card, effect in table.items()}
        self.special = frozenset(card for card in table if table[card].is_special)
        self.demand_cards = frozenset(card for card in table if table[card].demand)
        self.swap_cards = frozenset(card for card in table if table[card].hands == "swap")
        # Ruling 27: each rank that can be demanded, and what fits while it is.
        self.demanded = {
            rank: cards_of(rank) | self.demand_cards
            for rank in ranks_in(rules.pack)
            if self.special.isdisjoint(cards_of(rank))
        }
        # Ruling 23: cards of the same kind may go down together.
        self.kinds = {card: (rank_of(card), e.again, e.demand) for card, e in table.items()}
        self._anywhere = frozenset(card for card in table if table[card].on == "any")
        self.not_on_wish = frozenset(card for card in table if table[card].on == "any_but_wish")
        # What each card would do on an ordinary turn, by the seats before and after the player.
        self.note_cache: dict[tuple[int, int], dict[Card, CardNote]] = {}
        self._fitting: dict[tuple[Follow, bool], frozenset[Card]] = {}

    def fitting(self, follow: Follow, top: Card) -> frozenset[Card]:
        """Return the cards that may be played on `follow`: ruling 14."""
        on_wish = top in self.wish_cards
        key = follow, on_wish
        if (cards := self._fitting.get(key)) is None:
            cards = MATCHING[follow].intersection(self.effects) | self._anywhere
            cards = cards - self.not_on_wish if on_wish else cards | self.not_on_wish
            self._fitting[key] = cards
        return cards

    def first_follow(self, card: Card) -> Follow:
        """Return what the first play must match, given the turned-up card: ruling 1."""
        return ANYTHING if card == JOKER or self.effects[card].next == "any" else card

    def follow_after(self, follow: Follow, card: Card, wish: Suit | None) -> Follow:
        """Return what the next play must match once `card` is down: ruling 14."""
        if wish:
            return wish
        match self.effects[card].next:
            case "match":
                return ANYTHING if card == JOKER else card
            case "any":
                return ANYTHING
            case "under":
                return follow

    def cancels(self, debt: Debt | None, card: Card) -> bool:
        return debt is not None and card in self.effects[debt.source].cancel

    def debt_after(self, debt: Debt | None, *cards: Card) -> Debt | None:
        """What waits for the next player once these are played on `debt`: rulings 17, 24, 25."""
        if self.cancels(debt, cards[0]):
            debt = None
        for card in cards:
            effect = self.effects[card]
            draws = effect.draw if effect.target == "next" else 0
            owed, skips = (debt.cards, debt.skips) if debt else (0, 0)
            if draws or (effect.skip and not owed):
                debt = Debt(card, owed + draws, skips + 1 if effect.skip else 0)
        return debt

    def costs_the_turn(self, debt: Debt) -> bool:
        """Whether paying the debt also ends the player's turn: ruling 16."""
        return self.effects[debt.source].skip or not self.rules.play_after_penalty

    def points(self, hand: Iterable[Card]) -> int:
        return sum(self.effects[card].points for card in hand)


ruleset_for = lru_cache(maxsize=256)(Ruleset)


def shuffler(rng: random.Random) -> Shuffle:
    return lambda cards: rng.sample(cards, len(cards))


def _needed(rules: Rules, players: int) -> int:
    return players * rules.cards_dealt(players) + 1


def packs_for(rules: Rules, players: int) -> int:
    if isinstance(rules.decks, int):
        return rules.decks
    by_players = math.ceil(players / _PLAYERS_PER_PACK)
    by_cards = math.ceil((_needed(rules, players) + _LEAST_PILE) / (rules.pack + rules.jokers))
    return max(by_players, by_cards)


def has_enough_cards(rules: Rules, players: int) -> bool:
    return packs_for(rules, players) * (rules.pack + rules.jokers) >= _needed(rules, players)


def full_deck(rules: Rules, players: int) -> list[Card]:
    return cards_in(rules.pack, rules.jokers) * packs_for(rules, players)
