"""The screens around a round: lobby, hosting, tournament and wall."""

import re

from maumau_protocol import events
from maumau_protocol.rules import PRESETS
from maumau_protocol.views import Settings
from tests.support.party import Party
from tests.support.picking import pick


def test_a_solo_game_is_dealt_with_no_key(sit):
    assert sit(Party(bots=["normal"] * 3), solo=True).model.hand


def test_the_host_adds_tunes_and_removes_bots_and_deals(sit):
    ann = sit(Party())
    assert "Friends join with: maumau-client 192.0.2.7" in ann.screen
    assert "No client yet? It is at http://192.0.2.7:" in ann.screen
    assert "Robo (hard bot)" in ann.press("b", "right")
    ann.press("b", "x", "enter")
    assert ann.model.table.players == ("Ann", "Robo")


def test_the_form_sets_the_table_and_everyone_sees_the_game(sit):
    party = Party()
    ann, bo = sit(party), sit(party, "Bo", language="de")
    ann.press("r", "enter", "down", "enter")
    pick(ann, "Time to move", "left")
    pick(ann, "Match", "enter", "right", "y")
    assert ann.model.table.settings == Settings(PRESETS["stacking"], 30, match_rounds=1)
    assert "30 s a turn" in ann.screen and "30 s" in bo.screen
    ann.press("enter")
    party.finish_round()
    assert "the match!" in ann.screen
    assert "Press Enter for a rematch." in ann.screen


def test_the_lobby_creates_lists_watches_and_joins(sit):
    party = Party(bots=["casual"])
    ann = sit(party)
    assert "Mau-Mau · Kitchen" in ann.press("l", "y", "n", *"Kitchen", "enter")
    bo = sit(party, "Bo")
    assert re.search("Kitchen +waiting +classic +1: Ann", bo.screen)
    ann.press("b", "enter")
    party.wait(0.5)
    assert re.search(r"Kitchen +round 1 +classic +2: Ann, Robo \(bot\)", bo.screen)
    assert "You are watching." in bo.press("down", "w")
    assert "will be dealt in next round" in bo.press("j", "+")
    assert ann.saw(events.Reacted) == [events.Reacted("Bo", "nice")]


def test_the_leaderboard_and_the_finished_rounds(sit):
    party = Party(bots=["casual"])
    ann = sit(party)
    assert "No round has been finished" in ann.press("s")
    ann.press("escape", "enter")
    party.finish_round()
    assert re.search(r"Robo \(bot\) +0 +\d +1 ", ann.press("s"))
    assert "[All time]" in ann.press("right")
    assert re.search("Step 0 of", ann.press("escape", "f", "enter"))


def test_a_tournament_is_opened_entered_with_one_key_and_started(sit):
    party = Party()
    ann, bo = sit(party), sit(party, "Bo")
    bo.press("l", "y")
    ann.press("u", "enter", "down", "down", "left", "left", "y")
    bo.press("e")
    party.wait(1)
    assert "You are in." in bo.screen
    assert ann.ui.words("tournament.ranking") in ann.screen
    assert "Mau-Mau · Final" in ann.press("enter")
    party.play_until(lambda: bo.model.tournament.champion)
    winner, loser = (ann, bo) if bo.model.tournament.champion == "Ann" else (bo, ann)
    assert "You are the champion!" in winner.screen
    assert f"{winner.name} is the champion!" in loser.screen


def test_players_at_a_table_hear_of_a_tournament_which_begins_with_the_rules_at_hand(sit):
    party = Party(PRESETS["swiss"])
    ann, bo = sit(party), sit(party, "Bo")
    ann.press("u", "enter", "y")
    assert "A tournament has opened! Press E" in bo.screen
    assert "E enter tournament" in bo.press("x")
    bo.press("e")
    party.wait(1)
    assert (bo.model.in_tournament, bo.model.tournament.rules) == (True, PRESETS["swiss"])
