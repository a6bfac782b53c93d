"""Where entrants came from. Their tables are kept for them, and they go back there afterwards."""

from collections.abc import Iterable

from ..people import Person
from ..saved_format import Origin
from ..tables.registry import Tables


def with_current_tables(
    known: Iterable[Origin], people: Iterable[Person], tables: Tables
) -> tuple[Origin, ...]:
    """Return the known origins, plus the tables at which these people sit now."""
    origins = {origin.name: origin for origin in known}
    for person in people:
        table = tables.get(person.table)
        if table and table.state.has_host and (seat := table.seating.by_person.get(person)):
            origins[person.name] = Origin(
                person.name, table.state.id, seat is table.host, table.state.locked
            )
    return tuple(origins.values())


def keep_tables(origins: Iterable[Origin], tables: Tables, kept: bool) -> None:
    for id in dict.fromkeys(origin.table for origin in origins):
        if table := tables.get(id):
            table.set_kept(kept)


def go_back(origins: Iterable[Origin], people: Iterable[Person], tables: Tables) -> None:
    """Seat these people at the tables that they came from, if they are online and at no table.

    Whoever came from the lobby stays there.
    """
    by_name = {origin.name: origin for origin in origins}
    for person in people:
        origin = by_name.get(person.name)
        table = tables.get(origin.table) if origin else None
        if origin and table and person.connection and person.table is None:
            if person.player in table.state.barred:
                continue
            table.sit(person)
            if origin.was_locked:  # The lock went with the table's last player.
                table.set_locked(True)
            if origin.was_host:
                table.choose_host(table.seating.by_person[person])
