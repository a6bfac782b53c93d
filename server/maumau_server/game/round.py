"""One round of Mau-Mau. All rules live here; "ruling N" refers to docs/rules.md.

Invariants:
- Every card of the deck is in exactly one hand, the draw pile or the discards.
- `apply` either refuses and changes nothing, or carries the action out in full.
- Until there is a winner, the seat on turn has at least one legal action.
- `deck`, `shuffles` and `actions` are enough to play the round again.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache

from maumau_protocol import events
from maumau_protocol.cards import Card, Suit, rank_of, suit_of
from maumau_protocol.rules import Rules
from maumau_protocol.views import Legal

from ..refusal import Refusal
from .actions import TURN_ACTIONS, Action
from .pack import Shuffle, all_that_fit, points_of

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
        self.dealer = dealer
        self.deck = tuple(deck)
        self.shuffle = shuffle
        self.shuffles: list[tuple[Card, ...]] = []
        self.actions: list[Action] = []
        self.history: list[events.GameEvent] = []

        self.pile = list(reversed(deck))  # The top card is last, as in the discards.
        self.hands: list[list[Card]] = [[] for _ in range(players)]
        for dealt in range(players * rules.hand_size):
            self.hands[(dealer + 1 + dealt) % players].append(self.pile.pop())
        self.discards = [self.pile.pop()]

        self.turn = dealer
        self.direction = 1
        self.phase = Phase.PLAY
        self.wish: Suit | None = None
        self.drawn: Card | None = None
        self.owed_cards = 0
        self.owes_call: set[int] = set()
        self.called: set[int] = set()
        self.forfeited: dict[int, int] = {}  # Each leaver's seat, and what the hand was worth.
        self.winner: int | None = None
        self.doubled = False

        self.history.append(events.Dealt(dealer, self.top))
        self._hand_over(rules.effect_of(self.top) if rules.first_card_acts else None)

    # What may be done

    @property
    def top(self) -> Card:
        return self.discards[-1]

    @property
    def suit(self) -> Suit:
        """The suit to follow."""
        return self.wish or suit_of(self.top)

    def after(self, seat: int) -> int:
        """The next seat in the direction of play that is still in the round."""
        seat = (seat + self.direction) % len(self.hands)
        while seat in self.forfeited:
            seat = (seat + self.direction) % len(self.hands)
        return seat

    def legal(self) -> Legal:
        """Everything that the seat on turn may do."""
        cards = self._playable()
        return Legal(
            cards,
            need_wish=tuple([card for card in cards if self._needs_wish(card)]),
            can_draw=self._why_no_draw(cards) is None,
            can_pass=self._can_pass(),
        )

    def points(self) -> list[int]:
        """Ruling 11."""
        factor = 2 if self.doubled else 1
        return [
            0 if seat == self.winner else factor * points_of(self.rules, hand)
            for seat, hand in enumerate(self.hands)
        ]

    def _playable(self) -> tuple[Card, ...]:
        if self.drawn:
            return (self.drawn,)
        hand = dict.fromkeys(self.hands[self.turn])
        if self.phase in (Phase.ANSWER_DRAW, Phase.ANSWER_SKIP):  # Ruling 5
            return tuple([card for card in hand if rank_of(card) == rank_of(self.top)])
        return self._fitting(hand)

    def _fitting(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        rules = self.rules
        fits = all_that_fit(self.suit, rank_of(self.top), rules.wish_rank, rules.wish_on_wish)
        return tuple([card for card in cards if card in fits])

    def _needs_wish(self, card: Card) -> bool:
        """Ruling 9: every wish card but a winning one."""
        if rank_of(card) != self.rules.wish_rank:
            return False
        last = len(self.hands[self.turn]) == 1
        return not (last and self.rules.finish_on_wish and self.turn not in self.owes_call)

    def _can_pass(self) -> bool:
        return self.phase in (Phase.DRAWN, Phase.ANSWER_SKIP)

    def _why_no_draw(self, playable: tuple[Card, ...]) -> str | None:
        if self.phase is Phase.DRAWN:
            return "already_drew"
        if self.phase is Phase.ANSWER_SKIP:
            return "answer_or_pass"
        if self.phase is Phase.ANSWER_DRAW or not playable:
            return None
        if self.phase is Phase.AGAIN and any(  # Ruling 3
            suit_of(card) == self.suit or rank_of(card) == rank_of(self.top) for card in playable
        ):
            return "must_follow"
        if self.rules.must_play:  # Ruling 2
            return "must_play"
        if not self.pile and len(self.discards) == 1:  # Ruling 8
            return "nothing_to_draw"
        return None

    def _why_no_play(self, card: Card | None, wish: Suit | None) -> str | None:
        if card is None or card not in self.hands[self.turn]:
            return "not_held"
        if card not in self._playable():
            if self.phase is Phase.DRAWN:
                return "only_drawn_card"
            return "does_not_fit" if self.phase in (Phase.PLAY, Phase.AGAIN) else "only_same_rank"
        if wish is None:
            return "wish_needed" if self._needs_wish(card) else None
        return None if rank_of(card) == self.rules.wish_rank else "no_wish_card"

    def why_not(self, action: Action) -> str | None:
        """The code with which the action would be refused, or None if it is allowed."""
        if self.winner is not None:
            return "round_over"
        if action.seat in self.forfeited:
            return "not_in_round"
        if action.do == "leave":
            return None
        if action.do not in TURN_ACTIONS:
            return None if action.seat in self.owes_call else "no_call_owed"
        if action.seat != self.turn:
            return "not_your_turn"
        if action.do == "play":
            return self._why_no_play(action.card, action.wish)
        if action.do == "draw":
            return self._why_no_draw(self._playable())
        return None if self._can_pass() else "cannot_pass"

    # Doing it

    def apply(self, action: Action) -> list[events.GameEvent]:
        """Carry the action out and return what happened, or raise Refusal."""
        if code := self.why_not(action):
            raise Refusal(code)
        self.actions.append(action)
        known = len(self.history)
        seat = action.seat
        if action.do == "call":
            self._call(seat)
        elif action.do == "leave":
            self._leave(seat)
        elif seat in self.owes_call:  # Ruling 7: the clock, a catch, or the debtor's own move.
            self.owes_call.remove(seat)
            self._take(seat, self.rules.call_penalty, "missed_call")
        if action.do == "play" and action.card:
            self._play(action.card, action.wish, action.call)
        elif action.do == "draw":
            self._draw()
        elif action.do == "pass":
            self._pass()
        return self.history[known:]

    def _play(self, card: Card, wish: Suit | None, call: bool) -> None:
        seat, effect = self.turn, self.rules.effect_of(card)
        hand = self.hands[seat]
        hand.remove(card)
        self.discards.append(card)
        self.wish, self.drawn = wish, None
        self.history.append(_played(seat, card, wish))
        if not hand:
            if effect != "again" and (effect != "wish" or self.rules.finish_on_wish):
                self._win(seat, doubled=effect == "wish")  # Ruling 9: the card has no effect.
                return
            self._take(seat, 1, "last_card")
        elif effect == "again":
            self.phase = Phase.AGAIN
            return
        if len(hand) == 1 and self.rules.call != "off":  # Ruling 6
            self.owes_call.add(seat)
            if call:
                self._call(seat)
        self._hand_over(effect)

    def _hand_over(self, effect: str | None) -> None:
        """End the turn of whoever put down the top card, with that card's effect."""
        rules = self.rules
        if effect == "reverse":
            self.direction = -self.direction
            self.history.append(events.Reversed())
        self._end_turn()
        if effect == "draw":
            self.owed_cards += rules.draw_count
            if rules.stack_draws:
                self.phase = Phase.ANSWER_DRAW
            else:
                self._pay()
        elif effect == "skip":
            if rules.stack_skips:
                self.phase = Phase.ANSWER_SKIP
            else:
                self._skip()
        elif effect == "reverse" and rules.two_player_reverse_skips and self._remaining() == 2:
            self._skip()

    def _draw(self) -> None:
        if self.phase is Phase.ANSWER_DRAW:
            self._pay()
            return
        taken = self._take(self.turn, 1, "turn")
        if self.rules.play_drawn_card and self._fitting(taken):  # Ruling 2
            self.phase, self.drawn = Phase.DRAWN, taken[0]
        else:
            self._end_turn()

    def _pass(self) -> None:
        if self.phase is Phase.ANSWER_SKIP:
            self._skip()
        else:
            self.history.append(events.Passed(self.turn))
            self._end_turn()

    def _pay(self) -> None:
        self._take(self.turn, self.owed_cards, "penalty")
        self.owed_cards, self.phase = 0, Phase.PLAY
        if not self.rules.play_after_penalty:
            self._end_turn()

    def _skip(self) -> None:
        self.history.append(events.Skipped(self.turn))
        self._end_turn()

    def _end_turn(self) -> None:
        self.turn, self.phase, self.drawn = self.after(self.turn), Phase.PLAY, None

    def _call(self, seat: int) -> None:
        self.owes_call.remove(seat)
        self.called.add(seat)
        self.history.append(events.Called(seat))

    def _leave(self, seat: int) -> None:
        """Ruling 10."""
        hand, self.hands[seat] = self.hands[seat], []
        self.forfeited[seat] = points_of(self.rules, hand)
        self._new_pile(self.pile + hand)
        self.owes_call.discard(seat)
        self.called.discard(seat)
        self.history.append(events.Forfeited(seat))
        if self._remaining() == 1:
            self._win(self.after(seat), doubled=False)
        elif seat == self.turn:
            self.owed_cards = 0
            self._end_turn()

    def _remaining(self) -> int:
        return len(self.hands) - len(self.forfeited)

    def _win(self, seat: int, doubled: bool) -> None:
        self.winner, self.doubled = seat, doubled
        self.owes_call.clear()
        self.history.append(events.Won(seat))

    def _take(self, seat: int, count: int, why: str) -> list[Card]:
        """Ruling 8: what the piles cannot cover lapses."""
        taken: list[Card] = []
        while len(taken) < count and (self.pile or len(self.discards) > 1):
            if not self.pile:
                self._new_pile(self.discards[:-1])
                del self.discards[:-1]
                self.history.append(events.Refilled(len(self.pile)))
            taken.append(self.pile.pop())
        self.hands[seat] += taken
        if taken:
            self.called.discard(seat)
        self.history.append(_drew(seat, len(taken), why))
        return taken

    def _new_pile(self, cards: list[Card]) -> None:
        shuffled = self.shuffle(cards)
        self.shuffles.append(tuple(shuffled))
        self.pile = shuffled[::-1]
