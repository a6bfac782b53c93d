from dataclasses import replace

from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.picking import pick
from tests.support.scenes import LOUD

TWO = Rules(hand_size=2)


def test_ending_a_match_by_changing_its_length_asks_first(sit):
    party = Party(replace(LOUD, hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    ann.send(requests.Adjust(match_rounds=3))
    party.deal("9S 9C", "9D KD")
    ann.press(" ", "enter", "r")
    pick(ann, "Match", "enter")
    assert "conceding" in pick(ann, "A match ends after", "right", "y")
    assert ann.model.table.settings.match_rounds == 3
    ann.press("y")
    assert ann.model.table.settings.match_rounds == 5


def test_line_mode_asks_before_calling_a_round_off_or_leaving_a_tournament(tmp_path):
    party = Party(TWO)
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    ann.type("start", "host call off", "no")
    assert ann.model.round
    ann.type("tournament open")
    bo.send(requests.EnterTournament())
    ann.type("tournament start now", "tournament withdraw", "no")
    assert ann.model.in_tournament
