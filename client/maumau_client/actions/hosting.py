"""The actions of a table host."""

from collections.abc import Callable, Iterable
from functools import partial

from maumau_protocol import requests
from maumau_protocol.codes import TableVerb

from ..state.session import Session
from ..text import party, rules, stakes
from . import needs, typed_rules
from .action import Action, Argument, Need, Run, one_of
from .mode import Mode
from .needs import BETWEEN, HOST, OTHERS, ROUND, TABLE, other_people, others, table_of

TURN_SECONDS = (0, 10, 15, 20, 30, 45, 60, 90, 120, 300)
_PACES = {"0": "at_once", "0.5": "quick", "1.2": "usual", "2": "slow", "4": "very_slow"}
_SLOWEST_PACE = 10


def _manages(verb: TableVerb) -> Run:
    return lambda mode, name: mode.send(requests.ManageTable(verb, name))


def _one_name(names: Callable[[Session], Iterable[str]]) -> Argument:
    return Argument(options=lambda mode: {name: name for name in names(mode.session)})


def _add_or_set_bot(mode: Mode, argument: str) -> None:
    """[LEVEL] [NAME]"""
    typed, _, name = argument.partition(" ")
    level = one_of(mode, typed, requests.BOT_LEVELS) if typed else None
    if level and name:
        bots = [seat.name for seat in others(mode.session) if seat.bot]
        mode.send(requests.SetBot(one_of(mode, name, bots), level))
    else:
        # A solo player's record goes by the strongest bot, so a new one is like the others.
        like_the_others = mode.session.model.bot_level if mode.session.options.solo else None
        mode.send(requests.AddBot(level or like_the_others))


def _really_remove(mode: Mode, name: str) -> str | None:
    """A bot can simply be added again, unless it has a score."""
    model = mode.session.model
    seat = model.seat_of(name)
    if seat and seat.bot and not (seat.place or model.round):
        return None
    plays_on = model.round or (seat and seat.place and table_of(mode).settings.is_match)
    return mode.words.form("confirm.remove", "later" if plays_on else "", name=name)


def _really_call_off(mode: Mode, argument: str) -> str | None:
    return stakes.before_calling_off(mode.words, mode.session.model)


def set_opponents(mode: Mode, level: str) -> None:
    if mode.session.model.round:
        mode.send(requests.ManageTable("call_off"))
    for seat in others(mode.session):
        mode.send(requests.SetBot(seat.name, level))


def _set_pace(mode: Mode, typed: str) -> None:
    seconds = typed_rules.seconds_in(typed)
    if seconds is None or seconds > _SLOWEST_PACE:
        raise mode.failure("plain.bad_pace", most=_SLOWEST_PACE)
    mode.send(requests.Adjust(bot_delay=seconds))


def _learners(session: Session, learning: bool) -> list[str]:
    """The people who are learning, or are not. Only the table host chooses for others."""
    model = session.model
    seats = (model.seat, *(other_people(session) if model.runs_table else ()))
    return [seat.name for seat in seats if seat and seat.learning == learning]


def _barred(session: Session) -> tuple[str, ...]:
    return session.model.table.removed if session.model.table else ()


_learning, _not_learning = partial(_learners, learning=True), partial(_learners, learning=False)
_LEVEL = Argument(
    options=lambda mode: party.records(mode.words, mode.session.model),
    suggested=lambda mode: mode.session.model.bot_level or "",
)
_TURN_TIME = Argument(
    options=lambda mode: {str(s): rules.turn_time(mode.words, s) for s in TURN_SECONDS},
    suggested=lambda mode: f"{table_of(mode).settings.turn_seconds:g}",
    free=True,
)
_PACE = Argument(
    options=lambda mode: {seconds: mode.words(f"pace.{name}") for seconds, name in _PACES.items()},
    suggested=lambda mode: "1.2" if (delay := table_of(mode).bot_delay) is None else f"{delay:g}",
    free=True,
)

ACTIONS = [
    Action(
        name="host_menu",
        run=lambda mode, _: mode.views.host_menu(),
        needs=HOST,
        key="z",
        in_menu=False,
    ),
    Action(
        name="add_bot",
        run=_add_or_set_bot,
        needs=HOST,
        words_may_follow=True,
        key="b",
        now=BETWEEN.holds,
    ),
    Action(
        name="rules",
        run=lambda mode, typed: mode.views.rules(typed),
        needs=(*HOST, BETWEEN),
        words_may_follow=True,
        key="r",
        now=lambda session: True,
    ),
    Action(
        name="opponents",
        run=set_opponents,
        needs=(needs.SOLO, *HOST, OTHERS),
        takes=_LEVEL,
        asks=_really_call_off,
        now=lambda session: True,
    ),
    Action(name="card", run=typed_rules.card, needs=(TABLE,), words_may_follow=True, in_menu=False),
    Action(name="games", run=typed_rules.list_games, in_menu=False),
    Action(
        name="remove",
        run=lambda mode, name: mode.send(requests.Remove(name)),
        needs=(*HOST, OTHERS),
        takes=_one_name(lambda session: [seat.name for seat in others(session)]),
        asks=_really_remove,
        key="x",
    ),
    Action(name="pause", run=_manages("pause"), needs=(*HOST, ROUND, needs.NOT_PAUSED)),
    Action(
        name="resume",
        run=_manages("resume"),
        needs=(TABLE, needs.PAUSED),
        key="enter",
        now=lambda session: True,
    ),
    Action(
        name="turn_time",
        run=lambda mode, typed: typed_rules.set_figure(mode, "turn_seconds", typed),
        needs=HOST,
        takes=_TURN_TIME,
    ),
    Action(name="pace", run=_set_pace, needs=(*HOST, needs.ONLY_BOTS), takes=_PACE),
    Action(name="call_off", run=_manages("call_off"), needs=(*HOST, ROUND), asks=_really_call_off),
    Action(name="shuffle", run=_manages("shuffle"), needs=(*HOST, BETWEEN, OTHERS)),
    Action(
        name="split",
        run=_manages("split"),
        needs=(*HOST, BETWEEN, needs.CROWDED),
        asks=lambda mode, _: (
            mode.words("confirm.split.match") if mode.session.model.in_match else None
        ),
        asks_after_key=lambda mode, _: mode.words("confirm.split"),
        key="y",
        now=lambda session: not session.model.in_match,
    ),
    Action(name="lock", run=_manages("lock"), needs=(needs.COMPANY, *HOST, needs.NOT_LOCKED)),
    Action(name="unlock", run=_manages("unlock"), needs=(*HOST, needs.LOCKED)),
    Action(
        name="pass_host",
        run=_manages("pass_host"),
        needs=(*HOST, needs.OTHER_PEOPLE),
        takes=_one_name(lambda session: [seat.name for seat in other_people(session)]),
        asks=lambda mode, name: mode.words("confirm.pass_host", name=name),
    ),
    Action(
        name="learning",
        run=_manages("learning"),
        needs=(*HOST, Need(_not_learning, "all_learning")),
        takes=_one_name(_not_learning),
    ),
    Action(
        name="no_learning",
        run=_manages("no_learning"),
        needs=(Need(_learning, "nobody_learning"),),
        takes=_one_name(_learning),
    ),
    Action(
        name="let_in",
        run=_manages("let_in"),
        needs=(*HOST, Need(_barred, "nobody_removed")),
        takes=_one_name(_barred),
    ),
]
