import re
from dataclasses import replace

import pytest

from maumau_client.line_mode.typed_cards import CardReader
from maumau_client.text.words import Words
from maumau_protocol.rules import PRESETS, Rules
from maumau_protocol.rules.spelling import selector_of
from maumau_protocol.views import Settings
from tests.support.english import english
from tests.support.forms import FAMILY, pick_in_form
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.picking import pick
from tests.support.scenes import typing


@pytest.mark.parametrize(
    ("language", "line", "answer"),
    [
        ("de", "karte herz sieben", "zieht 2"),
        ("de", "karte B", "wünschst"),
        ("de", "karte 7 kontern ja", "Du änderst"),
        ("de", "optionen klingel aus", ": nein"),
        ("en", "options language deutsch", "Deutsch"),
        ("en", "options bell on", ": yes"),
    ],
)
def test_words_as_the_client_or_a_rule_file_has_them(tmp_path, language, line, answer):
    assert answer in typing(tmp_path, language).type(line)


def test_set_game_alone_lists_the_games(tmp_path):
    assert "stacking" in typing(tmp_path).type("set game")


def test_a_fraction_of_a_second_as_in_a_rule_file(tmp_path):
    assert "You change" in typing(tmp_path).type("set grace 1.5")


def test_a_limit_is_named(tmp_path):
    assert "60" in typing(tmp_path).type("set grace 100")


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", "card ks draw five; card ks cancel red 9; card 10 on anything; set play on"),
        (
            "de",
            "karte pik könig ziehen 5; karte pik könig aufheben rote 9; karte 10 auf alles; "
            "setze um Plätze weiterspielen ja",
        ),
    ],
)
def test_a_game_is_typed_in_the_words_in_which_it_is_told(tmp_path, language, lines):
    ann = Listener(Party(), tmp_path, language=language)
    ann.type(*lines.split("; "))
    assert ann.model.rules == FAMILY


def test_line_mode_lists_the_settings_and_explains_any_game(tmp_path):
    ann = Listener(Party(FAMILY, bots=["casual"]), tmp_path)
    assert re.search(r"play_on \(.*\): yes", ann.type("set"))
    assert "Unter: " in ann.type("rules skat")
    assert ann.type("set play on") == ann.commands.words("plain.unchanged")
    assert ann.type("set pace 0,5") == english("plain.pace", seconds=0.5)


def test_one_setting_leaves_the_others_alone(sit, tmp_path):
    party = Party(FAMILY, turn_seconds=25)
    ann = Listener(party, tmp_path)
    ann.type("set points 100", "set rounds 3", "set hand size 6", "set call word Last card")
    rules = replace(FAMILY, hand_size=6, call_word="Last card")
    assert ann.model.table.settings == Settings(rules, 25, 3, 100)
    ann.type("set preset skat")
    assert ann.model.table.settings == Settings(PRESETS["skat"], 25, 3, 100)

    bo = sit(Party(FAMILY, turn_seconds=25), "Bo")
    pick_in_form(bo, "Time to move", "right", "left")
    pick(bo, "Match", "enter", "right", "y")
    assert bo.model.table.settings == Settings(FAMILY, 25, match_rounds=1)


def test_the_same_game_in_line_mode(tmp_path):
    ann = Listener(Party(), tmp_path)
    ann.type(
        "card king of spades draw 5", "card KS cancel red 9", "card 10 on any", "set play on yes"
    )
    assert ann.model.rules == FAMILY
    assert "draws 5 cards" in ann.type("card ks")
    assert "is now in your list" in ann.type("save Oma")
    assert english("games.replace", name="oma") in ann.type("save oma")
    elsewhere = Listener(Party(), tmp_path)
    assert elsewhere.type("games").startswith("Oma: ")
    elsewhere.type("set game OMA")
    assert elsewhere.model.rules == replace(FAMILY, name="Oma")


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("card jocker draw 5", "Did you mean"),
        ("card ks drew 5", "Did you mean draw?"),
        ("card ks draw 11", "draw can be: 0 to 10."),
        ("card 2 draw 2", "The pack has no 2."),
        ("card ks cancel joker", "The pack has no Joker."),
        ("card ace skip", "does not go with needing another card"),
        ("set game skatt", "Did you mean skat?"),
        ("set call_word " + "x" * 21, "up to 20 characters"),
        ("set pace nan", "0 to 10"),
        ("save skat", "built-in"),
    ],
)
def test_a_mistake_changes_nothing(tmp_path, line, says):
    ann = Listener(Party(), tmp_path)
    assert says in ann.type(line)
    assert ann.model.table.settings == Settings()


def test_a_tournament_opens_with_the_servers_rules(tmp_path):
    for lines in (["tournament open 2 1"], ["leave", "tournament open 2 1"]):
        ann = Listener(Party(Rules(hand_size=3)), tmp_path)
        ann.type(*lines)
        assert ann.model.tournament.rules == Rules(hand_size=3)


@pytest.mark.parametrize("typed", ["eichel daus", "laub 7", "schelle 7"])
def test_a_card_that_can_be_played_by_its_name_can_be_edited_by_it(typed):
    assert selector_of(typed) == CardReader(Words("en")).card(typed).cards[0]
