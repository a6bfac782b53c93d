"""What a table's host may do."""

from collections.abc import Callable
from itertools import count

from maumau_protocol.events import Configured
from maumau_protocol.requests import BOT_LEVELS
from maumau_protocol.rules import Rules, RulesError
from maumau_protocol.text import name_key
from maumau_protocol.views import Settings

from ..refusal import Refusal
from .match import Match
from .seat import Seat
from .table import Table

MAX_BOTS = 500
MAX_TURN_SECONDS = 3600
IDLE_HOST_SECONDS = 60

BOT_NAMES = ("Robo", "Bleep", "Gizmo", "Sprocket", "Pixel", "Widget", "Servo", "Zap")


def start(table: Table, seat: Seat) -> None:
    """Anyone may, once the host has let the table wait for a minute."""
    _between_rounds(table)
    host = table.host if table.host is not seat else None
    if host and table.venue.now < max(host.active_at, table.since) + IDLE_HOST_SECONDS:
        raise Refusal("not_host")
    table.start_round()
    if host:
        table.stand_in_for(host)


def add_bot(table: Table, level: str, taken: Callable[[str], bool]) -> None:
    """`taken` says whether a person on the server has the name."""
    _check_level(level)
    bots = {seat.name for seat in table.seats if seat.bot}
    if len(bots) >= MAX_BOTS:
        raise Refusal("too_many_bots")
    names = (f"{name} {n}" if n > 1 else name for n in count(1) for name in BOT_NAMES)
    table.add_bot(next(name for name in names if name not in bots and not taken(name)), level)


def set_bot(table: Table, name: str, level: str) -> None:
    _check_level(level)
    seat = seat_named(table, name)
    if not seat.bot:
        raise Refusal("no_such_player")
    seat.bot = level
    table.note()


def configure(table: Table, name: str, settings: Settings) -> None:
    _between_rounds(table)
    check_rules(settings.rules)
    if settings.turn_seconds > MAX_TURN_SECONDS:
        raise Refusal("bad_settings")
    old, table.settings = table.settings, settings
    if (old.match_rounds, old.match_points) != (settings.match_rounds, settings.match_points):
        table.match, table.result, table.players = Match(), None, ()
    table.note(Configured(name))


def check_rules(rules: Rules) -> None:
    try:
        rules.check()
    except RulesError:
        raise Refusal("bad_settings") from None


def seat_named(table: Table, name: str) -> Seat:
    for seat in table.seats:
        if name_key(seat.name) == name_key(name):
            return seat
    raise Refusal("no_such_player")


def _check_level(level: str) -> None:
    if level not in BOT_LEVELS:
        raise Refusal("no_such_level")


def _between_rounds(table: Table) -> None:
    if table.play:
        raise Refusal("round_running")
