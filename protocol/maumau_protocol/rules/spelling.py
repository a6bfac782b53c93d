"""House rules and cards as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

from ..cards import ALL_CARDS, CARDS, RANKS, Card, suit_of
from ..text import visible
from .card_table import COLOURS, SELECTORS, RuleValue, cards_of

YES = ("true", "yes", "on", "y", "1", "ja", "an")
NO = ("false", "no", "off", "n", "0", "nein", "aus")


def _meanings(words: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, spellings in words.items() for word in spellings.split()}


_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_GERMAN_NUMBERS = ("zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun", "zehn")
RANK_WORDS = {word: str(number) for number, word in enumerate(_NUMBERS, 2)} | _meanings(
    {
        "J": "jack bube unter under",
        "Q": "queen dame ober",
        "K": "king könig koenig",
        "A": "ace ass daus",
    }
)
_RANK_SPELLINGS = (
    {rank.lower(): rank for rank in RANK_WORDS.values()}
    | {f"{word}s": rank for word, rank in RANK_WORDS.items()}
    | {"sixes": "6", "banner": "10", "buben": "J", "damen": "Q", "könige": "K", "asse": "A"}
    | {word: str(number) for number, word in enumerate(_GERMAN_NUMBERS, 2)}
    | {"b": "J", "u": "J", "o": "Q"}  # As the corners of German cards show them.
    | RANK_WORDS
)
SUIT_WORDS = _meanings(
    {
        "C": "c ♣ ⌂ club clubs kreuz eichel eicheln acorn acorns",
        "D": "d ♦ ● diamond diamonds karo schelle schellen bell bells",
        "H": "h ♥ ¤ ✿ heart hearts herz rose roses rosen",
        "S": "s ♠ ◊ ♤ ▼ spade spades pik grün gruen laub leaf leaves "
        "schilte schilten shield shields",
    }
)
_COLOUR_SPELLINGS = _meanings(
    {"red": "red rot rote roter rotes", "black": "black schwarz schwarze schwarzer schwarzes"}
)
_GROUPS = {
    **dict.fromkeys(("all", "any", "*", "all_cards", "alle"), frozenset(ALL_CARDS)),
    **dict.fromkeys(("pictures", "face_cards", "court_cards", "bilder"), cards_of("J", "Q", "K")),
    **dict.fromkeys(("numbers", "number_cards", "zahlen"), cards_of(*RANKS[: RANKS.index("J")])),
}
_PICTURES = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_WITHOUT_ACCENTS = str.maketrans("šíé", "sie")


def _bare(given: object) -> str:
    return unicodedata.normalize("NFKC", visible(str(given))).strip().strip("\"'").lower()


def plain_name(given: object) -> str:
    """The name of a rule or a preset, whatever its case and dashes."""
    return re.sub(r"[\s-]+", "_", _bare(given)).translate(_WITHOUT_ACCENTS)


def nearest(given: object, known: Iterable[str]) -> str:
    by_name = {plain_name(word): word for word in known}
    return by_name[difflib.get_close_matches(plain_name(given)[:40], by_name, n=1, cutoff=0)[0]]


def meant(given: object, known: Iterable[str]) -> str | None:
    """Return the known word that is one letter off, if any. A wider guess could be wrong."""
    found = nearest(given, known)
    word, near = plain_name(given)[:40], plain_name(found)
    shared = sum(
        block.size for block in difflib.SequenceMatcher(None, word, near).get_matching_blocks()
    )
    same_digits = re.findall(r"\d", word) == re.findall(r"\d", near)
    return found if len(word) + len(near) - 2 * shared <= 2 < shared and same_digits else None


def choice_of(choices: Sequence[RuleValue], given: object) -> RuleValue | None:
    word = re.sub(r"^\+?(\d+)(\.00?)?$", r"\1", _bare(given))
    if isinstance(choices[0], bool):
        return word in YES if word in YES + NO else None
    meanings = [plain_name(word), RANK_WORDS.get(word, "").lower()]
    if word in (*NO, "none"):
        meanings += ["none", "off", "no", "0", "stay"]
    elif word in YES:
        meanings += ["once"]
    by_word = {str(choice).lower(): choice for choice in choices}
    return next((by_word[meaning] for meaning in meanings if meaning in by_word), None)


def selector_of(given: object) -> str | None:
    """Reads such as "ks", "Black Jack", "K♠" and "Pik König". None if it names no cards."""
    text = _bare(given)
    if text.upper() in SELECTORS:
        return text.upper()
    if text in ("joker", "jokers", "xx"):
        return "joker"
    text = re.sub(r"['’]s$", "", text)
    text = re.sub(r"^([bduo])([cdhs])$", r"\1 \2", text)
    words = [word for word in re.findall(r"\d+|[^\W\d_]+|[^\s_-]", text) if word != "of"]
    ranks = [_RANK_SPELLINGS[word] for word in words if word in _RANK_SPELLINGS]
    others = [word for word in words if word not in _RANK_SPELLINGS]
    if not ranks and len(others) == 2 and "d" in others:  # Beside a suit, D can only be the Dame.
        ranks = ["Q"]
        others.remove("d")
    match ranks, others:
        case [rank], []:
            return rank
        case [rank], [suit] if suit in SUIT_WORDS:
            return rank + SUIT_WORDS[suit]
        case [rank], [colour] if colour in _COLOUR_SPELLINGS:
            return f"{_COLOUR_SPELLINGS[colour]} {rank}"
    return None


def group_of(given: object) -> frozenset[Card] | None:
    """Reads such as "all", "spades", "red" and "2-10". None if it is no such group."""
    name = plain_name(given)
    if name in _GROUPS:
        return _GROUPS[name]
    name = name.removeprefix("all_").removesuffix("_cards")
    if suits := SUIT_WORDS.get(name) or COLOURS.get(_COLOUR_SPELLINGS.get(name, "")):
        return frozenset(card for card in CARDS if suit_of(card) in suits)
    ends = [selector_of(end) for end in re.split(r"[-–]|\.\.+| to | bis ", _bare(given))]
    if len(ends) == 2 and ends[0] in RANKS and ends[1] in RANKS:
        return cards_of(*RANKS[RANKS.index(ends[0]) : RANKS.index(ends[1]) + 1]) or None
    return None


def parts_of(given: object) -> list[str]:
    """The items of such as "3, 4 and 5"."""
    return [
        part.strip() for part in re.split(r"[,;/&]|\b(?:and|und)\b", str(given)) if part.strip()
    ]


def plural_rank(given: str) -> str | None:
    """The rank in such as "7s" and "Ks", which could be all of that rank or its spade."""
    found = re.fullmatch(r"([2-9JQKA]|10)s", given.strip())
    return found[1] if found else None


def two_readings(given: str, faces: str) -> tuple[str, str] | None:
    """Plain ways to write each thing that this may mean, if it may mean two."""
    text, selector = _bare(given), selector_of(given)
    if text == "d":  # German screens print the Queen as D.
        return "Q", "diamonds"
    if text == "b" and faces == "swiss":  # Bube, or Banner.
        return "J", "10"
    if faces == "german" and "rot" in re.split(r"[\W_]+", text):  # There it is a name for hearts.
        return (f"{selector.split()[-1]}H", f'"{selector}"') if selector else ("hearts", "red")
    return None


def meant_selector(given: object) -> str | None:
    spelled = [*SELECTORS, *_GROUPS, *_SUIT_NAMES.values()]
    for rank in dict.fromkeys(RANK_WORDS.values()):
        name = _PICTURES.get(rank, rank)
        spelled += [f"{name} of {suit}" for suit in _SUIT_NAMES.values()]
        spelled += [f"red {name}", f"black {name}"]
    return meant(given, [*spelled, *_PICTURES.values(), *_NUMBERS])
