import pytest

from maumau_client.line_mode.typed_cards import CardReader
from maumau_client.state.plays import Option
from maumau_client.text.words import Words
from maumau_protocol.cards import ALL_CARDS, SUITS
from maumau_protocol.rules import Rules

READER = CardReader(Words("en"))
WISHES = [Option(suit, "", "") for suit in SUITS]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("7h", ("7H", None, False)),
        ("H7", ("7H", None, False)),
        ("7 of Hearts", ("7H", None, False)),
        ("10s", ("10S", None, False)),
        ("jack clubs hearts", ("JC", "H", False)),
        ("JC h MAU", ("JC", "H", True)),
        ("qd mau-mau!", ("QD", None, True)),
        ("Kreuz Bube Herz", ("JC", "H", False)),
        ("herz acht", ("8H", None, False)),
        ("joker hearts", ("XX", "H", False)),
        ("Eichel Unter Schellen", ("JC", "D", False)),
        ("7x", None),
        ("7h 8h", None),
        ("draw", None),
    ],
)
def test_cards_as_people_type_them(typed, meant):
    read = READER.card(typed)
    wish = read and READER.option(read.rest, "wish", WISHES)
    understood = read and (wish or not read.rest)
    assert ((*read.cards, wish and wish.value, read.call) if understood else None) == meant


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("faces", ["french", "german", "swiss"])
def test_every_card_and_suit_can_be_typed_as_it_is_said(language, faces):
    words = Words(language, spoken=True).at(Rules(faces=faces))
    assert tuple(READER.card(words.card(card)).cards[0] for card in ALL_CARDS) == ALL_CARDS
    assert [READER.option(READER.answer(words.suit(s))[0], "wish", WISHES) for s in SUITS] == WISHES
