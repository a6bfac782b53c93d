"""What a round's views say, beyond what the rule cases check."""

import pytest

from maumau_protocol.views import Fits
from maumau_server.game.views import bot_view, hand_view, replay_step, result_view, round_view
from tests.support.cases import action_of, after, played
from tests.support.records import THREE_PLACES, with_rules


def test_a_call_no_longer_shows_once_its_maker_has_drawn():
    hands = "KH 9S | KS 10C"
    assert round_view(after(hands, "Ann KH!")).called == (0,)
    assert round_view(after(hands, "Ann KH!, Bo KS, Ann draw", pile="7D")).called == ()


def test_that_anything_may_follow():
    cards = {"K": {"next": "any"}}
    assert round_view(after("KH 9S | KS 10C", "Ann KH!", cards=cards)).free


def test_that_the_points_were_doubled():
    assert result_view(after("AH JS | KS 10C", "Ann AH, Ann JS"), 1).doubled


def test_everyone_sees_a_demand_and_who_waits():
    rules = {"together": True, "skips_add": True, "cards": {"K": {"demand": True}}}
    round = after("8H 8S 8D KD 9C | 7D 9S KH JD 10D", "Ann 8H+8S+8D, Ann KD demands 9!", **rules)
    assert (round_view(round).demand, round_view(round).waiting) == ("9", (0, 1))
    assert hand_view(round, 0).fits == Fits(also=("9", "K"))


@pytest.mark.parametrize("rules", [{}, {"after_draw": "any"}, {"after_draw": "must"}])
def test_others_see_the_same_whether_or_not_the_drawn_card_fits(rules):
    def seen(drawn):
        round = after("KS 10S | 7D 8D", "", pile=drawn, **rules)
        round.hides_unplayable_draws = True
        moves = ["Ann draw"] if rules == {"after_draw": "must"} else ["Ann draw", "Ann pass"]
        return [(round.apply(action_of(m)), round_view(round), hand_view(round, 1)) for m in moves]

    assert seen("KH") == seen("KC")


def test_only_a_game_with_places_shows_them():
    assert result_view(played(THREE_PLACES), 1).places == (0, 2, 1)
    first_out = THREE_PLACES | {"moves": "Ann KH, Bo KS, Cy KD, Ann 7D"}
    assert result_view(with_rules(first_out, play_on=False), 1).places == ()


def test_the_three_cards_under_the_top_show():
    round = after("AH AS AC AD 7C | 7D 8D 9D 10D KD", "Ann AH, Ann AS, Ann AC, Ann AD")
    view = round_view(round)
    assert (view.top, view.discards, view.decision) == ("AD", ("AH", "AS", "AC"), 0)
    assert (view.owed, view.skips, view.reversed, view.follow, view.wish) == (
        0,
        0,
        False,
        None,
        None,
    )


def test_direction_wish_and_debt_show():
    hands = "QH 7C 8C | 7D 8D 9D | JS 7H 9S"
    view = round_view(after(hands, "Ann QH, Cy JS wishes D"))
    assert (view.reversed, view.turn, view.next, view.wish, view.follow) == (True, 1, 0, "D", None)
    view = round_view(after(hands, "Ann QH, Cy 7H", stack_draws=True))
    assert (view.owed, view.source, view.skips) == (2, "7H", 0)


def test_the_card_to_follow_shows_when_it_is_covered():
    view = round_view(after("KH 7C 8C | 7D 8D 9D", "Ann KH", cards={"K": {"next": "under"}}))
    assert (view.top, view.follow) == ("KH", "9H")


def test_a_hand_marks_what_was_just_drawn_and_an_owed_call():
    round = after("7H 9S | 7D 8D", "Ann 7H", pile="KC KS")
    assert [hand_view(round, 1, *count).drawn for count in ([], [2])] == [(), ("KC", "KS")]
    assert [hand_view(round, seat).owes_call for seat in (0, 1)] == [True, False]


def test_only_the_last_step_of_a_replay_has_the_result():
    hands = "AH KH | 7D 8D"
    step = replay_step(after(hands, "Ann AH"), [], 1)
    assert (step.hands, step.result, step.round.decision) == ((("KH",), ("7D", "8D")), None, 1)
    result = replay_step(after(hands, "Ann AH, Ann KH"), [], 2).result
    assert (result.record, result.winner, result.points, result.bonus) == (0, 0, (0, 15), 0)


def test_a_bot_sees_its_own_hand_and_what_fitted_at_each_move():
    round = after("KH 9S 9C | 7D 8D 9D", "Ann KH, Bo draw", pile="7C")
    view = bot_view(round)
    assert (view.hand.cards, list(view.fitted)) == (("9S", "9C"), [1, 2])
    assert ["9S" in fitting for fitting in view.fitted.values()] == [True, False]


def test_skips_show_only_while_they_are_owed():
    hands, rules = "8H 7C 9C | 8D 7D 9D", {"skips_add": True, "stack_skips": True}
    assert [round_view(after(hands, moves, **rules)).skips for moves in ("", "Ann 8H")] == [0, 1]
