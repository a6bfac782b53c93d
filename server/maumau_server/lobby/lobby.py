"""The whole server without its sockets and its disk.

Each public method takes one input and the time. What should happen next is then in the outbox,
and `deadline` says when to call `tick`.
"""

from dataclasses import replace

from maumau_protocol import requests
from maumau_protocol.replies import Notice, Refused, Welcome
from maumau_protocol.text import name_key

from ..game.actions import Action
from ..refusal import Refusal
from ..saved import Change, Loaded
from ..tables.hosting import BOT_NAMES
from ..tables.seat import Person
from ..tables.snapshot import restore, snapshot
from ..tables.venue import Crash, Line, Outbox, Question, Venue
from .archive import Archive
from .board import Board
from .door import REMOVED, TAKEN_OVER, Door, TurnedAway, hash_token
from .floor import Floor
from .handlers import handle
from .options import Options
from .organiser import Organiser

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
    def __init__(self, venue: Venue, options: Options, archive: Archive, loaded: Loaded) -> None:
        self.venue = venue
        self.options = options
        self.archive = archive
        self.door = Door(venue)
        self.floor = Floor(venue, options, self.door.has)
        self.board = Board(venue, self.floor, archive)
        self.organiser = Organiser(venue, self.floor, self.door, self.board, options)
        self.saving = True

        venue.last_record = loaded.last_record
        # The store keeps no order, and the lobby lists the server's own table first.
        for saved in sorted(loaded.tables, key=lambda s: (s.table.setup is None, s.table.name)):
            table = restore(venue, saved)
            self.floor.add(table)
            for person in table.people():
                self.door.enrol(person)
        self.organiser.restore(loaded.tournament)  # Before a new bot can take an entrant's name.
        self.floor.tick()  # Clears the abandoned tables.
        self.floor.open_house_table()
        self._settle()
        if waiting := len(self.door.people):
            venue.out.news.append(f"Saved games resume. Players expected back: {waiting}")

    def collect(self) -> Outbox:
        out, self.venue.out = self.venue.out, Outbox()
        return out

    def deadline(self) -> float:
        return min(self.floor.deadline(), self.board.deadline(), self.organiser.deadline())

    # Inputs

    def hello(self, line: Line, hello: requests.Hello, welcome: Welcome, now: float) -> Person:
        """Raises TurnedAway."""
        self.venue.now = now
        last_table = self.floor.by_id.get(hello.table) if hello.table is not None else None
        removed = last_table is not None and hash_token(hello.token) in last_table.removed
        known = self.door.owner(hello)
        if removed and not known:  # An entrant has lost a side game, and not the tournament.
            raise TurnedAway(REMOVED)
        person = known or self.door.newcomer(hello, self._is_bot)
        was_offline = person.line is None
        self.door.show_out(person, TAKEN_OVER)
        person.line = line
        self.board.leave(person)
        hints = self.options.hints
        self.venue.tell(person, replace(welcome, name=person.name, hints=hints, saving=self.saving))
        self.organiser.greet(person)
        if removed:
            self.venue.tell(person, Notice("removed"))
        try:
            if table := person.table:
                table.returned(person, hello.seen if table is last_table else None, was_offline)
            elif hello.join and not removed:
                self.floor.join(person, hello.join, (hello.table, hello.seen))
        except Exception as error:
            self._failed(person, requests.Join.tag, error)
        self.venue.movers.append(person)
        self._settle()
        return person

    def receive(self, person: Person, request: requests.Request, now: float) -> bool:
        """False if the request was refused."""
        self.venue.now = now
        accepted = True
        try:
            if person.seat and person.table and not isinstance(request, _AUTOMATIC):
                person.table.active(person.seat)
            try:
                handle(self, person, request)
            finally:
                if person.seat and person.table and person.table.play:
                    person.table.play.heard(person.seat)
        except Exception as error:
            self._failed(person, request.tag, error)
            accepted = False
        self._settle(review=isinstance(request, _TOURNAMENT))
        return accepted

    def dropped(self, person: Person, now: float) -> None:
        self.venue.now = now
        person.line = None
        try:
            if person.table:
                person.table.dropped(person)
        except Exception as error:
            self._failed(person, "", error)
        self.venue.movers.append(person)
        self._settle()

    def thought(self, question: Question, action: Action) -> None:
        if (table := self.floor.by_id.get(question.table)) and table.play:
            table.play.thought(question.decision, action)

    def tick(self, now: float) -> None:
        self.venue.now = now
        self.board.tick()
        self.floor.tick()
        self._settle(review=self.organiser.deadline() <= now)

    def set_saving(self, saving: bool) -> None:
        self.saving = saving
        notice = Notice("saving_resumed" if saving else "saving_stopped")
        self.board.announce(self.door.people.values(), notice)

    def everything(self) -> list[Change]:
        """All that is live, for a store that has fallen behind."""
        tournament = self.organiser.tournament
        return [*map(snapshot, self.floor), *([tournament.saved()] if tournament else [])]

    # After each input

    def _failed(self, person: Person, request: str, error: Exception) -> None:
        if isinstance(error, Refusal):
            self.venue.tell(person, Refused(error.code, request))
        elif person.table and request not in _APART_FROM_THE_TABLE:
            self.floor.crash(person.table, error)
        else:
            self.venue.out.crashes.append(Crash("the lobby", error, None))
            self.venue.tell(person, Refused("server_error", request))

    def _settle(self, review: bool = True) -> None:
        floor, movers = self.floor, self.venue.movers
        floor.publish()
        if review or floor.changed or movers:
            self.organiser.review()
            floor.publish()
        if floor.moved:
            self.board.tables_changed(listed=floor.changed)
            floor.moved = floor.changed = False
        for person in dict.fromkeys(movers):
            if person.line and not person.table:
                self.board.enter(person)
                continue
            self.board.leave(person)
            if not person.table and not self.organiser.holds(person):
                self.door.forget(person)
        movers.clear()

    def _is_bot(self, name: str) -> bool:
        key = name_key(name)
        return key.startswith(_BOT_KEYS) and any(
            seat.bot and name_key(seat.name) == key for table in self.floor for seat in table.seats
        )
