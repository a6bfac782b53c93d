"""The whole server without its sockets and its disk.

Inputs come through `arrival`, `handlers`, `organiser` and the methods here, each with the time.
At the end of a turn of the loop, `collect` says what to save and send, and `deadline` when to
call `tick`.
"""

from collections.abc import Callable

from maumau_protocol.replies import Bye, Notice

from ..context import Clock, Context, Options
from ..game.ruleset import Action
from ..outbox import Batch, Crash, Outbox, Question
from ..people import People, Person
from ..saved_format import Change, JournalEntry, Loaded, SavedTable, SetAside
from ..tables.journal import saved_round
from ..tables.registry import Tables
from ..tournament.director import Director
from .ending import Ending
from .history import History
from .lobby import Lobby
from .moderation import Moderation
from .regrouping import Regrouping
from .wall import Wall

# Added on taking over. It exceeds any number of decisions that a standby can have missed.
_DECISIONS_SKIPPED = 1_000_000


class Room:
    def __init__(self, options: Options, history: History, loaded: Loaded, now: float) -> None:
        self.options = options
        self.history = history
        self.saving = True
        self.clock, self.outbox, self.people = Clock(now), Outbox(), People()
        self.context = context = Context(options, self.clock, self.outbox, self.people)
        self.moderation = Moderation(loaded.party, context)
        self.tables = Tables(context, loaded.last_record)
        self.lobby = Lobby(context, self.tables)
        self.wall = Wall(context, self.tables, self.lobby, history)
        self.ending = Ending(context, history)
        self._unanswered: set[Person] = set()
        self._restore_tables(loaded)
        # Before Main is opened, or a new bot could take an entrant's name.
        self.director = Director(context, self.tables, loaded.tournament)
        self.regrouping = Regrouping(context, self.tables)
        self._recall_visitors(loaded)
        self.tables.tick()  # Clears the abandoned tables.
        self.tables.open_main_table()
        self.settle()
        self._publish()
        if waiting := len(self.people):
            self.outbox.log(f"Saved games resume. Players expected back: {waiting}")

    def _restore_tables(self, loaded: Loaded) -> None:
        for id, error in loaded.unreadable.items():
            self._set_aside(id, Crash("a saved table" if id else "the saved tournament", error))
        # The store keeps no order, and the lobby lists the server's own table first.
        for saved in sorted(loaded.tables, key=lambda s: (s.table.setup is None, s.table.name)):
            record = None
            try:
                record = saved_round(saved.journal)
                table = self.tables.restore(saved)
            except Exception as error:
                self._set_aside(saved.table.id, Crash(f"table {saved.table.name}", error, record))
            else:
                for person in table.seating.people():
                    self.people.add(person)

    def _set_aside(self, id: int, crash: Crash) -> None:
        self.outbox.save(SetAside(id))
        self.outbox.log(
            f"Set aside in the database: {crash.where} ({crash.error}). The rest resumes."
        )
        if crash.record:
            self.outbox.report(crash)

    def _recall_visitors(self, loaded: Loaded) -> None:
        """Restore people's addresses, so that a ban after a restart knows who shares one."""
        for visit in loaded.arrivals:
            name, token_hash = visit.player.name, visit.player.token_hash
            returning = self.people.has(name)
            person = self.people.add(Person(name, token_hash))
            if person.token_hash == token_hash:
                person.address, person.is_local = visit.address, visit.is_local
            if not returning:
                self.people.forget(person)

    # Inputs

    def begin_request(self, person: Person, now: float) -> None:
        """Prepare for a request.

        If this person's last one is unanswered, publish first, so that answers keep their order.
        """
        self.clock.set(now)
        if person in self._unanswered:
            self._publish()
        self._unanswered.add(person)

    def dropped(self, person: Person, now: float, bye: Bye | None = None) -> None:
        self.clock.set(now)
        if bye and person in self._unanswered:
            self._publish()
        self.disconnect(person, bye)
        if table := self.tables.get(person.table):
            with self.tables.guarding(table):
                table.dropped(person)
        self.settle()

    def disconnect(self, person: Person, bye: Bye | None = None) -> None:
        """Take the person offline. Whatever their old connection sends later is ignored."""
        if person.connection and bye:
            self.outbox.hang_up(person.connection, bye)
        person.connection = None
        self.moderation.went_offline(person)
        self.people.touch(person)

    def thought(self, question: Question, action: Action) -> None:
        """A `hard` bot has made up its mind."""
        if (table := self.tables.get(question.table)) and table.running:
            table.running.think(question.decision, action)
            self.tables.set_alarm(table)

    def tick(self, now: float) -> None:
        self.clock.set(now)
        self.moderation.tick()
        self.ending.tick(self.saving)
        if not self.clock.paused:
            self.tables.tick()
            self.regrouping.tick()
        self.settle(review=self.director.is_due())

    def still_playing(self) -> tuple[str, ...]:
        """The tables whose game an ending would call off."""
        playing = [table for table in self.tables if table.running and table.has_people]
        tournament = self.director.tournament
        if not playing and tournament and tournament.state.state == "running":
            playing = list(tournament.heat_tables())
        return tuple(table.state.name for table in playing)

    def set_paused(self, paused: bool, reason: str = "") -> None:
        was_paused = self.clock.paused
        self.moderation.change(paused=paused, reason=reason)
        if paused != was_paused:
            for table in self.tables:
                table.next_decision()

    def end(self, then: Callable[[bool], None]) -> None:
        """Close the party. Running rounds are dropped, and decide nothing."""
        if tournament := self.director.tournament:
            if tournament.live:
                tournament.cancel()
            else:
                tournament.end()
        for table in self.tables:
            if table.running:
                table.drop_round()
        self.set_paused(False)
        self.moderation.change(title="")
        self.ending.begin(then)

    def could_not_save(self, change: Change, error: Exception) -> None:
        """A bug has kept this change out of the store. Its table could not resume, so it closes."""
        id = change.table if isinstance(change, JournalEntry) else None
        if table := self.tables.get(change.id if isinstance(change, SavedTable) else id):
            self.tables.crash(table, error)
            self.settle()
        else:
            self.outbox.report(Crash(f"saving {type(change).__name__}", error))

    def set_saving(self, saving: bool) -> None:
        self.saving = saving
        self.ending.forget_results()
        self.outbox.tell_all(self.people, Notice("saving_resumed" if saving else "saving_stopped"))

    def settle(self, review: bool = True) -> None:
        """After each input. A tournament reacts to its tables by changing them, so this repeats.

        Without `review`, the tournament looks only if a table has changed beyond its round.
        """
        while (changed := self.tables.take_changed()) or review:
            self.director.review(changed)
            self.lobby.tables_changed(changed)
            review = False

    # At the end of a turn of the loop

    def collect(self) -> Batch:
        self._publish()
        batch = self.outbox.collect()
        self.ending.note_commit(batch.changes)
        if batch.changes:  # The wall reads the leaderboard from the store.
            self.wall.is_stale = True
        return batch

    def deadline(self) -> float:
        if self.ending.has_work(self.saving):
            return self.clock.real
        in_play = self.clock.in_real_time(min(self.tables.deadline(), self.regrouping.deadline()))
        parts = self.director, self.lobby, self.wall, self.moderation
        return min(in_play, *[part.deadline() for part in parts])

    def _publish(self, with_clocks: bool = False) -> None:
        self._unanswered.clear()
        while self.tables.publish(with_clocks):
            self.wall.is_stale = True
            self.settle(review=False)  # A table that could not be published has been closed.
        self.director.publish()
        for person in self.people.take_touched():
            self.wall.leave(person)
            if person.table is None and person.connection:
                self.lobby.enter(person)
            else:
                self.lobby.leave(person)
                if person.table is None and not self.director.holds(person):
                    self.people.forget(person)
        self.lobby.publish()
        self.wall.publish()

    # For the store and the standby

    def everything(self) -> list[Change]:
        """All that was live at the last `collect`, for a store that has fallen behind."""
        live: list[Change] = [self.moderation.state]
        for table in self.tables:
            live += [table.state, table.journal.whole(table.players)]
        return live + ([self.director.tournament.state] if self.director.tournament else [])

    def save_clocks(self, now: float) -> None:
        """Save the time used of each running turn, so that it goes on after a hand-over."""
        self.clock.set(now)
        for table in self.tables:
            self.tables.round_changed(table.state.id)
        self._publish(with_clocks=True)

    def skip_decisions(self) -> None:
        """Raise all decision numbers, so that no move meant for a crashed host counts here."""
        for table in self.tables:
            table.next_decision(by=_DECISIONS_SKIPPED)
