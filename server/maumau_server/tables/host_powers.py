"""What a table's host may do, and the checks on it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from maumau_protocol.requests import BOT_LEVELS, Adjust, ManageTable
from maumau_protocol.rules import PRESETS, Rules, RulesError
from maumau_protocol.rules.rule_files import MAX_TURN_SECONDS
from maumau_protocol.rules.spelling import plain_name
from maumau_protocol.views import Settings

from ..older_clients import check_can_play
from ..person import Person
from ..refusal import Refusal
from .seating import Seat
from .table import Table

MAX_BOTS = 500
MAX_BOT_DELAY = 10
IDLE_HOST_SECONDS = 60

BOT_NAMES = ("Robo", "Bleep", "Gizmo", "Sprocket", "Pixel", "Widget", "Servo", "Zap")


def _own_seat(table: Table, person: Person) -> Seat:
    table.state.policy.check_hosted()
    if (seat := table.state.seating.seat_of(person)) is None:
        raise Refusal("not_seated")
    return seat


def check_host(table: Table, person: Person) -> None:
    if _own_seat(table, person) is not table.host:
        raise Refusal("not_host")


def start(table: Table, person: Person, now: float) -> None:
    """Anyone seated may, once the host has let the table wait for a minute."""
    host = table.host if table.host is not _own_seat(table, person) else None
    _check_between_rounds(table)
    if table.paused:
        raise Refusal("paused")
    if host and now < max(host.active_at, table.state.idle_since) + IDLE_HOST_SECONDS:
        raise Refusal("not_host")
    table.start_round()
    if host:
        table.stand_in_for(host)


def add_bot(table: Table, level: str, taken: Callable[[str], bool]) -> None:
    """`taken` says whether a person on the server has the name."""
    _check_level(level)
    bots = {seat.name for seat in table.state.seating.seats if seat.bot}
    if len(bots) >= MAX_BOTS:
        raise Refusal("too_many_bots")
    names = (f"{name} {n}" if n > 1 else name for n in count(1) for name in BOT_NAMES)
    table.add_bot(next(name for name in names if name not in bots and not taken(name)), level)


def set_bot(table: Table, name: str, level: str) -> None:
    _check_level(level)
    seat = table.state.seating.named(name)
    if not seat.bot:
        raise Refusal("no_such_player")
    table.set_bot(seat, level)


def configure(table: Table, host: Person, settings: Settings) -> None:
    _check_between_rounds(table)
    check_settings(host, settings)
    table.configure(settings, by=host.name)


def adjust(table: Table, host: Person, change: Adjust) -> None:
    """Changes only what is given."""
    old = table.state.settings
    settings = Settings(
        rules_named(change.preset) if change.preset is not None else change.rules or old.rules,
        old.turn_seconds if change.turn_seconds is None else change.turn_seconds,
        old.match_rounds if change.match_rounds is None else change.match_rounds,
        old.match_points if change.match_points is None else change.match_points,
    )
    if replace(settings, turn_seconds=old.turn_seconds) != old:
        _check_between_rounds(table)
    check_settings(host, settings)
    if change.bot_delay is not None:
        if any(seat.person not in (None, host) for seat in table.state.seating.seats):
            raise Refusal("not_alone")
        if change.bot_delay > MAX_BOT_DELAY:
            raise Refusal("bad_settings")
        table.set_bot_delay(change.bot_delay)
    if settings != old:
        table.configure(settings, by=host.name)


def manage(table: Table, host: Person, request: ManageTable) -> None:
    do, by = request.do, host.name
    match do:
        case "pause" | "resume":
            if not table.running:
                raise Refusal("round_over")
            if (do == "pause") == (table.state.paused_by is not None):
                raise Refusal("paused" if table.paused else "not_paused")
            table.pause(do == "pause", by)
        case "call_off":
            table.call_off(by)
        case "shuffle":
            _check_between_rounds(table)
            table.shuffle_seats(by)
        case "lock" | "unlock":
            table.lock(do == "lock", by)
        case "pass_host":
            if not (seat := table.state.seating.named(request.name)).present:
                raise Refusal("no_such_player")
            if seat.person is host:
                raise Refusal("not_yourself")
            table.pass_host(seat, by)
        case "let_in":
            table.let_in(request.name, by)
        case _:
            raise Refusal("no_such_action")


def rules_named(preset: str) -> Rules:
    if (name := plain_name(preset)) not in PRESETS:
        raise Refusal("no_such_preset")
    return PRESETS[name]


def check_settings(person: Person, settings: Settings) -> None:
    check_rules(person, settings.rules)
    if settings.turn_seconds > MAX_TURN_SECONDS:
        raise Refusal("bad_settings")


def check_rules(person: Person, rules: Rules) -> None:
    try:
        rules.check()
    except RulesError:
        raise Refusal("bad_settings") from None
    check_can_play(person, rules)


def _check_level(level: str) -> None:
    if level not in BOT_LEVELS:
        raise Refusal("no_such_level")


def _check_between_rounds(table: Table) -> None:
    if table.running:
        raise Refusal("round_running")
