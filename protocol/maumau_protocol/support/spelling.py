"""House rules as people type them."""

import difflib
import re
from collections.abc import Iterable

from ..rules import CHOICES, RuleValue
from ..text import scrub

YES = ("true", "yes", "on", "y", "1", "ja", "an")
NO = ("false", "no", "off", "n", "0", "nein", "aus")

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
RANK_WORDS = {
    **{word: str(number) for number, word in enumerate(_NUMBERS, 2)},
    **{"jack": "J", "queen": "Q", "king": "K", "ace": "A"},
    **{"bube": "J", "dame": "Q", "könig": "K", "koenig": "K", "ass": "A"},
}


def _bare(given: object) -> str:
    return scrub(str(given)).strip().strip("\"'").lower()


def plain_name(given: object) -> str:
    """The name of a rule or a preset, whatever its case and dashes."""
    return re.sub(r"[\s-]+", "_", _bare(given)).replace("š", "s").replace("í", "i")


def nearest(given: object, known: Iterable[str]) -> str:
    return difflib.get_close_matches(plain_name(given), list(known), n=1, cutoff=0)[0]


def rule_value(name: str, given: object) -> RuleValue | None:
    """None if the rule has no such value."""
    word = _bare(int(given) if isinstance(given, float) and given.is_integer() else given)
    if isinstance(CHOICES[name][0], bool):
        return word in YES if word in YES + NO else None
    by_word = {str(choice).lower(): choice for choice in CHOICES[name]}
    meanings = (
        ("none", "off") if word in (*NO, "none") else (word, RANK_WORDS.get(word, "").lower())
    )
    return next((by_word[meaning] for meaning in meanings if meaning in by_word), None)
