"""Looking back: the leaderboard, finished rounds and their replays."""

from typing import Protocol

from maumau_protocol.replies import Replay, Rounds, Scores
from maumau_protocol.requests import AskReplay
from maumau_protocol.views import PartyInfo, RoundInfo, Score

from ..game.record import Record
from ..game.views import replay_step
from ..older_clients import check_can_play
from ..person import Person
from ..refusal import Refusal
from ..saved import ALL_TIME

SCORES_LISTED = 200
_PARTIES_LISTED = 100
_ROUNDS_PER_PAGE = 100
_STEPS_PER_PAGE = 100


class History(Protocol):
    """The store, as far as the lobby reads it. It holds only finished rounds."""

    def evening(self) -> int: ...

    def scores(self, evening: int, limit: int) -> tuple[Score, ...]: ...

    def scorer(self, name: str) -> str | None: ...

    def parties(self, limit: int) -> tuple[PartyInfo, ...]: ...

    def rounds(self, before: int | None, limit: int) -> tuple[RoundInfo, ...]: ...

    def round(self, number: int) -> tuple[RoundInfo, Record] | None: ...


def leaderboard(history: History, party: int | None) -> Scores:
    evening, parties = party or history.evening(), history.parties(_PARTIES_LISTED)
    shown = next((info for info in parties if info.number == evening), PartyInfo(evening))
    boards = history.scores(evening, SCORES_LISTED), history.scores(ALL_TIME, SCORES_LISTED)
    return Scores(*boards, shown, parties)


def finished_rounds(history: History, before: int | None) -> Rounds:
    rounds = history.rounds(before, _ROUNDS_PER_PAGE + 1)
    return Rounds(rounds[:_ROUNDS_PER_PAGE], more=len(rounds) > _ROUNDS_PER_PAGE)


def replay(history: History, person: Person, request: AskReplay) -> Replay:
    """Step 0 is the deal, and step N shows the table after the Nth action."""
    found, start = history.round(request.record), request.start
    if found is None:
        raise Refusal("no_such_round")
    info, record = found
    check_can_play(person, record.rules)
    round, length, steps = record.deal(), len(record.actions) + 1, []
    for step in range(min(length, start + _STEPS_PER_PAGE)):
        events = round.apply(record.actions[step - 1]) if step else round.history
        if step >= start:
            steps.append(replay_step(round, events, step, info.record))
    return Replay(info, record.players, record.rules, length, start, tuple(steps))
