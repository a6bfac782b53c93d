"""Cards as people type them, in either language and with any faces."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from maumau_protocol.cards import JOKER, RANKS, Card, Suit
from maumau_protocol.rules.spelling import RANK_WORDS, SUIT_WORDS

_SHORT_SUITS = {"C": "kr ei e", "D": "ka", "H": "he ro r", "S": "pi gr g l"}
_SUITS = SUIT_WORDS | {word: suit for suit, words in _SHORT_SUITS.items() for word in words.split()}
_RANKS = {rank.lower(): rank for rank in RANKS} | RANK_WORDS
_RANKS |= {"b": "J", "d": "Q", "t": "10", "u": "J", "o": "Q", "banner": "10"}
_JOKERS = ("joker", "jo", "xx", "★")
_FILLERS = ("play", "the", "of", "wish", "and", "leg", "lege", "wünsche", "und")


class Typed(NamedTuple):
    card: Card
    wish: Suit | None
    call: bool


def _card(first: str, second: str) -> Card | None:
    for rank, suit in ((first, second), (second, first)):
        if rank in _RANKS and suit in _SUITS:
            return _RANKS[rank] + _SUITS[suit]
    return None


def _split(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,.!-]+", text.lower()) if word not in ("", *_FILLERS)]


def _words(text: str, calls: Iterable[str]) -> tuple[list[str], bool]:
    """Without the call, and whether there was one. "Mau" is one at every table."""
    words = _split(text)
    kept = [word for word in words if not re.fullmatch("(mau)+", word)]
    for call in sorted(filter(None, map(_split, calls)), key=len, reverse=True):
        if kept[-len(call) :] == call:
            kept = kept[: -len(call)]
            break
        if kept[: len(call)] == call:
            kept = kept[len(call) :]
            break
    return kept, kept != words


def is_call(text: str, calls: Iterable[str] = ()) -> bool:
    return _words(text, calls) == ([], True) and not parse_card(text)


def parse_suit(text: str, calls: Iterable[str] = ()) -> tuple[Suit, bool] | None:
    """A suit alone, and whether the call came with it."""
    words, call = _words(text, calls)
    return (_SUITS[words[0]], call) if len(words) == 1 and words[0] in _SUITS else None


def parse_card(text: str, calls: Iterable[str] = ()) -> Typed | None:
    """Such as "7h", "h7", "7 of hearts", "eichel unter" or "jack clubs hearts mau"."""
    # A table may have chosen a card's name for its call.
    return _parse(*_words(text, ())) or _parse(*_words(text, calls))


def _parse(words: list[str], call: bool) -> Typed | None:
    if not words:
        return None
    first, *rest = words
    readings = [(JOKER if first in _JOKERS else None, rest)]
    if rest:
        readings.append((_card(first, rest[0]), rest[1:]))
    readings += [(_card(first[:cut], first[cut:]), rest) for cut in range(1, len(first))]
    for card, wish in readings:
        if card and len(wish) <= 1 and set(wish) <= _SUITS.keys():
            return Typed(card, _SUITS[wish[0]] if wish else None, call)
    return None
