"""The house rules: their names, values and presets. Playing by them is the server's business."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import Any

from ..cards import RANKS, Card, cards_in, ranks_in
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

EFFECTS = ("draw", "skip", "wish", "reverse", "again")
MAX_DECKS = 250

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
    call: str = _rule("timed", ("timed", "catch", "off"), "What charges a missed Mau-Mau")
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

    def __post_init__(self) -> None:
        if self.cards != ():
            object.__setattr__(self, "cards", card_rules(self.cards))

    @cached_property
    def _plain(self) -> dict[str, Any]:
        """What travels, as for a schema."""
        held = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in held if value != field.default}

    def card_table(self) -> CardTable:
        """What each card of the pack does."""
        return _compiled(self)

    def effect_of(self, card: Card) -> str | None:
        """The first of EFFECTS that the card has, if any. `card_table` tells the whole of it."""
        does = self.card_table().get(card)
        if does is None:
            return None
        held = (does.draw > 0, does.skip, does.wish, does.reverse, does.again != "no")
        return EFFECTS[held.index(True)] if any(held) else None

    def values(self) -> dict[str, Any]:
        """Every rule, in plain values that suit JSON and `Rules(**values)`."""
        cards = {entry.card: entry.values() for entry in self.cards}
        return {name: getattr(self, name) for name in ABOUT} | {"cards": cards}

    def changes(self) -> dict[str, Any]:
        """What differs from classic."""
        return {name: held for name, held in self.values().items() if held != _CLASSIC[name]}

    def preset(self) -> str | None:
        # Most tables play classic, and must not cost the reading of the presets' files.
        return next((name for name in PRESETS if PRESETS[name] == self), None)

    def is_released(self) -> bool:
        """Whether release 1.0, which knew only the rank rules, would play just this game."""
        return bool(_added_rules(self) == _added_rules(CLASSIC))

    def check(self) -> None:
        """Raises RulesError unless the rules can be played."""
        for name in ABOUT:
            if not is_allowed(name, getattr(self, name)):
                raise RulesError(f"{name} must be {allowed(name)}", "bad_value", name)
        self._check_ranks()
        check_cards(self.cards, self.card_table())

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


def _described(key: str) -> dict[str, Any]:
    return {rule.name: rule.metadata[key] for rule in fields(Rules) if key in rule.metadata}


ABOUT: dict[str, str] = _described("about")
CHOICES: dict[str, tuple[RuleValue, ...]] = _described("choices")
TEXT_RULES: dict[str, Sequence[int]] = _described("lengths")
CLASSIC = Rules()

_CLASSIC = CLASSIC.values()
_NAMES = list(_CLASSIC)  # New rules go at the end, and "jokers" is the first after release 1.0.
_added_rules = attrgetter(*(name for name in _NAMES[_NAMES.index("jokers") :] if name != "name"))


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


_RANK_PRESETS = {
    "classic": CLASSIC,
    "stacking": Rules(stack_draws=True, stack_skips=True),
    "german": Rules(
        stack_draws=True,
        first_card_acts=True,
        play_after_penalty=False,
        wish_on_wish=False,
        reverse_rank="none",
        again_rank="none",
        call_penalty=2,
    ),
    "prsi": Rules(
        hand_size=4,
        skip_rank="A",
        wish_rank="Q",
        reverse_rank="none",
        again_rank="none",
        stack_draws=True,
        stack_skips=True,
        play_after_penalty=False,
        play_drawn_card=False,
        call="off",
    ),
    "swiss": Rules(
        pack=36, reverse_rank="10", two_player_reverse_skips=True, stack_draws=True, call_penalty=2
    ),
}
_FILE_PRESETS = (
    *("skat", "neunerln", "prsi_places", "tschau_sepp", "pesten", "switch"),
    *("crazy_eights", "americain", "brazil", "101", "blank"),
)


@cache
def _read_preset(name: str) -> Rules:
    import pkgutil  # Here, so that a client that needs no preset file starts sooner.
    import tomllib

    text = pkgutil.get_data(__package__, f"presets/{name}.toml") or b""
    values = tomllib.loads(text.decode())
    del values["format"]
    base = PRESETS[values.pop("preset", "classic")]
    return Rules(**base.values() | values)


class _Presets(Mapping[str, Rules]):
    """Reads a preset's file when it is first asked for."""

    def __getitem__(self, name: str) -> Rules:
        return _read_preset(name) if name in _FILE_PRESETS else _RANK_PRESETS[name]

    def __iter__(self) -> Iterator[str]:
        return iter((*_RANK_PRESETS, *_FILE_PRESETS))

    def __len__(self) -> int:
        return len(_RANK_PRESETS) + len(_FILE_PRESETS)


PRESETS = _Presets()
