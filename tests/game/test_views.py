"""What a round's views say, beyond what the rule cases check."""

import pytest

from maumau_protocol.views import Fits
from maumau_server.game.views import hand_view, result_view, round_view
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
        round.hides_misfits = True
        moves = ["Ann draw"] if rules == {"after_draw": "must"} else ["Ann draw", "Ann pass"]
        return [(round.apply(action_of(m)), round_view(round), hand_view(round, 1)) for m in moves]

    assert seen("KH") == seen("KC")


def test_only_a_game_with_places_shows_them():
    assert result_view(played(THREE_PLACES), 1).places == (0, 2, 1)
    first_out = THREE_PLACES | {"moves": "Ann KH, Bo KS, Cy KD, Ann 7D"}
    assert result_view(with_rules(first_out, play_on=False), 1).places == ()
