"""Cards as people type them, in either language."""

import re
from typing import NamedTuple

from maumau_protocol.cards import RANKS, Card, Suit
from maumau_protocol.support.spelling import RANK_WORDS

_SUITS = {
    word: suit
    for suit, words in {
        "C": "c club clubs kreuz kr ♣",
        "D": "d diamond diamonds karo ka ♦",
        "H": "h heart hearts herz he ♥",
        "S": "s spade spades pik pi ♠",
    }.items()
    for word in words.split()
}
_RANKS = {rank.lower(): rank for rank in RANKS} | RANK_WORDS | {"b": "J", "d": "Q", "t": "10"}
_FILLERS = ("play", "the", "of", "wish", "and", "leg", "lege", "wünsche", "und")
_CALL = re.compile(r"\b(mau[ -]?)+\b")


class Typed(NamedTuple):
    card: Card
    wish: Suit | None
    call: bool


def _card(first: str, second: str) -> Card | None:
    for rank, suit in ((first, second), (second, first)):
        if rank in _RANKS and suit in _SUITS:
            return _RANKS[rank] + _SUITS[suit]
    return None


def _words(text: str) -> tuple[list[str], bool]:
    text, calls = _CALL.subn(" ", text.lower())
    return [word for word in re.split(r"[\s,.!-]+", text) if word not in ("", *_FILLERS)], calls > 0


def is_call(text: str) -> bool:
    return _words(text) == ([], True)


def parse_suit(text: str) -> tuple[Suit, bool] | None:
    """A suit alone, and whether the call came with it."""
    words, call = _words(text)
    return (_SUITS[words[0]], call) if len(words) == 1 and words[0] in _SUITS else None


def parse_card(text: str) -> Typed | None:
    """Such as "7h", "h7", "7 of hearts", or "jack clubs hearts mau"."""
    words, call = _words(text)
    if not words:
        return None
    first, *rest = words
    readings = [(first, rest[0], rest[1:])] if rest else []
    readings += [(first[:cut], first[cut:], rest) for cut in range(1, len(first))]
    for one, other, wish in readings:
        if (card := _card(one, other)) and len(wish) <= 1 and set(wish) <= _SUITS.keys():
            return Typed(card, _SUITS[wish[0]] if wish else None, call)
    return None
