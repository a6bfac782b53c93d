import re

import pytest
from prompt_toolkit.input import create_pipe_input

from maumau_protocol import requests
from maumau_protocol.cards import CARDS
from maumau_protocol.rules import CLASSIC, Rules
from tests.support.forms import organise
from tests.support.looks import FOUR_HANDS
from tests.support.party import Party
from tests.support.scenes import LOUD, dealt
from tests.support.screens import Seated
from tests.support.tables import order
from tests.support.typists import Typist


@pytest.fixture
def sit(tmp_path):
    return lambda party, name="Ann", **options: Seated(party, tmp_path, name, **options)


@pytest.fixture
def party():
    """Has a name, and deals two cards each."""
    party = Party(Rules(hand_size=2))
    party.order("party Winter LAN")
    return party


@pytest.fixture
def four(sit):
    def four(rules=Rules(stack_draws=True), **options):  # noqa: B008
        party = Party(rules)
        players = [sit(party, **options), *map(party.guest, ("Bo", "Cleo", "Dev"))]
        party.deal(*FOUR_HANDS)
        return party, *players

    return four


@pytest.fixture
def thirty(sit):
    """On a joker, so that all of them fit."""
    party = Party(Rules(pack=52, jokers=1))
    ann, bo = sit(party), party.guest("Bo")
    party.deal("2C 3C 4C 5C 6C", "AS KS QS JS 10S", top="XX")
    round = party.table.running.round
    for card in [card for card in CARDS if card[0] != "J" and card in round.pile][:25]:
        round.pile.remove(card)
        round.hands[0].append(card)
    bo.send(requests.React("ouch"))
    return ann, bo


@pytest.fixture
def room(sit):
    """Ann organises, from her screen."""
    party = Party()
    ann, bo = sit(party), party.guest("Bo", ip="192.0.2.20")
    assert "organise" not in ann.screen
    order(party, "organiser Ann")
    assert re.search(r"Bo +Main +192.0.2.20", organise(ann, "People"))
    return party, ann, bo


@pytest.fixture
def holding(sit):
    def holding(hand, **options):
        party = Party(LOUD, hints=True)
        return dealt(party, sit(party, **options), hand)

    return holding


@pytest.fixture
def playing(sit):
    def playing(mine="7H 10S JC 9D KC", theirs="7C 8C 9C 10C QC", rules=CLASSIC, **options):
        party = Party(rules, hints=options.pop("hints", False))
        ann, bo = sit(party, **options), party.guest("Bo")
        party.deal(mine, theirs, pile="8S 8D AD KD QD 10D 7D")
        return party, ann, bo

    return playing


@pytest.fixture
def dealt_with(sit):
    def dealt_with(rules, *hands, top="9H", **options):
        party = Party(rules)
        players = [sit(party, **options), *map(party.guest, ["Bo", "Cleo"][: len(hands) - 1])]
        party.deal(*hands, top=top)
        return party, *players

    return dealt_with


@pytest.fixture
def typist(sit):
    with create_pipe_input() as pipe:
        yield lambda **options: Typist(sit, pipe, **options)
