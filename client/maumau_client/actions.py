"""All that a player can do. Keys, footer, menu, help and typed commands come from `ACTIONS`.

An action has two texts: "key.NAME" is its label, and "command.NAME" says how to type it.
"""

import asyncio
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from maumau_protocol import requests
from maumau_protocol.rules.spelling import nearest
from maumau_protocol.text import MAX_NAME, name_key, tidy
from maumau_protocol.views import SeatView, TableView

from .mode import Mode
from .session import Session
from .text import party, rules, turn

REACTION_KEYS = dict(zip("+-*!=", requests.REACTIONS, strict=True))
TURN_SECONDS = (0, 10, 15, 20, 30, 45, 60, 90, 120, 300)
_PACES = {"0": "at_once", "0.5": "quick", "1.2": "usual", "2": "slow", "4": "very_slow"}
_SLOWEST_PACE = 10

Test = Callable[[Session], object]
Run = Callable[[Mode, str], object]


class Need(NamedTuple):
    holds: Test
    otherwise: str  # The text that refuses the action.


@dataclass(frozen=True)
class Action:
    name: str
    key: str = ""  # Actions share one only if they mean the same to the player.
    needs: tuple[Need, ...] = ()  # Unless all hold, it is not offered.
    run: Run | None = None  # It gets the argument. None leaves the work to `Mode.show`.
    now: Test = lambda session: False  # Whether it belongs in the footer and the menu's top.
    asks: Callable[[Mode, str], str | None] = lambda mode, argument: None  # A question first.
    # With `options` the action needs an argument. These are its values, with their labels.
    options: Callable[[Mode], Mapping[str, str]] | None = None
    suggested: Callable[[Mode], str] = lambda mode: ""  # The likeliest argument.
    free: bool = False  # The argument may be any text.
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
        check()  # The game goes on while a question waits.
        if action.run:
            action.run(mode, argument)
        else:
            mode.show(name, argument)

    check()
    if action.options and not argument.strip():
        mode.ask_for(name, action.options(mode), partial(perform, mode, name))
        return
    if action.options and not action.free:
        argument = one_of(mode, argument, action.options(mode))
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


def one_of(mode: Mode, typed: str, known: Collection[str]) -> str:
    """The name or word that was typed, in any language. A Failure names the nearest."""
    words = mode.words
    if same := [word for word in known if name_key(word) == name_key(typed)]:
        return same[0]
    if word := words.meaning(typed, known):
        return word
    if not known:
        raise mode.failure("plain.no_such", text=typed)
    raise mode.failure("plain.nearest", text=typed, nearest=nearest(typed, map(words.typed, known)))


