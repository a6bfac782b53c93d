import pytest

from maumau_client.state.hand_choice import HandChoice
from maumau_client.state.model import Model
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


def test_without_a_hand_nothing_is_chosen_or_offered():
    choice = HandChoice(Model())
    assert (choice.chosen, choice.picked, choice.numbered(), choice.set_on_offer()) == (
        0,
        [],
        {},
        (),
    )


def test_the_choice_wraps_round_and_can_skip_to_cards_that_fit(holding):
    choice = holding("7C 9S 8H AS KH").ui.session.choice

    def after(move, by):
        move(by)
        return choice.cards[choice.chosen]

    assert choice.draft().cards == ("9S",)
    assert [after(choice.next_fitting, by) for by in (1, 1, 1, -1)] == ["8H", "KH", "9S", "KH"]
    assert [after(choice.step, by) for by in (1, 1, -1, -1)] == ["7C", "9S", "7C", "KH"]


def test_the_choice_stays_on_its_card_when_the_hand_is_sorted_anew(holding):
    choice = holding("7C 9S 8H AS KH").ui.session.choice
    choice.sort(by_rank=True)
    assert choice.cards == ["7C", "8H", "9S", "KH", "AS"]
    assert choice.draft().cards == ("9S",)


def test_a_set_begins_with_a_card_that_fits(holding):
    choice = holding("7H 7S 7C 8S AS").ui.session.choice
    choice.pick(choice.indexes(["7C", "7H"]))
    assert choice.draft().cards == ("7H", "7C")
    choice.pick(choice.indexes(["7C", "7S"]))
    assert choice.picked == []
