"""All tables: opening, finding, waking and closing them, and containing their faults."""

import heapq
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, zip_longest

from maumau_protocol.events import GameEvent
from maumau_protocol.replies import Notice
from maumau_protocol.text import name_key
from maumau_protocol.views import Settings, TableView

from ..context import Context
from ..game.record import record_of
from ..game.round import Round
from ..outbox import Crash
from ..people import Person
from ..refusal import Refusal
from ..saved_format import Closed, LoadedTable, Player, SavedTable
from .moments import Moments
from .table import Table
from .updates import Publisher

MAIN_TABLE = "Main"
MAX_BOTS = 500
MOST_SEATS_FOR_BOTS = 20_000  # The lobby's list names every seat, and must fit a frame.
BOT_NAMES = ("Robo", "Bleep", "Gizmo", "Sprocket", "Pixel", "Widget", "Servo", "Zap")
_BOT_KEYS = tuple(map(name_key, BOT_NAMES))


class Tables:
    def __init__(self, context: Context, last_record: int) -> None:
        self.moments = Moments()
        self._context = context
        self._last_record = last_record
        self._by_id: dict[int, Table] = {}
        self._by_name: dict[str, Table] = {}
        self._publishers: dict[int, Publisher] = {}
        self._unpublished: dict[int, bool] = {}  # Whether more than the round has changed.
        self._changed: dict[Table, None] = {}
        self._alarms: dict[int, float] = {}  # By table id.
        self._alarm_heap: list[tuple[float, int]] = []

    def __iter__(self) -> Iterator[Table]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def get(self, id: int | None) -> Table | None:
        return None if id is None else self._by_id.get(id)

    def named(self, name: str) -> Table | None:
        return self._by_name.get(name_key(name))

    def view_of(self, table: Table) -> TableView:
        """Return the table's view as it was last sent."""
        return self._publishers[table.state.id].view

    def guests(self) -> list[Person]:
        """Everyone who is here to play: at a seat, or online in the lobby."""
        return [
            person
            for person in self._context.people
            if (
                person in table.seating.by_person
                if (table := self.get(person.table))
                else person.connection and not person.is_wall
            )
        ]

    def holders_of(self, name: str) -> Iterator[Player]:
        """Whoever has this name in a round or a match that is not over, and any bot that has it."""
        key = name_key(name)
        like_a_bot = key.startswith(_BOT_KEYS)
        for table in self:
            state = table.state
            players = [Player(s.name) for s in state.seats if s.bot] if like_a_bot else []
            players += [seat.player for seat in state.seats if seat.removed]
            if table.running:
                gone = (seat for seat in table.running.players if not seat.person)
                players += [seat.player for seat in gone if seat.saved.token_hash]
            if table.in_match:
                players += [tally.owner for tally in state.match.tallies if tally.owner]
            yield from (player for player in players if name_key(player.name) == key)

    # What tables report

    def table_changed(self, id: int) -> None:
        self._unpublished[id] = True
        self._changed[self._by_id[id]] = None

    def round_changed(self, id: int) -> None:
        """Note that only the round has changed, so the table need not be saved or sent again."""
        self._unpublished.setdefault(id, False)

    def next_record_number(self) -> int:
        self._last_record += 1
        return self._last_record

    def note_moments(self, happened: list[GameEvent], round: Round, state: SavedTable) -> None:
        self.moments.find_in(happened, round, state)

    # Opening and closing

    def restore(self, loaded: LoadedTable) -> Table:
        return self._add(Table(loaded, self, self._context), loaded.table)

    def open(self, name: str, settings: Settings, stage: int = 0) -> Table:
        # Drawn by lot, so that no client takes a new table for one it knew before a restart.
        while (id := self._context.options.chance.deals.getrandbits(31)) in self._by_id:
            pass
        empty = LoadedTable(SavedTable(id, name, settings, stage=stage), [], 0)
        table = self._add(Table(empty, self, self._context), None)
        self.table_changed(id)
        return table

    def _add(self, table: Table, saved: SavedTable | None) -> Table:
        id = table.state.id
        self._publishers[id] = Publisher(table, self._context.outbox, saved)
        self._by_name[name_key(table.state.name)] = self._by_id[id] = table
        self.set_alarm(table)
        return table

    def open_main_table(self, settings: Settings | None = None) -> Table:
        """Open the server's own table, or bring it in line with the command line.

        What its table host has set stays, unless the flags have changed.
        """
        setup = self._context.options.setup
        table = self.named(MAIN_TABLE) or self.open(MAIN_TABLE, settings or setup.settings)
        old, played = table.state.setup, table.state.settings
        if old and old.settings != setup.settings:
            other_terms = played.match_terms() != setup.settings.match_terms()
            # A solo player is asked by their client, before any game of theirs is given up.
            solo_game = self._context.options.solo and bool(table.state.dealt)
            if solo_game or (other_terms and table.in_match):
                self._context.outbox.log(f"{MAIN_TABLE} is in a match, so it keeps its own rules.")
                return table
            table.change_settings(setup.settings)
        if old != setup:
            table.set_setup(setup)
        if not old or old.bots != setup.bots:
            bots = [seat for seat in table.seating.seats if seat.bot]
            for seat, level in zip_longest(bots, setup.bots):
                if seat is None:
                    self.add_bot(table, level)
                elif level is None:
                    table.remove(seat)
                else:
                    table.set_bot_level(seat, level)
        return table

    def add_bot(self, table: Table, level: str) -> None:
        state = table.state
        owners = [tally.owner for tally in state.match.tallies if tally.owner]
        here = [*state.seats, *(state.dealt if table.running else ())]
        taken = {name_key(seat.name) for seat in here}
        taken |= {name_key(owner.name) for owner in owners if owner.token_hash}
        names = (f"{name} {n}" if n > 1 else name for n in count(1) for name in BOT_NAMES)
        free = (n for n in names if name_key(n) not in taken and not self._context.people.has(n))
        table.add_bot(next(free), level)

    def check_room_for_bot(self, table: Table) -> None:
        bots = sum(seat.bot is not None for seat in table.state.seats)
        if bots >= MAX_BOTS or sum(len(t.state.seats) for t in self) >= MOST_SEATS_FOR_BOTS:
            raise Refusal("too_many_bots")

    def make_room(self) -> None:
        """At the limit of tables, close one with nobody present. Those with no game go first."""
        if len(self) < self._context.options.max_tables:
            return
        deserted = [t for t in self if t.expiry() < math.inf and not t.state.setup]
        if not deserted:
            raise Refusal("too_many_tables")
        self._clear_away(min(deserted, key=lambda t: (bool(t.state.dealt), t.idle_since)))

    def _clear_away(self, table: Table) -> None:
        if table.running:  # It has been paused for a day, or else must make room.
            table.drop_round()
        if table.in_match and any(seat.removed for seat in table.state.seats):
            table.end_match()  # Whoever had to go is not to blame that it was never finished.
        self.close(table, table.state.settings)

    def close(self, table: Table, settings: Settings | None = None) -> None:
        """Close the table in any state. The server's own opens again, with `settings` if given."""
        state = table.state
        del self._by_name[name_key(state.name)], self._by_id[state.id], self._publishers[state.id]
        self._unpublished.pop(state.id, None)
        self._alarms.pop(state.id, None)
        self._context.outbox.save(Closed(state.id))
        self._changed[table] = None
        for person in table.seating.people():
            self._context.people.move(person, None)
        if state.setup:
            same_flags = state.setup.settings == self._context.options.setup.settings
            fresh = self.open_main_table(settings if same_flags else None)
            for person in table.seating.watchers:
                fresh.watch(person)

    @contextmanager
    def guarding(self, table: Table) -> Iterator[None]:
        """A bug at one table ends that table alone. Its record lets the bug be played again."""
        try:
            yield
        except Refusal:
            raise
        except Exception as error:
            self.crash(table, error)

    def crash(self, table: Table, error: Exception) -> None:
        outbox, record = self._context.outbox, None
        if table.running:
            with suppress(Exception):
                record = record_of(table.running.round, table.players)
        outbox.report(Crash(f"table {table.state.name}", error, record))
        outbox.tell_all(table.seating.people(), Notice("table_crashed"))
        if self.get(table.state.id):
            self.close(table)

    # Waking

    def deadline(self) -> float:
        return self._alarm_heap[0][0] if self._alarm_heap else math.inf

    def set_alarm(self, table: Table) -> None:
        """Make sure that the table is woken by its deadline.

        An alarm is never put back, since waking early costs less than moving it on each turn.
        """
        id, time = table.state.id, table.deadline()
        if time < self._alarms.get(id, math.inf):
            self._alarms[id] = time
            heapq.heappush(self._alarm_heap, (time, id))
            if len(self._alarm_heap) > 8 * len(self._alarms) + 64:  # Most are outdated.
                self._alarm_heap = sorted((time, id) for id, time in self._alarms.items())

    def tick(self) -> None:
        now, due = self._context.clock.now, []
        while self.deadline() <= now:
            time, id = heapq.heappop(self._alarm_heap)
            if self._alarms.get(id) == time:
                del self._alarms[id]
                due.append(self._by_id[id])
        for table in due:
            try:
                if table.expiry() <= now:
                    self._clear_away(table)
                else:
                    table.tick()
                    self.set_alarm(table)
            except Exception as error:
                self.crash(table, error)

    # After an input, and at the end of a turn of the loop

    def take_changed(self) -> list[Table]:
        """Close empty tables, and return all that closed or changed in more than their round."""
        if not self._changed:
            return []
        for table in list(self._changed):
            empty = not table.running and table.expiry() <= self._context.clock.now
            if empty and self.get(table.state.id):
                self._clear_away(table)
        changed, self._changed = list(self._changed), {}
        return changed

    def publish(self, with_clocks: bool = False) -> bool:
        """Save and send what has changed. False if nothing has."""
        published, self._unpublished = self._unpublished, {}
        for id, whole_table in published.items():
            table = self._by_id[id]
            try:
                used = table.running.turn_clock.used() if with_clocks and table.running else 0
                if whole_table:
                    self.moments.find_match(table.journal.new_events, table.state)
                self._publishers[id].publish(whole_table, used)
                self.set_alarm(table)
            except Exception as error:
                self.crash(table, error)
        return bool(published)
