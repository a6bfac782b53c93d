"""Tells the seat on turn what fits, why a card does not, and what playing one would do.

A note depends on few things, so each is worked out once and shared by all tables. A property
test plays every noted card and compares the note with what happens.
"""

from functools import lru_cache
from typing import Any, NamedTuple

from maumau_protocol.cards import SUITS, Card, rank_of, suit_of
from maumau_protocol.rules.card_table import selectors_for
from maumau_protocol.views import CardNote, Fits

from .round import Round
from .ruleset import ANYTHING, MATCHING, Debt, Follow, Ruleset


class _Situation(NamedTuple):
    """All that a playable card's note depends on, besides the card."""

    ruleset: Ruleset
    debt: Debt | None
    is_last_card: bool
    owes_call: bool
    ahead: int
    behind: int
    place: int
    drawable: int


def fits(round: Round) -> Fits:
    if round.debt:
        return _answers(round.ruleset.answers[round.debt.source])
    return _fits(round.follow, round.fitting)


@lru_cache(maxsize=256)
def _answers(cards: frozenset[Card]) -> Fits:
    return Fits(also=selectors_for(cards))


@lru_cache(maxsize=4096)
def _fits(follow: Follow, fitting: frozenset[Card]) -> Fits:
    if follow == ANYTHING:
        return Fits(anything=True)
    # Each rank in full, so that it reads "hearts or a Jack" although one Jack is a heart.
    extra = {rank_of(card) for card in fitting - MATCHING[follow]}
    also = selectors_for(card for card in fitting if rank_of(card) in extra)
    also = tuple(selector for selector in also if selector not in MATCHING[follow])
    rank = rank_of(follow)
    rank_fits = any(rank + suit in fitting for suit in SUITS if rank + suit != follow)
    return Fits(suit_of(follow), rank if rank_fits else None, also=also)


def notes(round: Round, playable: tuple[Card, ...]) -> tuple[CardNote, ...]:
    """For the playable cards in the hand, and for those that `why_not` does not explain."""
    found = []
    if playable:
        situation = _situation(round)
        found = [_playing(card, situation) for card in playable]
    if (picky := round.ruleset.not_on_wish) and not (round.drawn or round.debt):
        held = dict.fromkeys(round.hands[round.turn])
        found += [CardNote(c, "not_on_wish") for c in held if c in picky and c not in playable]
    return tuple(found)


def _situation(round: Round) -> tuple[Any, ...]:
    """The fields of `_Situation`. A plain tuple is quicker to build."""
    seat, ruleset, debt = round.turn, round.ruleset, round.debt
    # More cards than one move can take make no difference, and would spoil the sharing.
    enough = ruleset.most_drawn + round.rules.call_penalty + 1 + (debt.cards if debt else 0)
    return (
        ruleset,
        debt,
        len(round.hands[seat]) == 1,
        seat in round.owes_call,
        round.after(seat),
        round.after(seat, -1),
        len(round.out) + 1,
        min(round.drawable(), enough),
    )


def why_not(round: Round) -> str:
    if round.drawn:
        return "only_drawn_card"
    if round.debt:
        return "not_an_answer"
    return "wished_suit" if round.follow in SUITS else "no_match"


@lru_cache(maxsize=8192)
def _playing(card: Card, situation: tuple[Any, ...]) -> CardNote:
    """Follows `Round._play`, for a player who makes the last call."""
    now = _Situation(*situation)
    ruleset, effect = now.ruleset, now.ruleset.effects[card]
    penalty = min(ruleset.rules.call_penalty, now.drawable) if now.owes_call else 0
    drawable = now.drawable - penalty + 1  # The old top card is among them now.
    says: dict[str, Any] = {}
    if now.is_last_card and penalty:
        says["last"] = "call_owed"
    elif now.is_last_card and not effect.wins:
        says["last"] = "cannot_win"
        drawable -= 1
    elif now.is_last_card:
        says = {"last": "goes_out", "place": now.place, "needs_call": ruleset.last_call}
        if now.ahead == now.behind or not ruleset.rules.play_on:
            says["last"] = "wins" if now.place == 1 else "goes_out"
            return CardNote(card, doubles=effect.doubles, **says)

    says["cancels"] = ruleset.cancels(now.debt, card)
    says["passes_on"] = now.debt is not None and not says["cancels"]
    if effect.next != "match" and not effect.wish:
        says["follow"] = effect.next
    if effect.again != "no" and (penalty or not now.is_last_card):
        says["cover"] = effect.again
    says |= _what_others_suffer(card, now, drawable)
    return CardNote(card, wish=effect.wish, reverse=effect.reverse, **says)


def _what_others_suffer(card: Card, now: _Situation, drawable: int) -> dict[str, Any]:
    ruleset, effect = now.ruleset, now.ruleset.effects[card]
    ahead, behind = (now.behind, now.ahead) if effect.reverse else (now.ahead, now.behind)
    is_duel = ahead == behind
    says: dict[str, Any] = {}
    if effect.target == "previous" and (taken := min(effect.draw, drawable)):
        says = {"previous": behind, "previous_draws": taken}
        drawable -= taken
    debt = ruleset.debt_after(now.debt, card)
    if debt is None:
        comes_back = is_duel and effect.reverse and ruleset.rules.two_player_reverse_skips
        return says | {"another_turn": comes_back}
    may_answer, loses_turn = bool(ruleset.answers[debt.source]), ruleset.costs_the_turn(debt)
    return says | {
        "victim": ahead,
        "draws": min(debt.cards, drawable),
        "loses_turn": loses_turn,
        "may_answer": may_answer,
        "another_turn": is_duel and loses_turn and not may_answer,
    }
