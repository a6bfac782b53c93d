"""The bookkeeping at each end of a round. Each function returns the table's new state."""

import random
from dataclasses import replace

from maumau_protocol.events import Event, JoinedLate, MatchEnded, Presence, RoundBegan, RoundEnded

from ..game.record import record_of
from ..game.round import Round
from ..game.ruleset import can_deal, full_deck, shuffler
from ..game.scoring import next_dealer
from ..game.views import result_view
from ..refusal import Refusal
from ..saved_format import Finished, Match, SavedTable, Tally
from . import match


def deal(state: SavedTable, lots: random.Random) -> tuple[Round, SavedTable, list[Event]]:
    rules, score = state.settings.rules, Match() if state.match.winners else state.match
    seated = [seat.name for seat in state.seats]
    names = match.still_in(score, seated)
    if len(names) < 2:
        raise Refusal("too_few_players")
    if not can_deal(rules, len(names)):
        raise Refusal("too_few_cards")
    late: list[Tally] = []
    if match.has_limit(state.settings):
        score, late = match.handicapped(score, rules, names, [seat.name for seat in state.dealt])
    dealer, shuffle = _dealer(state, seated, names, lots), shuffler(lots)
    deck = shuffle(full_deck(rules, len(names)))
    round = Round(rules, len(names), names.index(dealer), deck, shuffle)
    state = replace(
        state,
        match=score,
        dealt=tuple(seat for seat in state.seats if seat.name in names),
        result=None,
        next_dealer=seated.index(dealer) + 1,
        named_dealer=None,
    )
    joined = [JoinedLate(tally.name, tally.points) for tally in late]
    return round, state, [RoundBegan(score.played + 1, tuple(names)), *joined, *round.history]


def _dealer(state: SavedTable, seated: list[str], playing: list[str], lots: random.Random) -> str:
    """Ruling 12. The deal passes over whoever is out of the match."""
    if state.named_dealer in playing:
        return state.named_dealer
    if state.next_dealer is None:
        return playing[lots.randrange(len(playing))]
    first = state.next_dealer % len(seated)
    return next(name for name in seated[first:] + seated if name in playing)


def score(state: SavedTable, round: Round, record: int) -> tuple[SavedTable, Finished, list[Event]]:
    """`record` is the round's number on the server."""
    result, dealer = result_view(round, record), next_dealer(round)
    names = [seat.name for seat in state.dealt]
    charged = tuple(0 if n in state.excused else p for n, p in enumerate(result.points))
    result, winner = replace(result, points=charged), names[result.winner]
    scores = match.round_scores(round, state.dealt, charged, state.excused)
    finished = Finished(record, state.name, record_of(round, names), winner, state.dealt, scores)
    score = match.scored(state.match, state.settings, state.dealt, result, state.excused)
    state = replace(
        state,
        match=score,
        finished=state.finished + 1,
        result=result,
        named_dealer=None if dealer is None else names[dealer],
    )
    line = score.sheet[-1]
    events: list[Event] = [RoundEnded(state.finished, winner, line.points)]
    events += [Presence(name, "back_to_zero") for name in line.reset]
    events += [Presence(t.name, "out_of_match") for t in match.tallies(score, names) if t.out]
    return state, finished, events


def contenders(state: SavedTable) -> list[str]:
    """Who can win the match: not someone who has left, or has yet to be dealt in."""
    dealt = {seat.name for seat in state.dealt}
    return [seat.name for seat in state.seats if state.stage or seat.name in dealt]


def end_match(state: SavedTable, conceded_by: str | None) -> tuple[SavedTable, MatchEnded]:
    names = [name for name in contenders(state) if name != conceded_by]
    # If all who were left have gone, those who were out before them remain.
    names = names or [seat.name for seat in state.seats]
    ended = match.ended(state.match, names, state.settings.rules)
    return replace(state, match=ended), MatchEnded(ended.winners)


def is_down_to_one(state: SavedTable) -> bool:
    """Whether so many have gone from a match which nobody can join again that it is decided."""
    score = state.match
    closed = state.stage or any(tally.out for tally in score.tallies)
    return bool(closed) and not score.winners and len(match.still_in(score, contenders(state))) < 2
