"""What the actions of `actions.ACTIONS` do and ask, where that takes more than a line."""

import asyncio
import re
from collections.abc import Callable, Collection, Iterable
from functools import partial

from maumau_protocol import requests
from maumau_protocol.rules.spelling import nearest
from maumau_protocol.text import MAX_NAME, name_key, tidy
from maumau_protocol.views import SeatView, TableView

from .mode import Mode
from .session import Session
from .text import party, stakes

_SLOWEST_PACE = 10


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


def others(session: Session) -> list[SeatView]:
    model = session.model
    return [seat for seat in model.table.seats if seat.name != model.name] if model.table else []


def people(session: Session) -> list[SeatView]:
    return [seat for seat in others(session) if not seat.bot and not seat.offline]


def table_of(mode: Mode) -> TableView:
    table = mode.session.model.table
    assert table, "the action needs a table"
    return table


def labelled(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


def call(mode: Mode, argument: str) -> None:
    mode.session.call()
    if mode.session.armed and mode.words.spoken:  # The full screen shows it under the hand.
        mode.tell(mode.words("armed"))


def add_or_set_bot(mode: Mode, argument: str) -> None:
    """[LEVEL] [NAME]"""
    typed, _, name = argument.partition(" ")
    level = one_of(mode, typed, requests.BOT_LEVELS) if typed else None
    if level and name:
        bots = [seat.name for seat in others(mode.session) if seat.bot]
        mode.send(requests.SetBot(one_of(mode, name, bots), level))
    else:
        mode.send(requests.AddBot(level))


def really_remove(mode: Mode, name: str) -> str | None:
    model = mode.session.model
    seat, settings = model.seat_of(name), table_of(mode).settings
    if seat and seat.bot:
        return None
    plays_on = model.round or settings.match_rounds or settings.match_points
    return mode.words.form("confirm.remove", "later" if plays_on else "", name=name)


def set_pace(mode: Mode, typed: str) -> None:
    seconds = typed.replace(",", ".")
    if not (re.fullmatch(r"[0-9]*\.?[0-9]+", seconds) and float(seconds) <= _SLOWEST_PACE):
        raise mode.failure("plain.bad_pace", most=_SLOWEST_PACE)
    mode.send(requests.Adjust(bot_delay=float(seconds)))


def really_call_off(mode: Mode, argument: str) -> str | None:
    return stakes.before_calling_off(mode.words, mode.session.model)


def set_opponents(mode: Mode, level: str) -> None:
    if mode.session.model.round:
        mode.send(requests.ManageTable("call_off"))
    for seat in others(mode.session):
        mode.send(requests.SetBot(seat.name, level))


def play_next_level(mode: Mode, argument: str) -> None:
    set_opponents(mode, mode.session.model.next_level or "")
    mode.send(requests.Start())


def learners(session: Session, learning: bool) -> dict[str, str]:
    """The people who are learning, or are not. Only the table host chooses for others."""
    model = session.model
    seats = (model.seat, *(people(session) if model.is_host else ()))
    return labelled(seat.name for seat in seats if seat and seat.learning == learning)


def stop_tips(mode: Mode, argument: str) -> None:
    session = mode.session
    at_the_goal = session.reading_goal and "goal" in mode.teacher.tips
    mode.set_option("tips", False)
    mode.tell(mode.words("tip.off"))
    if session.options.solo and session.model.learning:
        mode.send(requests.ManageTable("no_learning", session.model.name))
    if at_the_goal and not session.model.round:
        mode.send(requests.Start())


def own_table(mode: Mode) -> str:
    name = mode.words("own_table", name=mode.session.model.name)
    return name if len(name) <= MAX_NAME else mode.session.model.name


def save_game(mode: Mode, typed: str) -> None:
    path = mode.games.save(tidy(typed), mode.session.to_keep(table_of(mode).settings))
    mode.tell(mode.words("games.saved", name=tidy(typed), path=path), "good")


def sit(mode: Mode, name: str) -> None:
    """At the table that is being watched, or at one that is opened if need be."""
    if table := mode.session.model.table:
        mode.send(requests.Join(name or table.name))
    else:
        mode.send(mode.session.opening(name) if name else requests.Join())


def still_playing(session: Session) -> list[str]:
    """For someone who has finished a stage: its other tables, from the next one round."""
    table, tournament = session.model.table, session.model.tournament
    if not (table and table.stage and tournament and tournament.stages):
        return []
    if session.model.seat and not table.winners:
        return []
    names = [h.table for h in tournament.stages[-1].heats if not h.done or h.table == table.name]
    at = names.index(table.name) if table.name in names else len(names)
    return names[at + 1 :] + names[:at]


def watch(mode: Mode, typed: str) -> None:
    model = mode.session.model
    names = still_playing(mode.session) or [
        t.name for t in (model.lobby.tables if model.lobby else ())
    ]
    name = one_of(mode, typed, names) if typed or not names else names[0]
    if model.table:
        mode.send(requests.Leave())
    mode.send(requests.Join(name, watch=True))


def start_tournament(mode: Mode, when: str) -> None:
    tournament = mode.session.model.tournament
    starts = {w: partial(mode.send, requests.StartTournament(w == "wait")) for w in ("wait", "now")}
    when = one_of(mode, when, starts) if when else ""
    cost = stakes.cost_of_starting(mode.words, mode.session.model)
    if not when and tournament and tournament.mid_round:
        mode.choose(f"{party.mid_round(mode.words, tournament)} {cost}".strip(), starts)
    elif cost and when != "wait":
        mode.confirm(f"{cost} {mode.words('confirm.go_ahead')}", starts[when or "now"])
    else:
        starts[when or "now"]()


def really_enter(mode: Mode, argument: str) -> str | None:
    """The last entry that a tournament needs also starts it."""
    tournament = mode.session.model.tournament
    if not tournament or len(tournament.entrants) + 1 != tournament.starts_at:
        return None
    words, cost = mode.words, stakes.cost_of_leaving(mode.words, mode.session.model)
    return cost and f"{words('tournament.entry_starts')} {cost} {words('confirm.go_ahead')}"


def ask_results(mode: Mode, number: str) -> None:
    finale = mode.session.model.finale
    if finale and not mode.session.model.online:
        mode.keep(finale)
    else:
        mode.ask(requests.AskResults(number_in(mode, "results", number) if number else None))


def offer_standby(mode: Mode, argument: str) -> None:
    assert mode.session.hosting
    mode.send(mode.session.hosting.offer())
    mode.tell(mode.words("standby.offered"), "good")


def _withdrawal(session: Session) -> str:
    league = session.model.tournament is not None and session.model.tournament.format == "league"
    return "confirm.leave_league" if league else "confirm.withdraw"


def really_withdraw(mode: Mode, argument: str) -> str | None:
    tournament = mode.session.model.tournament
    running = tournament and tournament.state == "running"
    return mode.words(_withdrawal(mode.session)) if running else None


def really_leave(mode: Mode, argument: str) -> str | None:
    model = mode.session.model
    in_heat = model.seat and model.table and model.table.stage and not model.table.winners
    if in_heat and model.in_tournament:
        return mode.words(_withdrawal(mode.session))
    return stakes.before_leaving(mode.words, model)


def reason_to_stay(mode: Mode) -> str | None:
    """The question to ask before quitting, if there is one."""
    session, words = mode.session, mode.words
    if session.options.solo:
        return words("confirm.solo") if session.model.hand and session.options.unsaved else None
    if session.runs_server:
        return words("confirm.hosting" if session.options.serve else "confirm.hosting_moved")
    if session.model.in_tournament:
        return words(_withdrawal(session))
    is_standby = session.hosting and session.hosting.role == "standby"
    standby = words("confirm.standby") if is_standby else None
    return stakes.before_leaving(words, session.model) or standby


def quit(mode: Mode, argument: str) -> None:
    session = mode.session
    if not (question := reason_to_stay(mode)):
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
    mode.choose(question, answers)


def _hand_over(mode: Mode) -> None:
    def quit_if_moved(task: asyncio.Task[bool]) -> None:
        if not task.cancelled() and task.result():
            mode.exit(True)

    assert mode.session.hosting
    mode.handing_over = mode.session.hosting.hand_over()
    mode.handing_over.add_done_callback(quit_if_moved)


def take_over(mode: Mode, argument: str) -> None:
    assert mode.session.hosting
    mode.session.hosting.take_over()


def really_take_over(mode: Mode, argument: str) -> str | None:
    return mode.session.hosting.take_over_question if mode.session.hosting else None


def set_turn_time(mode: Mode, typed: str) -> None:
    mode.send(mode.session.adjustment(turn_seconds=number_in(mode, "turn_time", typed)))


def really_replace(mode: Mode, typed: str) -> str | None:
    return mode.words("games.replace", name=tidy(typed)) if mode.games.existing(typed) else None
