"""A player's stay on a server: what both the screen and line mode do with a link."""

import time
from collections.abc import Callable
from typing import Protocol

from maumau_protocol import Offline, replies, requests
from maumau_protocol.cards import Card, Suit
from maumau_protocol.rules import CLASSIC, Rules

from .model import Entry, Model
from .start_options import StartOptions

_MID_TURN = ("again", "drawn")


class Sender(Protocol):
    @property
    def move_in_flight(self) -> requests.Move | None: ...

    def send(self, request: requests.Request) -> bool: ...

    async def settle(self) -> None: ...


class Session:
    def __init__(
        self, link: Sender, options: StartOptions, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.link = link
        self.options = options
        self.clock = clock
        self.model = Model()
        self.armed = False  # The call will go with this turn's card.
        self.turn_came = False  # With the last message.
        self._entered = False
        self._asked_for = 0  # The tournament that we last asked to enter.

    def take(self, message: replies.Reply | Offline) -> list[Entry]:
        model = self.model
        before = model.round if model.legal else None
        entries = model.apply(message, self.clock())
        round = model.round
        same_turn = bool(
            before and round and (before.decision == round.decision or round.phase in _MID_TURN)
        )
        self.armed &= same_turn and model.legal is not None
        stood_in = model.seat is not None and model.seat.stand_in
        self.turn_came = model.legal is not None and before is None and not stood_in
        self._follow_options(message)
        return entries

    def _follow_options(self, message: replies.Reply | Offline) -> None:
        options, model = self.options, self.model
        if isinstance(message, replies.Welcome) and options.wall:
            self.link.send(requests.WatchWall())
        if options.solo and isinstance(message, replies.Update) and message.table and model.is_host:
            table = message.table
            if not table.round and not table.finished and len(table.seats) > 1:
                self.link.send(requests.Start())
        if options.tournament and not self._entered:
            self._enter_tournament(message)

    def _enter_tournament(self, message: replies.Reply | Offline) -> None:
        """Asks again after each break, and when one opens, until the entry has been seen."""
        if self.model.in_tournament:
            self._entered = True
        elif isinstance(message, replies.Welcome) or (
            isinstance(message, replies.Tournament)
            and message.state == "open"
            and message.number != self._asked_for
        ):
            self._asked_for = message.number if isinstance(message, replies.Tournament) else 0
            self.link.send(requests.EnterTournament())

    def rules_at_hand(self) -> Rules:
        """This table's, or in the lobby those of the server's own table, which is listed first."""
        model = self.model
        if model.table:
            return model.table.settings.rules
        return model.lobby.tables[0].rules if model.lobby and model.lobby.tables else CLASSIC

    def worth_showing(self, refused: replies.Refused) -> bool:
        """Not if it answers something that the player did not ask for."""
        if refused.code == "no_call_owed":
            return not self.armed
        return refused.code != "which_table"

    # The player's actions

    def play(self, card: Card, wish: Suit | None = None, call: bool = False) -> None:
        self._send_move(lambda decision: requests.Play(decision, card, wish, call or self.armed))

    def draw(self) -> None:
        self._send_move(requests.Draw)

    def pass_(self) -> None:
        self._send_move(requests.Pass)

    def _send_move(self, move: Callable[[int], requests.Move]) -> None:
        if self.link.move_in_flight is None:  # A key that bounces must not earn a refusal.
            self.link.send(move(self.model.round.decision if self.model.round else 0))

    def call(self) -> None:
        """Make the call that is owed, or have it go with this turn's card."""
        model = self.model
        owed = model.hand is not None and model.hand.owes_call
        calls_exist = model.table is not None and model.table.settings.rules.call != "off"
        self.armed = model.legal is not None and calls_exist and not owed
        # With a card on its way, the call follows it.
        if not self.armed or isinstance(self.link.move_in_flight, requests.Play):
            self.link.send(requests.Call())

    def take_over(self) -> bool:
        """True if a bot was standing in. The key that ends that does nothing else."""
        seat = self.model.seat
        standing_in = seat is not None and seat.stand_in
        return standing_in and self.link.send(requests.Back())

    def reason_to_ask(self, quitting: bool) -> str | None:
        """The key of a question to ask before leaving the table or quitting, if any."""
        model = self.model
        if quitting and self.options.serve:
            return "confirm.hosting"
        in_heat = model.seat and model.table and model.table.stage and not model.table.winners
        if model.in_tournament and (quitting or in_heat):
            return "confirm.withdraw"
        if model.hand:
            return "confirm.solo" if quitting and self.options.solo else "confirm.leave"
        return None

    async def say_goodbye(self) -> None:
        """Give up the seat. Whoever hosts keeps it, because the game resumes with them."""
        if self.options.own_server:
            return
        if self.model.in_tournament:
            self.link.send(requests.Withdraw())
        if self.model.table:
            self.link.send(requests.Leave())
        await self.link.settle()
