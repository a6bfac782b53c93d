import pytest

from tests.support.english import english
from tests.support.scenes import LAST_TWO, LOUD_HANDS, last_play


def test_a_set_and_a_swap_by_mouse(holding):
    ann = holding("QH QS 7C 8S AS")
    assert "Q♥+Q♠: you swap hands" in ann.click(ann.ui.words("set.all", count=2))
    ann.click("Enter: play")
    assert english("swapped.you", other="Cy") in ann.click(" Cy  5 cards")
    assert ann.cards == sorted(LOUD_HANDS[1].split())


@pytest.mark.parametrize(("key", "played"), [("enter", "KH 9"), ("9", "KH 9"), ("0", "KH")])
def test_a_demand_is_picked_like_a_wish(holding, key, played):
    ann = holding("KH 9S 7C 8S AS")
    assert "Demand a rank" in ann.press("2")
    assert ("Demanded: 9s" in ann.press(key)) == (played != "KH")
    assert last_play(ann) == played


def test_the_suit_picker_takes_m(playing):
    _, ann, bo = playing(**LAST_TWO | {"mine": "JC KS"})
    assert "► 4  ♠ spades" in ann.press("1")
    ann.press("m", "2")
    assert (bo.model.round.wish, bo.model.round.called) == ("D", (0,))
    assert "♦ diamonds" in ann.screen


def test_the_picker_closes_when_the_turn_has_gone(playing):
    party, ann, _ = playing()
    ann.press("1")
    party.wait(45)
    assert "Wish a suit" not in ann.screen


@pytest.mark.parametrize(
    ("language", "keys", "suit"),
    [("en", "H", "H"), ("en", "d", "D"), ("de", "p", "S"), ("de", "k\r", "D"), ("de", "kk\r", "C")],
)
def test_a_suits_initial_picks_it(typist, language, keys, suit):
    ann = typist(language=language)
    ann.type("1", *keys)
    assert ann.bo.model.round.wish == suit
