"""Cards as people type them, in any language and with any faces."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from maumau_protocol.cards import JOKER, RANKS, SUITS, Card, Suit, rank_of

from ..text.words import SIGNS, Words


class Typed(NamedTuple):
    card: Card
    wish: Suit | None
    call: bool


def _meanings(words: Words, kind: str, codes: Iterable[str]) -> dict[str, str]:
    """Each way to type a rank or a suit, with its code."""
    found: dict[str, str] = {}
    for code in codes:
        keys = [f"{kind}.{code}", *(f"{kind}.{code}.{faces}" for faces in SIGNS)]
        found |= {way.lower(): code for way in words.spellings(keys[0], *keys)}
    return found


class CardReader:
    """`calls` are a table's own words for the call. "Mau" is one at every table."""

    def __init__(self, words: Words) -> None:
        self._ranks = {rank.lower(): rank for rank in RANKS}
        self._ranks |= _meanings(words, "rank", (*RANKS, rank_of(JOKER)))
        self._suits = {signs[suit]: suit for signs in SIGNS.values() for suit in SUITS}
        self._suits |= _meanings(words, "suit", SUITS)
        self._fillers = {"", *words.spellings("filler")}

    def is_call(self, text: str, calls: Iterable[str] = ()) -> bool:
        return self._words(text, calls) == ([], True) and not self.card(text)

    def suit(self, text: str, calls: Iterable[str] = ()) -> tuple[Suit, bool] | None:
        """A suit alone, and whether the call came with it."""
        words, call = self._words(text, calls)
        return (
            (self._suits[words[0]], call) if len(words) == 1 and words[0] in self._suits else None
        )

    def card(self, text: str, calls: Iterable[str] = ()) -> Typed | None:
        """Such as "7h", "h7", "7 of hearts", "eichel unter" or "jack clubs hearts mau"."""
        # A table may have chosen a card's name for its call.
        return self._read(*self._words(text, ())) or self._read(*self._words(text, calls))

    def _split(self, text: str) -> list[str]:
        return [word for word in re.split(r"[\s,.!-]+", text.lower()) if word not in self._fillers]

    def _words(self, text: str, calls: Iterable[str]) -> tuple[list[str], bool]:
        """Without the call, and whether there was one."""
        words = self._split(text)
        kept = [word for word in words if not re.fullmatch("(mau)+", word)]
        for call in sorted(filter(None, map(self._split, calls)), key=len, reverse=True):
            if kept[-len(call) :] == call:
                kept = kept[: -len(call)]
                break
            if kept[: len(call)] == call:
                kept = kept[len(call) :]
                break
        return kept, kept != words

    def _pair(self, first: str, second: str) -> Card | None:
        for rank, suit in ((first, second), (second, first)):
            if self._ranks.get(rank) in RANKS and suit in self._suits:
                return self._ranks[rank] + self._suits[suit]
        return None

    def _read(self, words: list[str], call: bool) -> Typed | None:
        if not words:
            return None
        first, *rest = words
        readings = [(JOKER if self._ranks.get(first) == rank_of(JOKER) else None, rest)]
        if rest:
            readings.append((self._pair(first, rest[0]), rest[1:]))
        readings += [(self._pair(first[:cut], first[cut:]), rest) for cut in range(1, len(first))]
        for card, wish in readings:
            if card and len(wish) <= 1 and set(wish) <= self._suits.keys():
                return Typed(card, self._suits[wish[0]] if wish else None, call)
        return None
