"""What the full screen and line mode have in common: how they ask, tell and send."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from maumau_protocol import Offline, events, replies, requests
from maumau_protocol.cards import Card
from maumau_protocol.views import Settings

from ..failure import Failure
from ..state.plays import Draft
from ..state.session import News, Session
from ..storage.profile import Profile
from ..storage.saved_games import Games
from ..text import organiser, rules, stakes, turn
from ..text.results import how_you_did
from ..text.teaching import Teacher
from ..text.words import Words, system_language
from .views import Views

# Each answer's name, and what it does. The name is a text "key.NAME" and a typed word.
Answers = Mapping[str, Callable[[], object]]


_NEWCOMERS_OPPONENTS = "casual"


class Wanted(NamedTuple):
    """The argument that an action needs, and what to do with it."""

    action: str
    options: Mapping[str, str]  # Values, with their labels. Without any, it is a text.
    suggested: str
    then: Callable[[str], object]
    takes_subject: bool  # The name under the screen's cursor will do.


class Mode(ABC):
    """The actions are written against this class, so they work alike in both modes."""

    session: Session
    views: Views
    has_reader = True  # A person reads along, and not a script. So play may wait for them.

    def __init__(self, profile: Profile, words: Words) -> None:
        self.profile = profile
        self.words = words
        self.games = Games(profile.folder, words)
        self.teacher = Teacher(profile, words)
        self.handing_over: asyncio.Task[bool] | None = None
        self._command: requests.Organise | None = None  # Sent, and not yet answered.
        self._finale: replies.Results | None = None  # A server repeats it after each break.

    @abstractmethod
    def tell(self, text: str, style: str = "") -> None:
        """A passing remark."""

    @abstractmethod
    def note(self, heading: str, lines: Sequence[str]) -> None:
        """Text that stays in sight, so that it can be copied."""

    @abstractmethod
    def choose(self, question: str, answers: Answers) -> None:
        """Ask a question, and run the chosen answer. The player may also give none."""

    @abstractmethod
    def ask_for(self, wanted: Wanted) -> None:
        """Ask for the argument that an action lacks."""

    @abstractmethod
    def introduce(self, text: str) -> None:
        """A few lines on a game that is new to the player."""

    @abstractmethod
    def present(self, results: replies.Results, saved: str) -> None:
        """Show a party's podium and awards. `saved` says where its page is."""

    @abstractmethod
    def exit(self, give_up_seat: bool) -> None: ...

    def begin(self, session: Session) -> None:
        self.session, profile = session, self.profile
        session.tips = profile.preferences.tips
        session.newcomer = session.tips and "goal" not in profile.preferences.taught
        session.reading_goal = session.newcomer and session.options.solo and self.has_reader
        if session.reading_goal:
            session.deals_at_once = False
        if session.options.unsaved:
            self.tell(self.words("solo.unsaved", folder=profile.folder), "loud")
        elif profile.trouble:
            self.tell(
                self.words("cannot_save", folder=profile.folder, reason=profile.trouble), "loud"
            )
        elif profile.set_aside:
            self.tell(self.words("set_aside", path=profile.set_aside), "loud")

    def set_option(self, name: str, value: object) -> None:
        self.profile.remember(**{name: value})
        self.session.tips, self.teacher.tips = self.profile.preferences.tips, {}
        if name == "tips" and value:
            self.profile.remember(taught=())
            if self.session.options.solo and self.session.model.seat:
                self.send(requests.ManageTable("learning", self.session.model.name))
        elif name == "language":
            self.words.language = self.profile.preferences.language or system_language()
        rules = self.session.model.rules
        self.words.follow(rules, self.profile.preferences.faces)
        self.session.choice.sort(self.profile.preferences.by_rank and rules.together)

    def confirm(self, question: str, yes: Callable[[], object]) -> None:
        self.choose(question, {"yes": yes, "no": lambda: None})

    def failure(self, key: str, /, **values: object) -> Failure:
        return Failure(self.words(key, **values))

    def send(self, request: requests.Request) -> None:
        if not self.session.link.send(request):
            raise self.failure("not_sent")

    def fetch(self, question: requests.Request) -> None:
        """Send a request that changes nothing, now or when the link is back."""
        self.session.fetch(question)
        if not self.session.model.online:
            self.tell(self.words("loading.offline"))

    def play(self, draft: Draft) -> None:
        if not self.session.model.online:  # The link would keep the move, and make it unseen.
            raise self.failure("not_sent")
        (card, *more), call, wish, demand, swap_with = draft
        self.session.play(card, wish, call, more=tuple(more), demand=demand, swap_with=swap_with)

    def preview(self, cards: Sequence[Card]) -> None:
        """Ask what these cards would do as one move. A `Note` is the answer."""
        round = self.session.model.round
        self.send(requests.AskNote(round.decision if round else 0, tuple(cards)))

    def organise(self, command: requests.Organise) -> None:
        self.send(command)
        self._command = command

    def take(self, message: replies.Reply | Offline) -> News:
        """Take in a message from the server. Every message must pass through here."""
        session, words = self.session, self.words
        news = session.take(message)
        words.follow(session.model.rules, self.profile.preferences.faces)
        self.teacher.follow(session.model, news.entries)
        session.choice.sort(self.profile.preferences.by_rank and session.model.rules.together)
        if introduction := self.teacher.introduction(session.model):
            self.introduce(introduction)
            if self.has_reader:
                session.deals_at_once = False
        match message:
            case replies.Refused() if session.worth_showing(message):
                self.tell(turn.refusal(words, session.model, message, session.last_card), "alert")
            case replies.Update() if session.options.solo:
                self._follow_solo(message)
            case replies.Hint():
                players = session.model.table.players if session.model.table else ()
                self.tell(turn.hint(words, message, players), "strong")
            case replies.Results() if message != self._finale:
                self.keep(message)
            case replies.MoveCode():
                name, address = session.model.name, session.address_for_friends
                lines = organiser.move_code(words, name, message.code, address)
                self.note(words("title.move"), lines)
            case replies.Organised() if self._command and self._command.do == message.do:
                command, self._command = self._command, None
                self._report(command, message)
        return news

    def _follow_solo(self, update: replies.Update) -> None:
        """Begin to play on arrival, and keep the player's record against the bots up to date."""
        session, model = self.session, self.session.model
        arrived = model.is_host and not session.solo_begun
        if arrived or any(isinstance(event, events.RoundEnded) for event in update.events):
            session.link.send(requests.AskScores())
        if not arrived:
            return
        session.solo_begun = True
        if session.newcomer and model.table and not model.table.round:
            session.link.send(requests.ManageTable("learning", model.name))
            for seat in model.table.seats:
                if seat.bot:
                    session.link.send(requests.SetBot(seat.name, _NEWCOMERS_OPPONENTS))
        wanted = session.options.settings if session.options.game_given else None
        if not wanted or wanted.rules.rules_of_play() == model.rules.rules_of_play():
            self._deal_solo(running=model.round is not None)
            return
        costs = [
            stakes.before_calling_off(self.words, model),
            stakes.before_new_settings(self.words, model, wanted),
        ]
        if any(costs):
            session.deals_at_once = False
            saved = self.words("solo.other_game", game=rules.preset(self.words, model.rules))
            question = " ".join(filter(None, [saved, *costs]))
            self.confirm(question, partial(self._change_solo_game, wanted))
        else:
            self._change_solo_game(wanted)

    def _change_solo_game(self, wanted: Settings) -> None:
        if self.session.model.round:
            self.session.link.send(requests.ManageTable("call_off"))
        self.session.link.send(requests.Configure(wanted))
        self.session.deals_at_once = not self.has_reader  # They get a word on the new game first.
        self._deal_solo(running=False)

    def _deal_solo(self, running: bool) -> None:
        table = self.session.model.table
        if table and len(table.seats) > 1 and self.session.deals_at_once and not running:
            self.session.link.send(requests.Start())

    def keep(self, results: replies.Results) -> None:
        """Save a party's page, and show its results."""
        from ..storage import results_page  # Here, for a quicker start.

        words, folder, saved = self.words, self.profile.folder, ""
        try:
            if results.standings:
                saved = words("results.saved", path=results_page.save(folder, words, results))
        except OSError as error:
            saved = words("results.not_saved", folder=folder / "results", reason=error.strerror)
        if results.finale:
            self._finale = results
            self.session.parting_words = f"{how_you_did(words, results)} {saved}".strip()
        self.present(results, saved)

    def _report(self, command: requests.Organise, answer: replies.Organised) -> None:
        lines = organiser.outcome(self.words, answer, self.session.address_for_friends)
        if answer.code in ("shared_address", "still_playing", "contest_running"):
            again = partial(self.organise, replace(command, confirm=True))
            self.confirm(f"{lines[0]} {self.words(f'organiser.{command.do}_anyway')}", again)
        elif answer.code == "mid_round":
            starts = {w: replace(command, argument=f"start {w}") for w in ("wait", "now")}
            question = f"{lines[0]} {stakes.cost_of_starting(self.words, self.session.model)}"
            self.choose(
                question.strip(), {w: partial(self.organise, start) for w, start in starts.items()}
            )
        elif len(lines) == 1:
            self.tell(lines[0], "good" if answer.code == "done" else "alert")
        else:
            self.note(answer.name, lines)
