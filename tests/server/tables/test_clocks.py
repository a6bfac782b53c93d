import math
from types import SimpleNamespace

import pytest

from maumau_protocol import events, requests
from maumau_protocol.requests import Back, Call, Catch, Say, Start
from maumau_protocol.rules import Rules
from maumau_server.context import Clock
from maumau_server.network.dispatcher import WakingClock
from maumau_server.saved_format import SavedSeat
from maumau_server.tables.clocks import STOPPED, Timing, TurnClock
from maumau_server.tables.seating import Seat
from tests.support.party import Party, some_move
from tests.support.tables import DAY, at_a_table, loud_table, owing, play_with, playing_three_cards


def test_the_table_waits_15_seconds_and_then_a_bot_stands_in_until_the_return():
    party, ann, bo = playing_three_cards()
    ann.drop()
    party.wait(14.9)
    assert not bo.model.seat_of("Ann").stand_in
    party.wait(0.2)
    assert bo.model.seat_of("Ann").stand_in
    assert [played.seat for played in bo.saw(events.Played)] == [0]
    ann.connect()
    assert not ann.model.seat.stand_in
    assert ann.saw(events.Played) == bo.saw(events.Played)


def test_a_turn_that_runs_out_gets_the_least_move_and_a_late_move_the_reason():
    party, ann, bo = playing_three_cards()
    assert ann.model.round.ms == 45_000
    late = some_move(ann.model)
    party.wait(45)
    assert (ann.cards, bo.was_sent(events.Passed)) == (["7H", "JC", "KH", "QH"], [events.Passed(0)])
    assert ann.ask(late) == "timed_out"


def test_after_two_timeouts_in_a_row_a_bot_stands_in_until_a_key():
    party, ann, bo = playing_three_cards()
    party.wait(45)
    bo.draw()
    party.wait(3)
    assert not ann.model.seat.stand_in
    party.wait(45)
    assert (ann.model.seat.stand_in, bo.model.is_host) == (True, True)
    ann.send(Back())
    assert (ann.model.seat.stand_in, ann.model.is_host) == (False, True)


def test_a_link_that_comes_and_goes_cannot_hold_up_the_table():
    party, ann, bo = playing_three_cards()
    for _ in range(4):
        party.wait(10)
        ann.drop()
        party.wait(10)
        ann.connect()
    assert bo.model.legal


def test_a_reconnect_is_no_key():
    party, ann, bo = playing_three_cards()
    party.wait(45)
    bo.draw()
    party.wait(3)
    party.wait(45)
    ann.drop()
    assert ann.connect().model.seat.stand_in


def test_no_turn_limit():
    party, ann, _ = playing_three_cards(turn_seconds=0)
    party.wait(DAY)
    assert (ann.model.round.ms, len(ann.cards)) == (None, 3)


def test_after_a_restart_the_first_one_back_does_not_time_the_others_out():
    party, _ann, bo = playing_three_cards()
    party.wait(44)
    party.restart()
    party.wait(3600)
    bo.connect()
    party.wait(14)
    assert (bo.model.round.turn, bo.model.seat_of("Ann").stand_in) == (0, False)


def test_the_clock_stands_still_through_sleep():
    clock = WakingClock(iter([0, 1, 2, 7200, 7201]).__next__)
    assert [clock() for _ in range(4)] == [1, 2, 2, 3]


def test_only_timeouts_in_a_row_bring_a_stand_in():
    party = Party(Rules(hand_size=12), turn_seconds=10)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Start())
    for _ in range(3):
        party.play_until(lambda: ann.model.legal)
        party.wait(10)
        ann.send(Say("sorry"))
    changes = [p.change for p in bo.saw(events.Presence) if p.name == "Ann"]
    assert changes.count("timed_out") == 3 and "stand_in" not in changes


def test_the_clock_charges_after_three_seconds_and_only_once():
    party, ann, *_ = owing("timed")
    party.wait(2.9)
    assert len(ann.cards) == 1
    party.wait(0.1)
    assert len(ann.cards) == 6
    party.wait(60)
    assert (len(ann.cards), ann.ask(Call())) == (6, "no_call_owed")


def test_a_call_in_time_settles_it():
    party, ann, bo, _ = owing("timed")
    party.wait(2.9)
    ann.send(Call())
    party.wait(60)
    assert (len(ann.cards), bo.model.round.called) == (1, (0,))


@pytest.mark.parametrize("call", ["timed", "catch"])
def test_nobody_is_charged_while_offline_even_before_it_is_noticed(call):
    party, ann, bo, _ = owing(call)
    ann.deaf = True
    party.wait(4)
    bo.send(Catch())
    ann.drop()
    party.wait(10)
    assert bo.ask(Catch()) == "nobody_to_catch"
    ann.connect()
    party.wait(2.9)
    assert (len(ann.cards), ann.ask(Call())) == (1, None)


