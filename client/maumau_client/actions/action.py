"""What an action is, and the steps from a key or a command to carrying it out."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from maumau_protocol.rules.spelling import nearest
from maumau_protocol.text import name_key

from ..state.session import Session
from .mode import Mode, Wanted

ActionName = Literal[
    "choose_card",
    "next_fitting",
    "jump_in",
    "play",
    "pick_set",
    "unpick_set",
    "more_numbers",
    "number",
    "pass",
    "draw",
    "call",
    "catch",
    "hint",
    "deal",
    "next_level",
    "sit",
    "watch",
    "new_table",
    "hand",
    "look",
    "host_menu",
    "add_bot",
    "rules",
    "opponents",
    "card",
    "games",
    "remove",
    "pause",
    "resume",
    "turn_time",
    "pace",
    "call_off",
    "shuffle",
    "split",
    "lock",
    "unlock",
    "pass_host",
    "learning",
    "no_learning",
    "let_in",
    "players",
    "sheet",
    "replay",
    "scores",
    "results",
    "replays",
    "enter",
    "tournament",
    "open_tournament",
    "start_tournament",
    "withdraw",
    "go_back",
    "talk",
    "react",
    "react_key",
    "leave",
    "organise",
    "server",
    "move",
    "take_over",
    "standby",
    "options",
    "no_tips",
    "bell",
    "faces",
    "explain",
    "save_game",
    "help",
    "quit",
]

Test = Callable[[Session], object]
Run = Callable[[Mode, str], object]  # It gets the argument, which may be empty.
Asks = Callable[[Mode, str], str | None]  # The question, if there is one.


class Need(NamedTuple):
    holds: Test
    otherwise: str  # The key of the text that refuses the action.


@dataclass(frozen=True, kw_only=True)
class Argument:
    """What an action must be told. The player is asked for it if they have not said it."""

    options: Callable[[Mode], Mapping[str, str]] = lambda mode: {}  # Values, with their labels.
    suggested: Callable[[Mode], str] = lambda mode: ""
    free: bool = False  # It may be any text, and not only one of the options.


@dataclass(frozen=True, kw_only=True)
class Action:
    """Something that a player can do, by key, menu or typed command.

    Its label is the text "key.NAME". If it is `typed`, each language lists its command.
    """

    name: ActionName
    run: Run
    needs: tuple[Need, ...] = ()  # Unless all hold, it is not offered.
    takes: Argument | None = None
    words_may_follow: bool = False  # It has an argument that can be left out.
    asks: Asks = lambda mode, argument: None  # Before something that cannot be undone.
    asks_after_key: Asks = lambda mode, argument: None  # If a single key may have been a slip.

    key: str = ""  # Actions share one only if they mean the same to the player.
    keys: Mapping[str, str] = field(default_factory=dict)  # Or several, each with its argument.
    cap: str = ""  # How the footer and the help show those.
    now: Test = lambda session: False  # Whether it belongs in the footer and the top of the menu.
    variant: Callable[[Session], str] = lambda session: ""  # Of the label.
    in_menu: bool = True
    typed: bool = True

    @property
    def all_keys(self) -> Mapping[str, str]:
        return {self.key: ""} if self.key else self.keys

    @property
    def first_key(self) -> str:
        return next(iter(self.all_keys), "")

    def label(self, session: Session) -> str:
        variant = self.variant(session)
        return f"{self.name}.{variant}" if variant else self.name

    def needs_met(self, session: Session) -> int:
        """Count the needs that hold before the first that does not."""
        unmet = (index for index, need in enumerate(self.needs) if not need.holds(session))
        return next(unmet, len(self.needs))

    def refusal(self, session: Session) -> str | None:
        met = self.needs_met(session)
        return self.needs[met].otherwise if met < len(self.needs) else None

    def perform(self, mode: Mode, argument: str = "", by_key: bool = False) -> None:
        """Refuse with a Failure, or else ask what there is to ask, and run."""
        self._check(mode)
        if self.takes and not argument.strip():
            mode.ask_for(
                Wanted(
                    action=self.name,
                    options=self.takes.options(mode),
                    suggested=self.takes.suggested(mode),
                    then=partial(self.perform, mode),
                    takes_subject=bool(self.key),
                )
            )
            return
        if self.takes and not self.takes.free:
            argument = one_of(mode, argument, self.takes.options(mode))
        question = self.asks(mode, argument)
        if shown := question or (by_key and self.asks_after_key(mode, argument)):
            mode.confirm(shown, partial(self._run_as_agreed, mode, argument, question))
        else:
            self.run(mode, argument)

    def _check(self, mode: Mode) -> None:
        if refusal := self.refusal(mode.session):
            raise mode.failure(refusal)

    def _run_as_agreed(self, mode: Mode, argument: str, question: str | None) -> None:
        """Run after a yes. If the game has meanwhile changed the question, ask again."""
        self._check(mode)
        if self.asks(mode, argument) in (question, None):
            self.run(mode, argument)
        else:
            self.perform(mode, argument)


def one_of(mode: Mode, typed: str, known: Collection[str]) -> str:
    """The name or word that was typed, in any language. A Failure names the nearest."""
    words = mode.words
    if same := [word for word in known if name_key(word) == name_key(typed)]:
        return same[0]
    if word := words.meaning(typed, known):
        return word
    if not known:
        raise mode.failure("plain.no_such", text=typed)
    raise mode.failure("plain.nearest", text=typed, nearest=nearest(typed, map(words.typed, known)))


def number_in(mode: Mode, action: ActionName, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise mode.failure("plain.usage", usage=mode.words.usage(action))
    return int(text)
