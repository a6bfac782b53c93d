import pytest

from maumau_client.text.turn import between_rounds, sheet_round
from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.scenes import ann_beats_bo
from tests.support.situations import both, on_turn


def test_the_last_second_is_singular(tmp_path):
    _, ann = both(on_turn, tmp_path)
    ann.party.wait(44.5)
    assert ann.type("look").endswith(" 1 second left.")


@pytest.mark.parametrize(
    ("effect", "line"),
    [
        ({"draw": 5}, "Bo draws 5 cards"),
        ({"draw": 1, "target": "previous"}, "Cleo draws a card"),
        (
            {"draw": 2, "skip": True, "stack": ["K"]},
            english(
                "does.or_answers",
                what=english("does.draw_and_skip", next="Bo", cards=english.cards(2)),
            ),
        ),
        ({"reverse": True, "skip": True}, "play changes direction, Cleo is skipped"),
        ({"again": "until"}, "you must add a card, drawing until one fits"),
        ({"next": "under"}, "the card under it still counts"),
        ({"wish": True}, "you choose the next suit"),
    ],
)
def test_the_line_says_what_a_card_will_do(dealt_with, effect, line):
    _, ann, *_ = dealt_with(Rules(hand_size=2, cards={"KH": effect}), "KH QS", "7C 8C", "7D 8D")
    assert f"K♥: {line} " in ann.screen


def test_the_prompt_names_the_answers(dealt_with):
    rules = Rules(hand_size=2, jokers=1, cards={"KS": {"draw": 5, "cancel": ["red 9", "joker"]}})
    _, ann, bo = dealt_with(rules, "9D 10S", "KS 8C", top="9S")
    ann.play("10S", call=True)
    bo.play("KS", call=True)
    assert "answer with 9♦, 9♥ or a Joker, or draw 5 cards." in ann.screen
    assert "You cancel with 9♦." in ann.press("enter")


@pytest.mark.parametrize(("effect", "what"), [({"draw": 5}, "penalty"), ({"skip": True}, "skip")])
def test_the_line_says_what_a_card_cancels(dealt_with, effect, what):
    rules = Rules(hand_size=3, cards={"KS": effect | {"cancel": ["9"]}})
    _, ann, bo = dealt_with(rules, "9D 10S 10C", "KS 8C 9C", top="9S")
    ann.play("10S")
    bo.play("KS")
    assert f"9♦: cancels the {what}" in ann.screen


def test_the_line_promises_no_win_while_the_call_is_owed(dealt_with):
    _, ann, _ = dealt_with(Rules(hand_size=2), "8H KH", "7C 8C")
    assert "K♥: does not win, as you have not called Mau-Mau" in ann.press("1")
    assert "K♥: wins the round" in ann.press("m")


def test_the_rule_that_refuses_a_jack_on_a_jack_is_named(dealt_with):
    _, ann, bo = dealt_with(Rules(hand_size=3, wish_on_wish=False), "10H JS KD", "JC 8C 9C")
    ann.play("10H")
    bo.play("JC", "C")
    assert "J♠: cannot be played on a wish card" in ann.screen
    assert "J♠ cannot go on J♣, as that is a wish card." in ann.press("enter")


def test_both_calls_are_in_the_familys_words(dealt_with):
    rules = Rules(hand_size=2, last_call=True, call_word="Tschau", last_call_word="Sepp")
    party, ann, bo = dealt_with(rules, "10H KH", "7C 8C")
    assert "M Tschau!" in ann.screen
    assert "You 1 TSCHAU!" in ann.press("m", "1")
    bo.draw()
    party.play_until(lambda: ann.model.legal)
    assert "M Sepp!" in ann.screen
    assert "wins the round only with Sepp" in ann.screen
    assert "You call Sepp!" in ann.press("m", "enter")


@pytest.mark.parametrize(
    ("scored", "named"),
    [({"Ann": 0, "Bo": 15}, "Bo 15"), ({"Ann": 1, "Bo": 0}, "Ann 1"), ({"Bo": 15}, "Bo 15")],
)
def test_a_sheet_line_names_whoever_collected_or_else_whoever_paid(party, scored, named):
    ann, _ = party.guest("Ann"), party.guest("Bo")
    ann_beats_bo(party, ann)
    told = sheet_round(english, ann.model.table.sheet[0], scored)
    assert told == english("plain.sheet_round", number=1, winner="Ann", points=named)


def test_two_are_enough_to_deal(party):
    model = party.guest("Ann").model
    assert between_rounds(english, model, model.table) == english("waiting.alone")
    party.guest("Bo")
    assert between_rounds(english, model, model.table) == english("waiting.start")
