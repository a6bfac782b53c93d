"""Looking back: the leaderboard and the list of finished rounds."""

from typing import Protocol

from maumau_protocol.replies import Rounds, Scores
from maumau_protocol.views import PartyInfo, RoundInfo, Score

from ..saved_format import ALL_TIME, StoredRound

SCORES_LISTED = 200
_PARTIES_LISTED = 100
_ROUNDS_PER_PAGE = 100


class History(Protocol):
    """The store, as far as the lobby reads it. It holds only finished rounds."""

    def evening(self) -> int: ...

    def scores(self, evening: int, limit: int) -> tuple[Score, ...]: ...

    def scorer(self, name: str) -> str | None: ...

    def parties(self, limit: int) -> tuple[PartyInfo, ...]: ...

    def rounds(self, before: int | None, limit: int) -> tuple[RoundInfo, ...]: ...

    def round(self, number: int) -> StoredRound | None: ...


def leaderboard(history: History, party: int | None) -> Scores:
    evening, parties = party or history.evening(), history.parties(_PARTIES_LISTED)
    shown = next((info for info in parties if info.number == evening), PartyInfo(evening))
    boards = history.scores(evening, SCORES_LISTED), history.scores(ALL_TIME, SCORES_LISTED)
    return Scores(*boards, shown, parties)


def finished_rounds(history: History, before: int | None) -> Rounds:
    rounds = history.rounds(before, _ROUNDS_PER_PAGE + 1)
    return Rounds(rounds[:_ROUNDS_PER_PAGE], more=len(rounds) > _ROUNDS_PER_PAGE)
