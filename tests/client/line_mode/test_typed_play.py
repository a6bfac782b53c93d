import pytest

from maumau_client.start.options import StartOptions
from maumau_protocol import events
from maumau_protocol.rules import PRESETS, Rules
from tests.support.english import english
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.scenes import LOUD, MINE, dealt, last_play, typing

TWO = Rules(hand_size=2)


def test_the_question_for_a_suit_stands(tmp_path):
    party = Party(Rules(hand_size=2))
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    party.deal("JC KS", "7C 8C")
    assert ann.type("jc", "hand").endswith(ann.commands.words("plain.which.wish"))
    assert "wish spades" in ann.type("spades")


@pytest.mark.parametrize("suit", "cd")
def test_a_suits_letter_answers_the_wish(tmp_path, suit):
    assert "You play" in typing(tmp_path, hand=MINE).type("jh", suit)


def test_q_h_s_plays_the_queen(tmp_path):
    ann = typing(tmp_path, rules=PRESETS["101"], hand=MINE, options=StartOptions(solo=True))
    assert "You play Queen of hearts" in ann.type("q h s")
    assert ann.commands.give_up_seat is None


def test_d_herz_pik_plays_the_queen(tmp_path):
    assert "Du legst" in typing(tmp_path, "de", PRESETS["101"], MINE).type("d herz pik")


def test_mau_before_a_card_with_a_wish(tmp_path):
    assert "You play" in typing(tmp_path, hand=MINE).type("mau jh spades")


def test_an_offered_demand_is_taken(tmp_path):
    rules = Rules(faces="german", cards={"K": {"demand": True}, "Q": {"reverse": False}})
    ann = typing(tmp_path, rules=rules, hand=MINE)
    assert "Obers" in ann.type("kh")
    assert "demand" in ann.type("Obers")


def test_an_offered_demand_is_taken_after_a_change_of_language(tmp_path):
    ann = typing(tmp_path, rules=PRESETS["makao"], hand=MINE)
    assert "10er" in ann.type("options language de", "jh")
    assert "Du legst" in ann.type("10er")


@pytest.mark.parametrize(
    ("language", "hand", "lines", "played"),
    [
        ("en", "7H 7S 7C 8S AS", ["7h 7s"], "7H 7S"),
        ("en", "7H 7S 7C 8S AS", ["7 of hearts, 7 of clubs and 7 of spades"], "7H 7C 7S"),
        ("en", "7H 7S 7C 8S AS", ["all 7s"], "7H 7C 7S"),
        ("de", "7H 7S 7C 8S AS", ["alle herz 7"], "7H 7C 7S"),
        ("en", "JH JS 7C 8S AS", ["jh+js", "hand", "clubs"], "JH JS C"),
        ("en", "KH KS 7C 8S AS", ["kh ks demand 9"], "KH KS 9"),
        ("en", "KH KS 7C 8S AS", ["kh", "7", "nine"], "KH 9"),
        ("de", "KH KS 7C 8S AS", ["herz könig", "nichts"], "KH"),
    ],
)
def test_plays_as_they_are_typed(tmp_path, language, hand, lines, played):
    party = Party(LOUD)
    ann = dealt(party, Listener(party, tmp_path, language=language), hand)
    ann.type(*lines)
    assert last_play(ann) == played


@pytest.mark.parametrize("lines", [["qh cy"], ["qh swap with Cy"], ["qh", "2"], ["qh", "Cy"]])
def test_a_typed_swap_tells_the_new_hand(tmp_path, lines):
    party = Party(LOUD)
    ann = dealt(party, Listener(party, tmp_path), "QH QS 7C 8S AS")
    assert "You swap hands with Cy!\nYour hand: 9 of clubs" in ann.type(*lines)


def test_line_mode_offers_a_set_and_says_what_it_would_do(tmp_path):
    party = Party(LOUD)
    ann = dealt(party, Listener(party, tmp_path), "8H 8S 7C 9S AS")
    assert english("plain.set", cards="8 of spades, 8 of hearts") in ann.text
    assert ann.type("8h 8s?") == "8 of hearts, 8 of spades: Bo misses 2 turns"
    assert "one rank" in ann.type("8h 9s") and not ann.saw(events.Played)


def test_a_wish_that_was_never_made_does_not_outlast_its_turn(tmp_path):
    party = Party(TWO, turn_seconds=10)
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    party.deal("JC 9S", "KS 7C", pile="7D 8D 10D")
    ann.type("jc")
    party.wait(10)
    bo.draw()
    party.wait(3)
    ann.type("d")
    assert ann.cards == ["10D", "7D", "9S", "JC"]


def test_the_question_for_a_swap_has_each_players_number_and_cards(tmp_path):
    party = Party(LOUD)
    ann = dealt(party, Listener(party, tmp_path), "QH QS 7C 8S AS")
    options = "1 Bo (5 cards), 2 Cy (5 cards)"
    assert ann.type("qh") == english("plain.which.swap_with", options=options)
