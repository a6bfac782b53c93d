import re

from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.party import Party


def test_the_result_shows_hands_and_scores(playing):
    _, ann, _ = playing("AH 10H", "7C JS", Rules(hand_size=2))
    assert english("won.you") in ann.press("2", "1")
    assert re.search(r"Bo +7♣ J♠ +costs 27 +0 +27", ann.screen)
    assert english("replay.step", step=2, steps=2) in ann.press("v", "end")
    assert re.search("Ann +10♥ A♥", ann.press("left", "left"))


def test_a_walkover_has_no_last_card(playing):
    _, ann, bo = playing()
    bo.send(requests.Leave())
    assert english("result.walkover") in ann.screen
    assert "Last card" not in ann.screen


def test_a_narrow_result_keeps_names_and_scores(playing):
    _, ann, _ = playing("AH 10H", "7C JS", Rules(hand_size=2), size=(24, 8))
    assert re.search(r"Bo +0 +27", ann.press("2", "1"))


def test_who_is_out_watches_and_the_result_has_the_order(dealt_with):
    rules = Rules(hand_size=2, play_on=True, call="off")
    party, ann, *_ = dealt_with(rules, "AH 10H", "7C 8C", "7D 8D")
    assert "10♥: " + english("does.goes_out", place="1st") in ann.press("2")
    assert english("watching.out", place="1st") in ann.press("1")
    party.finish_round()
    _, second, loser = (ann.model.table.players[seat] for seat in ann.model.table.result.places)
    assert f"{loser} loses." in ann.screen
    assert re.search(f"Ann.*1st place.*\n.*{second}.*2nd place.*\n.*{loser}.*loser", ann.screen)
    assert re.search(f"{loser} +3rd place", ann.press("v", "end"))


def test_a_late_joiners_score_is_explained(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    ann.send(requests.Adjust(match_rounds=3))
    party.deal("AH 10H", "7C JS")
    ann.press("2", "1")
    cleo = sit(party, "Cleo")
    party.wait(1)
    ann.press("enter")
    told = english("joined_late.you", points=english("effect.points", count=27))
    assert told[:24] in cleo.screen  # The log wraps it.


def test_a_second_enter_on_the_winning_card_does_not_deal(dealt_with):
    party, ann, _ = dealt_with(Rules(hand_size=2), "AH KH", "7S 8S")
    ann.play("AH")
    ann.press("enter", "enter")
    assert ann.model.table.result
    party.wait(1)
    ann.press("enter")
    assert ann.model.round
