import re

import pytest

from maumau_client.text.words import LANGUAGES, Words
from maumau_protocol.cards import ALL_CARDS, SUITS
from maumau_protocol.rules import CHOICES, Rules


@pytest.mark.parametrize(("faces", "suit"), [("german", "bell"), ("swiss", "bell")])
def test_small_cards_and_the_log_name_suits_that_have_no_real_sign(four, faces, suit):
    _, ann, *_ = four(Rules(faces=faces))
    assert f" {suit}│" in ann.screen
    ann.play("10H")
    assert re.search(r"play (10♥ \(hearts|B¤ \(roses)", ann.screen)


@pytest.mark.parametrize("faces", CHOICES["faces"])
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("ascii", [False, True])
def test_all_cards_differ_without_colour(faces, language, ascii):
    words = Words(language, ascii).at(Rules(faces=faces))
    assert len(set(map(words.card, ALL_CARDS))) == len(ALL_CARDS)
    assert len(set(map(words.suit_name, SUITS))) == len(SUITS)
