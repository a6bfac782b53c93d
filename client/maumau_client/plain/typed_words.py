"""Reading a command's words, and saying how to type them."""

import re
from collections.abc import Collection, Iterable

from maumau_protocol.requests import BOT_LEVELS
from maumau_protocol.rules.spelling import nearest, plain_name

from ..start_options import Failure
from ..words import LANGUAGES, Words, spellings

Lines = Iterable[str]  # What a command answers.


def _ways_to_type(word: str, languages: Collection[str] = LANGUAGES) -> set[str]:
    """As it is, translated, or as the client shows it."""
    return {word}.union(*(spellings(f"{t}.{word}", languages) for t in ("word", "level", "rule")))


def meaning(typed: str, known: Collection[str]) -> str | None:
    """Which of the known words this is, in any language."""
    given = plain_name(typed)
    return next((word for word in known if given in map(plain_name, _ways_to_type(word))), None)


def split_name(text: str, names: Collection[str]) -> tuple[str, str]:
    """A name of one or more words, and the rest. If none is known, the last word is the rest."""
    parts = text.split()
    for count in range(len(parts), 0, -1):
        if meaning(name := " ".join(parts[:count]), names):
            return name, " ".join(parts[count:])
    return (" ".join(parts[:-1]), parts[-1]) if parts[1:] else (text, "")


class Reader:
    """Its methods raise Failure."""

    def __init__(self, words: Words) -> None:
        self._words = words

    def usage(self, command: str) -> Failure:
        return Failure(self._words("plain.usage", usage=self._words(f"command.{command}")))

    def needed(self, command: str, text: str) -> str:
        if not text:
            raise self.usage(command)
        return text

    def number(self, command: str, text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text):
            raise self.usage(command)
        return int(text)

    def misspelled(self, text: str, near: str) -> Failure:
        return Failure(self._words("plain.nearest", text=text, nearest=near))

    def known(self, typed: str, known: Collection[str]) -> str:
        if word := meaning(typed, known):
            return word
        own = [way for word in known for way in sorted(_ways_to_type(word, [self._words.language]))]
        raise self.misspelled(typed, nearest(typed, own))

    def level(self, typed: str) -> str:
        return self.known(typed, BOT_LEVELS)
