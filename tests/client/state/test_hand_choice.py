import pytest

from maumau_protocol import events
from tests.support.english import english
from tests.support.scenes import last_play


@pytest.mark.parametrize(
    ("keys", "card"), [("9", "10C"), ("01", "QC"), ("0003", "7H"), ("00001", "2C")]
)
def test_each_of_thirty_is_a_few_keys_away(thirty, keys, card):
    ann, bo = thirty
    ann.press(*keys)
    assert bo.model.round.top == card


def test_a_single_card_of_a_set_still_takes_one_key(holding):
    ann = holding("7H 7S 7C 8S AS")
    ann.press("1")
    assert last_play(ann) == "7H"


def test_space_picks_the_whole_set_and_the_line_says_what_it_does(holding):
    ann = holding("7H 7S 7C 8S AS")
    assert "7♥+7♣+7♠: Bo draws 6 cards" in ann.press(" ")
    ann.press("enter")
    assert last_play(ann) == "7H 7C 7S"


def test_cards_leave_the_set_and_come_back_on_top(holding):
    ann = holding("7H 7S 7C 8S AS")
    assert "7♥+7♠: Bo draws 4 cards" in ann.press(" ", "1")
    assert "7♥+7♠+7♣:" in ann.press("1")
    assert english("refused.not_a_set") in ann.press("right", "right", " ")
    assert "+" not in ann.press("escape").splitlines()[-3]
    assert not ann.saw(events.Played)
