"""The house rules: their names, values and presets. Playing by them is the server's business."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property, lru_cache
from typing import Any

from ..cards import RANKS, cards_in, ranks_in
from ..schema import changed_fields
from .card_table import (
    CardRule,
    CardTable,
    card_rules,
    check_cards,
    compile_cards,
    in_words,
)
from .card_table import RulesError as RulesError
from .card_table import RuleValue as RuleValue

# Only those that have a rule such as `draw_rank`. All that a card can do is in card_table.py.
EFFECTS = ("draw", "skip", "wish", "reverse", "again")
MAX_DECKS = 250
# What a table has besides its rules: the highest value of each setting, and what it is.
TABLE_SETTINGS = {
    "turn_seconds": (3600, "Time to move, 0 for no limit"),
    "call_seconds": (60, "Time to make a call after the card"),
    "match_rounds": (1_000_000, "Rounds in a match, 0 for no limit"),
    "match_points": (1_000_000, "Points that end a match, 0 for no limit"),
}

# These are short ways to say what some cards do, so the card table holds all of their effect.
RANK_RULES = (
    *(f"{effect}_rank" for effect in EFFECTS),
    *("draw_count", "stack_draws", "stack_skips", "wish_on_wish", "finish_on_wish"),
)

_LOOKS = ("name", "faces", "call_word", "last_call_word")
_RANK = (*RANKS, "none")
_SWITCH = (False, True)


def _rule(classic: RuleValue, choices: Iterable[RuleValue], about: str) -> Any:
    return field(default=classic, metadata={"choices": tuple(choices), "about": about})


def _text(classic: str, lengths: Sequence[int], about: str) -> Any:
    return field(default=classic, metadata={"lengths": lengths, "about": about})


@dataclass(frozen=True)
class Rules:
    """The defaults are the classic game.

    `cards` may be given as in a rule file: `Rules(cards={"KS": {"draw": 5}})`.
    """

    hand_size: int = _rule(5, range(2, 13), "Cards dealt to each player")
    pack: int = _rule(32, (32, 36, 52), "Cards in a pack")
    decks: int | str = _rule("auto", ("auto", *range(1, MAX_DECKS + 1)), "Packs in play")
    draw_rank: str = _rule("7", _RANK, "The rank that makes the next player draw")
    skip_rank: str = _rule("8", _RANK, "The rank that skips the next player")
    wish_rank: str = _rule("J", _RANK, "The rank that fits anywhere and wishes a suit")
    reverse_rank: str = _rule("Q", _RANK, "The rank that reverses the direction")
    again_rank: str = _rule("A", _RANK, "The rank that needs another card on top")
    draw_count: int = _rule(2, range(1, 6), "Cards to draw for each draw card")
    stack_draws: bool = _rule(False, _SWITCH, "A draw card may be answered with another")
    stack_skips: bool = _rule(False, _SWITCH, "A skip card may be answered with another")
    play_after_penalty: bool = _rule(True, _SWITCH, "A normal turn follows a draw card's penalty")
    play_drawn_card: bool = _rule(True, _SWITCH, "A drawn card that fits may be played at once")
    must_play: bool = _rule(False, _SWITCH, "No drawing while a card fits")
    wish_on_wish: bool = _rule(True, _SWITCH, "A wish card may go on a wish card")
    finish_on_wish: bool = _rule(True, _SWITCH, "A wish card may win the round")
    two_player_reverse_skips: bool = _rule(
        False, _SWITCH, "With two players, a reverse gives another turn"
    )
    first_card_acts: bool = _rule(False, _SWITCH, "The turned-up card acts as the dealer's play")
    call: str = _rule(
        "timed", ("timed", "catch", "catch_or_move", "off"), "What charges a missed Mau-Mau"
    )
    call_penalty: int = _rule(5, range(1, 11), "Cards for a missed Mau-Mau")
    jokers: int = _rule(0, range(5), "Jokers in each pack")
    plain_first_card: bool = _rule(False, _SWITCH, "Cards are turned up until one is not special")
    draw_until_fits: bool = _rule(False, _SWITCH, "A draw takes cards until one fits")
    last_call: bool = _rule(False, _SWITCH, "Going out needs a call too")
    play_on: bool = _rule(False, _SWITCH, "Play goes on for places until one player is left")
    next_dealer: str = _rule("rotate", ("rotate", "loser", "winner"), "Who deals the next round")
    rank_by: str = _rule("points", ("points", "wins"), "What counts first in a match")
    faces: str = _rule("french", ("french", "german", "swiss"), "How the cards look")
    call_word: str = _text("Mau-Mau", range(1, 21), "What is called with one card left")
    last_call_word: str = _text("Mau-Mau", range(1, 21), "What is called with the last card")
    name: str = _text("", range(31), "What this game is called")
    cards: tuple[CardRule, ...] = ()
    together: bool = _rule(False, _SWITCH, "Cards of one rank may go down in one move")
    skips_add: bool = _rule(False, _SWITCH, "Several skips cost several turns")
    answer_must_match: bool = _rule(False, _SWITCH, "An answer must also fit the top card")
    after_draw: str = _rule("may", ("may", "must", "any"), "What is played after a draw")
    refill: bool = _rule(True, _SWITCH, "The discards refill the pile, which else ends the round")
    hand_size_for_two: int = _rule(0, (0, *range(2, 13)), "Cards for two players, 0 for as usual")
    score: str = _rule("penalty", ("penalty", "collect"), "Losers pay, or the winner collects")
    exact_limit_resets: bool = _rule(False, _SWITCH, "Exactly match_points goes back to 0")
    at_limit: str = _rule("end", ("end", "out"), "What reaching match_points does")
    jump_in: bool = _rule(False, _SWITCH, "The twin of a plain top card may be played out of turn")

    def __post_init__(self) -> None:
        if self.cards != ():
            object.__setattr__(self, "cards", card_rules(self.cards))

    @cached_property
    def _plain(self) -> dict[str, Any]:
        """The fields that differ from classic. The codec sends these, as for a schema."""
        return changed_fields(self)

    def card_table(self) -> CardTable:
        """What each card of the pack does."""
        return _compiled(self)

    def cards_dealt(self, players: int) -> int:
        """Return how many cards each player gets at a table of this size."""
        if players == 2 and self.hand_size_for_two:
            return self.hand_size_for_two
        return self.hand_size

    def rules_of_play(self) -> tuple[object, ...]:
        """Equal for two sets of rules that play alike, however they are named or written."""
        others = [getattr(self, name) for name in ABOUT if name not in (*_LOOKS, *RANK_RULES)]
        return self.card_table(), *others

    def rank_key(self, wins: int, points: int) -> tuple[int, int]:
        """Sorts the players of a match, best first."""
        cost = -points if self.score == "collect" else points
        return (-wins, cost) if self.rank_by == "wins" else (cost, -wins)

    def values(self) -> dict[str, Any]:
        """Every rule, in plain values that suit JSON and `Rules(**values)`."""
        cards = {entry.card: entry.values() for entry in self.cards}
        return {name: getattr(self, name) for name in ABOUT} | {"cards": cards}

    def changes(self) -> dict[str, Any]:
        """What differs from classic."""
        return {name: held for name, held in self.values().items() if held != _CLASSIC[name]}

    def preset(self) -> str | None:
        if self == CLASSIC:  # The usual game, for which no file has to be read.
            return "classic"
        return next((name for name in PRESETS if PRESETS[name] == self), None)

    def check(self) -> None:
        """Raises RulesError unless the rules can be played."""
        for name in ABOUT:
            if not is_allowed(name, getattr(self, name)):
                raise RulesError(f"{name} must be {allowed(name)}", "bad_value", name)
        self._check_ranks()
        check_cards(self.cards, self.card_table())
        if self.after_draw != "may" and not self.play_drawn_card:
            raise needs("after_draw", "play_drawn_card", "true")
        if self.limit_rule() and self.score != "penalty":
            raise needs(self.limit_rule(), "score", '"penalty"')

    def limit_rule(self) -> str:
        """The name of a rule in force that needs `match_points`, or ""."""
        if self.at_limit == "out":
            return "at_limit"
        return "exact_limit_resets" if self.exact_limit_resets else ""

    def _check_ranks(self) -> None:
        taken: dict[str, str] = {}
        for name in (f"{effect}_rank" for effect in EFFECTS):
            rank = getattr(self, name)
            if rank == "none":
                continue
            if rank not in ranks_in(self.pack):
                sentence = f"{name} is {rank}, but a pack of {self.pack} has no {rank}"
                raise RulesError(sentence, "rank_not_in_pack", name)
            if rank in taken:
                sentence = f"{taken[rank]} and {name} are both {rank}, but a rank has one effect"
                raise RulesError(sentence, "rank_shared", taken[rank], name)
            taken[rank] = name


def needs(name: str, other: str, value: str) -> RulesError:
    return RulesError(f"{name} needs {other} to be {value}", "rule_needs", name, other)


def _described(key: str) -> dict[str, Any]:
    return {rule.name: rule.metadata[key] for rule in fields(Rules) if key in rule.metadata}


ABOUT: dict[str, str] = _described("about")
CHOICES: dict[str, tuple[RuleValue, ...]] = _described("choices")
TEXT_RULES: dict[str, Sequence[int]] = _described("lengths")
CLASSIC = Rules()

_CLASSIC = CLASSIC.values()


def is_allowed(name: str, value: object) -> bool:
    if name in CHOICES:
        return value in CHOICES[name]
    lengths = TEXT_RULES[name]
    return isinstance(value, str) and len(value) in lengths and len(value.strip()) in lengths


def allowed(name: str) -> str:
    """A rule's values, in a few English words."""
    if name in CHOICES:
        return in_words(CHOICES[name])
    return f"{TEXT_RULES[name][0]} to {TEXT_RULES[name][-1]} characters"


