"""Line mode: from a typed line to a card or an action."""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from maumau_protocol import Offline, organiser, replies, requests
from maumau_protocol.rules.spelling import choice_of, nearest, plain_name
from maumau_protocol.text import tidy_chat

from ..actions import ACTIONS, GROUPS, offered, perform
from ..handlers import number_in, one_of
from ..mode import Answers, Chosen, Mode
from ..plays import Draft, Option, options, questions, whole_set
from ..profile import OPTIONS, Profile
from ..session import Session
from ..start_options import Failure
from ..teaching import call_due
from ..text.results import told
from ..text.words import Words
from . import rule_commands
from .narrator import Narrator
from .typed_cards import CardReader, Typed

_LONGEST_LINE = 500  # Fits a frame, whatever the letters.
_SHORT = {"d": "draw", "p": "pass", "m": "call", "?": "help", "q": "quit", "exit": "quit"}
_OPTIONS_NAMED = 14
_LIKENESS = 0.7  # A word that is less like any command may have been meant as a card.


class _Unfinished(NamedTuple):
    """A play that waits for the answers to its questions."""

    draft: Draft
    questions: list[str]
    decision: int


def _command_in(usage: str) -> str:
    """Such as "host pass" in "host pass NAME: make someone else the host"."""
    words = usage.partition(":")[0].split()
    return " ".join(takewhile(lambda word: re.fullmatch(r"[\w-]+", word) and word.islower(), words))


