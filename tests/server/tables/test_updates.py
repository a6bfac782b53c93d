import random
from dataclasses import replace

import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.cards import ALL_CARDS, CARDS
from maumau_protocol.codec import pack, unpack
from maumau_protocol.requests import Join, Start
from maumau_protocol.rules import PRESETS, Rules
from tests.support.party import Party, some_move
from tests.support.rounds import random_game
from tests.support.tables import NO_CALLS, loud_table, play_with, seated, win


@pytest.mark.parametrize("drawn", ["KH", "7C"])
def test_the_others_cannot_tell_whether_a_drawn_card_fits(drawn):
    def heard_by_bo(drawn):
        party = Party(NO_CALLS)
        ann, bo = party.guest("Ann"), party.guest("Bo")
        party.deal("7S 8S", "10S QS", pile=drawn)
        bo.heard.clear()
        ann.draw()
        if ann.model.legal.cards:
            ann.send(requests.Pass(ann.model.round.decision))
        party.play_until(lambda: bo.model.legal)
        return [(update.events, update.round.phase, update.round.turn) for update in bo.heard]

    assert heard_by_bo(drawn) == [((events.Drew(0),), "drawn", 0), ((events.Passed(0),), "play", 1)]


def test_the_hand_on_turn_has_notes_on_its_cards():
    party = Party(Rules(hand_size=2))
    ann, _ = party.guest("Ann"), party.guest("Bo")
    party.deal("KH 7C", "KS 8C")
    assert [ann.model.note_on(card).why_not for card in ("KH", "7C")] == [None, "no_match"]


def strings_in(plain):
    if isinstance(plain, dict):
        plain = list(plain.values())
    return {s for item in plain for s in strings_in(item)} if isinstance(plain, list) else {plain}


@pytest.mark.parametrize("seed", range(5))
def test_no_frame_holds_a_secret(seed):
    party, ann, bo = seated(Rules(), seed=seed, bots=["random"])
    watcher, wall = party.guest("Wes", Join(watch=True)), party.guest("Wall", None)
    wall.send(requests.WatchWall())
    ann.send(Start())
    round, face_up = party.table.running.round, set()
    while round.winner is None:
        face_up |= set(round.discards)
        for guest, own in ((ann, round.hands[1]), (watcher, []), (wall, [])):
            sent = strings_in([unpack(pack(message)) for message in guest.heard])
            assert sent & set(CARDS) <= face_up | set(own)
            assert not sent & {ann.token, bo.token, ann.person.token_hash, bo.person.token_hash}
            guest.heard.clear()
        assert ann.ask(requests.AskReplay(1)) == "no_such_round"
        ann.drop()
        ann.connect()
        watcher.drop()
        watcher.connect()
        watcher.draw()
        mover = next((guest for guest in (ann, bo) if guest.model.legal), None)
        mover.send(some_move(mover.model)) if mover else party.wait(1)
    assert watcher.model.table.result.hands == tuple(map(tuple, round.hands))


def test_a_first_join_gets_the_past_of_the_latest_round_only():
    party, ann, _ = seated()
    for _ in range(2):
        ann.send(Start())
        party.finish_round()
    assert [began.number for began in party.guest("Cy").saw(events.RoundBegan)] == [2]


def test_the_table_is_sent_only_when_it_has_changed():
    _party, ann, bo = seated()
    ann.send(requests.Say("hello"))
    assert bo.last(replies.Update).table is None


def test_all_cards_drawn_in_one_update_are_marked():
    party, ann, bo = seated(Rules(hand_size=2, call="catch_or_move"))
    party.deal("KH 7S", "KD 8C", pile="9S 10S AS QS KS 9C")
    ann.play("KH")
    bo.play("KD", call=True)
    ann.draw()  # The penalty for the missed call, and then the draw.
    assert ann.model.hand.drawn == ("9S", "10S", "AS", "QS", "KS", "9C")


