"""The whole server without its sockets and its disk.

Each public method takes one input and the time. What should happen next is then in the outbox,
and `deadline` says when to call `tick`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from maumau_protocol import requests
from maumau_protocol.replies import Notice, Refused, Welcome
from maumau_protocol.rules import Rules
from maumau_protocol.text import name_key

from ..clock import Clock
from ..game.actions import Action
from ..older_clients import NEEDS_NEWER, SEAT_NEEDS_NEWER
from ..options import Options
from ..outbox import Crash, Outbox, Question
from ..person import Connection, Person
from ..refusal import Refusal, TurnedAway
from ..saved import Change, Loaded, SetAside
from ..tables.hosting import BOT_NAMES
from ..tables.registry import TableRegistry
from ..tables.saving import saved_record, snapshot
from ..tournament.schedule import Schedule
from .handlers import Handlers
from .history import History
from .joining import Joining
from .lobby_updates import LobbyUpdates
from .people import REMOVED, People, hash_token

_BOT_KEYS = tuple(map(name_key, BOT_NAMES))
# Clients send these by themselves, so they do not show that a person is at the keys.
_AUTOMATIC = (requests.Ping, requests.Pong)
_TOURNAMENT = (
    requests.OpenTournament,
    requests.EnterTournament,
    requests.Withdraw,
    requests.StartTournament,
)
_APART_FROM_THE_TABLE = (requests.AskScores.tag, requests.AskRounds.tag, requests.AskReplay.tag)


class Lobby:
    def __init__(self, options: Options, history: History, loaded: Loaded, now: float) -> None:
        self.options = options
        self.history = history
        self.saving = True
        self._clock = clock = Clock(now)
        self.outbox = outbox = Outbox()
        self.people = people = People(outbox)
        self.tables = tables = TableRegistry(clock, outbox, options, loaded.last_record, people.has)
        self.tournaments = Schedule(clock, outbox, options, tables, people)
        self._updates = updates = LobbyUpdates(clock, outbox, tables, history)
        self._joining = joining = Joining(tables, options)
        self._handlers = Handlers(
            clock, outbox, options, people, tables, joining, updates, self.tournaments, history
        )
        self._restore(loaded)

    def _restore(self, loaded: Loaded) -> None:
        for id, error in loaded.unreadable.items():
            self._set_aside(id, Crash("a saved table" if id else "the saved tournament", error))
        # The store keeps no order, and the lobby lists the server's own table first.
        for saved in sorted(loaded.tables, key=lambda s: (s.table.setup is None, s.table.name)):
            try:
                table = self.tables.restore(saved)
            except Exception as error:
                crash = Crash(f"table {saved.table.name}", error, saved_record(saved))
                self._set_aside(saved.table.id, crash)
            else:
                for person in table.state.seating.people():
                    self.people.add(person)
        self.tournaments.restore(loaded.tournament)  # Before a new bot can take an entrant's name.
        self.tables.tick()  # Clears the abandoned tables.
        self.tables.open_main_table()
        self._publish(review=True)
        if waiting := len(self.people):
            self.outbox.log(f"Saved games resume. Players expected back: {waiting}")

    def _set_aside(self, id: int, crash: Crash) -> None:
        self.outbox.save(SetAside(id))
        self.outbox.log(
            f"Set aside in the database: {crash.where} ({crash.error}). The rest resumes."
        )
        if crash.record:
            self.outbox.report(crash)

    def deadline(self) -> float:
        return min(self.tables.deadline(), self._updates.deadline(), self.tournaments.deadline())

    # Inputs

    def hello(
        self, connection: Connection, hello: requests.Hello, welcome: Welcome, now: float
    ) -> Person:
        """Raises TurnedAway."""
        self._clock.set(now)
        last_table = self.tables.get(hello.table)
        removed = last_table and hash_token(hello.token) in last_table.state.seating.removed
        known = self.people.owner(hello)
        if removed and not known:  # An entrant has lost a side game, and not the tournament.
            raise TurnedAway(REMOVED)
        if known and "card_table" not in hello.understands and self._is_in_a_newer_game(known):
            raise TurnedAway(SEAT_NEEDS_NEWER)
        person = known or self.people.newcomer(hello, self._is_bot)
        was_offline = person.connection is None
        self.people.connect(person, connection, hello.understands)
        self._updates.leave(person)
        hints = self.options.hints
        self.outbox.tell(
            person,
            replace(
                welcome,
                name=person.name,
                hints=hints,
                saving=self.saving,
                features=requests.FEATURES,
            ),
        )
        self.tournaments.greet(person)
        if removed:
            self.outbox.tell(person, Notice("removed"))
        try:
            if table := self.tables.get(person.table):
                table.returned(person, hello.seen if table is last_table else None, was_offline)
            elif hello.join and not removed:
                self._joining.join(person, hello.join, hello.table, hello.seen)
        except Exception as error:
            self._failed(person, requests.Join.tag, error)
        self._publish([person])
        return person

    def receive(self, person: Person, request: requests.Request, now: float) -> bool:
        """False if the request was refused."""
        self._clock.set(now)
        accepted, table = True, self.tables.get(person.table)
        seat = table.state.seating.seat_of(person) if table else None
        try:
            if table and seat and not isinstance(request, _AUTOMATIC):
                table.acted(seat)
            try:
                self._handlers.handle(person, request)
            finally:
                if table and table.running and seat and seat.number is not None:
                    table.running.heard(seat.number)
        except Exception as error:
            self._failed(person, request.tag, error)
            accepted = False
            if isinstance(error, Refusal) and error.code == "client_too_old":
                self.outbox.tell(person, NEEDS_NEWER)
        self._publish(review=isinstance(request, _TOURNAMENT))
        return accepted

    def dropped(self, person: Person, now: float) -> None:
        self._clock.set(now)
        self.people.disconnect(person)
        try:
            if table := self.tables.get(person.table):
                table.dropped(person)
        except Exception as error:
            self._failed(person, "", error)
        self._publish([person])

    def thought(self, question: Question, action: Action) -> None:
        if (table := self.tables.get(question.table)) and table.running:
            table.running.think(question.decision, action)
            self.tables.set_alarm(table)

    def tick(self, now: float) -> None:
        self._clock.set(now)
        self._updates.tick()
        self.tables.tick()
        self._publish(review=self.tournaments.deadline() <= now)

    def set_saving(self, saving: bool) -> None:
        self.saving = saving
        self.outbox.tell_all(self.people, Notice("saving_resumed" if saving else "saving_stopped"))

    def everything(self) -> list[Change]:
        """All that is live, for a store that has fallen behind."""
        tournament = self.tournaments.tournament
        return [*map(snapshot, self.tables), *([tournament.state] if tournament else [])]

    # After each input

    def _failed(self, person: Person, request: str, error: Exception) -> None:
        table = self.tables.get(person.table)
        if isinstance(error, Refusal):
            self.outbox.tell(person, Refused(error.code, request))
        elif table and request not in _APART_FROM_THE_TABLE:
            self.tables.crash(table, error)
        else:
            self.outbox.report(Crash("the lobby", error))
            self.outbox.tell(person, Refused("server_error", request))

    def _publish(self, came_or_went: Iterable[Person] = (), review: bool = False) -> None:
        """A tournament reacts to its tables by changing them, so this goes on until all is calm."""
        changed, moved = self.tables.publish()
        moved += came_or_went
        to_direct: dict[Person, None] = {}
        while review or changed or moved:
            if changed:
                self._updates.tables_changed(changed)
            to_direct |= dict.fromkeys(moved + self.tournaments.review(changed))
            review, (changed, moved) = False, self.tables.publish()
        for person in to_direct:
            self._direct(person)

    def _direct(self, person: Person) -> None:
        """Show the lobby to someone who is at no table, and forget someone who holds nothing."""
        if person.connection and person.table is None:
            self._updates.enter(person)
            if "card_table" not in person.understands and not all(
                map(Rules.is_released, self._games())
            ):
                self.outbox.tell(person, NEEDS_NEWER)
            return
        self._updates.leave(person)
        if person.table is None and not self.tournaments.holds(person):
            self.people.forget(person)

    def _games(self) -> Iterator[Rules]:
        yield from (table.rules for table in self.tables)
        if (tournament := self.tournaments.tournament) and tournament.live:
            yield tournament.state.rules

    def _is_in_a_newer_game(self, person: Person) -> bool:
        """An older client must not cost them that place."""
        table, tournament = self.tables.get(person.table), self.tournaments.tournament
        if table and table.number_of(person) is not None and not table.rules.is_released():
            return True
        return bool(
            tournament
            and self.tournaments.holds(person)
            and not tournament.state.rules.is_released()
        )

    def _is_bot(self, name: str) -> bool:
        key = name_key(name)
        return key.startswith(_BOT_KEYS) and any(
            seat.bot and name_key(seat.name) == key
            for table in self.tables
            for seat in table.state.seating.seats
        )
