"""The one route from a round's secret state to what a seat or a spectator may see.

Each view is built up from what is allowed, never by removing secrets from the state.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from maumau_protocol.cards import SUITS, Card
from maumau_protocol.events import GameEvent
from maumau_protocol.rules import Rules
from maumau_protocol.views import CardNote, Hand, Hint, ReplayStep, Result, RoundView

from ..refusal import Refusal
from . import card_notes, scoring
from .round import Round
from .ruleset import ANYTHING

_DISCARDS_SHOWN = 3


def round_view(
    round: Round,
    decision: int = 0,
    catchable: tuple[int, ...] = (),
    ms: int | None = None,
    free_call_off: bool = False,
) -> RoundView:
    top, follow, debt = round.discards[-1], round.follow, round.debt
    wish = follow if follow in SUITS else None
    source, owed, skips = debt or (None, 0, 0)
    waiting = round.waiting
    return RoundView(
        decision=decision,
        turn=round.turn,
        next=round.after(round.turn),
        top=top,
        counts=tuple(map(len, round.hands)),
        pile=len(round.pile),
        phase=round.phase,
        wish=wish,
        reversed=round.direction < 0,
        owed=owed,
        called=tuple(sorted(round.called)),
        catchable=catchable,
        ms=ms,
        discards=tuple(round.discards[-1 - _DISCARDS_SHOWN : -1]),
        follow=None if wish or follow in (top, ANYTHING) else follow,
        free=follow == ANYTHING,
        source=source,
        out=round.out if round.rules.play_on else (),
        demand=round.demand,
        waiting=tuple(waiting.get(seat, 0) for seat in range(len(round.hands))) if waiting else (),
        skips=skips if round.rules.skips_add else 0,
        free_call_off=free_call_off,
    )


def hand_view(round: Round, seat: int, just_drawn: int = 0) -> Hand:
    cards = tuple(round.hands[seat])
    drawn = cards[-just_drawn:] if just_drawn else ()
    owes_call = seat in round.owes_call
    if seat != round.turn:
        jump = round.top if round.can_jump(seat) else None
        return Hand(seat, cards, drawn=drawn, owes_call=owes_call, jump=jump)
    legal = round.legal()
    fits, notes = card_notes.fits(round), card_notes.notes(round, legal.cards)
    return Hand(seat, cards, legal, drawn, owes_call, fits, notes, card_notes.why_not(round))


def set_note(round: Round, seat: int, cards: Sequence[Card]) -> CardNote:
    """What these cards would do as one move. Raises Refusal if the seat may not play them."""
    if code := round.why_not_cards(cards) if seat == round.turn else "not_your_turn":
        raise Refusal(code)
    return card_notes.note(round, cards)


def open_hands(round: Round) -> tuple[tuple[Card, ...], ...]:
    """Every hand. Only for a round that has been played to its end."""
    return tuple(map(tuple, round.hands))


def result_view(round: Round, record: int) -> Result:
    assert round.winner is not None, "only a finished round has a result"
    return Result(
        record=record,
        winner=round.winner,
        top=round.top,
        hands=open_hands(round),
        points=tuple(scoring.charges(round)),
        doubled=round.doubled,
        places=round.places if round.rules.play_on else (),
        stopped=round.stopped,
        bonus=scoring.bonus(round),
    )


def replay_step(
    round: Round, events: Iterable[GameEvent], step: int, record: int = 0, hint: Hint | None = None
) -> ReplayStep:
    """One step in the replay of a finished round, with every hand open."""
    result = None if round.winner is None else result_view(round, record)
    return ReplayStep(tuple(events), round_view(round, step), open_hands(round), result, hint)


@dataclass(frozen=True, slots=True)
class BotView:
    """All that a bot knows: what a person on turn in that seat sees and has seen."""

    rules: Rules
    round: RoundView
    hand: Hand
    history: tuple[GameEvent, ...]
    fitted: Mapping[int, frozenset[Card]]  # As in `Round`.


def bot_view(round: Round) -> BotView:
    seat, history = round.turn, tuple(round.history)
    hand = Hand(seat, tuple(round.hands[seat]), round.legal())  # Bots read no notes.
    return BotView(round.rules, round_view(round), hand, history, round.fitted.copy())
