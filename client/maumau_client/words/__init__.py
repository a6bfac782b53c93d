"""Everything that the client says, in each language."""

import copy
import locale
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from maumau_protocol.cards import JOKER, Card, Suit, rank_of, suit_of
from maumau_protocol.rules import CLASSIC, Rules

LANGUAGES = ("en", "de")

# Acorns, bells and leaves; roses and shields. The star is the joker's.
_SIGNS = {
    faces: dict(zip("CDHSX", signs, strict=True))
    for faces, signs in {"french": "♣♦♥♠★", "german": "⌂●♥♤★", "swiss": "⌂●✿▼★"}.items()
}
_WITHOUT_UNICODE = str.maketrans("·„“”šíé", '-"""sie') | str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss", "…": "..."}
)


def system_language() -> str:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    with suppress(ValueError):
        names.append(locale.getlocale()[0])  # On Windows, such as "German_Germany".
    name = next(filter(None, names), "").lower()
    return "de" if name.startswith(("de", "german")) else "en"


@cache
def texts_in(language: str) -> dict[str, str]:
    """A language is a folder with one file for each topic."""
    package = import_module(f"{__name__}.{language}")
    topics = [import_module(f"{package.__name__}.{m.name}") for m in iter_modules(package.__path__)]
    return {key: text for topic in topics for key, text in topic.TEXTS.items()}


def spellings(key: str, languages: Iterable[str] = LANGUAGES) -> set[str]:
    """The text in each language that has it, also as typed without umlauts."""
    texts = {text for language in languages if (text := texts_in(language).get(key))}
    return texts | {text.translate(_WITHOUT_UNICODE) for text in texts}


class Words:
    """`spoken` spells cards out, for screen readers."""

    def __init__(self, language: str, ascii: bool = False, spoken: bool = False) -> None:
        self.ascii = ascii
        self.spoken = spoken
        self.switch(language)
        self.follow(CLASSIC, None)

    def switch(self, language: str) -> None:
        texts = texts_in(language)
        if self.ascii:
            texts = {key: text.translate(_WITHOUT_UNICODE) for key, text in texts.items()}
        self.language, self._texts = language, texts

    def follow(self, rules: Rules, own_faces: str | None) -> None:
        """From now on, name cards and calls as this table does. The player's own faces win."""
        self._own_faces = own_faces
        self.faces = own_faces or rules.faces
        self._calls = {"call": rules.call_word, "last_call": rules.last_call_word}

    def at(self, rules: Rules) -> "Words":
        """The words of another table."""
        words = copy.copy(self)
        words.follow(rules, self._own_faces)
        return words

    def __call__(self, key: str, /, **values: object) -> str:
        """Any text may use {call} and {last_call}."""
        return self._texts[key].format_map(self._calls | values)

    def form(self, key: str, variant: object, /, **values: object) -> str:
        """The text under "key.variant", or else under "key".

        That serves "you" forms, singulars, and codes which only a newer server knows.
        """
        known = "." not in str(variant) and f"{key}.{variant}" in self._texts
        return self(f"{key}.{variant}" if known else key, **values)

    def _with_faces(self, key: str, variant: str, /, **values: object) -> str:
        """The same, but "key.variant.faces" comes first."""
        special = f"{key}.{variant}.{self.faces}"
        return self(special) if special in self._texts else self.form(key, variant, **values)

    def either(self, items: Iterable[str]) -> str:
        *first, last = items
        return self("either", first=", ".join(first), last=last) if first else last

    def call(self, last: bool = False) -> str:
        return self._calls["last_call" if last else "call"]

    def place(self, number: int) -> str:
        """Such as "2nd"."""
        return self.form("place", 0 if 11 <= number % 100 <= 13 else number % 10, number=number)

    def cards(self, count: int) -> str:
        return self.form("cards", count, count=count)

    def rank(self, rank: str) -> str:
        return self._with_faces("rank", rank, rank=rank)

    def one(self, rank: str) -> str:
        """Such as "a Jack"."""
        return self._with_faces("one", rank, rank=self.rank(rank))

    def many(self, rank: str) -> str:
        return self._with_faces("many", rank, rank=rank)

    def index(self, card: Card) -> str:
        """The rank as a card's corner shows it."""
        return self._with_faces("index", rank_of(card), rank=rank_of(card))

    def sign(self, suit: Suit) -> str:
        return _SIGNS.get(self.faces, _SIGNS["french"])[suit]

    def mark(self, suit: Suit) -> str:
        """The sign, or letters in its stead."""
        return self._with_faces("mark", suit) if self.ascii else self.sign(suit)

    def suit_name(self, suit: Suit) -> str:
        return self._with_faces("suit", suit)

    def suit(self, suit: Suit) -> str:
        name = self.suit_name(suit)
        return name if self.ascii or self.spoken else f"{self.sign(suit)} {name}"

    def card(self, card: Card) -> str:
        if card == JOKER:
            return self.rank(rank_of(card))
        if self.spoken:
            return self("card", rank=self.rank(rank_of(card)), suit=self.suit(suit_of(card)))
        return self.index(card) + self.mark(suit_of(card))
