"""What a round's views say, beyond what the rule cases check."""

from maumau_protocol.views import CardNote
from maumau_server.game.views import hand_view, result_view, round_view
from tests.support.cases import after


def test_a_call_no_longer_shows_once_its_maker_has_drawn():
    hands = "KH 9S | KS 10C"
    assert round_view(after(hands, "Ann KH!")).called == (0,)
    assert round_view(after(hands, "Ann KH!, Bo KS, Ann draw", pile="7D")).called == ()


def test_that_anything_may_follow():
    cards = {"K": {"next": "any"}}
    assert round_view(after("KH 9S | KS 10C", "Ann KH!", cards=cards)).free


def test_that_the_points_were_doubled():
    assert result_view(after("AH JS | KS 10C", "Ann AH, Ann JS"), 1).doubled


def test_the_hand_names_the_rule_that_refuses_each_card():
    round = after("JH 9S | JS 10C", "Ann JH wishes D!", wish_on_wish=False)
    hand = hand_view(round, 1, explain=True)
    assert (hand.notes, hand.why_not) == ((CardNote("JS", "not_on_wish"),), "wished_suit")
