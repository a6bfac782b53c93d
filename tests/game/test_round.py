import random
from dataclasses import replace

import pytest

from maumau_protocol import events
from maumau_protocol.cards import ranks_in
from maumau_protocol.rules import PRESETS, Rules
from maumau_server.bots import search
from maumau_server.commands.simulate import play_round
from maumau_server.game import scoring
from maumau_server.game.record import from_json, record_of, to_json
from maumau_server.game.ruleset import Action
from maumau_server.game.views import result_view
from tests.support.cases import action_of, after, played
from tests.support.rounds import deal

# Every card makes its player's neighbour draw ten, and only one can win.
ENDLESS = replace(
    PRESETS["blank"],
    hand_size=12,
    cards={rank: {"draw": 10, "wins": False} for rank in ranks_in(32)} | {"7C": {"wins": True}},
)


@pytest.mark.parametrize("bots", [["random", "casual"], ["hard", "normal"]])
def test_a_round_without_an_end_is_stopped(bots, monkeypatch):
    monkeypatch.setattr(search, "EFFORT", 1)
    assert play_round(ENDLESS, bots, seed=1, number=0)[1]


def test_a_round_is_endless_once_nobody_can_play_or_draw():
    round = deal(random.Random(1), 2)
    round.hands, round.pile, round.discards, round.follow = [["9C"], ["8C"]], [], ["JC"], "H"
    for is_endless in (False, True):
        round.apply(Action(round.turn, "draw"))
        assert round.is_endless() == is_endless


def test_a_stopped_round_goes_to_the_fewest_cards_then_points():
    round = played(
        {"hands": "KH KC | 9S AS | 9C 8C", "top": "9H", "moves": "Ann draw"} | {"pile": "7D"}
    )
    assert round.apply(Action(0, "stop")) == [events.Stopped(), events.Won(2)]
    assert (round.places, scoring.points(round)) == ((2, 1, 0), [27, 20, 0])
    assert result_view(round, 1).stopped
    line = to_json(record_of(round, "ABC"))
    assert from_json(line).actions[-1].do == "stop"


def test_the_end_of_the_round_cancels_owed_calls():
    assert not after("KH 9S | AH 10H", "Ann KH, Bo AH, Bo 10H").owes_call


def test_the_last_to_leave_is_placed_before_earlier_leavers():
    round = after("KH 9S | KS 10C | KD 10D", "Ann leave, Bo leave", play_on=True)
    assert round.places == (2, 1, 0)


def test_going_out_on_a_reverse_skips_neither_of_the_two_who_are_left():
    rules = {"play_on": True, "two_player_reverse_skips": True}
    assert after("AH QH | KS 10C | KD 10D", "Ann AH, Ann QH", **rules).turn == 2


def test_a_card_between_two_empty_draws_keeps_the_round_going():
    round = after("KS KC | JC 8D", "", cards={"J": {"draw": 1}})
    round.pile.clear()
    for move in ("Ann draw", "Bo JC wishes D!", "Ann draw"):
        round.apply(action_of(move))
    assert not round.is_endless()


def test_without_refill_a_deal_that_leaves_no_pile_is_over_at_once():
    round = deal(random.Random(1), 5, Rules(pack=36, hand_size=7, decks=1, refill=False))
    assert round.history[1:] == [events.Stopped(empty_pile=True), events.Won(round.winner)]


def test_two_players_get_their_own_hand_size():
    rules = Rules(hand_size_for_two=12)
    sizes = [len(deal(random.Random(1), players, rules).hands[0]) for players in (2, 3)]
    assert sizes == [12, 5]


def test_a_round_is_not_stuck_while_a_demand_binds():
    round = after("KH 7S 8S | 7C 8C 7D", "Ann KH demands 9", cards={"K": {"demand": True}})
    round.pile, round.discards = [], ["KH"]
    for is_endless in (False, False, False, True):
        round.apply(Action(round.turn, "draw"))
        assert round.is_endless() == is_endless


def test_what_each_move_tells():
    round = after("QH 8S JC 9S | 8D 7D 9D 10D | 8H KC 9C 10C", "", pile="10H 7C")
    for move, told in [
        ("Ann QH", [events.Played(0, "QH"), events.Reversed()]),
        ("Cy 8H", [events.Played(2, "8H"), events.Skipped(1)]),
        ("Ann draw", [events.Drew(0)]),
        ("Ann pass", [events.Passed(0)]),
        ("Bo leave", [events.Forfeited(1)]),
        ("Cy stop", [events.Stopped(), events.Won(2)]),
    ]:
        assert round.apply(action_of(move)) == told


def test_calls_and_places_are_told():
    round = after("KH KS | KC 7D | KD 7C", "", play_on=True, last_call=True)
    assert round.apply(action_of("Ann KH!")) == [events.Played(0, "KH"), events.Called(0)]
    for move in ("Bo KC!", "Cy KD!"):
        round.apply(action_of(move))
    assert round.called == {0, 1, 2}
    assert round.apply(action_of("Ann KS!"))[1:] == [
        events.Called(0, last=True),
        events.WentOut(0, 1),
    ]
    assert round.called == {1, 2}
    round.apply(action_of("Cy leave"))
    assert round.called == {1}


@pytest.mark.parametrize(
    ("card", "told"),
    [
        ({"hands": "swap"}, events.Swapped(1, 2)),
        ({"hands": "rotate"}, events.Rotated(False)),
        ({"hands": "rotate", "reverse": True}, events.Rotated(True)),
    ],
)
def test_moving_hands_is_told(card, told):
    round = after("10H 9S | KH 7D | 7C 8C", "Ann 10H!", cards={"K": card})
    assert round.apply(action_of("Bo KH"))[-1] == told
    assert round.called == ({0} if card["hands"] == "swap" else set())


def test_a_refill_is_told_before_its_draw():
    round = after("KH 9S 9C | 7D 8D 9D", "Ann KH")
    round.pile.clear()
    assert round.apply(action_of("Bo draw")) == [events.Refilled(1), events.Drew(1)]
    assert list(round.fitted) == [1, 3]


def test_who_has_yet_to_move_and_the_most_cards_held():
    round = after("KH 9S | 7D 8D | 7C 8C | 7S 8S", "", pile="10C")
    assert round.yet_to_move == {0, 1, 2, 3}
    for move in ("Ann KH!", "Bo draw", "Di leave"):
        round.apply(action_of(move))
    assert (round.yet_to_move, round.most_held) == ({2}, [2, 3, 2, 2])


def test_the_limit_of_actions():
    round = after("KH 9S | 7D 8D", "")
    round.actions = [Action(0, "draw")] * 799
    assert not round.is_endless()
    round.apply(action_of("Ann KH"))
    assert round.is_endless()


def test_a_draw_that_ends_the_turn_passes_over_whoever_waits():
    hands = "8H 8S 9C 10C | 7D 9D 10D QD | 7C QC KC KD"
    round = after(hands, "Ann 8H+8S, Cy draw", pile="AD AC", together=True, skips_add=True)
    assert (round.turn, round.waiting) == (0, {1: 1})
    assert round.apply(action_of("Ann draw")) == [events.Drew(0), events.Skipped(1)]
    assert (round.turn, round.waiting) == (2, {})
