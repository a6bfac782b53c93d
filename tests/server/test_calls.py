import pytest

from maumau_protocol import events
from maumau_protocol.requests import Call, Catch, Join
from maumau_protocol.rules import Rules
from tests.support.party import Party


def owing(call, bots=()):
    """Ann has just gone down to one card without a word."""
    party = Party(Rules(hand_size=2, call=call), turn_seconds=0)
    guests = [party.guest(name) for name in ("Ann", "Bo", "Cy")]
    for level in bots:
        party.table.add_bot("Robo", level)
    party.deal("KH 9S", "7C 8C", "7D 8D", *["10C 10D"] * len(bots))
    guests[0].play("KH")
    return party, *guests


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


def test_a_stand_in_calls_before_it_moves():
    party, ann, bo, _cy = owing("catch")
    ann.drop()
    party.play_until(lambda: party.table.running.round.turn == 0)
    party.wait(16)
    assert events.Called(0) in bo.saw(events.Called)
    assert not [drew for drew in bo.saw(events.Drew) if drew.why == "missed_call"]


def test_no_hail_of_catches_beats_a_call_in_time():
    party, ann, bo, _ = owing("catch")
    for _ in range(29):
        party.wait(0.1)
        assert bo.ask(Catch()) == "nobody_to_catch"
    ann.send(Call())
    party.wait(5)
    assert (bo.ask(Catch()), len(ann.cards)) == ("nobody_to_catch", 1)


def test_two_true_catches_charge_once():
    party, ann, bo, cy = owing("catch")
    party.wait(60)
    assert (len(ann.cards), bo.model.round.catchable) == (1, (0,))
    assert ann.ask(Catch()) == "nobody_to_catch"
    assert party.guest("Wes", Join(watch=True)).ask(Catch()) == "not_in_round"
    party.waiting += [(bo, Catch()), (cy, Catch())]
    party.flush()
    assert (len(ann.cards), ann.saw(events.Caught)) == (6, [events.Caught("Ann", "Bo")])


def test_bots_catch_too_but_let_people_go_first():
    party, ann, *_ = owing("catch", bots=["casual"])
    party.wait(4.9)
    assert len(ann.cards) == 1
    party.wait(0.1)
    assert ann.saw(events.Caught) == [events.Caught("Ann", "Robo")]
