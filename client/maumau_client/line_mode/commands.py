"""Line mode: from a typed line to a card or an action."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Sequence

from maumau_protocol import Offline, replies, requests
from maumau_protocol.cards import rank_of
from maumau_protocol.rules.spelling import plain_name
from maumau_protocol.text import tidy_chat

from ..actions.action import Action
from ..actions.mode import Answers, Mode, Wanted
from ..actions.table import ACTIONS, offered, perform
from ..failure import Failure
from ..state.model import in_order
from ..state.session import News, Session
from ..storage.profile import Profile
from ..text.results import told
from ..text.teaching import call_due
from ..text.words import Words
from .narrator import Narrator
from .typed_play import TypedPlay
from .views import LineViews

_LONGEST_LINE = 500  # Fits a frame, whatever the letters.
_LONGEST_COMMAND = 3  # In words.
_LIKENESS = 0.7  # A word that is less like any command may have been meant as a card.


class Commands(Mode):
    """Line mode's side of the actions. It prints its lines through `say`."""

    def __init__(
        self,
        session: Session,
        profile: Profile,
        words: Words,
        say: Callable[[Iterable[str]], None],
        has_reader: bool = False,
    ) -> None:
        super().__init__(profile, words)
        self.has_reader = has_reader
        self._introduction: list[str] = []  # It waits for the news that brought it.
        self._taught_at: int | None = None  # The decision that last came with a tip.
        self.give_up_seat: bool | None = None  # Set when the player quits.
        self._say = say
        self._narrator = Narrator(session, words)
        self._typed_play = TypedPlay(self)
        self.views = LineViews(self, self._narrator, self._typed_play)
        self._answers: Answers = {}  # To the question that was just asked.
        self._reminder: str | None = None  # The call that a learner was last reminded of.
        self._awaits_reply = False  # A request has gone out, and nothing has come in since.
        self.begin(session)

    def receive(self, message: replies.Reply | Offline) -> News:
        if self.give_up_seat is not None:  # The way out leads through the lobby, which is no news.
            return self.session.take(message)
        news = self.take(message)
        lines, advice = list(self._narrator.narrate(message, news)), list(self._advice())
        # Where the player is asked something, the question stays last.
        cut = len(lines)
        if lines and (self.session.model.choices or not self.session.model.round):
            cut -= 1
        self._say([*lines[:cut], *advice, *lines[cut:]])
        was_awaited, self._awaits_reply = self._awaits_reply, False
        if isinstance(message, Offline) and was_awaited:
            self.tell(self.words("plain.perhaps_lost"))
        elif isinstance(message, replies.Replay):
            told = message.start + len(message.steps)
            if message.start < told < message.length:
                self.fetch(requests.AskReplay(message.info.record, told))
        return news

    def _advice(self) -> Iterator[str]:
        """A word on a new game, one tip for each decision at most, and a reminder to call."""
        words, model, taught = self.words, self.session.model, self.profile.preferences.taught
        yield from self._introduction
        self._introduction = []
        decision = model.round.decision if model.round else -1
        lesson = next((name for name in self.teacher.tips if name not in taught), None)
        if lesson and (decision != self._taught_at or lesson in ("call", "catch")):
            self._taught_at = decision
            yield words("plain.tip", text=self.teacher.tips[lesson])
            self.teacher.shown([lesson])
            if lesson == "goal":
                yield words("plain.tips_off")
        reminded, self._reminder = self._reminder, call_due(model) if model.learning else None
        if self._reminder and self._reminder != reminded:
            yield words(f"{self._reminder}.spoken")

    # Reading a line

    def completions(self) -> list[str]:
        words, legal = self.words, self.session.model.legal
        if options := self._typed_play.open_options():
            return [option.label for option in options]
        cards = [words.card(card).lower() for card in legal.cards] if legal else []
        return cards + [words.command(each.name) for each in offered(self.session) if each.typed]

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
        action, argument = self._action_in(line)
        # A table's own calls count, unless they would hide a command.
        rules, play = self.session.model.rules, self._typed_play
        calls = () if action else (rules.call_word, rules.last_call_word)
        typed = play.cards.card(line.rstrip("? "), calls)
        # "q h s" and "mau jh spades" are plays, although they begin like commands.
        is_command = action and action.name != "call" and len(line.split()[0]) > 1
        if play.cards.is_call(line, calls):
            perform(self, "call")
        elif play.answer(line, calls):
            pass
        elif typed and not (typed.rest and is_command):
            perform(self, "play", line)
        elif rank := self._rank_in_hand(line):
            self._ask_which_card(rank)
        elif action:
            self._perform(action, argument, line)
        elif not play.repeat_question() and line:
            raise self._unknown(line)

    def _perform(self, action: Action, argument: str, line: str) -> None:
        if argument and not (action.takes or action.words_may_follow):
            commands = [c for c in self._commands() if c.startswith(f"{line.split()[0].lower()} ")]
            if near := difflib.get_close_matches(line.lower(), commands, 1, _LIKENESS):
                raise self.failure("plain.nearest", text=line, nearest=near[0])
            command = self.words.command(action.name)
            raise self.failure(
                "plain.nothing_follows", command=command, say=self.words.command("talk")
            )
        action.perform(self, argument, by_key=line.lower() == "q")  # It may have meant a Queen.
        if action.name not in ("draw", "pass"):
            self._typed_play.repeat_question()

    def _action_in(self, line: str) -> tuple[Action | None, str]:
        """The longest command that the line begins with, in any language, and the rest."""
        parts, commands = line.split(), self.words.commands()
        for count in range(min(len(parts), _LONGEST_COMMAND), 0, -1):
            name = commands.get(plain_name(" ".join(parts[:count])))
            if action := next((each for each in ACTIONS.values() if each.name == name), None):
                return action, " ".join(parts[count:])
        return None, ""

    def _rank_in_hand(self, line: str) -> str | None:
        """The rank that the line names, unless it is a command and the player holds none."""
        hand, rank = self.session.model.hand, self._typed_play.cards.rank(line)
        if not (hand and rank):
            return None
        is_held = rank in map(rank_of, hand.cards)
        return rank if is_held or not self._action_in(line)[0] else None

    def _ask_which_card(self, rank: str) -> None:
        hand, words = self.session.model.hand, self.words
        held = [card for card in in_order(hand.cards) if rank_of(card) == rank] if hand else []
        if not held:
            raise self.failure("plain.none_held", rank=words.many(rank))
        raise self.failure(
            "plain.which_card", cards=words.either(map(words.card, dict.fromkeys(held)))
        )

    def _commands(self) -> list[str]:
        return [self.words.command(action.name) for action in ACTIONS.values() if action.typed]

    def _unknown(self, line: str) -> Failure:
        parts = line.lower().split()
        if not self._typed_play.cards.rank(line):
            for typed in (" ".join(parts[:2]), parts[0]):
                if near := difflib.get_close_matches(typed, self._commands(), 1, _LIKENESS):
                    return self.failure("plain.nearest", text=typed, nearest=near[0])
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

    def ask_for(self, wanted: Wanted) -> None:
        self.tell(self.words("plain.usage", usage=self.words.usage(wanted.action)))
        if wanted.options:
            values = self.words.either(map(self.words.typed, wanted.options))
            self.tell(self.words("plain.options", values=values))

    def introduce(self, text: str) -> None:
        self._introduction = [text]

    def present(self, results: replies.Results, saved: str) -> None:
        self._say(filter(None, [*told(self.words, results), saved]))

    def exit(self, give_up_seat: bool) -> None:
        self.give_up_seat = give_up_seat
