"""The bookkeeping at each end of a round. Each function returns the table's new state."""

import random
from dataclasses import replace

from maumau_protocol.events import Event, JoinedLate, MatchEnded, RoundBegan, RoundEnded

from ..game.record import record_of
from ..game.round import Round
from ..game.ruleset import can_deal, full_deck, shuffler
from ..game.scoring import next_dealer
from ..game.views import result_view
from ..refusal import Refusal
from ..saved_format import Finished, Match, SavedTable, Tally
from . import match


def deal(state: SavedTable, lots: random.Random) -> tuple[Round, SavedTable, list[Event]]:
    rules, names = state.settings.rules, tuple(seat.name for seat in state.seats)
    if len(names) < 2:
        raise Refusal("too_few_players")
    if not can_deal(rules, len(names)):
        raise Refusal("too_few_cards")
    score = Match() if state.match.winners else state.match
    late: list[Tally] = []
    if match.has_limit(state.settings):
        score, late = match.handicapped(score, names, [seat.name for seat in state.dealt])
    dealer, shuffle = _dealer(state, names, lots), shuffler(lots)
    round = Round(rules, len(names), dealer, shuffle(full_deck(rules, len(names))), shuffle)
    state = replace(
        state,
        match=score,
        dealt=state.seats,
        result=None,
        next_dealer=dealer + 1,
        named_dealer=None,
    )
    joined = [JoinedLate(tally.name, tally.points) for tally in late]
    return round, state, [RoundBegan(score.played + 1, names), *joined, *round.history]


def _dealer(state: SavedTable, names: tuple[str, ...], lots: random.Random) -> int:
    """Ruling 12."""
    if state.named_dealer in names:
        return names.index(state.named_dealer)
    if state.next_dealer is None:
        return lots.randrange(len(names))
    return state.next_dealer % len(names)


def score(state: SavedTable, round: Round, record: int) -> tuple[SavedTable, Finished, RoundEnded]:
    """`record` is the round's number on the server."""
    result, dealer = result_view(round, record), next_dealer(round)
    names = [seat.name for seat in state.dealt]
    points = tuple(0 if n in state.excused else p for n, p in enumerate(result.points))
    scores = match.round_scores(round, state.dealt, points, state.excused)
    winner = names[result.winner]
    finished = Finished(record, state.name, record_of(round, names), winner, state.dealt, scores)
    state = replace(
        state,
        match=match.scored(state.match, state.dealt, result.winner, points, state.excused),
        finished=state.finished + 1,
        result=replace(result, points=points),
        named_dealer=None if dealer is None else names[dealer],
    )
    return state, finished, RoundEnded(state.finished, winner, points)


def contenders(state: SavedTable) -> list[str]:
    """Who can win the match: not someone who has left, or has yet to be dealt in."""
    dealt = {seat.name for seat in state.dealt}
    return [seat.name for seat in state.seats if state.stage or seat.name in dealt]


def end_match(state: SavedTable, conceded_by: str | None) -> tuple[SavedTable, MatchEnded]:
    names = [name for name in contenders(state) if name != conceded_by]
    ended = match.ended(state.match, names, state.settings.rules)
    return replace(state, match=ended), MatchEnded(ended.winners)
