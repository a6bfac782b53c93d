"""Looking back: the leaderboards, the list of finished rounds, and replays."""

from typing import Protocol

from maumau_protocol.replies import Replay, Results, Rounds, Scores
from maumau_protocol.requests import AskReplay
from maumau_protocol.views import PartyInfo, RoundInfo, Score, Versus

from ..bots.normal import hint
from ..game.record import Record
from ..game.views import bot_view, replay_step
from ..refusal import Refusal
from ..saved_format import ALL_TIME, Player

SCORES_LISTED = 200
_PARTIES_LISTED = 100
_ROUNDS_PER_PAGE = 100
_STEPS_PER_PAGE = 100


class History(Protocol):
    """The store, as far as the party reads it. It holds only finished rounds."""

    def present_party(self) -> int: ...
    def just_ended(self) -> int | None: ...
    def missed_ending(self, player: Player) -> int | None: ...
    def results(self, party: PartyInfo, limit: int) -> Results: ...
    def parties(self, limit: int) -> tuple[PartyInfo, ...]: ...
    def scores(self, party: int, limit: int) -> tuple[Score, ...]: ...
    def line_named(self, name: str, bots: bool) -> str | None: ...
    def line_of(self, player: Player) -> str | None: ...
    def versus(self, line: str) -> tuple[Versus, ...]: ...
    def rounds(self, before: int | None, limit: int) -> tuple[RoundInfo, ...]: ...
    def round(self, number: int) -> tuple[RoundInfo, Record] | None: ...


def party_info(history: History, party: int) -> PartyInfo:
    listed = history.parties(_PARTIES_LISTED)
    return next((info for info in listed if info.number == party), PartyInfo(party))


def leaderboard(history: History, party: int | None, asker: Player) -> Scores:
    parties = history.parties(_PARTIES_LISTED)
    shown = party_info(history, party or history.present_party())
    boards = history.scores(shown.number, SCORES_LISTED), history.scores(ALL_TIME, SCORES_LISTED)
    line = history.line_of(asker)
    return Scores(*boards, shown, parties, line, history.versus(line) if line else ())


def finished_rounds(history: History, before: int | None) -> Rounds:
    rounds = history.rounds(before, _ROUNDS_PER_PAGE + 1)
    return Rounds(rounds[:_ROUNDS_PER_PAGE], more=len(rounds) > _ROUNDS_PER_PAGE)


def replay_page(history: History, request: AskReplay) -> Replay:
    """Step 0 is the deal, and step N shows the table after the Nth action."""
    if (found := history.round(request.record)) is None:
        raise Refusal("no_such_round")
    info, record = found
    round, length, steps = record.deal(), len(record.actions) + 1, []
    for step in range(min(length, request.start + _STEPS_PER_PAGE)):
        events = round.apply(record.actions[step - 1]) if step else round.history
        if step >= request.start:
            advice = hint(bot_view(round), step) if round.winner is None else None
            steps.append(replay_step(round, events, step, info.record, advice))
    return Replay(info, record.players, record.rules, length, request.start, tuple(steps))
