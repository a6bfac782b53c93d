"""The house rules: their names, values and presets. What they do is the server's business."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from .cards import RANKS, Card, rank_of, ranks_in

RuleValue = bool | int | str

EFFECTS = ("draw", "skip", "wish", "reverse", "again")
MAX_DECKS = 250

_RANK = (*RANKS, "none")
_SWITCH = (False, True)


def _rule(classic: RuleValue, choices: Iterable[RuleValue], about: str) -> Any:
    return field(default=classic, metadata={"choices": tuple(choices), "about": about})


class RulesError(ValueError):
    """An impossible set of rules. `code` and `names` let a client word it in its own language."""

    def __init__(self, sentence: str, code: str, *names: str) -> None:
        super().__init__(sentence)
        self.code = code
        self.names = names


@dataclass(frozen=True, slots=True)
class Rules:
    """The defaults are the classic game."""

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

    def effect_of(self, card: Card) -> str | None:
        """Which of EFFECTS the card has, if any."""
        rank = rank_of(card)
        ranks = (self.draw_rank, self.skip_rank, self.wish_rank, self.reverse_rank, self.again_rank)
        return EFFECTS[ranks.index(rank)] if rank in ranks else None

    def values(self) -> dict[str, RuleValue]:
        return {name: getattr(self, name) for name in CHOICES}

    def changes(self) -> dict[str, RuleValue]:
        """What differs from classic."""
        return {name: held for name, held in self.values().items() if held != _CLASSIC[name]}

    def preset(self) -> str | None:
        return next((name for name, rules in PRESETS.items() if rules == self), None)

    def check(self) -> None:
        """Raises RulesError unless the rules can be played."""
        for name, held in self.values().items():
            if held not in CHOICES[name]:
                raise RulesError(f"{name} must be {allowed(name)}", "bad_value", name)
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


CHOICES: dict[str, tuple[RuleValue, ...]] = {f.name: f.metadata["choices"] for f in fields(Rules)}
ABOUT: dict[str, str] = {f.name: f.metadata["about"] for f in fields(Rules)}
_CLASSIC = Rules().values()


def allowed(name: str) -> str:
    """A rule's values, in a few English words."""
    choices = CHOICES[name]
    numbers = [choice for choice in choices if type(choice) is int]
    words = [str(choice).lower() if type(choice) is bool else str(choice) for choice in choices]
    if len(numbers) > 3:
        words = [*words[: -len(numbers)], f"{numbers[0]} to {numbers[-1]}"]
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


PRESETS = {
    "classic": Rules(),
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
CLASSIC = PRESETS["classic"]
