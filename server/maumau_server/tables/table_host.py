"""What a table's host may do, and an organiser at any table where they sit or watch.

None of it may improve their result, or worsen another's.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import assert_never, get_args

from maumau_protocol.codes import TableVerb
from maumau_protocol.events import Configured, Managed
from maumau_protocol.requests import BOT_LEVELS, Adjust, ManageTable
from maumau_protocol.rules import PRESETS, Rules, RulesError
from maumau_protocol.rules.spelling import plain_name
from maumau_protocol.schema import changed_fields
from maumau_protocol.text import name_key
from maumau_protocol.views import Settings

from ..people import Person
from ..refusal import Refusal
from . import match
from .seating import Seat
from .table import Table

MAX_BOT_DELAY = 10
PATIENCE_SECONDS = 60  # Then the others need wait no longer for a deal, or for a pause to end.
SHORTEST_TURN_MID_GAME = 10
SPLIT_SIZE = 4  # The usual size of the tables that a split makes.


def check_not_in_tournament(table: Table) -> None:
    if not table.state.has_host:
        raise Refusal("tournament_table")


def _own_seat(table: Table, person: Person) -> Seat:
    check_not_in_tournament(table)
    if (seat := table.seating.by_person.get(person)) is None:
        raise Refusal("not_seated")
    return seat


def check_host(table: Table, person: Person, is_organiser: bool) -> None:
    check_not_in_tournament(table)
    if not is_organiser and _own_seat(table, person) is not table.host:
        raise Refusal("not_host")


def start(table: Table, person: Person, is_organiser: bool, now: float) -> None:
    """Deal the next round.

    Anyone seated may do so if the table host is out of the match, or has been idle for a minute.
    """
    check_not_in_tournament(table)
    host = None if is_organiser or table.host is _own_seat(table, person) else table.host
    if host and table.in_match and not match.still_in(table.state.match, [host.name]):
        host = None
    _check_between_rounds(table)
    if table.paused:
        raise Refusal("paused")
    if host and now < max(host.active_at, table.idle_since) + PATIENCE_SECONDS:
        raise Refusal("not_host")
    table.start_round()
    if host:
        table.stand_in_for(host)


def set_bot(table: Table, name: str, level: str) -> None:
    check_level(level)
    seat = table.seating.named(name)
    if not seat.bot:
        raise Refusal("no_such_player")
    table.set_bot_level(seat, level)


def remove(table: Table, host: Person, name: str) -> Person | None:
    """Remove a player or a bot, and return the person who must be told, if there is one."""
    seat = table.seating.named(name)
    if (person := seat.person) is host:
        raise Refusal("not_yourself")
    if seat.saved.removed:
        raise Refusal("no_such_player")
    table.remove(seat, bar=True)
    return person


def configure(table: Table, host: Person, settings: Settings) -> None:
    _check_between_rounds(table)
    check_settings(settings)
    _check_turn_time(table, settings)
    _apply_settings(table, host, settings)


def adjust(table: Table, host: Person, change: Adjust) -> None:
    """Changes only what is given."""
    old, alone = table.state.settings, len(table.seating.by_person) == 1
    given = {name: value for name, value in changed_fields(change).items() if hasattr(old, name)}
    settings = replace(old, **given)
    if change.preset is not None:
        given.pop("rules", None)
        settings = replace(old.with_preset(preset_named(change.preset)), **given)
    if replace(settings, turn_seconds=old.turn_seconds) != old:
        _check_between_rounds(table)
    check_settings(settings)
    _check_turn_time(table, settings)
    if change.bot_delay is not None:
        if not alone:
            raise Refusal("not_alone")
        if change.bot_delay > MAX_BOT_DELAY:
            raise Refusal("bad_settings")
        table.set_bot_delay(change.bot_delay)
    if settings != old:
        _apply_settings(table, host, settings)


def _check_turn_time(table: Table, settings: Settings) -> None:
    """Refuse a very short turn time mid-game, or a table host could time out the leader."""
    old = table.state.settings
    changed = settings.turn_seconds != old.turn_seconds
    too_short = 0 < settings.turn_seconds < SHORTEST_TURN_MID_GAME
    mid_game = table.running or table.in_match
    if changed and too_short and mid_game and len(table.seating.by_person) > 1:
        raise Refusal("round_running" if table.running else "bad_settings")


def _apply_settings(table: Table, host: Person, settings: Settings) -> None:
    """Apply the settings. If they change the terms of a running match, the table host concedes."""
    if table.in_match and settings.match_terms() != table.state.settings.match_terms():
        table.end_match(conceded_by=host.name)
    if table.running:
        table.running.turn_clock.restart()
    table.change_settings(settings, Configured(host.name))


def manage(
    table: Table,
    person: Person,
    request: ManageTable,
    is_organiser: bool,
    now: float,
    split: Callable[[Table], object],
) -> None:
    do, own = request.do, table.seating.by_person.get(person)
    waited = table.state.paused_by and now >= table.paused_at + PATIENCE_SECONDS
    anyone_may = (do == "resume" and waited) or (
        do == "no_learning" and request.name == person.name
    )
    if not (own and anyone_may):
        check_host(table, person, is_organiser)
    if do not in get_args(TableVerb):
        raise Refusal("no_such_action")
    event = Managed(do, person.name)
    match do:
        case "pause" | "resume":
            _pause(table, event, overruled=own is not table.host and not is_organiser)
        case "call_off":
            table.call_off(person)
        case "shuffle":
            _check_between_rounds(table)
            table.shuffle_seats(event)
        case "lock" | "unlock":
            table.set_locked(do == "lock", event)
        case "pass_host":
            if not (seat := table.seating.named(request.name)).present:
                raise Refusal("no_such_player")
            if seat is own and own is table.host:
                raise Refusal("not_yourself")
            table.choose_host(seat, replace(event, other=seat.name))
        case "learning" | "no_learning":
            if not (seat := table.seating.named(request.name)).person:
                raise Refusal("no_such_player")
            table.set_learning(seat, do == "learning", replace(event, other=seat.name))
        case "let_in":
            _let_in(table, event, request.name)
        case "split":
            _check_between_rounds(table)
            if len(table.seating.by_person) <= SPLIT_SIZE:
                raise Refusal("too_few_players")
            if table.in_match:
                table.end_match(conceded_by=person.name)
            table.log(event)
            split(table)
        case _:
            assert_never(do)


def _pause(table: Table, event: Managed, overruled: bool) -> None:
    pausing = event.do == "pause"
    if not table.running:
        raise Refusal("round_over")
    if pausing == (table.state.paused_by is not None):
        raise Refusal("paused" if table.paused else "not_paused")
    if pausing and table.state.pause_used:
        raise Refusal("pause_used")
    if pausing:
        table.pause(event)
    else:
        table.resume(event, overruled)


def _let_in(table: Table, event: Managed, name: str) -> None:
    for player in table.state.barred:
        if name_key(player.name) == name_key(name):
            table.let_in(player.name, replace(event, other=player.name))
            return
    raise Refusal("no_such_player")


def preset_named(preset: str) -> str:
    if (name := plain_name(preset)) not in PRESETS:
        raise Refusal("no_such_preset")
    return name


def check_settings(settings: Settings | Rules) -> None:
    try:
        settings.check()
    except RulesError:
        raise Refusal("bad_settings") from None


def check_level(level: str) -> None:
    if level not in BOT_LEVELS:
        raise Refusal("no_such_level")


def _check_between_rounds(table: Table) -> None:
    if table.running:
        raise Refusal("round_running")
