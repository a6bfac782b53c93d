"""The actions that concern only this player: options, saved games, help and quitting."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from maumau_protocol import requests
from maumau_protocol.text import tidy

from ..text import stakes
from . import needs, typed_rules
from .action import Action, Argument
from .mode import Mode
from .needs import table_of


def _at_the_goal(mode: Mode) -> bool:
    """Whether the screen before a first solo game is showing, which offers to skip the tips."""
    return mode.session.reading_goal and "goal" in mode.teacher.tips


def _ends_learning(mode: Mode) -> bool:
    return mode.session.options.solo and mode.session.model.learning


def _stop_tips(mode: Mode, argument: str) -> None:
    at_the_goal, model = _at_the_goal(mode), mode.session.model
    mode.set_option("tips", False)
    mode.tell(mode.words("tip.off"))
    if _ends_learning(mode):
        mode.send(requests.ManageTable("no_learning", model.name))
    if at_the_goal and not model.round:
        mode.send(requests.Start())


def _really_stop_tips(mode: Mode, argument: str) -> str:
    return mode.words.form("confirm.no_tips", "learning" if _ends_learning(mode) else "")


def _switch_bell(mode: Mode, argument: str) -> None:
    mode.views.options("bell no" if mode.profile.preferences.bell else "bell yes")


def _save_game(mode: Mode, typed: str) -> None:
    settings, model = table_of(mode).settings, mode.session.model
    path = mode.games.save(tidy(typed), mode.session.to_keep(settings))
    if not settings.rules.preset():  # They are no longer just "house rules".
        mode.words.saved_names[settings.rules] = tidy(typed)
        if model.runs_table and model.online and not model.round:
            mode.send(mode.session.adjustment(rules=replace(settings.rules, name=tidy(typed))))
    mode.tell(mode.words("games.saved", name=tidy(typed), path=path), "good")


def _really_replace(mode: Mode, typed: str) -> str | None:
    return mode.words("games.replace", name=tidy(typed)) if mode.games.existing(typed) else None


def reason_to_stay(mode: Mode) -> str | None:
    """The question to ask before quitting, if something would be lost."""
    session, words = mode.session, mode.words
    if session.options.solo:
        return words("confirm.solo") if session.model.hand and session.options.unsaved else None
    if session.runs_server:
        return words("confirm.hosting" if session.options.serve else "confirm.hosting_moved")
    if session.model.in_tournament:
        return stakes.before_withdrawing(words, session.model)
    is_standby = session.hosting and session.hosting.role == "standby"
    standby = words("confirm.standby") if is_standby else None
    return stakes.before_leaving(words, session.model) or standby


def _quit(mode: Mode, argument: str) -> None:
    """Quit, or first ask a question with more answers than an action's yes and no."""
    session = mode.session
    if not (question := reason_to_stay(mode)):
        mode.exit(give_up_seat=True)
        return
    answers: dict[str, Callable[[], None]] = {}
    if not session.runs_server:
        answers["keep_seat"] = partial(mode.exit, give_up_seat=False)
    elif not session.options.solo:
        if session.model.standby:
            answers["hand_over"] = partial(_hand_over, mode)
        if session.model.is_organiser and not session.model.finale:
            answers["end"] = partial(mode.organise, requests.Organise("end"))
    mode.choose(question, {"yes": partial(mode.exit, True), "no": lambda: None, **answers})


def _hand_over(mode: Mode) -> None:
    def quit_if_moved(task: asyncio.Task[bool]) -> None:
        if not task.cancelled() and task.result():
            mode.exit(give_up_seat=True)

    assert mode.session.hosting
    mode.handing_over = mode.session.hosting.hand_over()
    mode.handing_over.add_done_callback(quit_if_moved)


def _really_quit(mode: Mode, argument: str) -> str | None:
    return None if reason_to_stay(mode) or mode.session.model.finale else mode.words("confirm.quit")


ACTIONS = [
    Action(
        name="options",
        run=lambda mode, typed: mode.views.options(typed),
        words_may_follow=True,
        key="o",
    ),
    Action(
        name="no_tips",
        run=_stop_tips,
        needs=(needs.TIPS,),
        asks_after_key=_really_stop_tips,
        key="k",
        now=needs.BETWEEN.holds,
    ),
    Action(name="bell", run=_switch_bell, in_menu=False),
    Action(
        name="faces",
        run=lambda mode, typed: mode.views.options(f"faces {typed}"),
        words_may_follow=True,
        in_menu=False,
    ),
    Action(name="explain", run=typed_rules.explain, words_may_follow=True, in_menu=False),
    Action(
        name="save_game",
        run=_save_game,
        needs=(needs.TABLE,),
        takes=Argument(suggested=lambda mode: mode.session.model.rules.name, free=True),
        asks=_really_replace,
        key="g",
    ),
    Action(
        name="help",
        run=lambda mode, typed: mode.views.help(typed),
        words_may_follow=True,
        keys={"?": "", "f1": ""},
        now=lambda session: True,
    ),
    Action(name="quit", run=_quit, asks_after_key=_really_quit, key="q", now=lambda session: True),
]
