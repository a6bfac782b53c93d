"""When an action can be taken, and what the player is told when it cannot."""

from maumau_protocol.views import SeatView, TableView

from ..state.session import Session
from ..text import turn
from .action import Need
from .mode import Mode


def others(session: Session) -> list[SeatView]:
    model = session.model
    return [seat for seat in model.table.seats if seat.name != model.name] if model.table else []


def other_people(session: Session) -> list[SeatView]:
    """Return the other people at the table who are online."""
    return [seat for seat in others(session) if not (seat.bot or seat.offline or seat.removed)]


def table_of(mode: Mode) -> TableView:
    table = mode.session.model.table
    assert table, "the action needs a table"
    return table


ONLINE = Need(lambda s: s.model.online, "not_sent")
SOLO = Need(lambda s: s.options.solo, "only_in_solo")
COMPANY = Need(lambda s: not s.options.solo, "not_in_solo")
TIPS = Need(lambda s: s.tips, "tips_are_off")

# Where the player is
LOBBY = Need(lambda s: not s.model.table, "refused.already_at_table")
TABLE = Need(lambda s: s.model.table, "refused.not_at_table")
SEATED = Need(lambda s: s.model.seat, "refused.not_seated")
UNSEATED = Need(lambda s: not s.model.seat, "refused.already_at_table")
OTHERS = Need(others, "alone")
OTHER_PEOPLE = Need(other_people, "alone")
ONLY_BOTS = Need(lambda s: all(seat.bot for seat in others(s)), "refused.not_alone")

# The table
ROUND = Need(lambda s: s.model.round, "refused.round_over")
BETWEEN = Need(lambda s: not s.model.round, "refused.round_running")
HOSTED = Need(lambda s: not (s.model.table and s.model.table.stage), "refused.tournament_table")
HOST = TABLE, HOSTED, Need(lambda s: s.model.runs_table, "only_host"), ONLINE
PAUSED = Need(lambda s: s.model.table and s.model.table.paused_by, "refused.not_paused")
NOT_PAUSED = Need(lambda s: not PAUSED.holds(s), "refused.paused")
LOCKED = Need(lambda s: s.model.table and s.model.table.locked, "not_locked")
NOT_LOCKED = Need(lambda s: not LOCKED.holds(s), "locked_already")
CROWDED = Need(lambda s: s.model.is_crowded, "not_crowded")
SHEET = Need(lambda s: s.model.table and s.model.table.sheet, "nothing_yet")
RESULT = Need(lambda s: s.model.table and s.model.table.result, "nothing_yet")
BOTS_BEATEN = Need(lambda s: s.model.next_level, "solo.not_beaten")

# The player's hand
DEALT_IN = TABLE, ROUND, Need(lambda s: s.model.hand, "refused.not_in_round")
MAY_PASS = Need(lambda s: s.model.may_pass, "refused.cannot_pass")
CALLS = Need(lambda s: s.model.rules.call != "off", "refused.no_call_owed")
MISSED_CALL = Need(lambda s: turn.catchable(s.model), "refused.nobody_to_catch")
TWIN = Need(lambda s: s.model.twin, "no_twin")
HINTS = Need(lambda s: s.model.welcome.hints or s.model.learning, "refused.no_hints")
PICKING = Need(lambda s: s.choice.picked, "no_set")
SET = Need(lambda s: s.choice.picked or s.choice.set_on_offer(), "no_set")
MANY_FIT = Need(lambda s: len(s.choice.groups()) > 1, "no_such_number")

# The party
ENTRIES_OPEN = Need(lambda s: s.model.tournament_state == "open", "refused.no_tournament")
MAY_ENTER = Need(lambda s: s.model.may_enter, "cannot_enter")
ENTERED = Need(lambda s: s.model.in_tournament, "refused.not_entered")
FINISHED = Need(lambda s: s.model.may_go_back, "not_finished")
ORGANISER = Need(lambda s: s.model.is_organiser, "refused.not_organiser")
GUEST = Need(lambda s: s.hosting and s.hosting.role == "guest", "standby.not_needed")
HOST_SILENT = Need(lambda s: s.hosting and s.hosting.host_silent, "standby.not_silent")
