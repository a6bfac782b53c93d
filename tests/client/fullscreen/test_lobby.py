import re

from maumau_protocol import events
from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.party import Party


def test_the_lobby_creates_lists_watches_and_joins(sit):
    party = Party(bots=["casual"])
    ann = sit(party)
    assert "Mau-Mau · Kitchen" in ann.press("l", "y", "n", *"Kitchen", "enter")
    bo = sit(party, "Bo")
    assert re.search("Kitchen +waiting +classic +1: Ann", bo.screen)
    ann.press("b", "enter")
    party.wait(0.5)
    assert re.search(r"Kitchen +round 1 +classic +2: Ann, Robo \(bot\)", bo.screen)
    assert english("watching") in bo.press("down", "w")
    assert english("dealt_in_next") in bo.press("j", "+")
    assert ann.saw(events.Reacted) == [events.Reacted("Bo", "nice")]


def test_the_lobby_marks_who_is_offline(dealt_with, sit):
    party, _, bo = dealt_with(Rules(hand_size=2), "AH 10H", "7C JS")
    cleo = sit(party, "Cleo")
    cleo.press("l", "y")
    bo.drop()
    party.wait(1)
    assert "Ann, Bo (offline)" in cleo.screen
