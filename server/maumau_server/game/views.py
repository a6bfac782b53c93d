"""The one route from a round's secret state to what a seat or a spectator may see.

Each view is built up from what is allowed, never by removing secrets from the state.
"""

from dataclasses import dataclass

from maumau_protocol.cards import Card
from maumau_protocol.events import GameEvent
from maumau_protocol.rules import Rules
from maumau_protocol.views import Hand, RoundView

from .round import Round


def round_view(
    round: Round, decision: int = 0, catchable: tuple[int, ...] = (), ms: int | None = None
) -> RoundView:
    return RoundView(
        decision=decision,
        turn=round.turn,
        next=round.after(round.turn),
        top=round.top,
        counts=tuple(map(len, round.hands)),
        pile=len(round.pile),
        phase=round.phase.value,
        wish=round.wish,
        reversed=round.direction < 0,
        owed=round.owed_cards,
        called=tuple(sorted(round.called)),
        catchable=catchable,
        ms=ms,
    )


def hand_view(round: Round, seat: int, just_drawn: int = 0) -> Hand:
    cards = tuple(round.hands[seat])
    return Hand(
        seat=seat,
        cards=cards,
        legal=round.legal() if seat == round.turn else None,
        drawn=cards[-just_drawn:] if just_drawn else (),
        owes_call=seat in round.owes_call,
    )


def open_hands(round: Round) -> tuple[tuple[Card, ...], ...]:
    """Every hand. Only for a round that has been played to its end."""
    return tuple(map(tuple, round.hands))


@dataclass(frozen=True, slots=True)
class BotView:
    """All that a bot knows: what a person on turn in that seat sees and has seen."""

    rules: Rules
    round: RoundView
    hand: Hand
    history: tuple[GameEvent, ...]


def bot_view(round: Round) -> BotView:
    return BotView(
        round.rules, round_view(round), hand_view(round, round.turn), tuple(round.history)
    )