@pytest.mark.parametrize("seed", range(3))
def test_everyone_always_sees_their_true_hand_and_the_last_discards(seed):
    party, *guests = seated(Rules(stack_draws=True), ("Ann", "Bo", "Cy"), seed=seed)
    guests[0].send(Start())
    round, rng = party.table.running.round, random.Random(seed)
    while round.winner is None:
        for number, guest in enumerate(guests):
            hand = guest.model.hand
            assert list(hand.cards) == round.hands[number]
            assert hand.owes_call == (number in round.owes_call)
            assert (hand.legal is not None) == (number == round.turn)
            assert [*guest.model.round.discards, guest.model.round.top] == round.discards[-4:]
        mover = guests[round.turn]
        mover.send(some_move(mover.model, rng, call=rng.random() < 0.5))


def test_an_owed_call_and_a_penalty_show_in_a_hand_that_is_not_on_turn():
    party, ann, bo, _ = seated(names=("Ann", "Bo", "Cy"))
    party.deal("KH 7S", "KD 8C", "KC 9C")
    ann.play("KH")
    bo.play("KD", call=True)
    assert ann.model.hand.owes_call
    party.wait(4)
    ann.send(requests.Say("oh"))
    assert (len(ann.cards), ann.model.hand.owes_call) == (6, False)


def test_a_crowd_that_drops_at_once_is_one_update():
    party = Party()
    ann, *others = (party.guest(f"P{n}") for n in range(40))
    ann.heard.clear()
    for guest in others:
        party.core.dropped(guest.person, party.now)
    party.flush()
    (update,) = ann.heard
    assert [event.change for event in update.events] == ["dropped"] * 39


def test_a_demand_and_a_swap_arrive():
    _, ann, bo, cy = loud_table("KH KS 9S 10H", "9D 7D 8D QD", "9C 7C 8C QC")
    assert play_with(ann, "10H", swap_with=9) == "bad_swap"
    play_with(ann, "KH", more=("KS",), demand="9")
    assert cy.model.round.demand == "9"
    bo.play("9D")
    cy.play("9C")
    assert ann.model.legal.cards == ("9S",)


def cards_in(plain):
    if isinstance(plain, dict | list):
        parts = plain.values() if isinstance(plain, dict) else plain
        return {card for part in parts for card in cards_in(part)}
    return {plain} & set(ALL_CARDS)


@pytest.mark.parametrize("seed", range(12))
def test_no_frame_shows_a_hand_to_anyone_but_its_present_holder(seed):
    rng = random.Random(seed)
    rules = PRESETS["party"] if seed < 3 else random_game(rng, 3)
    party = Party(rules, seed=seed)
    guests = [party.guest(name) for name in ("Ann", "Bo", "Cy")]
    guests.append(party.guest("Di", requests.Join(watch=True)))
    guests[0].send(requests.Start())
    face_up = set()
    while (running := party.table.running) and len(running.round.actions) < 80:
        round = running.round
        face_up |= {round.history[0].top, *round.history[0].covered}
        face_up |= {card for action in round.actions for card in action.cards}
        for seat, guest in enumerate(guests):
            update = guest.last(replies.Update)
            assert cards_in(unpack(pack({"public": [update.events, update.round]}))) <= face_up
            held = tuple(round.hands[seat]) if seat < 3 else ()
            assert (update.hand.cards if update.hand else ()) == held
            own = replace(update.hand, fits=None) if update.hand else None
            assert cards_in(unpack(pack({"hand": own}))) <= set(held)
        mover = guests[round.turn]
        mover.send(some_move(mover.model, rng))
    assert seed >= 3 or guests[3].saw(events.Swapped | events.Rotated)


def test_the_rounds_number_the_sheet_and_the_places():
    party, ann, _ = seated(NO_CALLS)

    def shown():
        table = ann.model.table
        return table.round, len(table.sheet), [seat.place for seat in table.seats], table.paused

    assert shown() == (0, 0, [0, 0], False)
    win(party, ann, "AH KH", "7S 8S")
    assert shown() == (1, 1, [1, 2], False)
    ann.send(requests.Start())
    assert shown() == (2, 0, [1, 2], False)


def test_a_removed_person_has_a_stand_in_and_a_removed_bot_needs_none():
    _, ann, _ = seated(bots=["casual"])
    ann.send(requests.Start())
    for name in ("Robo", "Bo"):
        ann.send(requests.Remove(name))
    seats = [(seat.removed, seat.stand_in) for seat in ann.model.table.seats]
    assert seats == [(True, False), (False, False), (True, True)]
    assert ann.model.table.removed == ("Bo",)
