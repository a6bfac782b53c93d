import re

import pytest

from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.party import Party


def test_at_120_by_30_the_own_hand_has_the_largest_cards(four):
    _, ann, *_ = four(size=(120, 30))
    widths = [len(top) for top in re.findall("[┌╔][─═]+[┐╗]", ann.screen)]
    assert widths[-5:] == [11] * 5 and max(widths[:-5]) <= 11


def test_thirty_cards_all_show_whole_at_80_by_24(thirty):
    ann, _ = thirty
    shown = re.findall("[│║] ?(\\w+[♣♦♥♠]) ?[│║]", "\n".join(ann.lines()[-11:]))
    assert sorted(shown) == sorted(map(ann.ui.words.card, ann.cards))


def test_the_keys_under_a_hand_keep_to_one_row(thirty):
    ann, _ = thirty
    assert re.match(" ←→ choose .* 0 more .* Tab menu", ann.lines()[-1])


def test_playable_cards_are_told_apart_without_colour(playing):
    _, ann, _ = playing()
    lines = ann.lines()
    raised = lines[1 + next(y for y, line in enumerate(lines) if "Your turn:" in line)]
    assert len(re.findall("[┌╔]", raised)) == 3
    assert any(re.search(r"\[1\].*\[2\].*\[3\]", line) for line in lines[-6:])


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (40, 12)])
def test_each_of_30_cards_can_be_reached_and_seen(sit, size):
    party = Party(Rules(pack=52))
    ann, bo = sit(party, size=size), party.guest("Bo")
    ann.press("enter")
    round = party.table.running.round
    round.hands[0] += [round.pile.pop() for _ in range(25)]
    bo.send(requests.React("ouch"))
    shown = "".join(ann.press("right") for _ in range(30))
    assert len(ann.cards) == 30
    assert all(f"{ann.ui.words.card(card)}:" in shown for card in ann.cards)
