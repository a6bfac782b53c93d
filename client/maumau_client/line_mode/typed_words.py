"""Reading a command's words, and saying how to type them."""

import re
from collections.abc import Collection, Iterable

from maumau_protocol.requests import BOT_LEVELS
from maumau_protocol.rules.spelling import nearest, plain_name

from ..start_options import Failure
from ..text.words import Words

Lines = Iterable[str]  # What a command answers.


class Reader:
    """Its methods raise Failure."""

    def __init__(self, words: Words) -> None:
        self._words = words

    def meaning(self, typed: str, known: Collection[str]) -> str | None:
        """Which of the known words this is: as it is, translated, or as the client shows it."""
        for word in known:
            ways = [word, *self._words.spellings(word, f"level.{word}", f"rule.{word}")]
            if plain_name(typed) in map(plain_name, ways):
                return word
        return None

    def split_name(self, text: str, names: Collection[str]) -> tuple[str, str]:
        """A name of one or more words, and the rest, which is the last word if none is known."""
        parts = text.split()
        for count in range(len(parts), 0, -1):
            if self.meaning(name := " ".join(parts[:count]), names):
                return name, " ".join(parts[count:])
        return (" ".join(parts[:-1]), parts[-1]) if parts[1:] else (text, "")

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
        if word := self.meaning(typed, known):
            return word
        own = [way for word in known for way in (word, self._words.typed(word))]
        raise self.misspelled(typed, nearest(typed, own))

    def level(self, typed: str) -> str:
        return self.known(typed, BOT_LEVELS)
