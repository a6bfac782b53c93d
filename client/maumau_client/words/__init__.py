"""Everything that the client says, in each language."""

import locale
import os
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

from maumau_protocol.cards import Card, Suit, rank_of, suit_of

LANGUAGES = ("en", "de")

_GLYPHS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_WITHOUT_UNICODE = str.maketrans("·„“”ší", '-"""si') | str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss", "…": "..."}
)


def system_language() -> str:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    with suppress(ValueError):
        names.append(locale.getlocale()[0])  # On Windows, such as "German_Germany".
    name = next(filter(None, names), "").lower()
    return "de" if name.startswith(("de", "german")) else "en"


def texts_in(language: str) -> dict[str, str]:
    """A language is a folder with one file for each topic."""
    package = import_module(f"{__name__}.{language}")
    topics = [import_module(f"{package.__name__}.{m.name}") for m in iter_modules(package.__path__)]
    return {key: text for topic in topics for key, text in topic.TEXTS.items()}


class Words:
    """`spoken` spells cards out, for screen readers."""

    def __init__(self, language: str, ascii: bool = False, spoken: bool = False) -> None:
        self.ascii = ascii
        self.spoken = spoken
        self.switch(language)

    def switch(self, language: str) -> None:
        texts = texts_in(language)
        if self.ascii:
            texts = {key: text.translate(_WITHOUT_UNICODE) for key, text in texts.items()}
        self._texts = texts

    def __call__(self, key: str, /, **values: object) -> str:
        return self._texts[key].format(**values)

    def form(self, key: str, variant: object, /, **values: object) -> str:
        """The text under "key.variant", or else under "key".

        That serves "you" forms, singulars, and codes which only a newer server knows.
        """
        return self(f"{key}.{variant}" if f"{key}.{variant}" in self._texts else key, **values)

    def either(self, items: Iterable[str]) -> str:
        *first, last = items
        return self("either", first=", ".join(first), last=last) if first else last

    def cards(self, count: int) -> str:
        return self.form("cards", count, count=count)

    def rank(self, rank: str) -> str:
        return self.form("rank", rank, rank=rank)

    def one(self, rank: str) -> str:
        """Such as "a Jack"."""
        return self.form("one", rank, rank=self.rank(rank))

    def index(self, card: Card) -> str:
        """The rank as a card's corner shows it."""
        return self.form("index", rank_of(card), rank=rank_of(card))

    def mark(self, suit: Suit) -> str:
        return self(f"mark.{suit}") if self.ascii else _GLYPHS[suit]

    def suit_name(self, suit: Suit) -> str:
        return self(f"suit.{suit}")

    def suit(self, suit: Suit) -> str:
        name = self.suit_name(suit)
        return name if self.ascii or self.spoken else f"{_GLYPHS[suit]} {name}"

    def card(self, card: Card) -> str:
        if self.spoken:
            return self("card", rank=self.rank(rank_of(card)), suit=self.suit(suit_of(card)))
        return self.index(card) + self.mark(suit_of(card))
