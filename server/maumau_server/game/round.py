"""One round of Mau-Mau. "Ruling N" refers to docs/rules.md.

Invariants:
- Every card of the deck is in exactly one hand, the draw pile or the discards.
- A seat is in the round exactly as long as it holds cards.
- `apply` either refuses and changes nothing, or carries the action out in full.
- Until there is a winner, the seat on turn has at least one legal action.
- `deck`, `shuffles` and `actions` are enough to play the round again.
"""

from collections.abc import Collection, Sequence
from enum import StrEnum
from functools import lru_cache

from maumau_protocol import events
from maumau_protocol.cards import Card, Suit
from maumau_protocol.rules import Rules
from maumau_protocol.views import Legal

from ..refusal import Refusal
from .actions import TURN_ACTIONS, Action
from .pack import Shuffle
from .ruleset import MATCHING, Debt, ruleset_for

# Ruling 22: a round may take so many actions, and so many more for each seat.
_MOST_ACTIONS, _MOST_PER_SEAT = 600, 100

# Tables share equal events, or their logs would give the garbage collector long pauses.
_played, _drew = lru_cache(4096)(events.Played), lru_cache(4096)(events.Drew)


class Phase(StrEnum):
    """What the seat on turn is deciding."""

    PLAY = "play"
    AGAIN = "again"
    DRAWN = "drawn"
    ANSWER_DRAW = "answer_draw"
    ANSWER_SKIP = "answer_skip"


