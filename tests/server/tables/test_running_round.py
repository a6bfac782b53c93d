from dataclasses import replace

import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.requests import Call, Catch, Draw, Join, Leave, Play, Start
from maumau_protocol.rules import Rules
from maumau_server.context import Pace
from maumau_server.game.ruleset import Action
from tests.support.party import Party, some_move
from tests.support.tables import NO_CALLS, THREE, owing, seated


def test_the_least_move_is_a_card_where_one_must_be_played():
    party = Party(Rules(hand_size=2, must_play=True))
    ann, _ = party.guest("Ann"), party.guest("Bo")
    party.deal("KH 7S", "7C 8C")
    party.wait(50)
    assert ann.cards == ["7S"]


def test_a_restart_with_another_bot_level_keeps_the_round():
    party = Party(bots=["casual"])
    ann = party.guest("Ann")
    ann.send(Start())
    party.options = Party(bots=["normal"]).options
    party.restart()
    ann.connect()
    assert (ann.model.round.counts, ann.model.seat_of("Robo").bot) == ((5, 5), "normal")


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


def test_a_second_move_for_one_decision_is_refused_even_when_an_8_gave_the_turn_back():
    party, ann, _ = seated(THREE)
    party.deal("8H KH 10H", "7C 8C 9C")
    decision = ann.model.round.decision
    assert ann.ask(Play(decision, "8H")) is None
    assert ann.model.legal
    assert ann.ask(Play(decision, "KH")) == ann.ask(Draw(decision)) == "stale"
    assert ann.cards == ["10H", "KH"]


def test_chat_presence_and_calls_leave_the_decision_alone():
    party, ann, bo = seated()
    party.deal("KH 9S", "KS 7C")
    ann.play("KH")
    move = some_move(bo.model)
    ann.send(requests.Call())
    ann.send(requests.Say("hi"))
    party.guest("Cy").drop()
    assert bo.ask(move) is None


def test_bots_pause_and_make_their_calls():
    party, ann = seated(names=["Ann"], bots=["casual"])
    party.deal("KH 9S", "7C 8C")
    party.wait(0.9)
    assert not ann.saw(events.Played)
    party.wait(0.2)
    assert ann.model.round.called == (0,)


def test_a_hard_bot_uses_its_thought_but_never_waits_for_one():
    party, ann = seated(THREE, ["Ann"], bots=["hard"])
    party.deal("KH 10H 9S", "7C 8C KC")
    (question,) = party.questions
    party.core.thought(
        question, replace(party.table.running.stand_in_action(), do="draw", card=None)
    )
    party.wait(1)
    assert ann.saw(events.Drew) == [events.Drew(0)]
    party.finish_round()
    assert len(party.questions) > 1


def test_hints_only_where_they_are_allowed():
    party, ann, _ = seated()
    party.deal("KH 7S", "7C 8C")
    assert ann.ask(requests.AskHint()) == "no_hints"
    party, ann, bo = seated(hints=True)
    party.deal("KH 7S", "7C 8C")
    assert (bo.ask(requests.AskHint()), ann.ask(requests.AskHint())) == ("not_your_turn", None)
    assert ann.last(replies.Hint).card == "KH"


def test_with_no_pause_a_hard_bot_moves_as_soon_as_it_has_thought():
    party, ann = seated(THREE, ["Ann"], bots=["hard"], pace=Pace(bot_delay=0))
    party.deal("KH 10H 9S", "7C 8C KC")
    party.wait(0.3)
    assert not ann.saw(events.Played | events.Drew)
    party.core.thought(*party.questions, Action(0, "draw"))
    party.wait(0)
    assert ann.saw(events.Drew) == [events.Drew(0)]


def test_a_move_for_someone_who_left_on_turn_is_stale():
    party, ann, bo, _ = seated(THREE, ("Ann", "Bo", "Cy"))
    party.deal("KH 7S 8S", "KD 8C 9C", "KC 10C AC")
    decision = ann.model.round.decision
    ann.send(Leave())
    assert bo.ask(Draw(decision)) == "stale"


@pytest.mark.parametrize(("rival", "least", "most"), [("bot", 1, 1), ("person", 1.02, 2.5)])
def test_a_drawn_card_that_does_not_fit_is_passed_after_a_moment(rival, least, most):
    party, ann = seated(NO_CALLS, ["Ann"])
    party.guest("Bo") if rival == "person" else party.table.add_bot("Robo", "casual")
    party.deal("7S 8S", "7D 8D", pile="7C 8C")
    party.wait(5)
    ann.draw()
    party.wait(least - 0.01)
    assert ann.was_sent(events.Passed) == []
    party.wait(most - least + 0.02)
    assert ann.was_sent(events.Passed) == [events.Passed(0)]


@pytest.mark.parametrize(("leaver", "decisions"), [(0, 1), (1, 0)])
def test_only_a_leaver_on_turn_ends_the_decision(leaver, decisions):
    party, *guests = seated(names=["Ann", "Bo", "Cy"])
    party.deal("7S 8S", "7D 8D", "7C 8C")
    before = guests[2].model.round.decision
    party.wait(10)
    guests[leaver].send(requests.Leave())
    round = guests[2].model.round
    assert (round.decision - before, round.ms) == (decisions, 45_000 if decisions else 35_000)
