"""A player's stay on a server: what both the screen and line mode do with a link."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from maumau_protocol import Address, Offline, events, replies, requests
from maumau_protocol.cards import Card, Suit
from maumau_protocol.views import Settings, TableView

from ..start.options import StartOptions
from ..start.own_role import Hosting
from ..storage.saved_games import Games
from .hand_choice import HandChoice
from .model import Entry, Model

_MID_TURN = ("again", "drawn")
_PRESENCE_SECONDS = 10
_ANSWERS: dict[type, type] = {
    requests.AskScores: replies.Scores,
    requests.AskResults: replies.Results,
    requests.AskRounds: replies.Rounds,
    requests.AskReplay: replies.Replay,
    requests.AskMoveCode: replies.MoveCode,
}


def _is_arrival(entry: Entry, me: str) -> bool:
    event = entry.what
    comes_or_goes = ("joined", "dropped", "returned", "host")
    return isinstance(event, events.Presence) and event.name == me and event.change in comes_or_goes


class News(NamedTuple):
    """What one message from the server has brought."""

    entries: list[Entry]  # Added to the log.
    turn_came: bool
    was_fetched: bool  # It answers a `Session.fetch`.
    new_server: bool  # It is the first welcome from this server.


class Sender(Protocol):
    address: Address
    server_id: str | None
    fingerprint: str | None

    @property
    def move_in_flight(self) -> requests.Move | None: ...

    def send(self, request: requests.Request) -> bool: ...

    async def settle(self) -> None: ...


class Session:
    def __init__(
        self,
        link: Sender,
        options: StartOptions,
        clock: Callable[[], float] = time.monotonic,
        games: Games | None = None,
        hosting: Hosting | None = None,
    ) -> None:
        self.link = link
        self.options = options
        self.clock = clock
        self.hosting = hosting
        self.model = Model()
        self.choice = HandChoice(self.model)
        self.arriving = options.brings_rules  # The lobby is only on the way to a table.
        self.call_with_card = False  # The call will go with this turn's card.
        self.last_card: Card | None = None  # The one that a refusal would be about.
        self.tips = False  # Whether the player gets any.
        self.newcomer = False  # Has never been shown the goal, and so plays solo as a learner.
        self.reading_goal = False  # The first solo deal waits until the goal has been read.
        self.unapplied: dict[str, Any] = {}  # Edits of the settings that the table has not taken.
        self.parting_words = ""  # How the player did at a party that has ended.
        self._server_id: str | None = None
        self.solo_begun = False
        self.deals_at_once = options.solo  # Nobody need be asked to start the first round.
        self._entered = False
        self._asked_for = 0  # The tournament that we last asked to enter.
        self._games = games
        self._questions: dict[type, requests.Request] = {}  # By the type of their answers.
        self._present_at = clock()

    def take(self, message: replies.Reply | Offline) -> News:
        model = self.model
        new_server = isinstance(message, replies.Welcome) and self.link.server_id != self._server_id
        if new_server:
            self._server_id, self.solo_begun = self.link.server_id, False
            model.forget_server()
        had_turn = model.legal is not None
        before = model.round if model.legal or model.twin else None
        entries = model.apply(message, self.clock())
        if self.options.solo:  # Nobody else comes or goes, so the player's own arrival is no news.
            for entry in [entry for entry in entries if _is_arrival(entry, model.name)]:
                entries.remove(entry)
                with suppress(ValueError):
                    model.log.remove(entry)
        round = model.round
        if round is not None:
            self.deals_at_once = False
        same_turn = bool(
            before and round and (before.decision == round.decision or round.phase in _MID_TURN)
        )
        if not (same_turn and (model.legal or model.twin)):
            self.call_with_card = False
        self.choice.follow(message)
        was_fetched = type(message) in self._questions
        turn_came = model.legal is not None and not had_turn and not model.stood_in
        if self.hosting:
            self.hosting.received(message)
        if isinstance(message, replies.Update) and message.table:
            self._follow_settings(message.table)
        elif isinstance(message, replies.Lobby):
            self.unapplied = {}
        self._follow_questions(message)
        self._follow_options(message)
        return News(entries, turn_came, was_fetched, new_server)

    def fetch(self, question: requests.Request) -> None:
        """Send a request that changes nothing, and again after each break until it is answered."""
        self._questions[_ANSWERS[type(question)]] = question
        self.link.send(question)

    def awaits(self, answer: type[replies.Reply]) -> bool:
        return answer in self._questions

    def _follow_questions(self, message: replies.Reply | Offline) -> None:
        for answer, question in list(self._questions.items()):
            refused = isinstance(message, replies.Refused) and message.request == question.tag
            if refused or isinstance(message, answer):
                del self._questions[answer]
            elif isinstance(message, replies.Welcome):
                self.link.send(question)

    def _follow_options(self, message: replies.Reply | Offline) -> None:
        options = self.options
        if isinstance(message, replies.Welcome) and options.wall:
            self.link.send(requests.WatchWall())
        if self.arriving and isinstance(message, replies.Lobby) and options.table:
            self.link.send(self.opening(options.table))
        elif isinstance(message, replies.Update | replies.Refused):
            self.arriving = False
        if options.tournament and not self._entered:
            self._enter_tournament(message)

    def _enter_tournament(self, message: replies.Reply | Offline) -> None:
        """Ask to enter after each reconnect and whenever one opens, until the entry is seen."""
        if self.model.in_tournament:
            self._entered = True
        elif isinstance(message, replies.Welcome) or (
            isinstance(message, replies.Tournament)
            and message.state == "open"
            and message.number != self._asked_for
        ):
            self._asked_for = message.number if isinstance(message, replies.Tournament) else 0
            self.link.send(requests.EnterTournament())

    def worth_showing(self, refused: replies.Refused) -> bool:
        """Whether to show a refusal: not if it answers something that the player did not ask."""
        if refused.code == "no_call_owed":
            return not self.call_with_card
        if refused.request in ("pass", "ask_note") and refused.code == "stale":
            return False  # Play has moved on by itself, as it does after a draw.
        return refused.code != "which_table"

    # The server

    @property
    def address_for_friends(self) -> Address:
        with suppress(ValueError, IndexError):
            return Address.parse(self.model.welcome.addresses[0])
        return self.link.address

    @property
    def runs_server(self) -> bool:
        return self.hosting.role == "host" if self.hosting else self.options.own_server

    # Rules

    def adjustment(self, **changes: Any) -> requests.Adjust:
        """The request that changes these of the table's settings and no others."""
        self.unapplied = (self.unapplied if self.model.round else {}) | changes
        return requests.Adjust(**changes)

    def opening(self, name: str) -> requests.Join:
        """The request to sit at this table. If it is new, it gets the player's last rules."""
        last = self._games.last() if self._games else None
        return requests.Join(name, create=True, settings=last)

    def _follow_settings(self, table: TableView) -> None:
        wanted, settings = self.unapplied, table.settings
        if wanted and replace(settings, **wanted) == settings:
            self.unapplied = {}
            if self._games:
                self._games.remember_last(self.to_keep(settings))

    def to_keep(self, settings: Settings) -> Settings:
        """Return the settings to remember.

        A solo game without a time limit gets the usual one, since it may next be played in company.
        """
        unlimited = self.options.solo and not settings.turn_seconds
        return replace(settings, turn_seconds=Settings().turn_seconds) if unlimited else settings

    def tournament_plan(self) -> requests.OpenTournament:
        """Suggest a tournament with this table's rules, or in the lobby with Main's."""
        model = self.model
        listed = model.lobby.tables if model.lobby else ()
        rules = listed[0].rules if listed else model.rules
        return requests.OpenTournament(rules, format=model.party.tournament_format)

    # The player's actions

    def play(
        self, card: Card, wish: Suit | None = None, call: bool = False, **choices: Any
    ) -> None:
        self.last_card = card
        self.move(
            lambda decision: requests.Play(
                decision, card, wish, call or self.call_with_card, **choices
            )
        )

    def move(self, make: Callable[[int], requests.Move]) -> None:
        if self.link.move_in_flight is None:  # A key that bounces must not earn a refusal.
            self.link.send(make(self.model.round.decision if self.model.round else 0))

    def call(self) -> None:
        """Make the call that is owed, or have it go with this turn's card."""
        model = self.model
        owed = model.hand is not None and model.hand.owes_call
        self.call_with_card = bool(model.legal or model.twin) and not owed
        # With a card on its way, the call follows it.
        if not self.call_with_card or isinstance(self.link.move_in_flight, requests.Play):
            self.link.send(requests.Call())

    def key_pressed(self) -> bool:
        """Tell the server that a person is here. True if a bot was standing in for them."""
        standing_in, now = self.model.stood_in, self.clock()
        # A host who seems idle loses the right to deal.
        may_seem_idle = self.model.is_host and not self.model.round
        if standing_in or (may_seem_idle and now >= self._present_at + _PRESENCE_SECONDS):
            self._present_at = now
            return self.link.send(requests.Back()) and standing_in
        return False

    async def say_goodbye(self) -> None:
        """Give up the seat. Whoever hosts keeps it, because the game resumes with them."""
        if self.runs_server:
            return
        if self.model.in_tournament:
            self.link.send(requests.Withdraw())
        if self.model.table:
            self.link.send(requests.Leave())
        await self.link.settle()
