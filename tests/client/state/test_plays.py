import re

from maumau_protocol.rules import Rules


def test_the_suit_picker_counts_the_cards_that_stay(dealt_with):
    rules = Rules(hand_size=3, cards={"KH": {"wish": True}})
    _, ann, _ = dealt_with(rules, "KH KS KD", "7C 8C 9C")
    assert re.findall(r"you hold (\d)", ann.press("1")) == ["0", "1", "0", "1"]
