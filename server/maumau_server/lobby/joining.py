"""Which table a `join` means, and whether the person may go there."""

from dataclasses import replace

from maumau_protocol.requests import Join
from maumau_protocol.rules import CLASSIC
from maumau_protocol.text import is_name, tidy

from ..older_clients import can_play, check_can_play
from ..options import Options
from ..person import Person
from ..refusal import Refusal
from ..tables.host_powers import check_settings
from ..tables.policy import Hosted
from ..tables.registry import TableRegistry
from ..tables.table import Table


class Joining:
    def __init__(self, tables: TableRegistry, options: Options) -> None:
        self._tables = tables
        self._options = options

    def join(
        self, person: Person, join: Join, last_table: int | None = None, seen: int = 0
    ) -> None:
        """A resuming client names the table and the event that it last heard of."""
        table = self._find(join)
        if here := self._tables.get(person.table):
            watching = here.state.seating.seat_of(person) is None
            if table is not here or join.watch or not watching:
                raise Refusal("already_at_table")
        table = table or self._create(person, join)
        check_can_play(person, table.rules)
        if table.state.seating.is_barred(person):
            raise Refusal("removed_from_table")
        resumes_at = seen if table.state.id == last_table else None
        if join.watch:
            table.watch(person, resumes_at)
        else:
            table.state.policy.check_hosted()
            if table.locked:
                raise Refusal("table_locked")
            table.sit(person, resumes_at)

    def _find(self, join: Join) -> Table | None:
        if join.table is not None:
            return self._tables.named(join.table)
        if len(self._tables) > 1:
            raise Refusal("which_table")
        return next(iter(self._tables))

    def _create(self, person: Person, join: Join) -> Table:
        name = tidy(join.table or "")
        if not join.create or join.watch:
            raise Refusal("no_such_table")
        if not is_name(name):
            raise Refusal("bad_table_name")
        settings = join.settings or self._options.setup.settings
        if join.settings:
            check_settings(person, settings)
        elif not can_play(person, settings.rules):
            settings = replace(settings, rules=CLASSIC)
        self._tables.make_room()
        return self._tables.open(name, settings, Hosted())
