"""One round of Mau-Mau. "Ruling N" refers to docs/rules.md.

Invariants:
- Every card of the deck is in exactly one hand, the draw pile or the discards.
- A seat is in the round exactly as long as it holds cards.
- `apply` either refuses and changes nothing, or carries the action out in full.
- Until there is a winner, the seat on turn has at least one legal action.
- `deck`, `shuffles` and `actions` are enough to play the round again.

A round without `refill` can be over as soon as it is dealt.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import assert_never

from maumau_protocol import events
from maumau_protocol.cards import Card, Rank
from maumau_protocol.codes import DrawReason, Phase, RefusalCode
from maumau_protocol.rules import Rules
from maumau_protocol.rules.card_table import Hands
from maumau_protocol.views import Legal

from ..refusal import Refusal
from .ruleset import MATCHING, TURN_ACTIONS, Action, Debt, Shuffle, ruleset_for

# Ruling 22: a round may take so many actions, and so many more for each seat.
_MOST_ACTIONS, _MOST_PER_SEAT = 600, 100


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
        # A table sets this, so that nobody can tell whether a drawn card fits. Its player is then
        # asked either way, and may have to pass. Such a pass is left out of `actions`.
        self.hides_unplayable_draws = False

        self.pile = list(reversed(deck))  # The top card is last, as in the discards.
        self.hands: list[list[Card]] = [[] for _ in range(players)]
        for dealt in range(players * rules.cards_dealt(players)):
            self.hands[(dealer + 1 + dealt) % players].append(self.pile.pop())
        self.discards = [self.pile.pop()]
        while rules.plain_first_card and self.pile and self.top in self.ruleset.special:
            self.discards.append(self.pile.pop())

        self.turn = dealer
        self.direction = 1
        self.phase: Phase = "play"  # What the seat on turn is deciding.
        self.follow = self.ruleset.first_follow(self.top)
        self.drawn: Card | None = None  # The only card that may be played after this turn's draw.
        self.debt: Debt | None = None
        self.demand: Rank | None = None
        self.waiting: dict[int, int] = {}  # The turns that these seats have yet to sit out.
        self.owes_call: set[int] = set()
        self.called: set[int] = set()
        self.out: tuple[int, ...] = ()
        self.forfeited: dict[int, int] = {}  # Each leaver's seat, and what the hand was worth.
        self.places: tuple[int, ...] = ()  # Every seat, best first, once the round is over.
        self.winner: int | None = None
        self.winning_card: Card | None = None
        self.doubled = False
        self.stopped = False
        self._bound: set[int] = set()  # The seats whose next turn the demand binds.
        self._must_play_drawn = False
        self._empty_draws = 0
        self.yet_to_move = frozenset[int]()  # The seats that have not had a turn.

        self.history: list[events.GameEvent] = [
            events.Dealt(dealer, self.top, tuple(self.discards[:-1]))
        ]
        # What fitted at each play, draw or pass, by the index of its event in `history`.
        self.fitted: dict[int, frozenset[Card]] = {}
        if rules.first_card_acts:
            self._hit_previous((self.top,))
            self._hand_on((self.top,))
        else:
            self._end_turn()
        self.yet_to_move = frozenset(range(players))
        self.fitting = self._what_fits()  # As everyone can see, whoever holds the cards.
        self.most_held = list(map(len, self.hands))
        self._end_if_pile_is_used_up()

    def trial(self) -> "Round":
        """Return a copy to try a move on. It has no history, and draws no random numbers."""
        other = Round.__new__(Round)
        other.__dict__ = self.__dict__.copy()
        other.hands = list(map(list, self.hands))
        other.pile, other.discards = self.pile.copy(), self.discards.copy()
        other.owes_call, other.called = self.owes_call.copy(), self.called.copy()
        other.waiting, other._bound = self.waiting.copy(), self._bound.copy()
        other.forfeited = self.forfeited.copy()
        other.history, other.actions, other.shuffles, other.fitted = [], [], [], {}
        other.shuffle = list
        return other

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

    def is_endless(self) -> bool:
        """Whether whoever runs the round should "stop" it: ruling 22."""
        stuck = self._empty_draws > 0 and self._empty_draws >= self.remaining()
        too_long = len(self.actions) >= _MOST_ACTIONS + _MOST_PER_SEAT * len(self.hands)
        return (stuck or too_long) and self.winner is None and not self.must_pass()

    # What may be done

    def _what_fits(self) -> frozenset[Card]:
        if self.demand:  # Ruling 27
            return self.ruleset.demanded[self.demand]
        matching = self.ruleset.fitting(self.follow, self.discards[-1])
        if not self.debt:
            return matching
        answers = self.ruleset.answers[self.debt.source]  # Ruling 5
        return answers & matching if self.rules.answer_must_match else answers

    def playable(self) -> tuple[Card, ...]:
        """The cards with which the seat on turn may begin a play."""
        held = (self.drawn,) if self.drawn else self.hands[self.turn]
        return tuple(dict.fromkeys(filter(self.fitting.__contains__, held)))

    def legal(self) -> Legal:
        """Everything that the seat on turn may do."""
        ruleset, cards = self.ruleset, self.playable()
        need_wish = tuple([c for c in cards if c in ruleset.wish_cards and self.needs_wish((c,))])
        can_draw, can_pass = self._why_no_draw(cards) is None, self._can_pass()
        if not (self.rules.together or ruleset.demand_cards or ruleset.swap_cards):
            return Legal(cards, need_wish, can_draw, can_pass)
        sets = self._sets(cards)
        in_sets = dict.fromkeys(card for group in sets for card in group)
        last = dict.fromkeys(cards) | in_sets
        may_demand = tuple(card for card in last if card in ruleset.demand_cards)
        return Legal(
            cards,
            need_wish,
            can_draw,
            can_pass,
            sets=sets,
            set_wish=tuple(card for card in in_sets if card in ruleset.wish_cards),
            may_swap=tuple(card for card in last if card in ruleset.swap_cards),
            may_demand=may_demand,
            ranks=tuple(ruleset.demanded) if may_demand else (),
        )

    def _sets(self, playable: tuple[Card, ...]) -> tuple[tuple[Card, ...], ...]:
        """Ruling 23: the groups of held cards from which a set can be made."""
        if not self.rules.together:
            return ()
        kinds, hand = self.ruleset.kinds, self.hands[self.turn]
        wanted = dict.fromkeys(kinds[card] for card in playable)
        groups = (tuple(card for card in hand if kinds[card] == kind) for kind in wanted)
        return tuple(group for group in groups if len(group) > 1)

    def needs_wish(self, cards: Sequence[Card]) -> bool:
        """Whether this play must name a suit.

        Ruling 9: one that ends on a wish card must, unless it is sure to end the round.
        """
        effect, rules, seat = self.effects[cards[-1]], self.rules, self.turn
        wins = effect.wins and len(self.hands[seat]) == len(cards) and not self._move_costs(seat)
        return effect.wish and (not wins or rules.last_call or rules.play_on)

    def _move_costs(self, seat: int) -> bool:
        """Ruling 7: whether the seat's own next move would be charged for a missed call."""
        return seat in self.owes_call and self.rules.call != "catch"

    def is_open_to_jumps(self) -> bool:
        """Ruling 31: whether the top card's twin could be played out of turn. Anyone can tell."""
        if not self.rules.jump_in or self.phase != "play" or self.demand:
            return False
        return self.top not in self.ruleset.special and self.winner is None

    def can_jump(self, seat: int) -> bool:
        may_move = seat != self.turn and seat not in self.waiting
        return self.is_open_to_jumps() and may_move and self.top in self.hands[seat]

    def must_pass(self) -> bool:
        """Whether the seat on turn has drawn and has nothing to play."""
        return self.phase == "drawn" and self.winner is None and not self.playable()

    def _can_pass(self) -> bool:
        if self.phase == "drawn":
            return not self._must_play_drawn
        return self.phase == "answer_skip"

    def _why_no_draw(self, playable: tuple[Card, ...]) -> RefusalCode | None:
        if self.phase == "drawn":
            return "already_drew"
        if self.debt:
            return None if self.debt.cards else "answer_or_pass"
        if not playable:
            return None
        if self.phase == "again" and not MATCHING[self.follow].isdisjoint(playable):
            return "must_follow"  # Ruling 3
        if self.rules.must_play:  # Ruling 2
            return "must_play"
        if not self.pile and len(self.discards) == 1:  # Ruling 8
            return "nothing_to_draw"
        return None

    def why_not_cards(self, cards: Sequence[Card]) -> RefusalCode | None:
        """The code with which the seat on turn would be refused these cards, in this order."""
        hand, kinds = self.hands[self.turn], self.ruleset.kinds
        if not cards or cards[0] not in hand:
            return "not_held"
        if self.drawn and cards[0] != self.drawn:
            return "only_drawn_card"
        if cards[0] not in self.fitting:
            return "only_same_rank" if self.debt else "does_not_fit"
        if len(cards) == 1:
            return None
        if not self.rules.together:
            return "no_sets"
        if Counter(cards) - Counter(hand):
            return "not_held"
        return "not_a_set" if len({kinds[card] for card in cards}) > 1 else None

    def _why_not_choices(self, play: Action, cards: Sequence[Card]) -> RefusalCode | None:
        """The wish, the demand and the swap all belong to the last card."""
        effect, other = self.effects[cards[-1]], play.swap_with
        if play.wish and not effect.wish:
            return "no_wish_card"
        if effect.wish and not play.wish and self.needs_wish(cards):
            return "wish_needed"
        if play.demand and not effect.demand:
            return "no_demand_card"
        if play.demand and play.demand not in self.ruleset.demanded:
            return "bad_demand"
        if other is None:
            return None
        if effect.hands != "swap":
            return "no_swap_card"
        is_in = other < len(self.hands) and self.is_in(other)
        return None if is_in and other != self.turn else "bad_swap"

    def why_not(self, action: Action) -> RefusalCode | None:
        """The code with which the action would be refused, or None if it is allowed."""
        if self.winner is not None:
            return "round_over"
        if not self.hands[action.seat]:
            return "not_in_round"
        if action.do not in TURN_ACTIONS:
            is_call = action.do in ("call", "miss")
            return "no_call_owed" if is_call and action.seat not in self.owes_call else None
        if action.seat != self.turn:
            is_twin = action.do == "play" and action.cards == (self.top,)
            if is_twin and self.can_jump(action.seat):
                return self._why_not_choices(action, action.cards)
            return "not_your_turn"
        if action.do == "play":
            cards = action.cards
            return self.why_not_cards(cards) or self._why_not_choices(action, cards)
        if action.do == "draw":
            return self._why_no_draw(self.playable())
        return None if self._can_pass() else "cannot_pass"

    # Doing it

    def apply(self, action: Action) -> list[events.GameEvent]:
        """Carry the action out and return what happened, or raise Refusal."""
        if code := self.why_not(action):
            raise Refusal(code)
        known, seat, do = len(self.history), action.seat, action.do
        if not (do == "pass" and self.must_pass()):
            self.actions.append(action)
        if do == "miss" or (do in TURN_ACTIONS and self._move_costs(seat)):
            self._take(seat, self.rules.call_penalty, "missed_call")
        if do == "miss" or do in TURN_ACTIONS:
            self.owes_call.discard(seat)
        started = len(self.history)
        match do:
            case "play" if seat != self.turn:
                self.turn, self.fitting = seat, frozenset([self.top])
                self._play(action, jump=True)
            case "play":
                self._play(action)
            case "draw":
                self._draw()
            case "pass":
                self._pass()
            case "call":
                self._call(seat)
            case "miss":
                pass  # It has been charged above.
            case "leave":
                self._leave(seat)
            case "stop":
                self._stop()
            case _:
                assert_never(do)
        if do in TURN_ACTIONS:
            if isinstance(self.history[started], events.Refilled):
                started += 1  # The draw's own event comes after that.
            self.fitted[started] = self.fitting
        self.fitting = self._what_fits()
        self.most_held = list(map(max, self.most_held, map(len, self.hands)))
        self._end_if_pile_is_used_up()
        return self.history[known:]

    def _play(self, play: Action, jump: bool = False) -> None:
        seat, cards, ruleset = self.turn, play.cards, self.ruleset
        hand, effect = self.hands[seat], self.effects[cards[-1]]
        for card in cards:
            hand.remove(card)
        self.discards += cards
        self.follow = ruleset.follow_after(self.follow, cards[-1], play.wish)
        self.drawn, self._empty_draws = None, 0
        cancels = ruleset.cancels(self.debt, cards[0])
        self.history.append(
            events.Played(seat, cards[0], play.wish, cancels, play.more, play.demand, jump)
        )

        needs_cover = effect.again != "no"
        if not hand:
            if not effect.wins:  # Ruling 19
                self._take(seat, 1, "last_card")
                needs_cover = False
            elif ruleset.last_call and not play.call:  # Ruling 20
                self._take(seat, self.rules.call_penalty, "missed_call", last=True)
            else:
                self._go_out(seat)
                needs_cover = False
        if self.winner is not None:  # Ruling 9: the winning play has no effect.
            return
        if needs_cover:
            self.phase, self.debt = "again", None
            return
        if len(hand) == 1 and ruleset.calls and effect.hands == "stay":  # Rulings 6 and 28
            self.owes_call.add(seat)
            if play.call:
                self._call(seat)

        # Ruling 24 gives this order.
        self._hit_previous(cards)
        self._move_hands(effect.hands, play.swap_with)
        if effect.demand:
            self._bound.clear()
        self._hand_on(cards, play.demand)

    def _hit_previous(self, cards: Sequence[Card]) -> None:
        """Apply each card's reverse, and then its draw for whoever is now the previous player."""
        for card in cards:
            effect = self.effects[card]
            if effect.reverse:
                self.direction = -self.direction
                self.history.append(events.Reversed())
            if effect.draw and effect.target == "previous":
                self._take(self.after(self.turn, -1), effect.draw, "penalty")

    def _move_hands(self, how: Hands, swap_with: int | None) -> None:
        """Swap or rotate the hands: ruling 28."""
        seat = self.turn
        match how:
            case "stay":
                return
            case "rotate":
                givers = filter(self.is_in, self.clockwise())
                given_to = {giver: self.after(giver) for giver in givers}
                self.history.append(events.Rotated(self.direction < 0))
            case "swap":
                if not self.is_in(seat):
                    return
                other = self.after(seat) if swap_with is None else swap_with
                given_to = {seat: other, other: seat}
                self.history.append(events.Swapped(seat, other))
            case _:
                assert_never(how)
        held = self.hands.copy()
        for giver, taker in given_to.items():
            self.hands[taker] = held[giver]
        self.owes_call -= given_to.keys()
        self.called -= given_to.keys()

    def _hand_on(self, cards: Sequence[Card], demand: Rank | None = None) -> None:
        """End the turn in which these cards went down, and face the next player with them."""
        seat = self.turn
        self._next_seat()
        if demand:  # Ruling 27
            self.demand, self._bound = demand, set(filter(self.is_in, self.clockwise()))
        debt = self.debt = self.ruleset.debt_after(self.debt, *cards)
        if self.turn in self.waiting:
            self._sit_out()
        elif debt and self.ruleset.answers[debt.source]:
            self.phase = "answer_draw" if debt.cards else "answer_skip"
        elif debt:
            self._pay(debt)
        elif self.rules.two_player_reverse_skips:  # Rulings 4 and 24
            reverses = sum(self.effects[card].reverse for card in cards) % 2
            if reverses and self.remaining() == 2 and self.is_in(seat):
                self._skip(0)
                self._end_turn()

    def _draw(self) -> None:
        if self.debt:
            self._pay(self.debt)
            return
        rules = self.rules
        must_cover = self.phase == "again" and self.effects[self.top].again == "until"
        count = len(self.deck) if must_cover or rules.draw_until_fits else 1
        taken = self._take(self.turn, count, "turn", until=self.fitting)

        # Rulings 2, 3 and 29
        any_card = rules.after_draw == "any" and not must_cover
        self.drawn = taken[-1] if taken and not any_card else None
        is_asked = must_cover or rules.play_drawn_card
        can_play = is_asked and bool(taken or any_card) and bool(self.playable())
        self._must_play_drawn = can_play and (must_cover or rules.after_draw == "must")
        is_stuck = not (taken or can_play or self.demand or self.waiting)  # Rulings 22 and 26
        self._empty_draws = self._empty_draws + 1 if is_stuck else 0
        if can_play or (self.hides_unplayable_draws and is_asked and taken):
            self.phase = "drawn"
        else:
            self._end_turn()

    def _pass(self) -> None:
        if self.debt:
            self._pay(self.debt)
        else:
            self.history.append(events.Passed(self.turn))
            self._end_turn()

    def _pay(self, debt: Debt) -> None:
        self.debt, self.phase = None, "play"
        if debt.cards:
            self._take(self.turn, debt.cards, "penalty")
        if debt.skips:
            self._skip(debt.skips - 1 if self.rules.skips_add else 0)  # Ruling 25
        if self.ruleset.costs_the_turn(debt):
            self._end_turn()

    def _skip(self, waits: int) -> None:
        """The seat on turn loses this turn, and `waits` more."""
        if waits:
            self.waiting[self.turn] = waits
        self.history.append(events.Skipped(self.turn, waits))

    def _sit_out(self) -> None:
        """Ruling 26: move the turn on over everyone who waits."""
        while waits := self.waiting.pop(self.turn, 0):
            if debt := self.debt:
                self.debt, waits = None, waits + debt.skips
                if debt.cards:
                    self._take(self.turn, debt.cards, "penalty")
            self._empty_draws = 0
            self._skip(waits - 1)
            self._next_seat()

    def _next_seat(self) -> None:
        self._release(self.turn)
        self.yet_to_move -= {self.turn}
        self.turn, self.phase, self.drawn = self.after(self.turn), "play", None

    def _end_turn(self) -> None:
        self._next_seat()
        self._sit_out()

    def _release(self, seat: int) -> None:
        """Free this seat from the demand. The demand ends when it binds nobody."""
        self._bound.discard(seat)
        if not self._bound:
            self.demand = None

    def _call(self, seat: int) -> None:
        self.owes_call.remove(seat)
        self.called.add(seat)
        self.history.append(events.Called(seat))

    def _go_out(self, seat: int) -> None:
        """Give the next place to a seat that has played its last card: ruling 21."""
        self.out += (seat,)
        self.winning_card = self.winning_card or self.top
        if self.ruleset.last_call:
            self.history.append(events.Called(seat, last=True))
        if self.rules.play_on:
            self.called.discard(seat)
            self.history.append(events.WentOut(seat, len(self.out)))
        if self.remaining() == 1 or not self.rules.play_on:
            self.doubled = self.effects[self.top].doubles
            self._end()

    def _leave(self, seat: int) -> None:
        """Take a seat out of the round, and shuffle its hand into the pile: ruling 10."""
        hand, self.hands[seat] = self.hands[seat], []
        self.forfeited[seat] = self.ruleset.points(hand)
        self._new_pile(self.pile + hand)
        self.owes_call.discard(seat)
        self.called.discard(seat)
        self.waiting.pop(seat, None)
        self._release(seat)
        self.yet_to_move -= {seat}
        self._empty_draws = 0
        self.history.append(events.Forfeited(seat))
        if self.remaining() == 1:
            self._end()
        elif seat == self.turn:
            self.debt = None
            self._end_turn()

    def _end_if_pile_is_used_up(self) -> None:
        """Stop a round without `refill` once its pile is empty: ruling 30."""
        if not (self.rules.refill or self.pile) and self.winner is None:
            self._stop(empty_pile=True)

    def _stop(self, empty_pile: bool = False) -> None:
        self.stopped = True
        self.history.append(events.Stopped(empty_pile))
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
        self,
        seat: int,
        count: int,
        why: DrawReason,
        until: Collection[Card] = (),
        last: bool = False,
    ) -> list[Card]:
        """Draw `count` cards for the seat, or stop early at one that is in `until`.

        Rulings 8 and 30: cards that the piles cannot supply are forgiven.
        """
        taken: list[Card] = []
        while len(taken) < count and (self.pile or (self.rules.refill and len(self.discards) > 1)):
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
        self.history.append(events.Drew(seat, len(taken), why, last))
        return taken

    def _new_pile(self, cards: list[Card]) -> None:
        shuffled = self.shuffle(cards)
        self.shuffles.append(tuple(shuffled))
        self.pile = shuffled[::-1]
