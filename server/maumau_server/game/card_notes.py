"""Tells the seat on turn what fits, why a card does not, and what playing one would do.

No rule is repeated here: a note is what happens when the cards are played on a copy of the round.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from maumau_protocol import events
from maumau_protocol.cards import SUITS, Card, rank_of, suit_of
from maumau_protocol.codes import WhyNot
from maumau_protocol.rules.card_table import MAX_DRAW, selectors_for
from maumau_protocol.views import CardNote, Fits

from .round import Round
from .ruleset import ANYTHING, MATCHING, Action, Follow

_MOST_CACHED = 64  # Pairs of neighbours, for each set of rules.


def fits(round: Round) -> Fits:
    return _fits(None if round.debt or round.demand else round.follow, round.fitting)


@lru_cache(maxsize=4096)
def _fits(follow: Follow | None, fitting: frozenset[Card]) -> Fits:
    if follow is None:
        return Fits(also=selectors_for(fitting))
    if follow == ANYTHING:
        return Fits(anything=True)
    # Each rank in full, so that it reads "hearts or a Jack" although one Jack is a heart.
    extra = {rank_of(card) for card in fitting - MATCHING[follow]}
    also = selectors_for(card for card in fitting if rank_of(card) in extra)
    also = tuple(selector for selector in also if selector not in MATCHING[follow])
    rank = rank_of(follow)
    rank_fits = any(rank + suit in fitting for suit in SUITS if rank + suit != follow)
    return Fits(suit_of(follow), rank if rank_fits else None, also=also)


def why_not(round: Round) -> WhyNot:
    """Why the cards that have no note cannot be played."""
    return "only_drawn_card" if round.drawn else _why_no_fit(round)


def _why_no_fit(round: Round) -> WhyNot:
    if round.debt:
        return "not_an_answer"
    if round.demand:
        return "demanded_rank"
    return "wished_suit" if round.follow in SUITS else "no_match"


def notes(round: Round, playable: tuple[Card, ...]) -> tuple[CardNote, ...]:
    """Return a note for each playable card, and for each that `why_not` does not explain."""
    known = _known_notes(round) if playable else {}
    found = [known.get(c) or known.setdefault(c, note(round, (c,))) for c in playable]
    picky = () if round.debt or round.demand else round.ruleset.not_on_wish
    if picky or round.drawn:
        for card in [round.drawn] if round.drawn else dict.fromkeys(round.hands[round.turn]):
            if card not in playable and (card in picky or round.drawn):
                found.append(CardNote(card, "not_on_wish" if card in picky else _why_no_fit(round)))
    return tuple(found)


def _known_notes(round: Round) -> dict[Card, CardNote]:
    """Return the cache of notes for this turn, or an empty one if the turn is unusual.

    On most turns a card's note depends only on who sits either side, so tables share them. A trial
    for every card would nearly double what the rules and views cost for a move.
    """
    seat, to_draw = round.turn, len(round.pile)
    if round.rules.refill:
        to_draw += len(round.discards)
    is_unusual = round.debt or round.waiting or round.owes_call or len(round.hands[seat]) == 1
    if is_unusual or to_draw <= MAX_DRAW:
        return {}
    cache = round.ruleset.note_cache
    if len(cache) >= _MOST_CACHED:
        cache.clear()
    return cache.setdefault((round.after(seat, -1), round.after(seat)), {})


def note(round: Round, cards: Sequence[Card]) -> CardNote:
    """What a playable card or set would do, for a player who makes every call."""
    seat, first, more = round.turn, cards[0], tuple(cards[1:])
    is_last = len(cards) == len(round.hands[seat])
    trial, effect, wish = round.trial(), round.effects[cards[-1]], round.needs_wish(cards)
    told = trial.apply(Action(seat, "play", first, SUITS[0] if wish else None, True, more))
    says = _ending(trial, seat, told) if is_last else {}
    if trial.winner is not None:
        return CardNote(first, more=more, doubles=trial.doubled, empties_pile=trial.stopped, **says)

    for event in told:
        if isinstance(event, events.Played) and round.debt:
            says |= {"cancels": event.cancels, "passes_on": not event.cancels}
        elif isinstance(event, events.Swapped | events.Rotated):
            says["hands"] = effect.hands
    if trial.phase == "again":
        says["cover"] = effect.again
    if effect.next != "match" and not wish:
        says["follow"] = effect.next
    says["reverse"] = trial.direction != round.direction
    says["another_turn"] = trial.turn == seat and trial.phase == "play"
    says |= _what_others_suffer(round, trial, cards)
    return CardNote(first, more=more, wish=wish, demand=effect.demand, **says)


def _ending(trial: Round, seat: int, told: list[events.GameEvent]) -> dict[str, Any]:
    """Return the note's fields for a play that empties the hand."""
    if seat not in trial.out:
        charged = any(
            isinstance(e, events.Drew) and e.why == "missed_call" and e.count for e in told
        )
        return {"last": "call_owed" if charged else "cannot_win"}
    return {
        "last": "wins" if trial.winner == seat and not trial.stopped else "goes_out",
        "place": trial.out.index(seat) + 1,
        "needs_call": events.Called(seat, last=True) in told,
        "bonus": trial.effects[trial.top].bonus if trial.out == (seat,) else 0,
    }


def _what_others_suffer(round: Round, trial: Round, cards: Sequence[Card]) -> dict[str, Any]:
    """Return the note's fields for others' draws and skips. This pays any debt on the trial."""
    victim, may_answer = trial.after(round.turn), trial.debt is not None
    if trial.debt:
        trial.owes_call.clear()
        trial.apply(Action(victim, "draw" if trial.debt.cards else "pass"))
    drew = [e for e in trial.history if isinstance(e, events.Drew) and e.why == "penalty"]
    says: dict[str, Any] = {}

    # The draws for previous players come first. With reverses, a set can hit both neighbours.
    effects = [round.effects[card] for card in cards]
    if backwards := sum(effect.draw > 0 and effect.target == "previous" for effect in effects):
        hit: Counter[int] = Counter()
        for event in drew[:backwards]:
            hit[event.seat] += event.count
        for key, (seat, count) in zip(("previous", "other"), (+hit).items(), strict=False):
            says |= {key: seat, f"{key}_draws": count}
    if debt := round.ruleset.debt_after(round.debt, *cards):
        skipped = any(isinstance(e, events.Skipped) and e.seat == victim for e in trial.history)
        says |= {
            "victim": victim,
            "draws": sum(event.count for event in drew[backwards:]),
            "loses_turn": skipped or trial.turn != victim,
            "skips": debt.skips if round.rules.skips_add else 0,
            "may_answer": may_answer,
        }
    return says
