"""Everything that the client says and understands. Each language is a file in `locales/`."""

import copy
import locale
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import resources

from maumau_protocol.cards import JOKER, Card, Suit, rank_of, suit_of
from maumau_protocol.rules import CLASSIC, Rules
from maumau_protocol.rules.spelling import plain_name

_LOCALES = resources.files("maumau_client") / "locales"
LANGUAGES = tuple(sorted(f.name[:-5] for f in _LOCALES.iterdir() if f.name.endswith(".toml")))
# Acorns, bells and leaves; roses and shields. The star is the joker's.
SIGNS = {
    faces: dict(zip("CDHSX", signs, strict=True))
    for faces, signs in {"french": "♣♦♥♠☺", "german": "⌂●♥◊☺", "swiss": "⌂●¤▼☺"}.items()
}
_ASCII_PUNCTUATION = {"·": "-", "–": "-", "„": '"', "“": '"', "”": '"'}


class Language:
    """One file of `locales/`. en.toml explains its parts."""

    def __init__(self, source: str) -> None:
        file = tomllib.loads(source)
        self.name: str = file["name"]
        self.locales = tuple(file.get("locales", ()))
        self.plural: dict[str, str] = file.get("plural", {})
        self.ordinals: dict[str, str] = file.get("ordinals", {})
        self.typed: dict[str, list[str]] = file.get("typed", {})
        self.commands: dict[str, list[str]] = file.get("commands", {})
        topics = file.get("texts", {}).values()
        self.texts: dict[str, str] = {key: text for topic in topics for key, text in topic.items()}
        self._ascii = str.maketrans(_ASCII_PUNCTUATION | file.get("ascii", {}))

    def in_ascii(self, text: str) -> str:
        letters = unicodedata.normalize("NFKD", text.translate(self._ascii))
        return "".join(letter for letter in letters if not unicodedata.combining(letter))

    def spellings(self, word: str, *keys: str) -> list[str]:
        """How to type a word, or the texts with these keys."""
        ways = self.typed.get(word, []) + [self.texts[key] for key in keys if key in self.texts]
        return ways + [self.in_ascii(way) for way in ways]

    def counted(self, key: str, count: object) -> str:
        """The key of the text for exactly this number, or else for its form of the plural."""
        forms = [form for form, pattern in self.plural.items() if re.fullmatch(pattern, str(count))]
        keys = (f"{key}.{form}" for form in (count, *forms[:1]))
        return next((special for special in keys if special in self.texts), key)


@cache
def language(code: str) -> Language:
    return Language((_LOCALES / f"{code}.toml").read_text("utf-8-sig"))


def system_language() -> str:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    with suppress(ValueError):
        names.append(locale.getlocale()[0])  # On Windows, such as "German_Germany".
    name = re.split("[_.@-]", next(filter(None, names), "").lower())[0]
    if name in ("", "c", "posix", "en", *LANGUAGES):  # These need no file to be read.
        return name if name in LANGUAGES else "en"
    return next((code for code in LANGUAGES if name in language(code).locales), "en")


