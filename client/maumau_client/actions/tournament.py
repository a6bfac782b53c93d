"""The actions of a tournament: opening, entering, starting and leaving it."""

from functools import partial

from maumau_protocol import requests

from ..state.session import Session
from ..text import stakes, tournaments
from . import needs
from .action import Action, one_of
from .mode import Mode
from .needs import COMPANY


def _really_enter(mode: Mode, argument: str) -> str | None:
    """The last entry that a tournament needs also starts it."""
    words, model = mode.words, mode.session.model
    if not model.tournament or len(model.tournament.entrants) + 1 != model.tournament.starts_at:
        return None
    cost = stakes.cost_of_leaving(words, model)
    return cost and f"{words('tournament.entry_starts')} {cost} {words('confirm.go_ahead')}"


def _may_start(session: Session) -> bool:
    model = session.model
    return model.is_organiser or bool(model.tournament and model.tournament.opener == model.name)


def _start(mode: Mode, when: str) -> None:
    tournament = mode.session.model.tournament
    starts = {w: partial(mode.send, requests.StartTournament(w == "wait")) for w in ("wait", "now")}
    when = one_of(mode, when, starts) if when else ""
    cost = stakes.cost_of_starting(mode.words, mode.session.model)
    start, left_out = starts[when or "now"], tournaments.not_entered(mode.words, tournament)
    if not when and tournament and tournament.mid_round:
        mode.choose(
            f"{left_out} {tournaments.mid_round(mode.words, tournament)} {cost}".strip(), starts
        )
    elif cost and when != "wait":
        mode.confirm(f"{left_out} {cost} {mode.words('confirm.go_ahead')}".strip(), start)
    elif left_out and mode.has_reader:
        mode.confirm(f"{left_out} {mode.words('confirm.start_without')}", start)
    else:
        start()


def _really_withdraw(mode: Mode, argument: str) -> str | None:
    model = mode.session.model
    running = model.tournament_state == "running"
    return stakes.before_withdrawing(mode.words, model) if running else None


ACTIONS = [
    Action(
        name="go_back",
        run=lambda mode, _: mode.send(requests.GoBack()),
        needs=(needs.TABLE, needs.FINISHED),
        key="enter",
        now=lambda session: True,
    ),
    Action(
        name="enter",
        run=lambda mode, _: mode.send(requests.EnterTournament()),
        needs=(COMPANY, needs.MAY_ENTER),
        asks=_really_enter,
        key="e",
        now=lambda session: not session.model.hand,
    ),
    Action(
        name="tournament",
        run=lambda mode, _: mode.views.tournament(),
        needs=(COMPANY,),
        key="u",
        now=lambda s: not s.model.table or (not s.model.round and s.model.in_tournament),
    ),
    Action(
        name="open_tournament",
        run=lambda mode, typed: mode.views.open_tournament(typed),
        needs=(COMPANY, needs.ONLINE),
        words_may_follow=True,
    ),
    Action(
        name="start_tournament",
        run=_start,
        needs=(needs.ENTRIES_OPEN,),
        words_may_follow=True,
        now=_may_start,
    ),
    Action(
        name="withdraw",
        run=lambda mode, _: mode.send(requests.Withdraw()),
        needs=(needs.ENTERED,),
        asks=_really_withdraw,
        asks_after_key=lambda mode, _: mode.words("confirm.withdraw.open"),
        key="e",
    ),
]