def test_the_grace_time_starts_again_on_return():
    party, ann, *_ = owing("timed")
    ann.drop()
    party.wait(10)
    ann.connect()
    party.wait(3)
    assert len(ann.cards) == 6


def test_a_call_made_offline_counts_on_return():
    party, ann, *_ = owing("timed")
    ann.drop()
    ann.send(Call())
    ann.connect()
    party.wait(10)
    assert (len(ann.cards), ann.model.round.called) == (1, (0,))


@pytest.mark.parametrize(("call", "cards", "catchable"), [("timed", 6, ()), ("catch", 1, (0,))])
def test_with_no_grace_the_call_must_come_with_the_card(call, cards, catchable):
    party, ann, bo = at_a_table("Ann Bo", call=call)
    ann.send(requests.Adjust(call_seconds=0))
    party.deal("KH 7S", "KS 8C")
    ann.play("KH")
    assert (len(ann.cards), bo.model.round.catchable) == (cards, catchable)


def test_a_learner_gets_hints_and_time_and_everyone_sees_it():
    party, ann, bo = at_a_table("Ann Bo", call="timed")
    assert bo.ask(requests.ManageTable("learning", "Bo")) == "not_host"
    ann.send(requests.ManageTable("learning", "Ann"))
    party.deal("KH 7S", "KS 8C")
    assert (bo.model.seat_of("Ann").learning, ann.model.round.ms) == (True, 135_000)
    assert (ann.ask(requests.AskHint()), bo.ask(requests.AskHint())) == (None, "no_hints")
    ann.play("KH")
    party.wait(8)
    assert ann.ask(requests.Call()) is None


def test_a_call_that_a_swap_has_ended_is_not_charged():
    party, ann, bo = loud_table("KH KS KC 9S", "10C 7D 8D QD")
    play_with(ann, "KH", more=("KS", "KC"))
    play_with(bo, "10C", swap_with=0)
    party.wait(10)
    assert (ann.cards, bo.cards) == (["7D", "8D", "QD"], ["9S"])


def test_a_time_out_costs_one_turn_although_the_rival_waits():
    party, ann, _ = loud_table("8H 8S 8C 7D", "9D 10D KD QD", pile="9S AH")
    play_with(ann, "8H", more=("8S", "8C"), call=True)
    party.wait(46)
    assert (ann.cards, ann.model.round.waiting) == (["7D", "9S"], (0, 1))


def persons_seat(online=True, since=0, learning=False):
    person = SimpleNamespace(connection=object() if online else None)
    return Seat(SavedSeat("Ann", learning=learning), person, since=since)


@pytest.mark.parametrize(
    ("seat", "limit", "ends"),
    [
        (persons_seat(), 45, 145),
        (persons_seat(), 0, math.inf),
        (persons_seat(learning=True), 45, 235),
        (persons_seat(online=False), 45, 115),
        (persons_seat(online=False, since=140), 45, 155),
        (persons_seat(since=110), 45, 145),
        (persons_seat(since=140), 45, 155),
        (persons_seat(since=104), 5, 109),
        (persons_seat(since=170), 45, 175),
    ],
)
def test_when_a_turn_that_began_at_100_ends(seat, limit, ends):
    assert Timing(limit, 1, False).persons_turn_ends(seat, 100) == ends


@pytest.mark.parametrize(("pause", "thought"), [(0.5, 2), (0.6, 0.6), (3, 3)])
def test_a_hard_bot_thinks_for_its_pause_unless_that_is_too_short(pause, thought):
    assert Timing(45, pause, False).time_to_think() == thought


def test_a_person_goes_on_where_the_clock_stopped():
    clock, timing = Clock(100), Timing(45, 1, False)
    turn = TurnClock(clock, persons_seat(), used=5)
    assert (turn.ends, turn.ms_left(), turn.used()) == (math.inf, None, 5)
    turn.set_timing(timing)
    clock.set(110)
    assert (turn.ms_left(), turn.used()) == (30_000, 15)
    turn.set_timing(STOPPED)
    clock.set(500)
    turn.set_timing(timing)
    assert turn.ends == 530
    clock.set(531)
    assert turn.ms_left() == 0
    turn.set_timing(STOPPED)
    turn.restart()
    assert turn.used() == 0


def test_a_bot_takes_its_whole_pause_again_and_forgets_its_thought():
    clock, timing, bot = Clock(100), Timing(45, 1, False), Seat(SavedSeat("Robo", bot="hard"))
    turn = TurnClock(clock, bot, used=0.5)
    turn.set_timing(timing)
    assert (turn.ends, turn.ms_left()) == (101, None)
    turn.wait_for_thought(9)
    assert turn.ends == 109
    turn.begin_turn(bot)
    assert turn.ends == 101
    turn.wait_for_thought(9)
    turn.set_timing(STOPPED)
    turn.set_timing(timing)
    assert turn.ends == 101
