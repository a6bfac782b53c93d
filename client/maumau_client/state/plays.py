"""Putting a play together, in either mode: its cards, and then its wish, demand or swap."""

from collections import Counter
from typing import Any, NamedTuple

from maumau_protocol.cards import SUITS, Card, Rank, Suit, rank_of, suit_of
from maumau_protocol.views import CardNote

from ..text.words import Words
from .model import Model, in_order, name_at


class Draft(NamedTuple):
    """A play that is not yet sent. Its last card goes on top."""

    cards: tuple[Card, ...]
    call: bool = False
    wish: Suit | None = None
    demand: Rank | None = None
    swap_with: int | None = None


class Option(NamedTuple):
    value: Any
    key: str  # What picks it, if there are keys enough.
    label: str
    remark: str = ""
    merit: int = 0  # The cursor starts on the highest.


def whole_set(model: Model, card: Card) -> tuple[Card, ...]:
    """All the held cards that may go down with this one, with a playable one first."""
    legal = model.choices
    if not legal or not (group := next((g for g in legal.sets if card in g), None)):
        return (card,)
    first = card if card in legal.cards else next(c for c in group if c in legal.cards)
    return tuple(sorted(in_order(group), key=lambda each: each != first))


def questions(model: Model, draft: Draft, note: CardNote | None = None) -> list[str]:
    """The fields of the draft that the player has yet to choose. A set's `note` may spare some."""
    legal, round, last = model.choices, model.round, draft.cards[-1]
    if not (legal and round and draft.cards[0] in legal.cards):
        return []  # The server will say why not.
    note = note if draft.cards[1:] else model.note_on(last)
    offered = {
        "wish": note.wish if note else last in legal.set_wish,
        "demand": note.demand if note else last in legal.may_demand,
        "swap_with": note.hands == "swap" if note else last in legal.may_swap,
    }
    if sum(count > 0 for count in round.counts) <= 2:  # There is only one partner to swap with.
        offered["swap_with"] = False
    return [field for field, asked in offered.items() if asked and getattr(draft, field) is None]


def options(words: Words, model: Model, draft: Draft, field: str) -> list[Option]:
    hand, round, table = model.hand, model.round, model.table
    if not (hand and hand.legal and round and table):
        return []
    kept = list((Counter(hand.cards) - Counter(draft.cards)).elements())

    def held(value: str, key: str, label: str, count: int) -> Option:
        return Option(value, key, label, words("wish.held", count=count), count)

    if field == "wish":
        suits = Counter(map(suit_of, kept))
        return [held(s, str(n), words.suit(s), suits[s]) for n, s in enumerate(SUITS, 1)]
    if field == "demand":
        ranks = Counter(map(rank_of, kept))
        return [Option(None, "0", words("demand.nothing"))] + [
            held(rank, words.index(rank + SUITS[0])[0].lower(), words.many(rank), ranks[rank])
            for rank in hand.legal.ranks
        ]
    others = sorted(
        (count, seat) for seat, count in enumerate(round.counts) if count and seat != hand.seat
    )
    return [
        Option(seat, str(n), name_at(table.players, seat), words.cards(count))
        for n, (count, seat) in enumerate(others, 1)
    ]
