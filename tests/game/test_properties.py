"""What must hold in every round, whatever the rules and however many play."""

import copy
import random
from collections import Counter
from dataclasses import astuple

import pytest

from maumau_protocol.cards import CARDS, SUITS, rank_of
from maumau_protocol.codec import pack
from maumau_server.game.actions import Action
from maumau_server.game.record import from_json, record_of, to_json
from maumau_server.game.views import hand_view, round_view
from maumau_server.refusal import Refusal
from tests.support.rounds import deal, random_rules

SIZES = [2, 2, 2, 3, 3, 4, 4, 5, 6, 9] * 6 + [17, 33, 64, 100]


def state(round):
    return {k: copy.copy(v) for k, v in vars(round).items() if k not in ("shuffle", "hands")} | {
        "hands": [list(hand) for hand in round.hands]
    }


def advertised(round):
    legal, seat = round.legal(), round.turn
    moves = [Action(seat, "draw")] * legal.can_draw + [Action(seat, "pass")] * legal.can_pass
    for card in legal.cards:
        wishes = list(SUITS) if rank_of(card) == round.rules.wish_rank else []
        wishes += [] if card in legal.need_wish else [None]
        moves += [Action(seat, "play", card, wish) for wish in wishes]
    return moves


def next_action(round, rng):
    if round.owes_call and rng.random() < 0.5:
        return Action(rng.choice(sorted(round.owes_call)), rng.choice(["call", "call", "miss"]))
    if rng.random() < 0.004:
        return Action(rng.choice([s for s, hand in enumerate(round.hands) if hand]), "leave")
    moves = advertised(round)
    plays = [move for move in moves if move.do == "play"]
    move = rng.choice(plays if plays and rng.random() < 0.95 else moves)
    return Action(
        move.seat, move.do, move.card, move.wish, move.do == "play" and rng.random() < 0.8
    )


def steps(seed):
    """Yields a random round before each of its actions, and once more at its end."""
    rng = random.Random(seed)
    round = deal(rng, SIZES[seed], random_rules(rng, SIZES[seed]))
    for _ in range(50_000):
        yield round
        if round.winner is not None:
            return
        round.apply(next_action(round, rng))
    pytest.fail("the round does not end")


def sampled(seed):
    """The first steps and then ever fewer, so that long rounds stay quick."""
    for round in steps(seed):
        count = len(round.actions)
        if round.winner is None and (count < 25 or count % (count // 5) == 0):
            yield round


every_seed = pytest.mark.parametrize("seed", range(len(SIZES)))


@every_seed
def test_no_card_is_lost_or_doubled_and_the_record_replays(seed):
    for round in steps(seed):
        cards = [card for pile in (round.pile, round.discards, *round.hands) for card in pile]
        assert Counter(cards) == Counter(round.deck)
    record = from_json(to_json(record_of(round, [f"P{n}" for n in range(SIZES[seed])])))
    again = record.deal()
    for action in record.actions:
        again.apply(action)
    assert state(again) == state(round)


@every_seed
def test_exactly_the_advertised_actions_are_accepted_and_refusals_change_nothing(seed):
    for round in sampled(seed):
        allowed, before = advertised(round), state(round)
        assert allowed
        allowed += [Action(seat, do) for seat in round.owes_call for do in ("call", "miss")]
        for seat in (round.turn, round.after(round.turn)):
            tries = [Action(seat, do) for do in ("draw", "pass", "call", "miss")]
            cards = {*round.hands[seat], *CARDS[seed % 13 :: 13]}
            tries += [Action(seat, "play", card, wish) for card in cards for wish in (None, "H")]
            for action in tries:
                if action in allowed:
                    assert round.why_not(action) is None
                else:
                    with pytest.raises(Refusal):
                        round.apply(action)
        assert state(round) == before


@every_seed
def test_views_stay_the_same_when_the_hidden_cards_change_places(seed):
    rng = random.Random(seed)
    for round in sampled(seed):
        seat = rng.choice([round.turn, round.after(round.turn)])
        other = copy.copy(round)
        other.pile, other.hands = list(round.pile), [list(hand) for hand in round.hands]
        hidden = [other.pile, *(hand for s, hand in enumerate(other.hands) if s != seat)]
        cards = [card for pile in hidden for card in pile]
        rng.shuffle(cards)
        for pile in hidden:
            pile[:] = [cards.pop() for _ in pile]
        if other.drawn and seat != other.turn:
            other.drawn = other.hands[other.turn][-1]
        assert pack(round_view(other)) == pack(round_view(round))
        assert pack(hand_view(other, seat)) == pack(hand_view(round, seat))


@every_seed
def test_events_name_only_cards_that_were_face_up(seed):
    *_, round = steps(seed)
    named = [value for event in round.history for value in astuple(event) if value in CARDS]
    turned_up = round.deck[len(round.hands) * round.rules.hand_size]
    assert named == [turned_up, *(action.card for action in round.actions if action.card)]
