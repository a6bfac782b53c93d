"""Input that could be read in two ways, and edits that could get lost."""

import pytest

from maumau_client.actions.table import perform
from maumau_client.start.options import StartOptions
from maumau_protocol.rules import CLASSIC, PRESETS, Rules
from maumau_protocol.views import Settings
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.screens import Seated

MINE, THEIRS = "JH QH JD KH 10C", "7C 8C 9C KC AC"


def typing(folder, language="en", rules=CLASSIC, hand=None, **more):
    party = Party(rules)
    ann = Listener(party, folder, language=language, **more)
    party.guest("Bo")
    if hand:
        party.deal(*(" ".join(h.split()[: rules.hand_size]) for h in (hand, THEIRS)))
    return ann


def seated(folder):
    party = Party()
    ann = Seated(party, folder, "Ann")
    party.guest("Bo")
    return party, ann


@pytest.mark.parametrize("suit", "cd")
def test_a_suits_letter_answers_the_wish(tmp_path, suit):
    assert "You play" in typing(tmp_path, hand=MINE).type("jh", suit)


def test_q_h_s_plays_the_queen(tmp_path):
    ann = typing(tmp_path, rules=PRESETS["101"], hand=MINE, options=StartOptions(solo=True))
    assert "You play Queen of hearts" in ann.type("q h s")
    assert ann.commands.give_up_seat is None


def test_d_herz_pik_plays_the_queen(tmp_path):
    assert "Du legst" in typing(tmp_path, "de", PRESETS["101"], MINE).type("d herz pik")


def test_mau_before_a_card_with_a_wish(tmp_path):
    assert "You play" in typing(tmp_path, hand=MINE).type("mau jh spades")


def test_an_offered_demand_is_taken(tmp_path):
    rules = Rules(faces="german", cards={"K": {"demand": True}, "Q": {"reverse": False}})
    ann = typing(tmp_path, rules=rules, hand=MINE)
    assert "Obers" in ann.type("kh")
    assert "demand" in ann.type("Obers")


def test_an_offered_demand_is_taken_after_a_change_of_language(tmp_path):
    ann = typing(tmp_path, rules=PRESETS["makao"], hand=MINE)
    assert "10er" in ann.type("options language de", "jh")
    assert "Du legst" in ann.type("10er")


def test_rule_edits_that_wait_survive_a_new_turn_time(tmp_path):
    party, ann = seated(tmp_path)
    ann.press("r", "down", "enter", "enter", "down", "right")
    party.deal(MINE, THEIRS)
    assert ann.ui.words("form.kept") in ann.screen
    perform(ann.ui, "turn_time", "20")
    party.flush()
    assert "rules" in ann.ui.session.unapplied


def test_q_in_an_edited_form_asks_first(tmp_path):
    _, ann = seated(tmp_path)
    ann.press("r", "down", "down", "right", "q")
    assert not ann.exits


def test_a_game_saved_in_solo_keeps_companys_time_limit(tmp_path):
    ann = Listener(Party(turn_seconds=0), tmp_path, options=StartOptions(solo=True))
    ann.type("card ks draw 5", "save Mine")
    assert ann.commands.games.last().turn_seconds == 45
    assert ann.commands.games.named("Mine", Settings()).turn_seconds == 45


def test_ctrl_c_shows_its_question_over_a_text_field(tmp_path):
    party, ann = seated(tmp_path)
    party.deal(MINE, THEIRS)
    assert "Leave the table?" in ann.press("g", "c-c")


def test_a_long_note_can_be_read_to_its_end(tmp_path):
    party, ann = seated(tmp_path)
    party.order("organiser Ann")
    for number in range(25):
        party.guest(f"G{number}", join=None)
    ann.press("a", "end", "enter")
    ann.ui.paste("who", enter=True)
    party.flush()
    assert "G9: lobby" in ann.press("end", "pagedown")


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
