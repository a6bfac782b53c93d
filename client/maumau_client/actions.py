"""All that a player can do. Keys, footer, menu, help and typed commands come from `ACTIONS`.

An action has two texts: "key.NAME" is its label, and "command.NAME" says how to type it.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from maumau_protocol import requests

from . import handlers as do
from .mode import Mode
from .session import Session
from .text import party, rules, turn

REACTION_KEYS = dict(zip("+-*!=", requests.REACTIONS, strict=True))
TURN_SECONDS = (0, 10, 15, 20, 30, 45, 60, 90, 120, 300)
_PACES = {"0": "at_once", "0.5": "quick", "1.2": "usual", "2": "slow", "4": "very_slow"}

Test = Callable[[Session], object]
Run = Callable[[Mode, str], object]


class Need(NamedTuple):
    holds: Test
    otherwise: str  # The text that refuses the action.


class Argument(NamedTuple):
    """What an action must be told. The player is asked if they have not said it."""

    options: Callable[[Mode], Mapping[str, str]] = lambda mode: {}  # Values, with their labels.
    suggested: Callable[[Mode], str] = lambda mode: ""
    free: bool = False  # It may be any text.


class Action(NamedTuple):
    name: str
    key: str = ""  # Actions share one only if they mean the same to the player.
    needs: tuple[Need, ...] = ()  # Unless all hold, it is not offered.
    run: Run | None = None  # It gets the argument. None leaves the work to `Mode.show`.
    now: Test = lambda session: False  # Whether it belongs in the footer and the menu's top.
    takes: Argument | None = None
    asks: Callable[[Mode, str], str | None] = lambda mode, argument: None  # A question first.
    variant: Callable[[Session], str] = lambda session: ""  # Of the label.
    typed_only: bool = False  # The full screen shows this anyway, or has it in a form.

    def refusal(self, session: Session) -> str | None:
        return next((need.otherwise for need in self.needs if not need.holds(session)), None)

    def label(self, session: Session) -> str:
        return f"{self.name}.{self.variant(session)}".rstrip(".")


def perform(mode: Mode, name: str, argument: str = "") -> None:
    """Refuse the action with a Failure, or else ask what it needs to know and carry it out."""
    action = ACTIONS[name]

    def check() -> None:
        if refusal := action.refusal(mode.session):
            raise mode.failure(refusal)

    def run() -> None:
        # The game goes on while a question waits. A yes holds only for what was asked.
        check()
        if action.asks(mode, argument) not in (question, None):
            perform(mode, name, argument)
        elif action.run:
            action.run(mode, argument)
        else:
            mode.show(name, argument)

    check()
    if action.takes and not argument.strip():
        mode.ask_for(name, action.takes.options(mode), partial(perform, mode, name))
        return
    if action.takes and not action.takes.free:
        argument = do.one_of(mode, argument, action.takes.options(mode))
    if question := action.asks(mode, argument):
        mode.confirm(question, run)
    else:
        run()


def offered(session: Session, among: Iterable[str] | None = None) -> list[Action]:
    """What can be done at this moment. Of two actions with one key, the first."""
    found: dict[str, Action] = {}
    for name in ACTIONS if among is None else among:
        if (action := ACTIONS[name]).refusal(session) is None:
            found.setdefault(action.key or name, action)
    return list(found.values())


# When an action can be taken


def _table_has(field: str, otherwise: str, wanted: bool = True) -> Need:
    return Need(lambda s: bool(getattr(s.model.table, field, None)) == wanted, otherwise)


ONLINE = Need(lambda s: s.model.online, "not_sent")
SOLO = Need(lambda s: s.options.solo, "only_in_solo")
COMPANY = Need(lambda s: not s.options.solo, "not_in_solo")
LOBBY = Need(lambda s: not s.model.table, "refused.already_at_table")
TABLE = Need(lambda s: s.model.table, "refused.not_at_table")
SEATED = Need(lambda s: s.model.seat, "refused.not_seated")
UNSEATED = Need(lambda s: not s.model.seat, "refused.already_at_table")
OTHERS = Need(do.others, "alone")
ROUND = Need(lambda s: s.model.round, "refused.round_over")
BETWEEN = Need(lambda s: not s.model.round, "refused.round_running")
HOSTED = _table_has("stage", "refused.tournament_table", False)
HOST = TABLE, HOSTED, Need(lambda s: s.model.is_host, "only_host"), ONLINE
DEALT_IN = TABLE, ROUND, Need(lambda s: s.model.hand, "refused.not_in_round")
MAY_PASS = Need(lambda s: s.model.may_pass, "refused.cannot_pass")
CALLS = Need(lambda s: s.model.rules.call != "off", "refused.no_call_owed")
MISSED_CALL = Need(lambda s: turn.catchable(s.model), "refused.nobody_to_catch")
HINTS = Need(lambda s: s.model.welcome.hints or s.model.learning, "refused.no_hints")
BOTS_BEATEN = Need(lambda s: s.model.next_level, "solo.not_beaten")
ONLY_BOTS = Need(lambda s: all(seat.bot for seat in do.others(s)), "refused.not_alone")
FREE_TO_WATCH = Need(lambda s: not s.model.table or do.still_playing(s), "refused.already_at_table")
ENTRIES_OPEN = Need(lambda s: s.model.tournament_state == "open", "refused.no_tournament")
MAY_ENTER = Need(lambda s: s.model.may_enter, "cannot_enter")
ENTERED = Need(lambda s: s.model.in_tournament, "refused.not_entered")
ORGANISER = Need(lambda s: s.model.is_organiser, "refused.not_organiser")
GUEST = Need(lambda s: s.hosting and s.hosting.role == "guest", "standby.not_needed")
HOST_SILENT = Need(lambda s: s.hosting and s.hosting.host_silent, "standby.not_silent")
TIPS = Need(lambda s: s.tips, "plain.unchanged")


def _always(session: Session) -> bool:
    return True


def _live(session: Session) -> bool:
    return session.model.takes_moves


def _could_draw(session: Session) -> bool:
    """Also while waiting, so that the footer keeps still from turn to turn."""
    legal = session.model.choices
    return _live(session) and (legal is None or legal.can_draw)


def _idle(session: Session) -> bool:
    return not session.model.hand


def _starts_tournament(session: Session) -> bool:
    model = session.model
    return model.is_organiser or bool(model.tournament and model.tournament.opener == model.name)


# What an action does and takes


def _sends(request: requests.Request) -> Run:
    return lambda mode, argument: mode.send(request)


def _moves(move: Callable[[int], requests.Move]) -> Run:
    return lambda mode, argument: mode.session.move(move)


def _sends_argument(request: Callable[[str], requests.Request]) -> Run:
    return lambda mode, argument: mode.send(request(argument))


def _manages(name: str, *needs: Need, **more: Any) -> Action:
    """An action that is a `ManageTable` request."""
    return Action(name, "", needs, _sends_argument(partial(requests.ManageTable, name)), **more)


def _manages_one(
    name: str, among: Callable[[Session], Iterable[str]], none: str, *needs: Need
) -> Action:
    """The same for one of some people. `none` refuses it if there are none."""
    anyone = Need(lambda session: list(among(session)), none)
    return _manages(
        name, *needs, anyone, takes=Argument(lambda mode: do.labelled(among(mode.session)))
    )


_OPPONENT = Argument(lambda mode: do.labelled(seat.name for seat in do.others(mode.session)))
_LEVEL = Argument(
    lambda mode: party.records(mode.words, mode.session.model),
    lambda mode: mode.session.model.bot_level or "",
)
_REACTION = Argument(lambda mode: {r: mode.words(f"reaction.{r}") for r in requests.REACTIONS})
_GAME_NAME = Argument(suggested=lambda mode: mode.session.model.rules.name, free=True)
_TURN_TIME = Argument(
    lambda mode: {str(seconds): rules.turn_time(mode.words, seconds) for seconds in TURN_SECONDS},
    lambda mode: f"{do.table_of(mode).settings.turn_seconds:g}",
    free=True,
)
_PACE = Argument(
    lambda mode: {seconds: mode.words(f"pace.{name}") for seconds, name in _PACES.items()},
    lambda mode: "1.2" if (delay := do.table_of(mode).bot_delay) is None else f"{delay:g}",
    free=True,
)

# The menu has a heading for each group but the first: the text "group.NAME".
GROUPS = {
    "play": [
        Action("pass", "d", (*DEALT_IN, ONLINE, MAY_PASS), _moves(requests.Pass), _live),
        Action("draw", "d", (*DEALT_IN, ONLINE), _moves(requests.Draw), _could_draw),
        Action(
            "call",
            "m",
            (*DEALT_IN, CALLS),
            do.call,
            _live,
            variant=lambda s: "last" if turn.last_call_is_next(s.model) else "",
        ),
        Action("catch", "c", (*DEALT_IN, MISSED_CALL), _sends(requests.Catch()), _live),
        Action("hint", "h", (*DEALT_IN, HINTS), _sends(requests.AskHint()), _live),
        Action(
            "deal",
            "enter",
            (TABLE, HOSTED, SEATED, BETWEEN, ONLINE),
            _sends(requests.Start()),
            now=lambda s: s.model.is_host,
            variant=lambda s: "rematch" if s.model.table and s.model.table.winners else "",
        ),
        Action("next_level", "y", (SOLO, BOTS_BEATEN), do.play_next_level, _always),
        Action("sit", "j", (UNSEATED, HOSTED), do.sit, TABLE.holds),
        Action("watch", "w", (FREE_TO_WATCH,), do.watch, _always),
        Action(
            "new_table", "n", (LOBBY,), do.sit, _always, Argument(suggested=do.own_table, free=True)
        ),
        Action("hand", typed_only=True),
        Action("look", typed_only=True),
    ],
    "host": [
        Action("add_bot", "b", HOST, do.add_or_set_bot, BETWEEN.holds),
        Action("rules", "r", (*HOST, BETWEEN), now=_always),
        Action(
            "opponents",
            "",
            (SOLO, *HOST, OTHERS),
            do.set_opponents,
            _always,
            _LEVEL,
            do.really_call_off,
        ),
        Action("card", "", (TABLE,), typed_only=True),
        Action("games", typed_only=True),
        Action(
            "remove",
            "x",
            (*HOST, OTHERS),
            _sends_argument(requests.Remove),
            takes=_OPPONENT,
            asks=do.really_remove,
        ),
        _manages("pause", *HOST, ROUND, _table_has("paused_by", "refused.paused", False)),
        _manages(
            "resume", TABLE, SEATED, _table_has("paused_by", "refused.not_paused"), now=_always
        ),
        Action("turn_time", "", HOST, do.set_turn_time, takes=_TURN_TIME),
        Action("pace", "", (*HOST, ONLY_BOTS), do.set_pace, takes=_PACE),
        _manages("call_off", *HOST, ROUND, asks=do.really_call_off),
        _manages("shuffle", *HOST, BETWEEN, OTHERS),
        _manages("lock", COMPANY, *HOST, _table_has("locked", "plain.unchanged", False)),
        _manages("unlock", *HOST, _table_has("locked", "plain.unchanged")),
        _manages_one("pass_host", lambda s: [seat.name for seat in do.people(s)], "alone", *HOST),
        _manages_one("learning", partial(do.learners, learning=False), "plain.unchanged", *HOST),
        _manages_one("no_learning", partial(do.learners, learning=True), "plain.unchanged"),
        _manages_one(
            "let_in", lambda s: getattr(s.model.table, "removed", ()), "nobody_removed", *HOST
        ),
    ],
    "results": [
        Action("players", "p", (TABLE,), now=lambda s: s.model.round and _idle(s)),
        Action("sheet", "i", (TABLE, _table_has("sheet", "nothing_yet")), now=BETWEEN.holds),
        Action("replay", "v", (TABLE, _table_has("result", "nothing_yet")), now=BETWEEN.holds),
        Action("scores", "s", now=LOBBY.holds),
        Action("results", run=do.ask_results, now=lambda s: s.model.finale),
        Action("replays", "f"),
    ],
    "tournament": [
        Action(
            "enter",
            "e",
            (COMPANY, MAY_ENTER),
            _sends(requests.EnterTournament()),
            _idle,
            asks=do.really_enter,
        ),
        Action(
            "tournament",
            "u",
            (COMPANY,),
            now=lambda s: not s.model.table or (not s.model.round and s.model.in_tournament),
        ),
        Action("open_tournament", "", (COMPANY, ONLINE)),
        Action("start_tournament", "", (ENTRIES_OPEN,), do.start_tournament, _starts_tournament),
        Action("withdraw", "", (ENTERED,), _sends(requests.Withdraw()), asks=do.really_withdraw),
    ],
    "party": [
        Action(
            "talk", "t", (COMPANY,), _sends_argument(requests.Say), _always, Argument(free=True)
        ),
        Action("react", "", (COMPANY,), _sends_argument(requests.React), takes=_REACTION),
        Action(
            "leave",
            "l",
            (COMPANY, TABLE),
            _sends(requests.Leave()),
            UNSEATED.holds,
            asks=do.really_leave,
        ),
        Action("organise", "a", (COMPANY, ORGANISER), now=_idle),
        Action(
            "server",
            "",
            (COMPANY,),
            lambda m, _: m.note("", party.about_server(m.words, m.session)),
        ),
        Action("move", "", (COMPANY,), lambda mode, _: mode.ask(requests.AskMoveCode())),
        Action(
            "take_over",
            "",
            (HOST_SILENT,),
            do.take_over,
            _always,
            asks=do.really_take_over,
        ),
        Action(
            "standby",
            "",
            (COMPANY, GUEST),
            do.offer_standby,
            asks=lambda mode, _: mode.words("standby.offer"),
        ),
    ],
    "own": [
        Action("options", "o"),
        Action("no_tips", "k", (TIPS,), do.stop_tips, BETWEEN.holds),
        Action("bell", typed_only=True),
        Action("faces", typed_only=True),
        Action("explain", typed_only=True),
        Action("save_game", "g", (TABLE,), do.save_game, takes=_GAME_NAME, asks=do.really_replace),
        Action("help", "?", now=_always),
        Action("quit", "q", run=do.quit, now=_always),
    ],
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