class Round:
    def __init__(
        self, rules: Rules, players: int, dealer: int, deck: Sequence[Card], shuffle: Shuffle
    ) -> None:
        self.rules = rules
        self.ruleset = ruleset_for(rules)
        self.effects = self.ruleset.effects
        self.dealer = dealer
        self.deck = tuple(deck)
        self.shuffle = shuffle
        self.shuffles: list[tuple[Card, ...]] = []
        self.actions: list[Action] = []

        self.pile = list(reversed(deck))  # The top card is last, as in the discards.
        self.hands: list[list[Card]] = [[] for _ in range(players)]
        for dealt in range(players * rules.hand_size):
            self.hands[(dealer + 1 + dealt) % players].append(self.pile.pop())
        self.discards = [self.pile.pop()]
        while rules.plain_first_card and self.pile and self.effects[self.top].is_special:
            self.discards.append(self.pile.pop())

        self.turn = dealer
        self.direction = 1
        self.phase = Phase.PLAY
        self.follow = self.ruleset.first_follow(self.top)
        self.fitting = self.ruleset.fitting(self.follow, self.top)  # Where no debt waits.
        self.drawn: Card | None = None
        self.debt: Debt | None = None
        self.owes_call: set[int] = set()
        self.called: set[int] = set()
        self.out: tuple[int, ...] = ()
        self.forfeited: dict[int, int] = {}  # Each leaver's seat, and what the hand was worth.
        self.places: tuple[int, ...] = ()  # Every seat, best first, once the round is over.
        self.winner: int | None = None
        self.doubled = False
        self.stopped = False
        self._must_cover = False
        self._empty_draws = 0
        self._most_actions = _MOST_ACTIONS + _MOST_PER_SEAT * players

        self.history: list[events.GameEvent] = [
            events.Dealt(dealer, self.top, tuple(self.discards[:-1]))
        ]
        if rules.first_card_acts:
            self._act(self.top)
        else:
            self._end_turn()

    # How it stands

    @property
    def top(self) -> Card:
        return self.discards[-1]

    def is_in(self, seat: int) -> bool:
        """False for whoever has left or gone out."""
        return bool(self.hands[seat])

    def remaining(self) -> int:
        return len(self.hands) - len(self.forfeited) - len(self.out)

    def after(self, seat: int, step: int = 1) -> int:
        """The next seat that is still in, in the direction of play or with -1 against it."""
        hands, step = self.hands, step * self.direction
        for _ in hands:
            if hands[seat := (seat + step) % len(hands)]:
                break
        return seat

    def clockwise(self) -> list[int]:
        """All seats, from the dealer's left."""
        seats = len(self.hands)
        return [(self.dealer + step) % seats for step in range(1, seats + 1)]

    def drawable(self) -> int:
        return len(self.pile) + len(self.discards) - 1

    def is_endless(self) -> bool:
        """Whether whoever runs the round should "stop" it: ruling 22."""
        stuck = self._empty_draws > 0 and self._empty_draws >= self.remaining()
        return (stuck or len(self.actions) >= self._most_actions) and self.winner is None

    # What may be done

    def playable(self) -> Collection[Card]:
        """The cards that the seat on turn may play if it holds them."""
        if self.drawn:
            return (self.drawn,)
        if self.debt:  # Ruling 5
            return self.ruleset.answers[self.debt.source]
        return self.fitting

    def legal(self) -> Legal:
        """Everything that the seat on turn may do."""
        cards, wishing = self._playable_held(), self.ruleset.wish_cards
        need_wish = () if wishing.isdisjoint(cards) else tuple(filter(self._needs_wish, cards))
        return Legal(cards, need_wish, self._why_no_draw(cards) is None, self._can_pass())

    def _playable_held(self) -> tuple[Card, ...]:
        return tuple(dict.fromkeys(filter(self.playable().__contains__, self.hands[self.turn])))

    def _needs_wish(self, card: Card) -> bool:
        """Ruling 9: every wish card but one that is sure to end the round."""
        effect, rules = self.effects[card], self.rules
        wins = effect.wins and len(self.hands[self.turn]) == 1 and self.turn not in self.owes_call
        return effect.wish and (not wins or rules.last_call or rules.play_on)

    def _can_pass(self) -> bool:
        return not self._must_cover if self.drawn else self.phase is Phase.ANSWER_SKIP

    def _why_no_draw(self, playable: tuple[Card, ...]) -> str | None:
        if self.drawn:
            return "already_drew"
        if self.debt:
            return None if self.debt.cards else "answer_or_pass"
        if not playable:
            return None
        if self.phase is Phase.AGAIN and not MATCHING[self.follow].isdisjoint(playable):
            return "must_follow"  # Ruling 3
        if self.rules.must_play:  # Ruling 2
            return "must_play"
        if not self.pile and len(self.discards) == 1:  # Ruling 8
            return "nothing_to_draw"
        return None

    def _why_no_play(self, card: Card | None, wish: Suit | None) -> str | None:
        if card is None or card not in self.hands[self.turn]:
            return "not_held"
        if card not in self.playable():
            if self.drawn:
                return "only_drawn_card"
            return "only_same_rank" if self.debt else "does_not_fit"
        if card not in self.ruleset.wish_cards:
            return "no_wish_card" if wish else None
        return "wish_needed" if wish is None and self._needs_wish(card) else None

    def why_not(self, action: Action) -> str | None:
        """The code with which the action would be refused, or None if it is allowed."""
        if self.winner is not None:
            return "round_over"
        if not self.hands[action.seat]:
            return "not_in_round"
        if action.do not in TURN_ACTIONS:
            is_call = action.do in ("call", "miss")
            return "no_call_owed" if is_call and action.seat not in self.owes_call else None
        if action.seat != self.turn:
            return "not_your_turn"
        if action.do == "play":
            return self._why_no_play(action.card, action.wish)
        if action.do == "draw":
            return self._why_no_draw(self._playable_held())
        return None if self._can_pass() else "cannot_pass"

    # Doing it

    def apply(self, action: Action) -> list[events.GameEvent]:
        """Carry the action out and return what happened, or raise Refusal."""
        if code := self.why_not(action):
            raise Refusal(code)
        self.actions.append(action)
        known = len(self.history)
        seat, do = action.seat, action.do
        # Ruling 7: the clock, a catch, or the debtor's own move.
        if seat in self.owes_call and (do == "miss" or do in TURN_ACTIONS):
            self.owes_call.remove(seat)
            self._take(seat, self.rules.call_penalty, "missed_call")
        if do == "play" and action.card:
            self._play(action.card, action.wish, action.call)
        elif do == "draw":
            self._draw()
        elif do == "pass":
            self._pass()
        elif do == "call":
            self._call(seat)
        elif do == "leave":
            self._leave(seat)
        elif do == "stop":
            self._stop()
        return self.history[known:]

    def _play(self, card: Card, wish: Suit | None, call: bool) -> None:
        seat, effect, ruleset = self.turn, self.effects[card], self.ruleset
        hand = self.hands[seat]
        hand.remove(card)
        self.discards.append(card)
        self.follow = ruleset.follow_after(self.follow, card, wish)
        self.fitting = ruleset.fitting(self.follow, card)
        self.drawn, self._empty_draws = None, 0
        self.history.append(_played(seat, card, wish, ruleset.cancels(self.debt, card)))
        needs_cover = effect.again != "no"
        if not hand:
            if not effect.wins:  # Ruling 19
                self._take(seat, 1, "last_card")
                needs_cover = False
            elif ruleset.last_call and not call:  # Ruling 20
                self._take(seat, self.rules.call_penalty, "missed_call", last=True)
            else:
                self._go_out(seat)
                needs_cover = False
        if self.winner is not None:  # Ruling 9: the card has no effect.
            return
        if needs_cover:
            self.phase, self.debt = Phase.AGAIN, None
            return
        if len(hand) == 1 and ruleset.calls:  # Ruling 6
            self.owes_call.add(seat)
            if call:
                self._call(seat)
        self._act(card)

    def _act(self, card: Card) -> None:
        """End the turn of whoever put down the card, with its effects in the order of ruling 15."""
        seat, effect = self.turn, self.effects[card]
        if effect.reverse:
            self.direction = -self.direction
            self.history.append(events.Reversed())
        if effect.draw and effect.target == "previous":
            self._take(self.after(seat, -1), effect.draw, "penalty")
        self._end_turn()
        debt = self.debt = self.ruleset.debt_after(self.debt, card)
        if debt is None:
            if effect.reverse and self.rules.two_player_reverse_skips:  # Ruling 4
                self._skip_if_alone_with(seat)
        elif self.ruleset.answers[debt.source]:
            self.phase = Phase.ANSWER_DRAW if debt.cards else Phase.ANSWER_SKIP
        else:
            self._pay(debt)

    def _skip_if_alone_with(self, seat: int) -> None:
        if self.remaining() == 2 and self.is_in(seat):
            self.history.append(events.Skipped(self.turn))
            self._end_turn()

    def _draw(self) -> None:
        if self.debt:
            self._pay(self.debt)
            return
        fitting = self.playable()
        self._must_cover = self.phase is Phase.AGAIN and self.effects[self.top].again == "until"
        count = len(self.deck) if self._must_cover or self.rules.draw_until_fits else 1
        taken = self._take(self.turn, count, "turn", until=fitting)
        self._empty_draws = 0 if taken else self._empty_draws + 1
        if taken and taken[-1] in fitting and (self._must_cover or self.rules.play_drawn_card):
            self.phase, self.drawn = Phase.DRAWN, taken[-1]  # Rulings 2 and 3
        else:
            self._end_turn()

    def _pass(self) -> None:
        if self.debt:
            self._pay(self.debt)
        else:
            self.history.append(events.Passed(self.turn))
            self._end_turn()

    def _pay(self, debt: Debt) -> None:
        self.debt, self.phase = None, Phase.PLAY
        if debt.cards:
            self._take(self.turn, debt.cards, "penalty")
        if self.effects[debt.source].skip:
            self.history.append(events.Skipped(self.turn))
        if self.ruleset.costs_the_turn(debt):
            self._end_turn()

    def _end_turn(self) -> None:
        self.turn, self.phase, self.drawn = self.after(self.turn), Phase.PLAY, None

    def _call(self, seat: int) -> None:
        self.owes_call.remove(seat)
        self.called.add(seat)
        self.history.append(events.Called(seat))

    def _go_out(self, seat: int) -> None:
        """Ruling 21."""
        self.out += (seat,)
        if self.ruleset.last_call:
            self.history.append(events.Called(seat, last=True))
        if self.rules.play_on:
            self.called.discard(seat)
            self.history.append(events.WentOut(seat, len(self.out)))
        if self.remaining() == 1 or not self.rules.play_on:
            self.doubled = self.effects[self.top].doubles
            self._end()

    def _leave(self, seat: int) -> None:
        """Ruling 10."""
        hand, self.hands[seat] = self.hands[seat], []
        self.forfeited[seat] = self.ruleset.points(hand)
        self._new_pile(self.pile + hand)
        self.owes_call.discard(seat)
        self.called.discard(seat)
        self._empty_draws = 0
        self.history.append(events.Forfeited(seat))
        if self.remaining() == 1:
            self._end()
        elif seat == self.turn:
            self.debt = None
            self._end_turn()

    def _stop(self) -> None:
        self.stopped = True
        self.history.append(events.Stopped())
        self._end()

    def _end(self) -> None:
        hands = self.hands
        still_in = sorted(
            filter(self.is_in, self.clockwise()),
            key=lambda seat: (len(hands[seat]), self.ruleset.points(hands[seat])),
        )
        self.places = (*self.out, *still_in, *reversed(self.forfeited))
        self.winner = self.places[0]
        self.owes_call.clear()
        self.history.append(events.Won(self.winner))

    def _take(
        self, seat: int, count: int, why: str, until: Collection[Card] = (), last: bool = False
    ) -> list[Card]:
        """Ruling 8: what the piles cannot cover lapses."""
        taken: list[Card] = []
        while len(taken) < count and (self.pile or len(self.discards) > 1):
            if not self.pile:
                self._new_pile(self.discards[:-1])
                del self.discards[:-1]
                self.history.append(events.Refilled(len(self.pile)))
            taken.append(self.pile.pop())
            if taken[-1] in until:
                break
        self.hands[seat] += taken
        if taken:
            self.called.discard(seat)
        self.history.append(_drew(seat, len(taken), why, last))
        return taken

    def _new_pile(self, cards: list[Card]) -> None:
        shuffled = self.shuffle(cards)
        self.shuffles.append(tuple(shuffled))
        self.pile = shuffled[::-1]
