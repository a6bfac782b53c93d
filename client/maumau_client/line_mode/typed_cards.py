"""Cards as people type them, in any language and with any faces."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from maumau_protocol.cards import JOKER, RANKS, SUITS, Card, rank_of

from ..state.plays import Option
from ..text.words import SIGNS, Words


class Typed(NamedTuple):
    cards: tuple[Card, ...]
    call: bool
    whole: bool  # "All": the rest of the card's set goes with it.
    rest: str  # What follows the cards: a suit, a rank or a name.


def _meanings(words: Words, kind: str, codes: Sequence[str]) -> dict[str, str]:
    """Each way to type a rank or a suit, with its code. In a clash, the player's language wins."""
    found: dict[str, str] = {}
    for language in words.languages():
        for code in codes:
            keys = [f"{kind}.{code}", *(f"{kind}.{code}.{faces}" for faces in SIGNS)]
            for way in language.spellings(keys[0], *keys):
                found.setdefault(way.lower(), code)
    return found


class CardReader:
    """Reads typed cards. `calls` are a table's own words for the call; "Mau" always counts."""

    def __init__(self, words: Words) -> None:
        self._ranks = {rank.lower(): rank for rank in RANKS}
        self._ranks |= _meanings(words, "rank", (*RANKS, rank_of(JOKER)))
        self._suits = {signs[suit]: suit for signs in SIGNS.values() for suit in SUITS}
        self._suits |= _meanings(words, "suit", SUITS)
        self._fillers = {"", *words.spellings("filler")}
        self._demands = self._ranks | dict.fromkeys(words.spellings("none", "demand.nothing"))
        self._all = set(words.spellings("all"))

    def rank(self, text: str) -> str | None:
        """The rank that the text names all by itself."""
        rank = self._ranks.get(" ".join(self._split(text)))
        return rank if rank in RANKS else None

    def is_call(self, text: str, calls: Iterable[str] = ()) -> bool:
        return self._words(text, calls) == ([], True) and not self.card(text)

    def answer(self, text: str, calls: Iterable[str] = ()) -> tuple[str, bool]:
        """The text without fillers and the call, and whether there was a call."""
        words, call = self._words(text, calls)
        return " ".join(words), call

    def option(self, answer: str, field: str, options: Sequence[Option]) -> Option | None:
        """The one that an answer names. A player may also be named by their number."""
        named = [o for o in options if answer and " ".join(self._split(o.label)) == answer]
        if named or field == "swap_with":
            return next(iter(named or [o for o in options if o.key == answer]), None)
        meanings = self._suits if field == "wish" else self._demands
        return next((o for o in options if o.value == meanings.get(answer, "")), None)

    def card(self, text: str, calls: Iterable[str] = ()) -> Typed | None:
        """Such as "7h", "h7", "7 of hearts", "eichel unter", "7h 7s" or "jc hearts mau"."""
        # A table may have chosen a card's name for its call.
        plain = self._read(*self._words(text, ()))
        return plain if plain and not plain.rest else self._read(*self._words(text, calls)) or plain

    def _split(self, text: str) -> list[str]:
        return [word for word in re.split(r"[\s,.!+-]+", text.lower()) if word not in self._fillers]

    def _words(self, text: str, calls: Iterable[str]) -> tuple[list[str], bool]:
        """Return the text's words without the call, and whether there was a call."""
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

    def _first_card(self, words: list[str]) -> tuple[Card, list[str]] | None:
        """The card that the words begin with, and the words after it."""
        first, *rest = words or [""]
        readings = [(JOKER if self._ranks.get(first) == rank_of(JOKER) else None, rest)]
        if rest:
            readings.append((self._pair(first, rest[0]), rest[1:]))
        readings += [(self._pair(first[:cut], first[cut:]), rest) for cut in range(1, len(first))]
        return next(((card, rest) for card, rest in readings if card), None)

    def _read(self, typed: list[str], call: bool) -> Typed | None:
        cards: list[Card] = []
        words = [word for word in typed if word not in self._all]
        whole = words != typed
        while found := self._first_card(words):
            if cards and rank_of(found[0]) != rank_of(cards[0]):
                break  # It is no part of a set, but may be a name such as "Kar".
            cards.append(found[0])
            words = found[1]
        return Typed(tuple(cards), call, whole, " ".join(words)) if cards else None
