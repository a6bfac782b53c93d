"""The whole server without its sockets and its disk.

Each public method takes one input and the time. `collect` then says what should happen next,
and after that `deadline` says when to call `tick`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from maumau_protocol import requests
from maumau_protocol.replies import Bye, Notice, Organised, Refused, Welcome
from maumau_protocol.rules import Rules
from maumau_protocol.views import Settings

from ..clock import Clock
from ..game.actions import Action
from ..long_jobs import TABLE_WORK, LongJobs, Work
from ..older_clients import NEEDS_NEWER
from ..options import Options
from ..outbox import Batch, Crash, Outbox, Question
from ..person import Connection, Person
from ..refusal import Refusal
from ..saved_format import Change, Loaded, SetAside
from ..tables.registry import TableRegistry
from ..tables.snapshots import saved_record, snapshot, snapshot_with_clock
from ..tournament.tournaments import Tournaments
from .admin import Admin
from .arrivals import Arrivals
from .handlers import Handlers
from .history import History
from .joining import Joining
from .lobby_updates import LobbyUpdates
from .move_codes import MoveCodes
from .party import Party
from .people import People

_MOVES = (requests.Play, requests.Draw, requests.Pass)
# Clients send these by themselves, so they do not show that a person is at the keys.
_AUTOMATIC = (requests.Ping, requests.Pong)
_BEYOND_ONE_TABLE = (
    requests.Organise,
    requests.OpenTournament,
    requests.EnterTournament,
    requests.Withdraw,
    requests.StartTournament,
)
# These wait while a stage is being seated. So does a ping, which is answered after all else.
_AFTER_THE_TOURNAMENT = (*_BEYOND_ONE_TABLE, requests.Ping)
_IN_STEPS = (*_AFTER_THE_TOURNAMENT, requests.Join, requests.Configure, requests.Adjust)
_APART_FROM_THE_TABLE = (
    requests.AskScores.tag,
    requests.AskRounds.tag,
    requests.AskReplay.tag,
    requests.Organise.tag,
)


def _card_entries(request: requests.Request) -> int:
    match request:
        case requests.Join(settings=Settings(rules)) | requests.Configure(Settings(rules)):
            return len(rules.cards)
        case requests.Adjust(Rules() as rules) | requests.OpenTournament(rules):
            return len(rules.cards)
    return 0


class Lobby:
    def __init__(self, options: Options, history: History, loaded: Loaded, now: float) -> None:
        self.options = options
        self.history = history
        self.saving = True
        self._clock = clock = Clock(now)
        self.outbox = outbox = Outbox()
        self.jobs = jobs = LongJobs(outbox)
        self.people = people = People(outbox)
        self.tables = tables = TableRegistry(clock, outbox, options, loaded.last_record, people.has)
        self.tournaments = tournaments = Tournaments(clock, outbox, options, tables, people, jobs)
        self._updates = updates = LobbyUpdates(clock, outbox, tables, history, jobs)
        self._joining = joining = Joining(tables, options)
        self.party = party = Party(loaded.party, options.tournament_format, outbox, people)
        self._move_codes = codes = MoveCodes(party, clock, options.chance.deals)
        self._arrivals = Arrivals(people, party, codes, tables, tournaments)
        self.admin = admin = Admin(
            clock,
            outbox,
            people,
            party,
            codes,
            tables,
            tournaments,
            updates,
            history,
            jobs,
            self._send_away,
        )
        self._handlers = Handlers(
            clock,
            outbox,
            options,
            people,
            tables,
            joining,
            updates,
            tournaments,
            history,
            party,
            codes,
            admin,
            jobs,
        )
        self._sent_away: list[Person] = []
        clock.paused = party.state.paused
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
        while self.tables.deadline() <= self._clock.now:
            self.tables.tick()  # Clears the abandoned tables.
        self.tables.open_main_table()
        self._publish(review=True)
        while self.jobs.tick():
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

    def collect(self) -> Batch:
        """What should happen next."""
        self._publish()
        return self.outbox.collect()

    def deadline(self) -> float:
        in_play = self._clock.in_real_time(min(self.tables.deadline(), self.tournaments.deadline()))
        return min(
            in_play, self._updates.deadline(), self._move_codes.deadline(), self.jobs.deadline()
        )

    def awaits(self, person: Person) -> bool:
        """Whether a mere sign of life from them could change anything: see `owed_calls`."""
        table = self.tables.get(person.table)
        return bool(table and table.running and table.running.calls.owed)

    # Inputs

    def hello(
        self, connection: Connection, hello: requests.Hello, welcome: Welcome, now: float
    ) -> Person:
        """Raises TurnedAway."""
        self._clock.set(now)
        person = self._arrivals.identify(hello, connection)
        last_table, removed = self.tables.get(hello.table), self._arrivals.was_removed(hello)
        was_offline = person.connection is None
        self.party.went_offline(person)  # The key was shown on another connection.
        self.people.connect(person, connection)
        self._updates.leave(person)
        hints = self.options.hints
        self.outbox.tell(
            person,
            replace(
                welcome,
                name=person.name,
                hints=hints,
                saving=self.saving,
            ),
        )
        self.party.greet(person)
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
        if self._clock.paused:
            self.party.explain_pause([person])
        return person

    def receive(self, person: Person, request: requests.Request, now: float) -> bool:
        """True if it is known to be accepted. It may have to wait behind their long job.

        A move is not told until the next request or `collect`.
        """
        self._clock.set(now)
        if self.jobs.is_busy(person.connection) or type(request) in _IN_STEPS:
            job = self._handle_in_turn(person, person.connection, request)
            self.jobs.start(person.connection, job, "the lobby")
            return False
        return self._handle(person, request)

    def _handle_in_turn(
        self, person: Person, connection: Connection | None, request: requests.Request
    ) -> Work[None]:
        yield 4 * _card_entries(request)  # For decoding them. Compiling takes as long again.
        if type(request) in _AFTER_THE_TOURNAMENT:
            yield from self.tournaments.settled()
        if person.connection is connection:
            self._handle(person, request)
            yield TABLE_WORK

    def _handle(self, person: Person, request: requests.Request) -> bool:
        if not (is_move := type(request) in _MOVES):
            self._publish()
        accepted, table = True, self.tables.get(person.table)
        seat = table.state.seating.seat_of(person) if table else None
        try:
            if table and seat and type(request) not in _AUTOMATIC:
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
        if not is_move:
            self._publish(review=type(request) in _BEYOND_ONE_TABLE)
        return accepted

    def refuse(self, person: Person, code: str, request: str) -> None:
        self._publish()  # The answer to their last move comes first.
        self.outbox.tell(person, Refused(code, request))

    def dropped(self, person: Person, now: float) -> None:
        self._clock.set(now)
        self.people.disconnect(person)
        self.party.went_offline(person)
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
        self._move_codes.tick()
        if self.jobs.tick():
            self._publish(review=True)
        if not self._clock.paused:
            self.tables.tick()
            self._publish(review=self.tournaments.deadline() <= self._clock.now)

    def organise(
        self, request: requests.Organise, reply: Callable[[Organised], None], now: float
    ) -> None:
        """From the server's terminal, or from someone who has shown the key."""
        self._clock.set(now)
        self.admin.obey(request, None, reply)
        self._publish(review=True)

    def save_clocks(self, now: float) -> None:
        """For a hand-over, after which running turns go on where they were."""
        self._clock.set(now)
        self.tournaments.finish_seating()
        self._publish(review=True)
        for table in self.tables:
            self.outbox.save(snapshot_with_clock(table))

    def set_saving(self, saving: bool) -> None:
        self.saving = saving
        self.outbox.tell_all(self.people, Notice("saving_resumed" if saving else "saving_stopped"))

    def everything(self) -> list[Change]:
        """All that is live, for a store that has fallen behind."""
        tournament = self.tournaments.tournament
        return [
            self.party.state,
            *map(snapshot, self.tables),
            *([tournament.state] if tournament else []),
        ]

    def _send_away(self, person: Person, bye: Bye) -> None:
        """For good: they keep no seat, and no place in a tournament."""
        self.people.disconnect(person, bye)
        self.party.went_offline(person)
        if self.tournaments.holds(person):
            self.tournaments.live().withdraw(person)
        if table := self.tables.get(person.table):
            table.leave(person, "removed")
        self._sent_away.append(person)

    # After each input

    def _failed(self, person: Person, request: str, error: Exception) -> None:
        table = self.tables.get(person.table)
        if isinstance(error, Refusal):
            self.refuse(person, error.code, request)
        elif table and request not in _APART_FROM_THE_TABLE:
            self.tables.crash(table, error)
        else:
            self.outbox.report(Crash("the lobby", error))
            self.outbox.tell(person, Refused("server_error", request))

    def _publish(self, came_or_went: Iterable[Person] = (), review: bool = False) -> None:
        """A tournament reacts to its tables by changing them, so this goes on until all is calm."""
        changed, moved = self.tables.publish()
        if not (changed or moved or came_or_went or review):
            return  # As after most moves.
        moved += came_or_went
        while self._sent_away:
            moved.append(self._sent_away.pop())
        to_direct: dict[Person, None] = {}
        while review or changed or moved:
            if changed:
                self._updates.tables_changed(changed)
            to_direct |= dict.fromkeys(moved + self.tournaments.review(changed))
            review, (changed, moved) = False, self.tables.publish()
        self._direct(to_direct)

    def _direct(self, people: Iterable[Person]) -> None:
        """Show the lobby to those who are at no table, and forget those who hold nothing."""
        entering = []
        for person in people:
            idle = person.table is None
            if idle and person.connection and not self.tournaments.is_seating(person):
                entering.append(person)
                continue
            self._updates.leave(person)
            if idle and not self.tournaments.holds(person):
                self.people.forget(person)
        self._updates.enter(entering)
        older = [person for person in entering if "card_table" not in person.understands]
        if older and not all(map(Rules.is_released, self._games())):
            self.outbox.tell_all(older, NEEDS_NEWER)

    def _games(self) -> Iterator[Rules]:
        yield from (table.rules for table in self.tables)
        if (tournament := self.tournaments.tournament) and tournament.live:
            yield tournament.state.rules
