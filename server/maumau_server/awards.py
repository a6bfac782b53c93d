"""What a party's rounds say about its players: their places, their awards and their progress.

Playing a large party's rounds again would take seconds. So each round is read once, by `feats_in`,
and added to its players' `Feats`, from which `results` needs only a moment.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from maumau_protocol import events
from maumau_protocol.replies import Results
from maumau_protocol.schema import schema
from maumau_protocol.views import Award, PartyInfo, Placing, Score

from .game.round import Round

_AWARDS = 6
_LAST_PLACED = 3  # Of those who share the last place, so many are sure of an award.
_CHART_STEPS = 24
# The kinds of award, most telling first, each with the least figure that earns it.
_LEAST = {
    "comeback": 1,
    "chain": 2,
    "hit": 4,
    "dealt_out": 2,
    "drawn": 1,
    "near_misses": 1,
    "missed_calls": 1,
    "wishes": 1,
    "skipped": 1,
    "rounds": 1,
}
_PERSONAL_BESTS = ("comeback", "chain", "hit")  # The other kinds add up from round to round.


@schema
class Feats:
    """What one player did in some rounds."""

    comeback: int = 0  # The most cards held in a round that they then won by going out.
    chain: int = 0  # The longest chain of stacked draw cards that they added to.
    hit: int = 0  # The largest penalty that a card gave them.
    dealt_out: int = 0  # The penalty cards that their plays gave others.
    drawn: int = 0
    near_misses: int = 0  # Rounds lost with one card left.
    missed_calls: int = 0
    wishes: int = 0
    skipped: int = 0
    rounds: int = 0
    won: tuple[int, ...] = ()  # Which of the party's rounds, counted from 1.

    def plus(self, other: "Feats") -> "Feats":
        pairs = {kind: (getattr(self, kind), getattr(other, kind)) for kind in _LEAST}
        figures = {k: max(pair) if k in _PERSONAL_BESTS else sum(pair) for k, pair in pairs.items()}
        return Feats(**figures, won=tuple(sorted(self.won + other.won)))


def feats_in(round: Round) -> list[Feats]:
    """Each seat's, in a finished round. They lack `won`, for which the round needs its number."""
    figures = [Counter(rounds=1) for _ in round.hands]
    dealt, last_player = round.rules.cards_dealt(len(figures)), None
    for index, event in enumerate(round.history):
        if isinstance(event, events.Played):
            last_player, own = event.seat, figures[event.seat]
            if round.effects[event.card].draw:
                own["chain"] = max(own["chain"], chain_length(round, end=index + 1))
        _count(event, figures, last_player)

    for seat, hand in enumerate(round.hands):
        if seat != round.winner:
            figures[seat]["near_misses"] = int(len(hand) == 1)
        elif seat in round.out and round.most_held[seat] > dealt:
            figures[seat]["comeback"] = round.most_held[seat]
    return [Feats(**own, won=()) for own in figures]


def chain_length(round: Round, end: int | None = None) -> int:
    """The plays of draw cards that have stacked up, to the last play before event number `end`."""
    length = 0
    for event in reversed(round.history[:end]):
        if isinstance(event, events.Played):
            effect = round.effects[event.card]
            if not effect.draw or effect.again != "no":
                break
            length += 1
            if event.cancels:
                break
        elif length and isinstance(event, events.Drew) and event.why == "penalty":
            break
    return length


def _count(event: events.GameEvent, figures: list[Counter[str]], last_player: int | None) -> None:
    match event:
        case events.Played(seat=seat, wish=wish) if wish:
            figures[seat]["wishes"] += 1
        case events.Skipped(seat=seat):
            figures[seat]["skipped"] += 1
        case events.Drew(seat=seat, count=count, why=why):
            figures[seat]["drawn"] += count
            if why == "missed_call":
                figures[seat]["missed_calls"] += 1
            elif why == "penalty":
                figures[seat]["hit"] = max(figures[seat]["hit"], count)
                if last_player is not None and last_player != seat:
                    figures[last_player]["dealt_out"] += count


class Line(NamedTuple):
    """One person on a party's leaderboard."""

    score: Score
    feats: Feats


def results(party: PartyInfo, rounds: int, lines: Sequence[Line]) -> Results:
    """`lines` come best first, and without bots. The party has had so many `rounds`."""
    count = min(rounds, _CHART_STEPS)
    steps = tuple(rounds * step // count for step in range(1, count + 1))
    standings: list[Placing] = []
    for _, tied in groupby(lines, _standing):
        place = len(standings) + 1
        standings += [
            Placing(place, score, tuple([bisect_right(feats.won, step) for step in steps]))
            for score, feats in tied
        ]
    return Results(party, tuple(standings), _awards(lines, standings), steps)


def _standing(line: Line) -> tuple[int, float]:
    return line.score.wins, line.score.points / line.score.rounds


def _awards(lines: Sequence[Line], standings: Sequence[Placing]) -> tuple[Award, ...]:
    """Each kind goes to whoever leads in it, and nobody gets two while another leader has none.

    The last-placed choose first. If they lead in nothing, they get what they came closest in.
    """
    figures = {kind: [getattr(line.feats, kind) for line in lines] for kind in _LEAST}
    given: dict[str, Award] = {}

    def earned(line: int) -> list[Award]:
        return [
            Award(kind, line, each[line], 1 + sum(other > each[line] for other in each))
            for kind, each in figures.items()
            if kind not in given and each[line] >= _LEAST[kind]
        ]

    last = [line for line, each in enumerate(standings) if each.place == standings[-1].place]
    for line in last[-_LAST_PLACED:]:
        if closest := min(earned(line), key=lambda award: award.rank, default=None):
            given[closest.kind] = closest

    for held in (0, 1):
        for kind, each in figures.items():
            best = max(each, default=0)
            if kind in given or best < _LEAST[kind] or len(given) == _AWARDS:
                continue
            if kind == "rounds" and best == min(each):
                continue  # Everyone played as many.
            holders = Counter(award.line for award in given.values())
            if leaders := [n for n, own in enumerate(each) if own == best and holders[n] == held]:
                given[kind] = Award(kind, leaders[-1], best)
    return tuple(given[kind] for kind in _LEAST if kind in given)
