"""What a finished round costs each seat, and what follows from it."""

from .round import Round


def _factor(round: Round) -> int:
    return 2 if round.doubled else 1


def points(round: Round) -> list[int]:
    """Ruling 11: what each seat's hand counts. A leaver has none."""
    return [
        0 if seat == round.winner else _factor(round) * round.ruleset.points(hand)
        for seat, hand in enumerate(round.hands)
    ]


def charges(round: Round) -> list[int]:
    """The points for the table's score, such that leaving never pays.

    A leaver is charged for the hand they gave up, and no less than the worst hand that stayed.
    """
    charged = points(round)
    worst = max(charged)
    for seat, worth in round.forfeited.items():
        charged[seat] = max(worst, _factor(round) * worth)
    return charged


def bonus(round: Round) -> int:
    """What the card on which the winner went out is worth to them. It never doubles."""
    return round.effects[round.winning_card].bonus if round.winning_card else 0


def loser(round: Round) -> int:
    """The last place, or without places the most points, nearest the dealer's left."""
    if round.rules.play_on:
        return round.places[-1]
    others = [seat for seat in round.clockwise() if seat != round.winner]
    return max(others, key=points(round).__getitem__)


def next_dealer(round: Round) -> int | None:
    """The seat of this round that deals the next, or None if the deal just moves on."""
    if round.rules.next_dealer == "rotate":
        return None
    return round.winner if round.rules.next_dealer == "winner" else loser(round)