def number_in(mode: Mode, action: str, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise mode.failure("plain.usage", usage=mode.words(f"command.{action}"))
    return int(text)


# When an action can be taken


def _others(session: Session) -> list[SeatView]:
    model = session.model
    return [seat for seat in model.table.seats if seat.name != model.name] if model.table else []


def _people(session: Session) -> list[SeatView]:
    return [seat for seat in _others(session) if not seat.bot and not seat.offline]


def _table_has(field: str, otherwise: str, wanted: bool = True) -> Need:
    return Need(lambda s: bool(getattr(s.model.table, field, None)) == wanted, otherwise)


def _tournament_is(*states: str | None) -> Test:
    return lambda s: (s.model.tournament.state if s.model.tournament else None) in states


def _has_role(role: str) -> Test:
    return lambda s: s.hosting and s.hosting.role == role


def _starts_tournament(session: Session) -> bool:
    model = session.model
    return model.is_organiser or bool(model.tournament and model.tournament.opener == model.name)


ONLINE = Need(lambda s: s.model.online, "not_sent")
COMPANY = Need(lambda s: not s.options.solo, "not_in_solo")
TABLE = Need(lambda s: s.model.table, "refused.not_at_table")
LOBBY = Need(lambda s: not s.model.table, "refused.already_at_table")
ROUND = Need(lambda s: s.model.round, "refused.round_over")
BETWEEN = Need(lambda s: not s.model.round, "refused.round_running")
HOSTED = _table_has("stage", "refused.tournament_table", False)
DEALT_IN = TABLE, ROUND, Need(lambda s: s.model.hand, "refused.not_in_round")
HOST = TABLE, HOSTED, Need(lambda s: s.model.is_host, "only_host"), ONLINE
SEATED = Need(lambda s: s.model.seat, "refused.not_seated")
SOLO = Need(lambda s: s.options.solo, "only_in_solo")
UNSEATED = Need(lambda s: not s.model.seat, "refused.already_at_table")
CALLS = Need(lambda s: s.model.rules.call != "off", "refused.no_call_owed")


def _always(session: Session) -> bool:
    return True


def _live(session: Session) -> bool:
    model = session.model
    return model.online and not (model.table and model.table.paused)


def _idle(session: Session) -> bool:
    return not session.model.hand


def _in_lobby(session: Session) -> bool:
    return not session.model.table


def _between(session: Session) -> bool:
    return not session.model.round


# What actions do


def _table(mode: Mode) -> TableView:
    table = mode.session.model.table
    assert table, "the action needs a table"
    return table


def _sends(request: requests.Request) -> Run:
    return lambda mode, argument: mode.send(request)


def _manages(do: str) -> Run:
    return lambda mode, name: mode.send(requests.ManageTable(do, name))


def _names(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


def _any_text(mode: Mode) -> dict[str, str]:
    return {}


def _call(mode: Mode, argument: str) -> None:
    mode.session.call()
    if mode.session.armed and mode.words.spoken:  # The full screen shows it under the hand.
        mode.tell(mode.words("armed"))


def _add_or_set_bot(mode: Mode, argument: str) -> None:
    """[LEVEL] [NAME]"""
    typed, _, name = argument.partition(" ")
    level = one_of(mode, typed, requests.BOT_LEVELS) if typed else None
    if level and name:
        bots = [seat.name for seat in _others(mode.session) if seat.bot]
        mode.send(requests.SetBot(one_of(mode, name, bots), level))
    else:
        mode.send(requests.AddBot(level))


def _really_remove(mode: Mode, name: str) -> str | None:
    model = mode.session.model
    seat, settings = model.seat_of(name), _table(mode).settings
    if seat and seat.bot:
        return None
    plays_on = model.round or settings.match_rounds or settings.match_points
    return mode.words.form("confirm.remove", "later" if plays_on else "", name=name)


def _set_turn_time(mode: Mode, typed: str) -> None:
    mode.send(mode.session.adjustment(turn_seconds=number_in(mode, "turn_time", typed)))


def _set_pace(mode: Mode, typed: str) -> None:
    seconds = typed.replace(",", ".")
    if not (re.fullmatch(r"[0-9]*\.?[0-9]+", seconds) and float(seconds) <= _SLOWEST_PACE):
        raise mode.failure("plain.bad_pace", most=_SLOWEST_PACE)
    mode.send(requests.Adjust(bot_delay=float(seconds)))


def _present_pace(mode: Mode) -> str:
    return "1.2" if (seconds := _table(mode).bot_delay) is None else f"{seconds:g}"


def _really_call_off(mode: Mode, argument: str) -> str | None:
    return mode.words("confirm.call_off") if mode.session.model.round else None


def _set_opponents(mode: Mode, level: str) -> None:
    if mode.session.model.round:
        mode.send(requests.ManageTable("call_off"))
    for seat in _others(mode.session):
        mode.send(requests.SetBot(seat.name, level))


def _play_next_level(mode: Mode, argument: str) -> None:
    _set_opponents(mode, mode.session.model.next_level or "")
    mode.send(requests.Start())


def _learners(session: Session, learning: bool) -> dict[str, str]:
    """The people who are learning, or are not. Only the table host chooses for others."""
    model = session.model
    seats = (model.seat, *(_people(session) if model.is_host else ()))
    return _names(seat.name for seat in seats if seat and seat.learning == learning)


def _stop_tips(mode: Mode, argument: str) -> None:
    session = mode.session
    at_the_goal = session.reading_goal and "goal" in mode.teacher.tips
    mode.set_option("tips", False)
    mode.tell(mode.words("tip.off"))
    if session.options.solo and session.model.learning:
        mode.send(requests.ManageTable("no_learning", session.model.name))
    if at_the_goal and not session.model.round:
        mode.send(requests.Start())


def _own_table(mode: Mode) -> str:
    name = mode.words("own_table", name=mode.session.model.name)
    return name if len(name) <= MAX_NAME else mode.session.model.name


def _save_game(mode: Mode, typed: str) -> None:
    path = mode.games.save(tidy(typed), _table(mode).settings)
    mode.tell(mode.words("games.saved", name=tidy(typed), path=path), "good")


def _really_replace(mode: Mode, typed: str) -> str | None:
    return mode.words("games.replace", name=tidy(typed)) if mode.games.existing(typed) else None


def _sit(mode: Mode, name: str) -> None:
    """At the table that is being watched, or at one that is opened if need be."""
    if table := mode.session.model.table:
        mode.send(requests.Join(name or table.name))
    else:
        mode.send(mode.session.opening(name) if name else requests.Join())


def _still_playing(session: Session) -> list[str]:
    """For someone who has finished a stage: its other tables, from the next one round."""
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
    names = _still_playing(mode.session) or [
        t.name for t in (model.lobby.tables if model.lobby else ())
    ]
    name = one_of(mode, typed, names) if typed or not names else names[0]
    if model.table:
        mode.send(requests.Leave())
    mode.send(requests.Join(name, watch=True))


def _start_tournament(mode: Mode, when: str) -> None:
    tournament = mode.session.model.tournament
    starts = {w: partial(mode.send, requests.StartTournament(w == "wait")) for w in ("wait", "now")}
    if not when and tournament and tournament.mid_round:
        cost = mode.words("tournament.starter_pays") if mode.session.model.hand else ""
        mode.choose(f"{party.mid_round(mode.words, tournament)} {cost}".strip(), starts)
    else:
        starts[one_of(mode, when or "now", starts)]()


def _ask_results(mode: Mode, number: str) -> None:
    finale = mode.session.model.finale
    if finale and not mode.session.model.online:
        mode.keep(finale)
    else:
        mode.ask(requests.AskResults(number_in(mode, "results", number) if number else None))


def _offer_standby(mode: Mode, argument: str) -> None:
    assert mode.session.hosting
    mode.send(mode.session.hosting.offer())
    mode.tell(mode.words("standby.offered"), "good")


def _take_over(mode: Mode, argument: str) -> None:
    assert mode.session.hosting
    mode.session.hosting.take_over()


def _withdrawal(session: Session) -> str:
    league = session.model.tournament is not None and session.model.tournament.format == "league"
    return "confirm.leave_league" if league else "confirm.withdraw"


def _really_withdraw(mode: Mode, argument: str) -> str | None:
    running = _tournament_is("running")(mode.session)
    return mode.words(_withdrawal(mode.session)) if running else None


def _really_leave(mode: Mode, argument: str) -> str | None:
    model = mode.session.model
    in_heat = model.seat and model.table and model.table.stage and not model.table.winners
    if in_heat and model.in_tournament:
        return mode.words(_withdrawal(mode.session))
    return mode.words("confirm.leave") if model.hand else None


def reason_to_stay(session: Session) -> str | None:
    """The text of the question to ask before quitting, if there is one."""
    if session.runs_server and not session.options.solo:
        return "confirm.hosting" if session.options.serve else "confirm.hosting_moved"
    if session.model.in_tournament:
        return _withdrawal(session)
    if session.model.hand:
        if not session.options.solo:
            return "confirm.leave"
        return "confirm.solo" if session.options.unsaved else None
    return "confirm.standby" if _has_role("standby")(session) else None


def _quit(mode: Mode, argument: str) -> None:
    session = mode.session
    if not (question := reason_to_stay(session)):
        mode.exit(True)
        return
    answers: dict[str, Callable[[], None]] = {"yes": partial(mode.exit, True), "no": lambda: None}
    if not session.runs_server:
        answers["keep_seat"] = partial(mode.exit, False)
    elif not session.options.solo:
        if session.model.standby:
            answers["hand_over"] = partial(_hand_over, mode)
        if session.model.is_organiser and not session.model.finale:
            answers["end"] = partial(mode.organise, requests.Organise("end"))
    mode.choose(mode.words(question), answers)


def _hand_over(mode: Mode) -> None:
    def quit_if_moved(task: asyncio.Task[bool]) -> None:
        if not task.cancelled() and task.result():
            mode.exit(True)

    assert mode.session.hosting
    mode.handing_over = mode.session.hosting.hand_over()
    mode.handing_over.add_done_callback(quit_if_moved)


# The menu has a heading for each group but the first: the text "group.NAME".
GROUPS = {
    "play": [
        Action(
            "pass",
            "d",
            (*DEALT_IN, ONLINE, Need(lambda s: s.model.may_pass, "refused.cannot_pass")),
            lambda mode, _: mode.session.move(requests.Pass),
            now=_live,
        ),
        Action(
            "draw",
            "d",
            (*DEALT_IN, ONLINE),
            lambda mode, _: mode.session.move(requests.Draw),
            now=_live,
        ),
        Action(
            "call",
            "m",
            (*DEALT_IN, CALLS),
            _call,
            now=_live,
            variant=lambda s: "last" if turn.last_call_is_next(s.model) else "",
        ),
        Action(
            "catch",
            "c",
            (*DEALT_IN, Need(lambda s: turn.catchable(s.model), "refused.nobody_to_catch")),
            _sends(requests.Catch()),
            now=_live,
        ),
        Action(
            "hint",
            "h",
            (
                *DEALT_IN,
                Need(lambda s: s.model.welcome.hints or s.model.learning, "refused.no_hints"),
            ),
            _sends(requests.AskHint()),
            now=_live,
        ),
        Action(
            "deal",
            "enter",
            (TABLE, HOSTED, SEATED, BETWEEN, ONLINE),
            _sends(requests.Start()),
            now=lambda s: s.model.is_host,
            variant=lambda s: "rematch" if s.model.table and s.model.table.winners else "",
        ),
        Action(
            "next_level",
            "y",
            (SOLO, Need(lambda s: s.model.next_level, "solo.not_beaten")),
            _play_next_level,
            now=_always,
        ),
        Action("sit", "j", (UNSEATED, HOSTED), _sit, now=lambda s: s.model.table),
        Action(
            "watch",
            "w",
            (Need(lambda s: not s.model.table or _still_playing(s), "refused.already_at_table"),),
            _watch,
            now=_always,
        ),
        Action(
            "new_table",
            "n",
            (LOBBY,),
            _sit,
            now=_always,
            options=_any_text,
            suggested=_own_table,
            free=True,
        ),
        Action("hand", typed_only=True),
        Action("look", typed_only=True),
    ],
    "host": [
        Action("add_bot", "b", HOST, _add_or_set_bot, now=_between),
        Action("rules", "r", (*HOST, BETWEEN), now=_always),
        Action(
            "opponents",
            needs=(SOLO, *HOST, Need(_others, "alone")),
            run=_set_opponents,
            now=_always,
            asks=_really_call_off,
            options=lambda mode: party.records(mode.words, mode.session.model),
            suggested=lambda mode: mode.session.model.bot_level or "",
        ),
        Action("card", needs=(TABLE,), typed_only=True),
        Action("games", typed_only=True),
        Action(
            "remove",
            "x",
            (*HOST, Need(_others, "alone")),
            lambda mode, name: mode.send(requests.Remove(name)),
            asks=_really_remove,
            options=lambda mode: _names(seat.name for seat in _others(mode.session)),
        ),
        Action(
            "pause",
            needs=(*HOST, ROUND, _table_has("paused_by", "refused.paused", False)),
            run=_manages("pause"),
        ),
        Action(
            "resume",
            needs=(TABLE, SEATED, _table_has("paused_by", "refused.not_paused")),
            run=_manages("resume"),
            now=lambda s: s.model.is_host,
        ),
        Action(
            "turn_time",
            needs=HOST,
            run=_set_turn_time,
            suggested=lambda mode: f"{_table(mode).settings.turn_seconds:g}",
            options=lambda mode: {str(s): rules.turn_time(mode.words, s) for s in TURN_SECONDS},
            free=True,
        ),
        Action(
            "pace",
            needs=(*HOST, Need(lambda s: all(o.bot for o in _others(s)), "refused.not_alone")),
            run=_set_pace,
            suggested=_present_pace,
            options=lambda mode: {s: mode.words(f"pace.{name}") for s, name in _PACES.items()},
            free=True,
        ),
        Action(
            "call_off",
            needs=(*HOST, ROUND),
            run=_manages("call_off"),
            asks=_really_call_off,
        ),
        Action("shuffle", needs=(*HOST, BETWEEN, Need(_others, "alone")), run=_manages("shuffle")),
        Action(
            "lock",
            needs=(COMPANY, *HOST, _table_has("locked", "plain.unchanged", False)),
            run=_manages("lock"),
        ),
        Action(
            "unlock",
            needs=(*HOST, _table_has("locked", "plain.unchanged")),
            run=_manages("unlock"),
        ),
        Action(
            "pass_host",
            needs=(*HOST, Need(_people, "alone")),
            run=_manages("pass_host"),
            options=lambda mode: _names(seat.name for seat in _people(mode.session)),
        ),
        Action(
            "learning",
            needs=(*HOST, Need(partial(_learners, learning=False), "plain.unchanged")),
            run=_manages("learning"),
            options=lambda mode: _learners(mode.session, False),
        ),
        Action(
            "no_learning",
            needs=(Need(partial(_learners, learning=True), "plain.unchanged"),),
            run=_manages("no_learning"),
            options=lambda mode: _learners(mode.session, True),
        ),
        Action(
            "let_in",
            needs=(*HOST, _table_has("removed", "nobody_removed")),
            run=_manages("let_in"),
            options=lambda mode: _names(_table(mode).removed),
        ),
    ],
    "results": [
        Action("players", "p", (TABLE,), now=lambda s: s.model.round and _idle(s)),
        Action("sheet", "i", (TABLE, _table_has("sheet", "nothing_yet")), now=_between),
        Action("replay", "v", (TABLE, _table_has("result", "nothing_yet")), now=_between),
        Action("scores", "s", now=_in_lobby),
        Action("results", run=_ask_results, now=lambda s: s.model.finale),
        Action("replays", "f"),
    ],
    "tournament": [
        Action(
            "enter",
            "e",
            (COMPANY, Need(lambda s: s.model.may_enter, "cannot_enter")),
            _sends(requests.EnterTournament()),
            now=_idle,
        ),
        Action(
            "tournament",
            "u",
            (COMPANY,),
            now=lambda s: _in_lobby(s) or (_between(s) and s.model.in_tournament),
        ),
        Action("open_tournament", needs=(COMPANY, ONLINE)),
        Action(
            "start_tournament",
            needs=(Need(_tournament_is("open"), "refused.no_tournament"),),
            run=_start_tournament,
            now=_starts_tournament,
        ),
        Action(
            "withdraw",
            needs=(Need(lambda s: s.model.in_tournament, "refused.not_entered"),),
            run=_sends(requests.Withdraw()),
            asks=_really_withdraw,
        ),
    ],
    "party": [
        Action(
            "talk",
            "t",
            (COMPANY,),
            lambda mode, text: mode.send(requests.Say(text)),
            now=_always,
            options=_any_text,
            free=True,
        ),
        Action(
            "react",
            needs=(COMPANY,),
            run=lambda mode, reaction: mode.send(requests.React(reaction)),
            options=lambda mode: {r: mode.words(f"reaction.{r}") for r in requests.REACTIONS},
        ),
        Action(
            "leave",
            "l",
            (COMPANY, TABLE),
            _sends(requests.Leave()),
            now=lambda s: not s.model.seat,
            asks=_really_leave,
        ),
        Action(
            "organise",
            "a",
            (COMPANY, Need(lambda s: s.model.is_organiser, "refused.not_organiser")),
            now=_idle,
        ),
        Action("server", needs=(COMPANY,)),
        Action("move", needs=(COMPANY,), run=lambda mode, _: mode.ask(requests.AskMoveCode())),
        Action(
            "take_over",
            needs=(Need(lambda s: s.hosting and s.hosting.host_silent, "standby.not_silent"),),
            run=_take_over,
            now=_always,
            asks=lambda mode, _: (
                mode.session.hosting.take_over_question if mode.session.hosting else None
            ),
        ),
        Action(
            "standby",
            needs=(COMPANY, Need(_has_role("guest"), "standby.not_needed")),
            run=_offer_standby,
            asks=lambda mode, _: mode.words("standby.offer"),
        ),
    ],
    "own": [
        Action("options", "o"),
        Action(
            "no_tips", "k", (Need(lambda s: s.tips, "plain.unchanged"),), _stop_tips, now=_between
        ),
        Action("bell", typed_only=True),
        Action("faces", typed_only=True),
        Action("explain", typed_only=True),
        Action(
            "save_game",
            "g",
            (TABLE,),
            _save_game,
            asks=_really_replace,
            suggested=lambda mode: mode.session.model.rules.name,
            options=_any_text,
            free=True,
        ),
        Action("help", "?", now=_always),
        Action("quit", "q", run=_quit, now=_always),
    ],
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
