"""What each player did in a party's rounds: the figures behind the awards and the chart.

Replaying a large party's rounds would take seconds. So each round is counted once, when it ends,
and added to its players' totals.
"""

from collections import Counter
from dataclasses import fields

from maumau_protocol import events
from maumau_protocol.schema import schema

from .game.round import Round

_PERSONAL_BESTS = ("comeback", "chain", "hit")  # The other figures add up from round to round.


@schema
class PlayerStats:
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
    won: tuple[int, ...] = ()  # The numbers of the party's rounds that they won, counted from 1.
    stars: tuple[int, ...] = ()  # The same, but with a round's number once for each star.

    def plus(self, other: "PlayerStats") -> "PlayerStats":
        totals = {}
        for field in fields(self):
            mine, theirs = getattr(self, field.name), getattr(other, field.name)
            if field.name in _PERSONAL_BESTS:
                totals[field.name] = max(mine, theirs)
            elif isinstance(mine, tuple):
                totals[field.name] = tuple(sorted(mine + theirs))
            else:
                totals[field.name] = mine + theirs
        return PlayerStats(**totals)


def stats_in(round: Round) -> list[PlayerStats]:
    """Each seat's figures in a finished round. The store adds `won` and `stars`."""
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
    return [PlayerStats(**own, won=(), stars=()) for own in figures]


def chain_length(round: Round, end: int | None = None) -> int:
    """How many plays of draw cards have stacked up, counting the events before index `end`."""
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
