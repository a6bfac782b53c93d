"""What a round's views say, beyond what the rule cases check."""

import pytest

from maumau_server.game import card_notes
from maumau_server.game.views import result_view, round_view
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


@pytest.mark.parametrize(("card", "why"), [("JS", "not_on_wish"), ("10C", "wished_suit")])
def test_a_note_names_the_rule_that_refuses_a_card(card, why):
    round = after("JH 9S | JS 10C", "Ann JH wishes D!", wish_on_wish=False)
    assert {note.card: note.why_not for note in card_notes.notes(round)}[card] == why
