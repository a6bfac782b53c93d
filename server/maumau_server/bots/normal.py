"""The `normal` bot, and the hints that tell a player what it would do and why."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence

from maumau_protocol import events
from maumau_protocol.cards import Card, rank_of, suit_of
from maumau_protocol.codes import HintReason
from maumau_protocol.views import Hint

from ..game.ruleset import Action, ruleset_for
from ..game.views import BotView
from . import weights
from .baselines import decline, legal_of
from .heuristic import Heuristic, heuristic_for

_RECENT_EVENTS = 60
_NEARLY_OUT = 2


def is_duel(view: BotView) -> bool:
    return len(view.round.counts) - view.round.counts.count(0) == 2


def suits_lacked(view: BotView) -> dict[int, str]:
    """Guess the suit that each seat lacks: the one it last had to draw on, or ""."""
    lacked, suit = {}, ""
    for event in view.history[-_RECENT_EVENTS:]:
        if isinstance(event, events.Played):
            suit = event.wish or suit_of(event.more[-1] if event.more else event.card)
        elif isinstance(event, events.Drew):
            lacked[event.seat] = suit if event.why == "turn" else ""
        elif isinstance(event, events.Dealt):
            suit = suit_of(event.top)
        elif isinstance(event, events.Swapped | events.Rotated):
            lacked.clear()
    return lacked


def choose_normal(view: BotView, rng: random.Random | None = None) -> Action:
    legal, hand, round = legal_of(view), view.hand.cards, view.round
    if not legal.cards:
        return decline(view)
    heuristic, table = heuristic_for(view.rules, is_duel(view)), view.rules.card_table()
    lack = suits_lacked(view).get(round.next, "")
    scores = {cards: _score(view, heuristic, cards, lack) for cards in _plays(view)}
    best = max(scores, key=scores.__getitem__)

    # A debt is always answered. Otherwise a good card can be worth more later than now.
    may_decline = (legal.can_draw or legal.can_pass) and not round.source
    may_wait = len(hand) > 2 and heuristic.worth_keeping.issuperset(legal.cards)
    is_bad_swap = table[best[-1]].hands != "stay" and _cards_swapped_away(view, best) < -1
    is_early = may_wait and heuristic.declining(hand, round.counts[round.next]) > scores[best]
    if may_decline and (is_early or is_bad_swap) and len(best) < len(hand):
        return decline(view)

    last, rest = best[-1], _without(hand, best)
    needs_wish = last in (legal.set_wish if len(best) > 1 else legal.need_wish)
    return Action(
        view.hand.seat,
        "play",
        best[0],
        heuristic.wish(rest, lack) if needs_wish else None,
        call=True,
        more=best[1:],
        demand=_demand(view, rest) if last in legal.may_demand else None,
        swap_with=_swap_partner(view) if last in legal.may_swap else None,
    )


def _without(cards: Sequence[Card], gone: Sequence[Card]) -> list[Card]:
    rest = list(cards)
    for card in gone:
        rest.remove(card)
    return rest


def _plays(view: BotView) -> Iterator[tuple[Card, ...]]:
    """Yield the plays to consider: each card alone, and each whole set with each card on top."""
    legal = legal_of(view)
    yield from ((card,) for card in legal.cards)
    for group in legal.sets:
        for first in (card for card in legal.cards if card in group):
            others = _without(group, [first])
            for last in dict.fromkeys(others):
                yield (first, *_without(others, [last]), last)


def _score(view: BotView, heuristic: Heuristic, cards: tuple[Card, ...], lack: str) -> float:
    effect, round = view.rules.card_table()[cards[-1]], view.round
    hand = _without(view.hand.cards, cards[:-1])
    if len(hand) == 1 and effect.wins:
        return math.inf
    score = heuristic.playing(cards[-1], hand, round.counts[round.next], lack)
    score += weights.EACH_CARD_SHED * (len(cards) - 1)
    if effect.hands != "stay":
        score += weights.EACH_CARD_SWAPPED_AWAY * _cards_swapped_away(view, cards)
        given = _without(hand, cards[-1:])
        if not ruleset_for(view.rules).swap_cards.isdisjoint(given):
            score += weights.SWAP_CARD_GIVEN
    if effect.demand and _demand(view, hand):
        score += weights.DEMAND_HELD
    if not view.rules.refill:
        suit = heuristic.wish(hand, lack) if effect.wish else suit_of(cards[-1])
        gone = sum(isinstance(e, events.Played) and suit_of(e.card) == suit for e in view.history)
        lacked_bonus = weights.SUIT_LACKED_FOR_GOOD if suit == lack else 0.0
        score += weights.EACH_OF_SUIT_GONE * gone + lacked_bonus
    return score


def _demand(view: BotView, rest: Sequence[Card]) -> str | None:
    """The rank that we hold most of, or none if we could not follow any."""
    held = Counter(rank_of(card) for card in rest if rank_of(card) in legal_of(view).ranks)
    return max(held, key=held.__getitem__, default=None)


def _others(view: BotView) -> list[int]:
    """The other seats that are still in, in the order of play."""
    counts, step = view.round.counts, -1 if view.round.reversed else 1
    seats = ((view.hand.seat + step * n) % len(counts) for n in range(1, len(counts)))
    return [seat for seat in seats if counts[seat]]


def _swap_partner(view: BotView) -> int:
    """Of those with the fewest cards, the one who moves last."""
    return min(reversed(_others(view)), key=view.round.counts.__getitem__)


def _cards_swapped_away(view: BotView, cards: Sequence[Card]) -> int:
    """How many cards fewer we hold because the hands move. It is negative if we hold more."""
    swaps = view.rules.card_table()[cards[-1]].hands == "swap"
    giver = _swap_partner(view) if swaps else _others(view)[-1]
    return len(view.hand.cards) - len(cards) - view.round.counts[giver]


def hint(view: BotView, decision: int) -> Hint:
    move = choose_normal(view)
    why = _reason(view, move)
    return Hint(
        decision, move.do, move.card, move.wish, move.more, move.demand, move.swap_with, why
    )


def _reason(view: BotView, move: Action) -> HintReason:
    """Pick the most important reason that holds for the move. docs/bots.md explains the codes."""
    legal, round, table = legal_of(view), view.round, view.rules.card_table()
    if not move.cards:
        return "save_it" if legal.cards else "nothing_fits"
    last, rest = move.cards[-1], _without(view.hand.cards, move.cards)
    effect, suit = table[last], move.wish or suit_of(last)
    hurts = ruleset_for(view.rules).debt_after(None, *move.cards) is not None
    reasons: dict[HintReason, bool] = {
        "goes_out": not rest and effect.wins,
        "answers": round.source is not None,
        "smaller_hand": effect.hands != "stay" and _cards_swapped_away(view, move.cards) > 0,
        "set": bool(move.more),
        "only_card": len(legal.cards) == 1,
        "stops_next": hurts and round.counts[round.next] <= _NEARLY_OUT,
        "hurts_next": hurts,
        "saves_wild": effect.on == "match" and any(table[c].on != "match" for c in legal.cards),
        "next_lacks": effect.again == "no" and suits_lacked(view).get(round.next) == suit,
        "can_follow": any(suit_of(card) == suit or rank_of(card) == move.demand for card in rest),
    }
    return next((reason for reason, holds in reasons.items() if holds), "best_hand")
