import re

import pytest

from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.lines import Listener
from tests.support.party import Party


def test_the_score_sheet_has_each_round_also_for_who_comes_later(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    for theirs in ("7C JS", "8C 9C"):
        party.deal("AH 10H", theirs)
        ann.press("2", "1")
    shown = " ".join(sit(party, "Cleo").press("i").replace("─", "").split())
    assert "Round Ann Bo Cleo 1 √ 27 - 2 √ 17 - Total 0 44 0 Wins 2 0 0" in shown


def test_the_score_sheet_keeps_the_rounds_of_a_winner_who_has_left(sit):
    party = Party(Rules(hand_size=2))
    ann, bo = sit(party), sit(party, "Bo")
    party.deal("AH 10H", "7C JS")
    ann.press("2", "1")
    ann.send(requests.Leave())
    shown = " ".join(bo.press("i").replace("─", "").split())
    assert "Round Bo Ann 1 27 √ Total 27 - Wins 0 -" in shown


@pytest.mark.parametrize(
    ("rules", "limit", "row", "said"),
    [
        ({"score": "collect"}, 200, r"1 +√ \+24 +0", "won by Ann: Ann 24."),
        ({"exact_limit_resets": True}, 19, r"1 +√ +19→0", "Bo hits the limit exactly"),
        ({"at_limit": "out"}, 15, r"Total +0 +out: 19", "Bo (you, out)"),
    ],
)
def test_the_score_sheet_follows_the_scoring(sit, tmp_path, rules, limit, row, said):
    party = Party(Rules(hand_size=2, together=True, cards={"9": {"bonus": 5}}, **rules))
    ann, bo = sit(party), Listener(party, tmp_path, "Bo")
    ann.send(requests.Adjust(match_points=limit))
    party.deal("9S 9C", "9D KD")
    ann.press(" ", "enter")
    assert re.search(row, ann.press("i"))
    assert said in bo.type("sheet")