def _rank_entries(rules: Rules) -> list[CardRule]:
    """The rules that name a rank are shorthand for these."""
    draws = (rules.draw_rank,) if rules.stack_draws else None
    skips = (rules.skip_rank,) if rules.stack_skips else None
    on = "any" if rules.wish_on_wish else "any_but_wish"
    wins = rules.finish_on_wish
    return [
        CardRule(rules.draw_rank, draw=rules.draw_count, stack=draws),
        CardRule(rules.skip_rank, skip=True, stack=skips),
        CardRule(rules.wish_rank, wish=True, on=on, wins=wins, points=20, doubles=True),
        CardRule(rules.reverse_rank, reverse=True),
        CardRule(rules.again_rank, again="once", wins=False),
    ]


@lru_cache(maxsize=256)
def _compiled(rules: Rules) -> CardTable:
    pack = cards_in(rules.pack, min(rules.jokers, 1))
    return compile_cards(pack, [*_rank_entries(rules), *rules.cards])


_PRESET_NAMES = (
    *("classic", "stacking", "german", "prsi", "swiss", "skat", "neunerln", "prsi_places"),
    *("tschau_sepp", "pesten", "switch", "crazy_eights", "americain", "brazil", "101", "blank"),
    *("party", "makao", "faraon", "101_points", "crazy_eights_points"),
)


@cache
def read_preset(name: str) -> tuple[Rules, dict[str, Any]]:
    """The rules in a preset's file, and the table settings that it sets."""
    import pkgutil  # Imported late, so that a client that needs no preset starts sooner.
    import tomllib

    if name not in _PRESET_NAMES:
        raise KeyError(name)
    values = tomllib.loads((pkgutil.get_data(__package__, f"presets/{name}.toml") or b"").decode())
    del values["format"]
    base = PRESETS[values.pop("preset")] if "preset" in values else CLASSIC
    settings = {key: values.pop(key) for key in TABLE_SETTINGS if key in values}
    cards = (*base.cards, *card_rules(values.pop("cards", {})))
    return replace(base, cards=cards, **values), settings


class _Presets(Mapping[str, Rules]):
    """Reads a preset's file when it is first asked for."""

    def __getitem__(self, name: str) -> Rules:
        return read_preset(name)[0]

    def __iter__(self) -> Iterator[str]:
        return iter(_PRESET_NAMES)

    def __len__(self) -> int:
        return len(_PRESET_NAMES)


PRESETS = _Presets()
