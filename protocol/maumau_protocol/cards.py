"""Cards are short strings, rank then suit: "7H", "10S", "JC". A joker is "XX"."""

from typing import Annotated, TypeAlias

SUITS = ("C", "D", "H", "S")
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)
JOKER = "XX"
ALL_CARDS = (*CARDS, JOKER)

# The codec accepts only the listed values.
Card: TypeAlias = Annotated[str, ALL_CARDS]
Suit: TypeAlias = Annotated[str, SUITS]
Rank: TypeAlias = Annotated[str, RANKS]


def rank_of(card: Card) -> str:
    return card[:-1]


def suit_of(card: Card) -> Suit:
    return card[-1]


def ranks_in(pack: int) -> tuple[str, ...]:
    """Smaller packs leave out the low cards."""
    return RANKS[-(pack // len(SUITS)) :]


def cards_in(pack: int, jokers: int = 0) -> list[Card]:
    ranks = ranks_in(pack)
    return [card for card in CARDS if rank_of(card) in ranks] + [JOKER] * jokers
