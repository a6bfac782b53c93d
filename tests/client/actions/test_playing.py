import re

import pytest

from maumau_protocol import replies
from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.scenes import LAST_TWO


def test_a_hint_picks_its_set_and_says_why(holding):
    ann = holding("8H 8C 7C 8S 7S")
    assert re.search(r"Hint: play 8♥\+8.\+8.\. You shed several", ann.press("h"))
    ann.press("enter")
    assert ann.model.round.waiting == (0, 2, 0) and ann.screen.count("waits 2") == 2


@pytest.mark.parametrize(
    "play",
    [
        lambda ann: ann.press("right", "right", "enter"),
        lambda ann: ann.press("down", " "),
        lambda ann: ann.press("2"),
        lambda ann: ann.click("│♦"),
    ],
    ids=["arrows", "jump", "number", "mouse"],
)
def test_every_way_to_play_a_card(playing, play):
    _, ann, bo = playing()
    play(ann)
    assert bo.model.round.top == "9D"


def test_a_refused_move_says_why(playing):
    _, ann, _ = playing()
    assert english("does_not_fit", fits="♥ hearts, a 9 or a Jack") in ann.press("right", "enter")
    assert english("refused.not_your_turn") in ann.press("2", "d")


def test_m_arms_the_call_for_this_turn_only(playing):
    _, ann, bo = playing(**LAST_TWO)
    assert "Ready to call" in ann.press("m")
    ann.press("d", "y", "d", "y")
    bo.draw()
    ann.party.wait(3)
    assert "Ready to call" not in ann.screen


@pytest.mark.parametrize("keys", ["m1", "1m", "1M"])
def test_m_calls_before_or_after_the_card(playing, keys):
    _, ann, _ = playing(**LAST_TWO)
    assert "You 1 MAU-MAU!" in ann.press(*keys)


def test_the_client_neither_calls_nor_nags(playing):
    party, ann, _ = playing(**LAST_TWO)
    ann.press("1")
    assert ann.model.hand.owes_call
    assert "Mau-Mau" not in "".join(ann.lines()[1:-1])
    party.wait(3)
    assert "You forgot Mau-Mau" in ann.screen


def test_the_moment_to_catch(playing):
    party, ann, bo = playing("10H KS", "10C 8C", Rules(hand_size=2, call="catch"))
    ann.press("m", "1")
    bo.play("10C")
    assert "catch" not in ann.screen
    party.wait(3)
    assert english("catchable", name="Bo") + " (C)" in ann.screen
    assert english("caught_by_you", name="Bo") in ann.press("c")


def test_whoever_forgot_is_not_told_that_they_can_be_caught(playing):
    party, ann, bo = playing("10H KS", "10C 8C", Rules(hand_size=2, call="catch"))
    ann.press("1")
    party.wait(3)
    assert bo.model.round.catchable == (0,)
    assert "call" not in ann.screen


def test_the_hint_names_and_chooses_a_card(playing):
    _, ann, _ = playing("7C 10H KS QS AS", "7S 8C 9C 10C QC", hints=True)
    assert "Hint: play 10♥." in ann.press("left", "h")
    assert english("played.you", card="10♥") in ann.press("enter")


def test_the_server_is_asked_what_each_picked_set_would_do(holding):
    ann = holding("7H 7S 7C 8S AS")
    ann.press(" ")
    assert ann.last(replies.Note).note.more == ("7C", "7S")
    ann.press("1")
    assert ann.last(replies.Note).note.more == ("7S",)
