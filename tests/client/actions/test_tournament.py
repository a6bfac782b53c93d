import re

import pytest

from maumau_protocol import requests
from maumau_protocol.rules import PRESETS, Rules
from tests.support.english import english, first_sentence
from tests.support.forms import organise
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.tables import order


def test_the_organiser_may_let_running_rounds_finish_before_a_tournament(room):
    party, ann, bo = room
    order(party, "tournament open")
    ann.send(requests.Start())
    for guest in (ann, bo):
        guest.send(requests.EnterTournament())
    party.wait(1)
    assert english("tournament.mid_round", names="Ann, Bo") in organise(ann, "Tournament", "enter")
    ann.press("1")
    party.wait(1)
    assert ann.model.tournament.waiting


def test_a_league_with_a_late_entrant_in_line_mode(tmp_path):
    party = Party(Rules(hand_size=2))
    ann, bo, cleo = (Listener(party, tmp_path, name) for name in ("Ann", "Bo", "Cleo"))
    ann.type("tournament open league 3 1 stages 2 bots casual")
    bo.type("tournament enter")
    assert english("tournament.league_running", stage=1, stages=2) in ann.type("tournament start")
    cleo.type("tournament enter")
    party.wait(1)
    assert english("tournament.entered") in cleo.text
    party.play_until(lambda: ann.model.tournament.champion)
    assert ann.text.count("is the champion") + ann.text.count("are the champion") == 1
    assert len(re.findall(r"In the league: \d\. Ann: score", ann.text)) == 2
    assert "You are out" not in ann.text + bo.text + cleo.text
    assert len(re.findall(r"^\d\. \w+: score \d+", ann.type("tournament"), re.M)) == 3


def test_the_starter_hears_who_is_mid_round_and_can_wait(tmp_path):
    party = Party()
    ann, bo = Listener(party, tmp_path), Listener(party, tmp_path, "Bo")
    ann.type("start", "tournament open")
    bo.type("tournament enter")
    party.wait(1)
    assert english("tournament.mid_round", names="Ann, Bo") in ann.text
    assert first_sentence("tournament.waiting", count=2) in ann.type(
        "tournament start wait", "tournament"
    )


def test_a_tournament_is_opened_entered_with_one_key_and_started(sit):
    party = Party()
    ann, bo = sit(party), sit(party, "Bo")
    bo.press("l", "y")
    ann.press("u", "enter", "down", "down", "left", "left", "y")
    bo.press("e")
    party.wait(1)
    assert english("tournament.entered") in bo.screen
    assert ann.ui.words("tournament.ranking") in ann.screen
    assert "Mau-Mau · Final" in ann.press("enter")
    party.play_until(lambda: bo.model.tournament.champion)
    winner, loser = (ann, bo) if bo.model.tournament.champion == "Ann" else (bo, ann)
    assert english("tournament.champion.you") in winner.screen
    assert f"{winner.name} is the champion!" in loser.screen


def test_players_at_a_table_hear_of_a_tournament_which_begins_with_the_rules_at_hand(sit):
    party = Party(PRESETS["swiss"])
    ann, bo = sit(party), sit(party, "Bo")
    ann.press("u", "enter", "y")
    assert english("tournament.invitation") in bo.screen
    assert "E enter tournament" in bo.press("x")
    bo.press("e")
    party.wait(1)
    assert (bo.model.in_tournament, bo.model.tournament.rules) == (True, PRESETS["swiss"])


@pytest.mark.parametrize(("answer", "state"), [("1", "open"), ("2", "running")])
def test_the_starter_may_wait_for_those_mid_round(dealt_with, answer, state):
    party, ann, bo = dealt_with(Rules(hand_size=2), "AH 10H", "7C JS")
    ann.send(requests.OpenTournament())
    bo.send(requests.EnterTournament())
    party.wait(1)
    assert re.search("(?s)│.*Ann, Bo.*1 wait for them +2 start now", ann.press("u", "enter"))
    ann.press(answer)
    party.wait(1)
    assert ann.model.tournament.state == state
