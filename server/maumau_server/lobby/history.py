"""Looking back: the leaderboard, finished rounds and their replays."""

from typing import Protocol

from maumau_protocol.replies import Replay, Rounds, Scores
from maumau_protocol.views import ReplayStep, RoundInfo, Score

from ..game.record import Record
from ..game.views import open_hands, round_view
from ..refusal import Refusal

_SCORES_LISTED = 200
_ROUNDS_PER_PAGE = 100
_STEPS_PER_PAGE = 100


class History(Protocol):
    """The store, as far as the lobby reads it. It holds only finished rounds."""

    def scores(self, all_time: bool) -> tuple[Score, ...]: ...

    def rounds(self, before: int | None, limit: int) -> tuple[RoundInfo, ...]: ...

    def round(self, number: int) -> tuple[RoundInfo, Record] | None: ...


def leaderboard(history: History) -> Scores:
    return Scores(history.scores(False)[:_SCORES_LISTED], history.scores(True)[:_SCORES_LISTED])


def finished_rounds(history: History, before: int | None) -> Rounds:
    rounds = history.rounds(before, _ROUNDS_PER_PAGE + 1)
    return Rounds(rounds[:_ROUNDS_PER_PAGE], more=len(rounds) > _ROUNDS_PER_PAGE)


def replay(history: History, number: int, start: int) -> Replay:
    """Step 0 is the deal, and step N shows the table after the Nth action."""
    found = history.round(number)
    if found is None:
        raise Refusal("no_such_round")
    info, record = found
    round, length, steps = record.deal(), len(record.actions) + 1, []
    for step in range(min(length, start + _STEPS_PER_PAGE)):
        events = round.apply(record.actions[step - 1]) if step else round.history
        if step >= start:
            steps.append(ReplayStep(tuple(events), round_view(round, step), open_hands(round)))
    return Replay(info, record.players, record.rules, length, start, tuple(steps))
