import pytest

from maumau_client.text.words import Words
from maumau_protocol import requests
from maumau_protocol.cards import SUITS
from maumau_protocol.rules import PRESETS, Rules
from tests.support.lines import Listener
from tests.support.party import Party, some_move

WORDS = Words("en")


def tips(ann):
    """Those that are on the screen."""
    shown = ann.screen
    return {name for name, text in ann.ui.teacher.tips.items() if text[:18] in shown}


def test_each_thing_is_explained_once_when_it_first_matters(sit):
    party = Party(Rules(hand_size=3, cards={"KH": {"draw": 4}}))
    ann, bo = sit(party, newcomer=True, size=(120, 30)), party.guest("Bo")
    assert tips(ann) == {"goal"} and "K♥" in ann.screen
    assert "Who's in" in ann.press("escape")
    hands = "10H 9C 10C", "JS KH KC"
    party.deal(*hands, pile="9D 9S 10D 10S KD KS")
    assert tips(ann) == {"turn"}
    ann.play("10H")
    bo.play("JS", "C")
    assert list(ann.ui.teacher.tips)[:2] == ["call", "wish"]
    ann.size = 200, 50
    ann.play("9C", call=True)
    assert tips(ann) == set()
    bo.play("KC", call=True)
    ann.play("10C")
    assert tips(ann) == {"points.penalty"}
    party.deal(*hands, pile="9D 9S 10D 10S KD KS")
    assert tips(ann) == set()
    ann.play("10H")
    bo.play("KH")
    assert any("K♥" in tip for tip in ann.ui.teacher.tips.values())


def test_a_penalty_takes_no_tip_away(sit):
    party = Party(Rules(hand_size=4))
    ann, bo = sit(party, newcomer=True, size=(200, 50)), party.guest("Bo")
    party.deal("10H 9C 10C KD", "8H 7H KC KS", pile="9D 9S 10D")
    ann.play("10H")
    bo.play("8H")
    shown = set(ann.ui.teacher.tips)
    bo.play("7H")
    assert shown and set(ann.ui.teacher.tips) > shown


def test_no_tip_speaks_of_a_call_at_a_table_without_one(tmp_path):
    party = Party(PRESETS["prsi"], ["casual"])
    ann = Listener(party, tmp_path, newcomer=True)
    ann.send(requests.Start())
    party.finish_round()
    assert ann.text.count("Tip: Be the first") == 1
    assert "Mau" not in ann.text


@pytest.mark.parametrize("preset", PRESETS)
def test_tips_and_prompts_are_true_while_they_show(sit, preset):
    party = Party(PRESETS[preset], bots=["casual", "casual"])
    ann = sit(party, newcomer=True)
    ann.send(requests.Start())
    while round := ann.model.round:
        tips, legal = ann.ui.teacher.tips, ann.model.legal
        words = ann.ui.words.at(ann.model.rules)
        if "wish" in tips:
            assert [suit for suit in SUITS if words.suit(suit) in tips["wish"]] == [round.wish]
        if "turn" in tips:
            assert legal.cards and legal.can_draw
        if "set" in tips:
            assert legal.sets
        if legal and round.owed and not legal.cards and legal.can_draw and round.pile >= round.owed:
            held = len(ann.model.hand.cards)
            assert words.cards(round.owed) in ann.screen
            ann.draw()
            assert len(ann.model.hand.cards) == held + round.owed
        elif legal:
            ann.send(some_move(ann.model, party.rng))
        else:
            party.wait(1)


def test_a_new_game_and_a_change_of_rules_are_introduced_once(sit):
    party = Party(PRESETS["party"])
    ann = sit(party, newcomer=True)
    assert ann.ui.teacher.introduction(ann.model) is None
    assert WORDS("intro", game="Party") in ann.screen
