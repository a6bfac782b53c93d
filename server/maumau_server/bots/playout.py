"""A quick, rough model of the rules, for the rounds that `hard` imagines.

`hard` plays thousands of these per move, which the real `Round` is too slow for. The model knows
single cards that draw, skip, reverse, wish or need covering, and ignores any other rule. That can
make a guess worse but never a move illegal, since the options come from the real round.

For speed a hand is one integer, with a few bits that count each kind of card. One card is then
its *unit*, the lowest of its bits, and a set of cards is a *mask* to `&` a hand with.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from maumau_protocol.cards import JOKER, Card, Suit
from maumau_protocol.rules import Rules
from maumau_protocol.views import RoundView

from ..game.ruleset import ANYTHING, MATCHING, Debt, Follow, full_deck, ruleset_for

MAX_MOVES = 500
_MOST_REMEMBERED = 100_000


class Deal(NamedTuple):
    """A guess at the hidden cards. The piles hold units, with the top card last."""

    hands: Sequence[int]
    pile: Sequence[int]
    discards: Sequence[int]
    lacked: Mapping[int, str]  # As from `suits_lacked`.
    luck: int = 0  # Seeds the choices of the seats that are not `thinkers`.


class Players(NamedTuple):
    """The `thinkers` ask `choose`. The other seats play any card that fits, a wish card last.

    `choose` gets the playable cards, the hand, whether it may draw or pass, and the next
    player's card count and lacked suit. It returns a unit, or 0 to draw or pass.
    A debt is always answered.
    """

    thinkers: Collection[int]
    choose: Callable[[int, int, bool, int, str], int]
    wish: Callable[[int, str], Suit]


def follow_in(view: RoundView) -> Follow:
    return ANYTHING if view.free else view.wish or view.follow or view.top


class Playout:
    def __init__(self, rules: Rules, seats: int) -> None:
        self.ruleset = ruleset = ruleset_for(rules)
        self.deck = Counter(full_deck(rules, seats))
        self.unit: dict[Card, int] = {}
        self._bits: dict[Card, int] = {}
        used = 0
        for card, copies in self.deck.items():
            self.unit[card] = 1 << used
            self._bits[card] = (2 ** copies.bit_length() - 1) << used
            used += copies.bit_length()
        self.card = {unit: card for card, unit in self.unit.items()}
        self._owner = [card for card, n in self.deck.items() for _ in range(n.bit_length())]
        self._not_wishes = ~self.mask(ruleset.wish_cards)
        self._answers = {card: self.mask(ruleset.answers[card]) for card in self.deck}
        self._matching = {follow: self.mask(cards) for follow, cards in MATCHING.items()}
        self._fitting: dict[tuple[Follow, Card], int] = {}
        self._units: dict[int, tuple[int, ...]] = {}
        # For each unit: the card, its effect, and what fits on it if it does nothing else.
        self._played = {
            unit: (card, ruleset.effects[card], self._fitting_if_plain(card))
            for card, unit in self.unit.items()
        }

    def _fitting_if_plain(self, card: Card) -> int:
        is_plain = card != JOKER and not self.ruleset.effects[card].is_special
        return self.fitting(card, card) if is_plain else 0

    def mask(self, cards: Iterable[Card]) -> int:
        return sum(self._bits.get(card, 0) for card in cards)

    def hand(self, cards: Iterable[Card]) -> int:
        return sum(self.unit[card] for card in cards)

    def cards(self, hand: int) -> list[Card]:
        cards = []
        while hand:
            cards.append(card := self._owner[hand.bit_length() - 1])
            hand -= self.unit[card]
        return cards

    def fitting(self, follow: Follow, top: Card) -> int:
        if (mask := self._fitting.get((follow, top))) is None:
            mask = self._fitting[follow, top] = self.mask(self.ruleset.fitting(follow, top))
        return mask

    def _units_of(self, hand: int) -> tuple[int, ...]:
        """List and cache the unit of each different card in a hand."""
        if len(self._units) > _MOST_REMEMBERED:
            self._units.clear()
        units = self._units[hand] = tuple({self.unit[card]: 0 for card in self.cards(hand)})
        return units

    def next_out(
        self,
        view: RoundView,
        deal: Deal,
        first: tuple[Card | None, Suit | None],
        players: Players,
        shuffle: Callable[[list[int]], None],
    ) -> tuple[int | None, int]:
        """Plays on from `view` with the move `first`, until somebody goes out.

        Returns that seat, or None if it takes too long, and the number of moves.
        """
        # One flat loop over local names: this is where the search spends its time.
        ruleset, rules = self.ruleset, self.ruleset.rules
        played, known_units, not_wishes = self._played, self._units, self._not_wishes
        thinkers, choose, wish = players
        seats = [seat for seat, count in enumerate(view.counts) if count]
        hands, counts = [deal.hands[s] for s in seats], [view.counts[s] for s in seats]
        pile, discards, luck = list(deal.pile), list(deal.discards), deal.luck
        lacked = [deal.lacked.get(seat, "") for seat in seats]
        size, turn, step = len(seats), seats.index(view.turn), -1 if view.reversed else 1
        follow = follow_in(view)
        fitting = self.fitting(follow, view.top)
        debt = Debt(view.source, view.owed) if view.source else None
        cover = ruleset.effects[view.top].again if view.phase == "again" else "no"
        has_drawn = view.phase == "drawn"
        unit, wished = self.unit[first[0]] if first[0] else 0, first[1]

        def take(taker: int, count: int, until: int = 0) -> int:
            """Draw `count` cards (-1: no limit), stopping at one in the mask `until`.

            Returns the last unit drawn, or 0.
            """
            taken = 0
            while count and not taken & until:
                if not pile:
                    if len(discards) == 1:
                        break
                    pile.extend(discards[:-1])
                    del discards[:-1]
                    shuffle(pile)
                taken = pile.pop()
                hands[taker] += taken
                counts[taker] += 1
                lacked[taker] = ""
                count -= 1
            return taken

        for moves in range(MAX_MOVES):
            drawn, advance, must_play = 0, 1, False
            if unit:
                hands[turn] -= unit
                counts[turn] -= 1
                discards.append(unit)
                card, effect, fitting = played[unit]
                cover = effect.again
                if not counts[turn]:
                    if effect.wins:
                        return seats[turn], moves + 1
                    take(turn, 1)
                    cover = "no"
                if fitting and not debt:
                    follow = card
                else:
                    if effect.wish and not wished:
                        wished = wish(hands[turn], lacked[(turn + step) % size])
                    follow = ruleset.follow_after(follow, card, wished)
                    fitting, debt = self.fitting(follow, card), ruleset.debt_after(debt, card)
                    if effect.reverse:
                        step = -step
                        if size == 2 and not debt and rules.two_player_reverse_skips:
                            advance = 2
                    if effect.draw and effect.target == "previous":
                        take((turn - step) % size, effect.draw)
                    if debt and not self._answers[debt.source]:
                        take((turn + step) % size, debt.cards)
                        advance, debt = 2 if ruleset.costs_the_turn(debt) else 1, None
                    if cover != "no":
                        advance = 0
                    wished = None
            elif debt:
                take(turn, debt.cards)
                advance, debt = 1 if ruleset.costs_the_turn(debt) else 0, None
            elif not has_drawn:
                must_play = cover == "until"
                drawn = take(turn, -1 if must_play or rules.draw_until_fits else 1, fitting)
                lacked[turn] = follow[-1:]
                cover = "no"
                if drawn & fitting and (must_play or rules.play_drawn_card):
                    advance = 0
                else:
                    drawn = 0
            turn = (turn + step * advance) % size
            hand, has_drawn = hands[turn], drawn != 0

            playable = drawn or hand & (self._answers[debt.source] if debt else fitting)
            if not playable:
                unit = 0
            elif seats[turn] not in thinkers:
                playable = playable & not_wishes or playable
                units = known_units.get(playable) or self._units_of(playable)
                # A cheap hash picks the card, so the same hand in the same deal plays alike.
                unit = units[(hand + luck) % 65521 * luck % 65537 % len(units)]
            else:
                if not drawn:
                    follows = cover != "no" and playable & self._matching[follow] > 0
                    is_dry = not pile and len(discards) == 1
                    must_play = debt is not None or follows or is_dry or rules.must_play
                rival = (turn + step) % size
                unit = choose(playable, hand, not must_play, counts[rival], lacked[rival])
        return None, MAX_MOVES