class Commands(Mode):
    """`say` prints lines."""

    def __init__(
        self, session: Session, profile: Profile, words: Words, say: Callable[[Iterable[str]], None]
    ) -> None:
        super().__init__(profile, words)
        self.give_up_seat: bool | None = None  # Set when the player quits.
        self._say = say
        self._narrator = Narrator(session, words)
        self._cards = CardReader(words)
        self._answers: Answers = {}  # To the question that was just asked.
        self._unfinished: _Unfinished | None = None
        self._reminder: str | None = None  # The call that a learner was last reminded of.
        self._awaits_reply = False  # A request has gone out, and nothing has come in since.
        # Every language's commands work in every language.
        self._names = _SHORT | {
            plain_name(_command_in(usage)): name
            for name in ACTIONS
            for usage in words.spellings("", f"command.{name}")
        }
        self.begin(session)

    def receive(self, message: replies.Reply | Offline) -> None:
        if self.give_up_seat is not None:  # The way out leads through the lobby, which is no news.
            self.session.take(message)
            return
        self._say(self._narrator.narrate(message, self.take(message)))
        self._teach()
        was_awaited, self._awaits_reply = self._awaits_reply, False
        if isinstance(message, Offline) and was_awaited:
            self.tell(self.words("plain.perhaps_lost"))
        elif isinstance(message, replies.Replay):
            told = message.start + len(message.steps)
            if message.start < told < message.length:
                self.ask(requests.AskReplay(message.info.record, told))

    def _teach(self) -> None:
        model, taught = self.session.model, self.profile.preferences.taught
        if new := {name: tip for name, tip in self.teacher.tips.items() if name not in taught}:
            self._say(self.words("plain.tip", text=tip) for tip in new.values())
            self.teacher.shown(new)
            if "goal" in new:
                self.tell(self.words("plain.tips_off"))
        reminded, self._reminder = self._reminder, call_due(model) if model.learning else None
        if self._reminder and self._reminder != reminded:
            self.tell(self.words(f"{self._reminder}.spoken"))

    # Reading a line

    def completions(self) -> list[str]:
        words, legal = self.words, self.session.model.legal
        if waiting := self._waiting():
            return [option.label for option in self._choices(waiting)]
        cards = [words.card(card).lower() for card in legal.cards] if legal else []
        return cards + [self._command_for(action.name) for action in offered(self.session)]

    def _command_for(self, name: str) -> str:
        return _command_in(self.words(f"command.{name}"))

    def run(self, line: str) -> None:
        try:
            if len(line) > _LONGEST_LINE:
                raise self.failure("plain.too_long")
            self.session.key_pressed()
            self._run(tidy_chat(line))
        except Failure as failure:
            self.tell(str(failure))

    def _run(self, line: str) -> None:
        answers, self._answers = self._answers, {}
        if answer := self.words.meaning(line, answers):
            answers[answer]()
            return
        name, argument = self._action_in(line)
        # A table's own calls count, unless they would hide a command.
        rules = self.session.model.rules
        calls = () if name else (rules.call_word, rules.last_call_word)
        waiting, typed = self._waiting(), self._cards.card(line.rstrip("? "), calls)
        # "q h s" and "mau jh spades" are plays, although they begin like commands.
        is_command = name not in (None, "call") and line.split()[0].lower() not in _SHORT
        if self._cards.is_call(line, calls):
            perform(self, "call")
        elif waiting and self._answer(waiting, *self._cards.answer(line, calls)):
            pass
        elif typed and not (typed.rest and is_command):
            self._play(typed, only_asks=line.endswith("?"))
        elif name:
            perform(self, name, argument)
            if (waiting := self._waiting()) and name not in ("draw", "pass"):
                self._go_on(waiting)
        elif waiting:
            self._go_on(waiting)
        elif line:
            raise self._unknown(line)

    def _action_in(self, line: str) -> tuple[str | None, str]:
        """The longest command that the line begins with, and the rest."""
        parts = line.split()
        for count in range(min(len(parts), 3), 0, -1):
            if name := self._names.get(plain_name(" ".join(parts[:count]))):
                return name, " ".join(parts[count:])
        return None, ""

    def _waiting(self) -> _Unfinished | None:
        round, waiting = self.session.model.round, self._unfinished
        return waiting if waiting and round and round.decision == waiting.decision else None

    def _choices(self, waiting: _Unfinished) -> list[Option]:
        return options(self.words, self.session.model, waiting.draft, waiting.questions[0])

    def _play(self, typed: Typed, only_asks: bool) -> None:
        model, cards = self.session.model, typed.cards
        draft = Draft(whole_set(model, cards[0]) if typed.whole else cards, typed.call)
        waiting = _Unfinished(
            draft, questions(model, draft), model.round.decision if model.round else 0
        )
        if only_asks:
            self.preview(draft.cards)
        elif typed.rest and not waiting.questions:
            self._play_with_needless(draft, typed.rest)
        elif not (typed.rest and self._answer(waiting, typed.rest, False)):
            self._go_on(waiting)

    def _play_with_needless(self, draft: Draft, rest: str) -> None:
        """An answer that nothing asks for goes to the server, which takes it or says why not."""
        for field in ("wish", "swap_with", "demand"):
            if option := self._cards.option(
                rest, field, options(self.words, self.session.model, draft, field)
            ):
                self.play(draft._replace(**{field: option.value}))
                return
        if not self.session.model.choices:
            self.play(draft)
        elif self._cards.card(rest):
            raise self.failure("refused.not_a_set")
        else:
            raise self.failure("plain.no_such", text=rest)

    def _answer(self, waiting: _Unfinished, answer: str, call: bool) -> bool:
        """False if it is no answer to the first question."""
        draft, (field, *later), decision = waiting
        if option := self._cards.option(answer, field, self._choices(waiting)):
            draft = draft._replace(call=draft.call or call, **{field: option.value})
            self._go_on(_Unfinished(draft, later, decision))
        return option is not None

    def _go_on(self, waiting: _Unfinished) -> None:
        """Ask the next question, or make the play."""
        self._unfinished = waiting if waiting.questions else None
        if not waiting.questions:
            self.play(waiting.draft)
            return
        field = waiting.questions[0]
        ways = [
            f"{o.key} {o.label} ({o.remark})" if field == "swap_with" else o.label
            for o in self._choices(waiting)[:_OPTIONS_NAMED]
        ]
        self.tell(self.words(f"plain.which.{field}", options=", ".join(ways)))

    def _unknown(self, line: str) -> Failure:
        parts, commands = line.lower().split(), list(map(self._command_for, ACTIONS))
        for typed in (" ".join(parts[:2]), parts[0]):
            for near in difflib.get_close_matches(typed, commands, 1, _LIKENESS):
                return self.failure("plain.nearest", text=typed, nearest=near)
        return self.failure("plain.unknown", text=line)

    # How this mode asks and tells

    def send(self, request: requests.Request) -> None:
        super().send(request)
        # A Leave cannot get lost, since the link repeats it.
        self._awaits_reply = not isinstance(request, requests.Leave)

    def tell(self, text: str, style: str = "") -> None:
        self._say([text])

    def note(self, heading: str, lines: Sequence[str]) -> None:
        self._say(lines)

    def choose(self, question: str, answers: Answers) -> None:
        words, self._answers = self.words, answers
        ways = [
            words.typed(name)
            if name in ("yes", "no")
            else f"{words.typed(name)} ({words(f'key.{name}')})"
            for name in answers
        ]
        self.tell(words("plain.confirm", question=question, answers=words.either(ways)))

    def ask_for(self, action: str, options: Mapping[str, str], then: Chosen) -> None:
        self.tell(self.words("plain.usage", usage=self._usage(action)))
        if options:
            values = self.words.either(map(self.words.typed, options))
            self.tell(self.words("plain.options", values=values))

    def present(self, results: replies.Results, saved: str) -> None:
        self._say(filter(None, [*told(self.words, results), saved]))

    def exit(self, give_up_seat: bool) -> None:
        self.give_up_seat = give_up_seat

    def show(self, view: str, argument: str = "") -> None:
        table = self.session.model.table
        if view in ("replay", "replays"):
            *first, last = argument.split() or [""]
            self._narrator.with_bot = bool(self.words.meaning(last, ["bot"]))
            argument = " ".join(first) if self._narrator.with_bot else argument
        match view:
            case "tournament" if argument:
                commands = [self._command_for(action.name) for action in GROUPS["tournament"]]
                near = nearest(argument, [command.partition(" ")[2] for command in commands])
                raise self.failure("plain.nearest", text=argument, nearest=near)
            case "hand" | "look" | "players" | "sheet" | "tournament":
                self._say(getattr(self._narrator, view)())
            case "scores":
                self.ask(requests.AskScores(number_in(self, view, argument) if argument else None))
            case "replay" if table and table.result:
                self.ask(requests.AskReplay(table.result.record))
            case "replays":
                self._replays(argument)
            case "organise":
                self._organise(argument)
            case "options":
                self._options(*argument.partition(" ")[::2])
            case "bell":
                self._options(view, "no" if self.profile.preferences.bell else "yes")
            case "faces":
                self._options(view, argument)
            case "help":
                self._say(self._help(argument))
            case _:
                rule_commands.VIEWS[view](self, argument)

    def _usage(self, name: str) -> str:
        usage = self.words(f"command.{name}")
        return usage if ":" in usage else f"{usage}: {self.words(f'key.{name}')}"

    def _help(self, topic: str) -> Iterator[str]:
        """What can be done now, or else the commands that begin like the topic."""
        words = self.words
        if self.words.meaning(topic, ["all"]):
            names = list(ACTIONS)
        else:
            begins = f"{plain_name(topic)}_"
            alike = (name for typed, name in self._names.items() if f"{typed}_".startswith(begins))
            names = list(dict.fromkeys(alike))
        if names:
            yield from map(self._usage, names)
            return
        if self.session.model.hand:
            yield words("plain.cards")
            yield words("plain.sets")
        yield from (
            self._usage(name) for name in ACTIONS if not ACTIONS[name].refusal(self.session)
        )

    def _replays(self, argument: str) -> None:
        word, _, number = argument.partition(" ")
        if self.words.meaning(word, ["before"]):
            self.ask(requests.AskRounds(number_in(self, "replays", number)))
        elif argument:
            self.ask(requests.AskReplay(number_in(self, "replays", argument)))
        else:
            self.ask(requests.AskRounds())

    def _organise(self, command: str) -> None:
        if command.lower() not in ("", "help", "?"):
            self.organise(organiser.parse(command))
            return
        for word in organiser.WORDS:
            self.tell(f"admin {organiser.usage(word)}: {self.words(f'admin.{word}')}")

    def _options(self, typed: str, given: str) -> None:
        """Set one option if a value is given, and say how it or all of them stand."""
        words, names = self.words, [one_of(self, typed, OPTIONS)] if typed else list(OPTIONS)
        if given:
            name, switch = names[0], choice_of((True, False), given)
            as_typed = {True: "yes", False: "no", None: "table" if name == "faces" else "system"}
            values = {as_typed.get(value, value): value for value in OPTIONS[name]}
            values |= {words.option(name, value): value for value in OPTIONS[name]}
            meant = given if switch is None or "yes" not in values else as_typed[bool(switch)]
            self.set_option(name, values[one_of(self, meant, values)])
        for name in names:
            held = words.option(name, getattr(self.profile.preferences, name))
            self.tell(f"{words.typed(name)} ({words(f'option.{name}')}): {held}")
