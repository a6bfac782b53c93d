"""The actions that look back: scores, replays and a party's results."""

from maumau_protocol import requests

from . import needs
from .action import Action, number_in
from .mode import Mode
from .needs import BETWEEN, TABLE


def _fetch_results(mode: Mode, number: str) -> None:
    finale = mode.session.model.finale
    if finale and not mode.session.model.online:
        mode.keep(finale)
    else:
        mode.fetch(requests.AskResults(number_in(mode, "results", number) if number else None))


ACTIONS = [
    Action(
        name="players",
        run=lambda mode, _: mode.views.players(),
        needs=(TABLE,),
        key="p",
        now=lambda session: session.model.round and not session.model.hand,
    ),
    Action(
        name="sheet",
        run=lambda mode, _: mode.views.score_sheet(),
        needs=(TABLE, needs.SHEET),
        key="i",
        now=BETWEEN.holds,
    ),
    Action(
        name="replay",
        run=lambda mode, typed: mode.views.last_replay(typed),
        needs=(TABLE, needs.RESULT),
        words_may_follow=True,
        key="v",
        now=BETWEEN.holds,
    ),
    Action(
        name="scores",
        run=lambda mode, typed: mode.views.leaderboard(typed),
        words_may_follow=True,
        key="s",
        now=needs.LOBBY.holds,
    ),
    Action(
        name="results",
        run=_fetch_results,
        needs=(needs.COMPANY,),
        words_may_follow=True,
        now=lambda session: session.model.finale,
    ),
    Action(
        name="replays",
        run=lambda mode, typed: mode.views.replays(typed),
        words_may_follow=True,
        key="f",
    ),
]
