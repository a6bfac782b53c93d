"""Whatever someone types who takes the client for a chat window, nothing is lost by it."""

import pytest

from maumau_protocol.rules import Rules
from tests.support.lines import Listener
from tests.support.party import Party

WORDS = ["king", "k", "queen", "q", "jack", "10", "ace", "lol", "ok", "hello", "leave", "quit"]
SENTENCES = ["leave me alone", "quit it", "start at 8?", "draw ?", "pass the crisps", "lol", "k"]


def party_at(moment, seat):
    party = Party(Rules(hand_size=3))
    ann, bo = seat(party), party.guest("Bo")
    if moment != "before the deal":
        party.deal("10H KH QH", "9H 9C 9S", pile="7D 8D 9D 10D")
    if moment == "another's turn":
        ann.play("10H")
    if moment == "between rounds":
        party.finish_round()
    return party, ann, bo


def what_counts(player):
    table, hand = player.model.table, player.model.hand
    return table and (table.id, table.players, table.settings, hand and hand.cards)


MOMENTS = ["before the deal", "own turn", "another's turn", "between rounds"]


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("word", WORDS)
def test_a_word_typed_at_the_full_screen_costs_nothing(sit, moment, word):
    _, ann, _ = party_at(moment, lambda party: sit(party, newcomer=True))
    ann.press("escape")
    before, learning = what_counts(ann), ann.model.seat.learning
    ann.press(*word, gap=0.15)
    ann.press("escape", "escape")
    assert (what_counts(ann), ann.exits) == (before, [])
    assert ann.ui.profile.preferences.tips and ann.model.seat.learning == learning


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("sentence", SENTENCES)
def test_a_sentence_in_line_mode_is_not_taken_for_its_first_word(tmp_path, moment, sentence):
    _, ann, _ = party_at(moment, lambda party: Listener(party, tmp_path))
    before = what_counts(ann)
    ann.type(sentence)
    assert what_counts(ann) == before or (sentence, moment) == ("k", "own turn")