class Words:
    """The texts of one language, with English for those that it lacks.

    `spoken` spells cards out, for screen readers.
    """

    def __init__(self, code: str, ascii: bool = False, spoken: bool = False) -> None:
        self.language = code
        self.ascii = ascii
        self.spoken = spoken
        self.saved_names: dict[Rules, str] = {}  # Of house rules that the player has just saved.
        self._names_suits = False
        self.follow(CLASSIC, None)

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

    def _source(self, key: str) -> Language:
        own = language(self.language)
        return own if key in own.texts else language("en")

    def has(self, key: str) -> bool:
        return key in self._source(key).texts

    def __call__(self, key: str, /, **values: object) -> str:
        """A `count` among the values picks the singular or plural."""
        source = self._source(key)
        text = source.texts[source.counted(key, values["count"]) if "count" in values else key]
        return (source.in_ascii(text) if self.ascii else text).format_map(self._calls | values)

    def how_to(self, key: str, /, **values: object) -> str:
        """A text that names a key to press. In line mode, "key.spoken" names the command."""
        return self.form(key, "spoken" if self.spoken else "", **values)

    def form(self, key: str, variant: object, /, **values: object) -> str:
        """The text under "key.variant", or else under "key".

        That serves "you" forms, and codes which only a newer server knows.
        """
        known = "." not in str(variant) and self.has(f"{key}.{variant}")
        if not known and type(variant) is int:
            return self(self._source(key).counted(key, variant), **values)
        return self(f"{key}.{variant}" if known else key, **values)

    def _with_faces(self, key: str, variant: str, /, **values: object) -> str:
        """Like `form`, but prefer the text for these card faces: "key.variant.faces"."""
        special = f"{key}.{variant}.{self.faces}"
        return self(special) if self.has(special) else self.form(key, variant, **values)

    # What players type

    def spellings(self, word: str, *keys: str) -> list[str]:
        """How to type a word, or the texts with these keys, in any language. Ours comes first."""
        found = (way for each in self.languages() for way in each.spellings(word, *keys))
        return list(dict.fromkeys(found))

    def languages(self) -> list[Language]:
        """All of them, with the player's own first."""
        return [language(code) for code in dict.fromkeys([self.language, *LANGUAGES])]

    def commands(self) -> dict[str, str]:
        """Each way to type a command, with its action. In a clash, the player's language wins."""
        found: dict[str, str] = {}
        for each in self.languages():
            for action, ways in each.commands.items():
                for way in (*ways, *map(each.in_ascii, ways)):
                    found.setdefault(plain_name(way), action)
        return found

    def command(self, action: str) -> str:
        """The usual way to type it."""
        own = language(self.language)
        way = (own.commands.get(action) or language("en").commands[action])[0]
        return own.in_ascii(way) if self.ascii else way

    def usage(self, action: str) -> str:
        """Such as "remove NAME: take a player or bot from the table"."""
        follows = f" {self(f'follows.{action}')}" if self.has(f"follows.{action}") else ""
        about = self(f"command.{action}" if self.has(f"command.{action}") else f"key.{action}")
        return f"{self.command(action)}{follows}: {about}"

    def typed(self, word: str) -> str:
        """The usual way to type a word in this language."""
        own = language(self.language)
        way = own.typed.get(word, [own.texts.get(f"level.{word}", word)])[0]
        return own.in_ascii(way) if self.ascii else way

    def meaning(self, typed: str, known: Iterable[str]) -> str | None:
        """Which of the known words this is: as it is, translated, or as the client shows it."""
        for word in known:
            ways = [word, *self.spellings(word, f"level.{word}", f"rule.{word}")]
            if plain_name(typed) in map(plain_name, ways):
                return word
        return None

    # Lists, numbers and cards

    def either(self, items: Iterable[str]) -> str:
        *first, last = items
        return self("either", first=", ".join(first), last=last) if first else last

    def all_of(self, items: Iterable[str]) -> str:
        *first, last = items
        return self("all_of", first=", ".join(first), last=last) if first else last

    def option(self, name: str, value: object) -> str:
        """The value of one of the player's preferences."""
        if name == "language" and value:
            return language(str(value)).name
        return self(f"option.{name}.none") if value is None else self(f"value.{value}")

    def call(self, last: bool = False) -> str:
        return self._calls["last_call" if last else "call"]

    def place(self, number: int) -> str:
        """Such as "2nd"."""
        ordinals = language(self.language).ordinals.items()
        fitting = (text for pattern, text in ordinals if re.fullmatch(pattern, str(number)))
        return next(fitting, "{}.").format(number)

    def cards(self, count: int) -> str:
        return self("cards", count=count)

    def rank(self, rank: str) -> str:
        return self._with_faces("rank", rank, rank=rank)

    def one(self, rank: str) -> str:
        """Such as "a Jack"."""
        return self._with_faces("one", rank, rank=self.rank(rank))

    def subject(self, rank: str) -> str:
        """Like `one`, but as the subject of a sentence, for languages in which that differs."""
        return self._with_faces("subject", rank, rank=self.rank(rank))

    def many(self, rank: str) -> str:
        return self._with_faces("many", rank, rank=rank)

    def index(self, card: Card) -> str:
        """The rank as a card's corner shows it."""
        return self._with_faces("index", rank_of(card), rank=rank_of(card))

    def sign(self, suit: Suit) -> str:
        return SIGNS.get(self.faces, SIGNS["french"])[suit]

    def mark(self, suit: Suit) -> str:
        """The sign, or letters in its stead."""
        return self._with_faces("mark", suit) if self.ascii else self.sign(suit)

    def suit_name(self, suit: Suit) -> str:
        return self._with_faces("suit", suit)

    def suit_in_brief(self, suit: Suit) -> str:
        """Return the suit's name in five letters at most."""
        return self._with_faces("brief_suit", suit)

    def suit(self, suit: Suit) -> str:
        name = self.suit_name(suit)
        return name if self.ascii or self.spoken else f"{self.sign(suit)} {name}"

    def in_full(self) -> "Words":
        """Return words that also name German and Swiss suits, whose signs are only makeshifts."""
        words = copy.copy(self)
        words._names_suits = self.faces != "french"
        return words

    def card(self, card: Card) -> str:
        if card == JOKER:
            return self.rank(rank_of(card))
        if self.spoken:
            return self("card", rank=self.rank(rank_of(card)), suit=self.suit(suit_of(card)))
        short = self.index(card) + self.mark(suit_of(card))
        return f"{short} ({self.suit_name(suit_of(card))})" if self._names_suits else short
