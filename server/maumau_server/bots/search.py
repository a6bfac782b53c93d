"""The `hard` bot: it plays each option out in many deals that agree with what it has seen."""

import math
import random
import time
from functools import lru_cache

from maumau_protocol.cards import SUITS, Card, Suit

from ..game.actions import Action
from ..game.views import BotView
from .baselines import decline, legal_of
from .heuristic import choose_normal, heuristic_for, is_duel
from .memory import Memory
from .playout import Choose, Playout

# A card and its wish, or no card for drawing or passing.
Option = tuple[Card | None, Suit | None]

SAMPLES = 1200  # Deals for a decision that stays close, at up to four players.
_BATCH = 40
_HOPELESS = 2.0  # Standard errors behind the leader at which an option is dropped.
_TRUST = 0.02  # How much better the rule of thumb's move is presumed to be...
_TRUST_SAMPLES = 150  # ...with the weight of this many deals.

_model_for = lru_cache(maxsize=32)(Playout)


def options_of(view: BotView) -> list[Option]:
    legal = legal_of(view)
    options: list[Option] = []
    for card in legal.cards:
        options += [(card, suit) for suit in SUITS] if card in legal.need_wish else [(card, None)]
    return options + [(None, None)] * (legal.can_draw or legal.can_pass)


def has_a_choice(view: BotView) -> bool:
    return len(options_of(view)) > 1


def choose_hard(view: BotView, rng: random.Random, until: float = math.inf) -> Action:
    """Stops early at the monotonic time `until`. Without it, the result depends only on `rng`."""
    instinct = choose_normal(view, rng)
    if not has_a_choice(view) or not view.rules.is_released():
        return instinct
    model, seat, favourite = (
        _model_for(view.rules),
        view.hand.seat,
        (instinct.card, instinct.wish),
    )
    memory, choose, wish = Memory(view, model), _policy(view), heuristic_for(view.rules).wish
    # For each option, one bit per deal: whether it won. All options face the same deals.
    wins = dict.fromkeys(options_of(view), 0)

    def merit(option: Option) -> float:
        # Too few samples are worse than none, so it takes evidence to overrule the heuristic.
        return wins[option].bit_count() + (option == favourite) * _TRUST * _TRUST_SAMPLES

    samples = SAMPLES * 4 // max(4, len(view.round.counts))
    for sample in range(samples):
        deal, results = memory.imagine(rng), {}
        for option in wins:
            if time.monotonic() > until:
                break
            winner = model.winner(view.round, deal, option, choose, wish, rng.shuffle)
            results[option] = wins[option] | (winner == seat) << sample
        if len(results) < len(wins):
            break
        wins = results
        if sample % _BATCH == _BATCH - 1:
            leader = max(wins, key=merit)
            wins = {
                option: won
                for option, won in wins.items()
                if merit(leader) - merit(option)
                <= _HOPELESS * (won ^ wins[leader]).bit_count() ** 0.5
            }
            if len(wins) == 1:
                break
    card, suit = max(wins, key=merit)
    return Action(seat, "play", card, suit, call=True) if card else decline(view)


def _policy(view: BotView) -> Choose:
    """We play on by rule of thumb. The others play any card that fits, a wish card last."""
    me, duel, effects = view.hand.seat, is_duel(view), _model_for(view.rules).effect
    best = lru_cache(maxsize=None)(heuristic_for(view.rules).best)

    def choose(
        seat: int, cards: list[Card], hand: list[Card], may_decline: bool, rival: int
    ) -> Card | None:
        if seat == me and (len(cards) > 1 or (len(hand) > 2 and effects[cards[0]])):
            return best(tuple(cards), tuple(hand), may_decline, rival, duel)
        for card in cards:
            if effects[card] != "wish":
                return card
        return cards[0]

    return choose
