"""The actions between rounds: dealing, and finding a table."""

from maumau_protocol import requests
from maumau_protocol.text import MAX_NAME

from ..state.session import Session
from . import needs
from .action import Action, Argument, Need, one_of
from .hosting import set_opponents
from .mode import Mode
from .needs import HOSTED, TABLE


def _play_next_level(mode: Mode, argument: str) -> None:
    set_opponents(mode, mode.session.model.next_level or "")
    mode.send(requests.Start())


def _own_table_name(mode: Mode) -> str:
    name = mode.words("own_table", name=mode.session.model.name)
    return name if len(name) <= MAX_NAME else mode.session.model.name


def _sit(mode: Mode, name: str) -> None:
    """At the table that is being watched, or at the named one, which is opened if need be."""
    if table := mode.session.model.table:
        mode.send(requests.Join(name or table.name))
    else:
        mode.send(mode.session.opening(name) if name else requests.Join())


def _tables_still_playing(session: Session) -> list[str]:
    """For someone who has finished a stage: its other tables, beginning with the next."""
    table, tournament = session.model.table, session.model.tournament
    if not (table and table.stage and tournament and tournament.stages):
        return []
    if session.model.seat and not table.winners:
        return []
    names = [h.table for h in tournament.stages[-1].heats if not h.done or h.table == table.name]
    at = names.index(table.name) if table.name in names else len(names)
    return names[at + 1 :] + names[:at]


def _watch(mode: Mode, typed: str) -> None:
    model = mode.session.model
    listed = [table.name for table in model.lobby.tables] if model.lobby else []
    names = _tables_still_playing(mode.session) or listed
    name = one_of(mode, typed, names) if typed or not names else names[0]
    if model.table:
        mode.send(requests.Leave())
    mode.send(requests.Join(name, watch=True))


_FREE_TO_WATCH = Need(
    lambda session: not session.model.table or _tables_still_playing(session),
    "refused.already_at_table",
)

ACTIONS = [
    Action(
        name="deal",
        run=lambda mode, _: mode.send(requests.Start()),
        needs=(TABLE, needs.BETWEEN, HOSTED, needs.SEATED, needs.ONLINE),
        key="enter",
        now=lambda session: session.model.deals_next,
        variant=lambda s: "rematch" if s.model.table and s.model.table.winners else "",
    ),
    Action(
        name="next_level",
        run=_play_next_level,
        needs=(needs.SOLO, needs.BOTS_BEATEN),
        key="y",
        now=lambda session: True,
    ),
    Action(
        name="sit",
        run=_sit,
        needs=(needs.UNSEATED, HOSTED),
        words_may_follow=True,
        key="j",
        now=TABLE.holds,
    ),
    Action(
        name="watch",
        run=_watch,
        needs=(_FREE_TO_WATCH,),
        words_may_follow=True,
        key="w",
        now=lambda session: True,
    ),
    Action(
        name="new_table",
        run=_sit,
        needs=(needs.LOBBY,),
        takes=Argument(suggested=_own_table_name, free=True),
        key="n",
        now=lambda session: True,
    ),
]
