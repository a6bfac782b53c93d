"""The `hard` bot: it plays each option out in many deals that agree with what it has seen."""

import math
import random
import time
from functools import lru_cache, partial

from maumau_protocol.cards import SUITS, Card, Suit
from maumau_protocol.rules import Rules

from ..game.ruleset import Action
from ..game.views import BotView
from .baselines import decline, legal_of
from .heuristic import heuristic_for
from .memory import Memory, quick_shuffle
from .normal import choose_normal, is_duel
from .playout import Players, Playout

# A card and its wish, or no card for drawing or passing.
Option = tuple[Card | None, Suit | None]

EFFORT = 200_000  # The most moves to play out for one decision.
_BATCH = 20  # Deals between two checks for hopeless options.
_HOPELESS = 2.0  # Standard errors behind the leader at which an option is dropped.
_HEAD_START = 3  # Wins that the rule of thumb's move is given.
_PATIENCE = 5  # Playouts without an end, beyond those with one, before the search is given up.
_LONG_ROUND = 150  # Events for each seat, after which a round is too long to think through.
_MOST_ODDS = 1_000_000  # Hidden cards times unseen ones, beyond which memory takes too long.
_FAR_FROM_OUT = 8  # To the rules of thumb, a rival with more cards is no different.

playout_for = lru_cache(maxsize=8)(Playout)


def options_of(view: BotView) -> list[Option]:
    legal = legal_of(view)
    options: list[Option] = []
    for card in legal.cards:
        options += [(card, suit) for suit in SUITS] if card in legal.need_wish else [(card, None)]
    return [*options, (None, None)] if legal.can_draw or legal.can_pass else options


def has_a_choice(view: BotView) -> bool:
    """Whether a search could better the rules of thumb. A last card that goes out needs none."""
    cards = view.hand.cards
    goes_out = legal_of(view).cards == cards[:1] == cards and view.rules.card_table()[cards[0]].wins
    return len(options_of(view)) > 1 and not goes_out and not _is_beyond_the_playout(view)


def _is_beyond_the_playout(view: BotView) -> bool:
    """Whether this move depends on a rule that `Playout` does not model."""
    legal, table = legal_of(view), view.rules.card_table()
    moves_hands = any(table[card].hands != "stay" for card in legal.cards)
    return moves_hands or bool(legal.sets or legal.may_demand or view.round.demand)


def choose_hard(view: BotView, rng: random.Random, until: float = math.inf) -> Action:
    """Choose the option that wins most often in imagined deals.

    The search stops early at the monotonic time `until`. Without it, the result depends only on
    `rng`.
    """
    normal_move = choose_normal(view)
    seat, seats = view.hand.seat, len(view.round.counts)
    if not has_a_choice(view) or len(view.history) > _LONG_ROUND * seats:
        return normal_move
    if sum(view.round.counts) * (sum(view.round.counts) + view.round.pile) > _MOST_ODDS:
        return normal_move
    playout, favourite = playout_for(view.rules, seats), (normal_move.card, normal_move.wish)
    players = rules_of_thumb(view.rules, seats, is_duel(view))._replace(thinkers=(seat,))
    memory, shuffle = Memory(view, playout), partial(quick_shuffle, rng=rng)
    # For each option, one bit per deal: whether it won. All options face the same deals.
    wins = dict.fromkeys(options_of(view), 0)

    def merit(option: Option) -> int:
        # Too few samples are worse than none, so it takes evidence to overrule the heuristic.
        return wins[option].bit_count() + (_HEAD_START if option == favourite else 0)

    deals, effort, patience = 0, 0, _PATIENCE
    while len(wins) > 1 and effort < EFFORT and time.monotonic() < until:
        deal = memory.imagine(rng)
        effort += len(deal.pile) // 4 + seats
        for option in wins:
            out, moves = playout.next_out(view.round, deal, option, players, shuffle)
            effort += moves
            patience += -1 if out is None else 1
            if out == seat:
                wins[option] |= 1 << deals
            if not patience:
                return normal_move
        deals += 1
        if deals % _BATCH == 0:
            leader = max(wins, key=merit)
            wins = {
                option: won
                for option, won in wins.items()
                if merit(leader) - merit(option)
                <= _HOPELESS * (won ^ wins[leader]).bit_count() ** 0.5
                or option == leader
            }
    card, suit = max(wins, key=merit)
    return Action(seat, "play", card, suit, call=True) if card else decline(view)


@lru_cache(maxsize=4)
def rules_of_thumb(rules: Rules, seats: int, duel: bool) -> Players:
    """Adapt the heuristic to a playout's integer hands, with caches, as hands recur often."""
    playout, heuristic = playout_for(rules, seats), heuristic_for(rules, duel)
    worth_keeping = playout.mask(heuristic.worth_keeping)

    @lru_cache(maxsize=2**15)
    def best(playable: int, hand: int, may_decline: bool, rival: int, lack: str) -> int:
        card = heuristic.best(
            playout.cards(playable), playout.cards(hand), may_decline, rival, lack
        )
        return playout.unit[card] if card else 0

    def choose(playable: int, hand: int, may_decline: bool, rival: int, lack: str) -> int:
        may_decline = may_decline and playable & worth_keeping == playable
        if not may_decline and playable in playout.card:
            return playable
        return best(playable, hand, may_decline, min(rival, _FAR_FROM_OUT), lack)

    @lru_cache(maxsize=2**15)
    def wish(hand: int, lack: str) -> Suit:
        return heuristic.wish(playout.cards(hand), lack)

    return Players((), choose, wish)
