"""What must hold in every round, whatever the rules and however many play."""

import copy
import random
from collections import Counter
from dataclasses import astuple, replace

import pytest

from maumau_protocol import events
from maumau_protocol.cards import ALL_CARDS, CARDS
from maumau_protocol.codec import pack
from maumau_protocol.rules.card_table import cards_of
from maumau_protocol.views import CardNote, Legal
from maumau_server.game.record import from_json, record_of, to_json
from maumau_server.game.ruleset import Action
from maumau_server.game.views import hand_view, round_view, set_note
from maumau_server.refusal import Refusal
from tests.support.rounds import advertised, deal, random_action, random_game, with_choices

SIZES = [2, 2, 2, 3, 3, 4, 4, 5, 6, 9] * 6 + [17, 33, 64, 100]


def state(round):
    return {k: v for k, v in vars(copied(round)).items() if k not in ("shuffle", "ruleset")}


def copied(round):
    other = copy.copy(round)
    vars(other).update({k: v.copy() for k, v in vars(round).items() if hasattr(v, "copy")})
    other.hands = [list(hand) for hand in round.hands]
    return other


def steps(seed):
    """Yields a random round before each of its actions, and once more at its end."""
    rng = random.Random(seed)
    round = deal(rng, SIZES[seed], random_game(rng, SIZES[seed]))
    for _ in range(50_000):
        yield round
        if round.winner is not None:
            return
        round.apply(random_action(round, rng))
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
        jumpers = filter(round.can_jump, range(len(round.hands)))
        allowed += [Action(seat, "play", round.top) for seat in jumpers]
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
        other = copied(round)
        hidden = [other.pile, *(hand for s, hand in enumerate(other.hands) if s != seat)]
        cards = [card for pile in hidden for card in pile]
        rng.shuffle(cards)
        for pile in hidden:
            pile[:] = [cards.pop() for _ in pile]
        if other.drawn and seat != other.turn:
            other.drawn = other.hands[other.turn][-1]
        assert pack(round_view(other)) == pack(round_view(round))
        assert hand_view(other, seat) == hand_view(round, seat)


@every_seed
def test_events_name_only_cards_that_were_face_up(seed):
    *_, round = steps(seed)
    named = [value for event in round.history for value in astuple(event) if value in ALL_CARDS]
    covered, dealt = (
        round.history[0].covered,
        len(round.hands) * round.rules.cards_dealt(len(round.hands)),
    )
    assert (*covered, named[0]) == round.deck[dealt:][: len(covered) + 1]
    assert named[1:] == [action.card for action in round.actions if action.card]
    more = [event.more for event in round.history if isinstance(event, events.Played)]
    assert more == [action.more for action in round.actions if action.card]


@every_seed
def test_every_seat_gets_one_place(seed):
    *_, round = steps(seed)
    assert sorted(round.places) == list(range(SIZES[seed]))
    assert round.places[: len(round.out)] == round.out
    assert round.winner == round.places[0] not in round.forfeited


@every_seed
def test_what_fits_is_what_may_be_played(seed):
    for round in sampled(seed):
        hand = hand_view(round, round.turn)
        noted = {card: CardNote(card, hand.why_not) for card in hand.cards}
        noted |= {note.card: note for note in hand.notes}
        assert hand.why_not and set(noted) == set(hand.cards)
        assert tuple(note.card for note in hand.notes if not note.why_not) == hand.legal.cards
        fits = hand.fits
        for note in noted.values():
            matches = fits.anything or note.card[-1] == fits.suit or note.card[:-1] == fits.rank
            if note.why_not not in ("only_drawn_card", "not_on_wish"):
                assert (matches or note.card in cards_of(*fits.also)) == (not note.why_not)


@every_seed
def test_a_note_foretells_the_move_and_changes_nothing(seed):
    rng = random.Random(seed)
    for round in sampled(seed):
        if not (plays := [move for move in advertised(round) if move.card]):
            continue
        play, before = replace(with_choices(round, rng.choice(plays), rng), call=True), state(round)
        note = set_note(round, play.seat, play.cards)
        assert state(round) == before
        after = copied(round)
        after.shuffle = list
        told = after.apply(play)
        assert (note.last in ("wins", "goes_out")) == (play.seat in after.out)
        if after.winner is None:
            assert note.reverse == (after.direction != round.direction)
            assert note.another_turn == (after.turn == play.seat and after.phase == "play")
            assert note.may_answer == (after.debt is not None)
            drawn = sum(e.count for e in told if isinstance(e, events.Drew) and e.why == "penalty")
            at_once = 0 if note.may_answer else note.draws
            assert drawn == at_once + note.previous_draws + note.other_draws


@every_seed
def test_a_shared_note_is_the_one_that_a_trial_gives(seed):
    for round in steps(seed):
        if round.winner is None and len(round.actions) < 150:
            for note in hand_view(round, round.turn).notes:
                assert note.why_not or note == set_note(round, round.turn, [note.card])


@every_seed
def test_a_round_that_hid_its_misfits_replays_without_the_forced_passes(seed):
    """Also where others call, miss or leave between a draw and its pass."""
    rng = random.Random(seed)
    round = deal(rng, SIZES[seed], random_game(rng, SIZES[seed]))
    round.hides_unplayable_draws = True
    while round.winner is None:
        action = random_action(round, rng)
        if round.must_pass():
            assert round.legal() == Legal(can_pass=True)
            if rng.random() < 0.1:
                action = Action(rng.choice([round.turn, round.after(round.turn)]), "leave")
        round.apply(action)
    again = record_of(round, [f"P{n}" for n in range(SIZES[seed])]).deal()
    for action in round.actions:
        again.apply(action)
    assert (again.hands, again.places, again.actions) == (round.hands, round.places, round.actions)
