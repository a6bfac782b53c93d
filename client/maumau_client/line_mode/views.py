"""How line mode carries out the actions that have a screen of their own on the full screen."""

from collections.abc import Iterable

from maumau_protocol import organiser, requests
from maumau_protocol.rules.spelling import choice_of, plain_name

from ..actions import typed_rules
from ..actions.action import Action, number_in, one_of
from ..actions.mode import Mode
from ..actions.table import ACTIONS, GROUPS
from ..storage.profile import OPTIONS
from .narrator import Narrator
from .typed_play import TypedPlay


class LineViews:
    def __init__(self, mode: Mode, narrator: Narrator, typed_play: TypedPlay) -> None:
        self._mode = mode
        self._words = mode.words
        self._narrator = narrator
        self._typed_play = typed_play

    def _say(self, lines: Iterable[str]) -> None:
        self._mode.note("", list(lines))

    def play(self, typed: str) -> None:
        rules = self._mode.session.model.rules
        cards = self._typed_play.cards.card(
            typed.rstrip("? "), (rules.call_word, rules.last_call_word)
        )
        assert cards, "only a line that names a card gets here"
        self._typed_play.play(cards, only_asks=typed.endswith("?"))

    def talk(self) -> None:
        raise self._mode.failure("plain.usage", usage=self._words.usage("talk"))

    def players(self) -> None:
        self._say(self._narrator.players())

    def score_sheet(self) -> None:
        self._say(self._narrator.sheet())

    def leaderboard(self, typed: str) -> None:
        self._mode.fetch(
            requests.AskScores(number_in(self._mode, "scores", typed) if typed else None)
        )

    def _without_bot(self, typed: str) -> str:
        """Strip a final "bot" from a replay's command, and note that bots' moves are wanted."""
        *first, last = typed.split() or [""]
        self._narrator.with_bot = bool(self._words.meaning(last, ["bot"]))
        return " ".join(first) if self._narrator.with_bot else typed

    def last_replay(self, typed: str) -> None:
        table = self._mode.session.model.table
        if self._without_bot(typed) or not (table and table.result):
            raise self._mode.failure("plain.usage", usage=self._words.usage("replay"))
        self._mode.fetch(requests.AskReplay(table.result.record))

    def replays(self, typed: str) -> None:
        mode, typed = self._mode, self._without_bot(typed)
        word, _, number = typed.partition(" ")
        if self._words.meaning(word, ["before"]):
            mode.fetch(requests.AskRounds(number_in(mode, "replays", number)))
        elif typed:
            mode.fetch(requests.AskReplay(number_in(mode, "replays", typed)))
        else:
            mode.fetch(requests.AskRounds())

    def rules(self, typed: str) -> None:
        typed_rules.set_rule(self._mode, typed)

    def tournament(self) -> None:
        self._say(self._narrator.tournament())

    def open_tournament(self, typed: str) -> None:
        typed_rules.open_tournament(self._mode, typed)

    def host_menu(self) -> None:
        self._list(action for action in GROUPS["host"] if self._is_possible(action))

    def organiser(self) -> None:
        for word in organiser.SYNTAX:
            usage = f"{self._words.command('organise')} {organiser.usage(word)}"
            self._mode.tell(f"{usage}: {self._words(f'admin.{word}')}")

    def options(self, typed: str) -> None:
        """Set one option if a value is given, and say how it or all of them stand."""
        mode, words, (named, _, given) = self._mode, self._words, typed.partition(" ")
        names = [one_of(mode, named, OPTIONS)] if named else list(OPTIONS)
        if given:
            name, switch = names[0], choice_of((True, False), given)
            as_typed = {True: "yes", False: "no", None: "table" if name == "faces" else "system"}
            values = {as_typed.get(value, value): value for value in OPTIONS[name]}
            values |= {words.option(name, value): value for value in OPTIONS[name]}
            meant = given if switch is None or "yes" not in values else as_typed[bool(switch)]
            mode.set_option(name, values[one_of(mode, meant, values)])
        for name in names:
            held = words.option(name, getattr(mode.profile.preferences, name))
            mode.tell(f"{words.typed(name)} ({words(f'option.{name}')}): {held}")

    def help(self, typed: str) -> None:
        """The commands that begin like what was typed, or else the few that matter now."""
        words, session, begins = self._words, self._mode.session, f"{plain_name(typed)}_"
        alike = {name for way, name in words.commands().items() if f"{way}_".startswith(begins)}
        if words.meaning(typed, ["all"]):
            alike = set(ACTIONS)
        if alike:
            self._list(action for action in ACTIONS.values() if action.name in alike)
            return
        if session.model.hand:
            lines = [words("plain.cards")]
            if session.model.rules.together:
                lines.append(words("plain.sets"))
            self._say(lines)
        always = ("look", "explain")
        possible = filter(self._is_possible, ACTIONS.values())
        self._list(action for action in possible if action.now(session) or action.name in always)

    def _is_possible(self, action: Action) -> bool:
        return action.refusal(self._mode.session) is None

    def _list(self, actions: Iterable[Action]) -> None:
        self._say(self._words.usage(action.name) for action in actions if action.typed)
