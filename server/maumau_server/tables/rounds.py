"""The bookkeeping at each end of a round. Each function returns the table's new state."""

import random
from dataclasses import replace

from maumau_protocol.events import Event, JoinedLate, MatchEnded, Presence, RoundBegan, RoundEnded

from ..game.dealing import fresh_round
from ..game.record import record_of
from ..game.round import Round
from ..game.scoring import next_dealer
from ..game.views import result_view
from ..player_stats import stats_in
from ..refusal import Refusal
from ..saved_format import Finished, Match, RoundScore, SavedTable, Tally
from . import match


def deal(state: SavedTable, rng: random.Random) -> tuple[Round, SavedTable, list[Event]]:
    rules, score = state.settings.rules, Match() if state.match.winners else state.match
    seated = [seat.name for seat in state.seats]
    names = match.still_in(score, seated)
    if len(names) < 2:
        raise Refusal("too_few_players")
    late: list[Tally] = []
    if state.settings.is_match:
        score, late = match.handicapped(score, rules, names, [seat.name for seat in state.dealt])
    dealer = _dealer(state, seated, names, rng)
    if (round := fresh_round(rules, len(names), names.index(dealer), rng)) is None:
        raise Refusal("too_few_cards")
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


def _dealer(state: SavedTable, seated: list[str], playing: list[str], rng: random.Random) -> str:
    """Pick the dealer by ruling 12, passing over whoever is out of the match."""
    if state.named_dealer in playing:
        return state.named_dealer
    if state.next_dealer is None:
        return playing[rng.randrange(len(playing))]
    first = state.next_dealer % len(seated)
    return next(name for name in seated[first:] + seated if name in playing)


def score(state: SavedTable, round: Round, record: int) -> tuple[SavedTable, Finished, list[Event]]:
    """Score a finished round. `record` is the round's number on the server."""
    result, dealer = result_view(round, record), next_dealer(round)
    names = [seat.name for seat in state.dealt]
    winner, scores = names[result.winner], _leaderboard_scores(state, round, result.points)
    result = replace(result, stars=sum(score.stars for score in scores))
    finished = Finished(record, state.name, record_of(round, names), winner, state.dealt, scores)
    score = match.scored(state.match, state.settings, state.dealt, result)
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


def _leaderboard_scores(
    state: SavedTable, round: Round, points: tuple[int, ...]
) -> tuple[RoundScore, ...]:
    """A win earns a star for each other person in the round. Bots neither give nor get any.

    Whoever had been removed before the deal was not in the round, although a stand-in was.
    """
    counted = {number: seat for number, seat in enumerate(state.dealt) if not seat.removed}
    people, stats = sum(not seat.bot for seat in counted.values()), stats_in(round)
    return tuple(
        RoundScore(
            seat=seat,
            won=number == round.winner,
            points=points[number],
            stars=people - 1 if number == round.winner and not seat.bot else 0,
            stats=stats[number],
        )
        for number, seat in counted.items()
    )


def contenders(state: SavedTable) -> list[str]:
    """Who has a place in the match: not someone who has left, or has yet to be dealt in."""
    taking_part = {seat.name for seat in state.dealt}
    taking_part |= {tally.name for tally in state.match.tallies if tally.out}
    return [seat.name for seat in state.seats if seat.name in taking_part or not state.has_host]


def places(state: SavedTable) -> dict[str, int]:
    """How the table's score stands, or how its match has ended. Empty before the first round."""
    if final := {tally.name: tally.place for tally in state.match.tallies if tally.place}:
        return final
    if not state.match.played:
        return {}
    return match.places(state.match, contenders(state), state.settings.rules)


def is_decided(state: SavedTable) -> bool:
    """Whether the match has run its length, or has one player left."""
    names, score = contenders(state), state.match
    if not state.has_host and not score.winners and len(names) < 2:
        return True  # Nobody can join such a table, so this holds before its first round too.
    if not match.is_live(score, state.settings):
        return False
    return match.has_run_out(score, state.settings, names) or len(names) < 2


def people_in_match(state: SavedTable) -> int:
    """How many have played in it, those who have left included."""
    return sum(bool(tally.owner and tally.owner.token_hash) for tally in state.match.tallies)


def end_match(state: SavedTable, conceded_by: str | None = None) -> tuple[SavedTable, MatchEnded]:
    """End the match and fix its places.

    If the only person in it gives it up, it has no winner, and its score is cleared.
    """
    names = [name for name in contenders(state) if name != conceded_by]
    only_bots = all(seat.bot for seat in state.seats if seat.name in names)
    if state.has_host and (not names or (only_bots and people_in_match(state) < 2)):
        return replace(state, match=Match(), result=None, dealt=()), MatchEnded(())
    ended = match.ended(state.match, names, state.settings.rules)
    return replace(state, match=ended), MatchEnded(ended.winners)
