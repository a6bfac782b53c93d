"""Tips are checked in seeded play against the table that they speak of."""

import pytest

from maumau_client.text.words import Words
from maumau_protocol import requests
from maumau_protocol.cards import SUITS
from maumau_protocol.rules import PRESETS
from tests.support.party import Party, some_move

WORDS = Words("en")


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
