import re
from dataclasses import replace

import pytest

from maumau_client.actions.table import perform
from maumau_client.storage.saved_games import GROUPS
from maumau_client.text import rules as phrases
from maumau_client.text.words import LANGUAGES, Words
from maumau_protocol import requests
from maumau_protocol.rules import ABOUT, CLASSIC, PRESETS, Rules
from maumau_protocol.views import Settings
from tests.support.english import english
from tests.support.forms import FAMILY, pick_in_form
from tests.support.party import Party
from tests.support.picking import pick
from tests.support.rounds import read_rule_file
from tests.support.scenes import MINE, THEIRS, seated


def topic_of(rule):
    topics = phrases.topics(Words("en")).items()
    return next((topic for topic, names in topics if rule in names), None)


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


def test_a_game_that_is_on_no_list_is_set_up_by_keys_saved_and_loaded_elsewhere(sit, tmp_path):
    ann = sit(Party())
    ann.press("r")
    pick(ann, "More rules", "enter")
    pick(ann, Words("en")(f"topic.{topic_of('play_on')}"), "enter")
    pick(ann, Words("en")("rule.play_on"), "right", "escape", "escape")
    pick(ann, "What cards do", "enter")
    pick(ann, "King", "enter", "left")
    pick(ann, "Cards to draw", *["right"] * 5)
    pick(ann, "Cancelled by", "enter")
    pick(ann, "9", "right", "right", "escape", "escape")
    assert re.search("K♠ +the next player draws 5 cards; ", ann.screen)
    pick(ann, "10", "enter")
    pick(ann, "Goes on", "right", "y")
    assert ann.model.table.settings == Settings(FAMILY)
    assert "is now in your list" in ann.press("g", *"Oma's", "enter")

    elsewhere = sit(Party())
    assert re.search(r"Oma's +A 10 ", elsewhere.press("r", "enter"))
    pick(elsewhere, "Oma's", "enter", "y")
    named = Settings(replace(FAMILY, name="Oma's"))
    assert elsewhere.model.table.settings == read_rule_file(tmp_path / "rules/oma-s.toml") == named


def test_the_form_opens_with_the_usual_switches_and_has_every_rule_but_those_for_ranks(sit):
    ann = sit(Party(Rules(last_call=True)), size=(80, 60))
    pages = ann.press("r")
    assert "Draw cards stack" in pages.splitlines()[3]
    pages += pick(ann, "Match", "enter") + ann.press("escape")
    pick(ann, "More rules", "enter")
    for topic in {topic_of(name) for name in ABOUT} - {None, "match"}:
        pages += pick(ann, Words("en")(f"topic.{topic}"), "enter") + ann.press("escape")
    named = [name for name in ABOUT if Words("en").has(f"rule.{name}")]
    missing = [name for name in named if Words("en")(f"rule.{name}") not in pages]
    assert missing == ["draw_count"]  # It is set for each card by itself.


@pytest.mark.parametrize("keys", [[], ["enter"], ["down", "enter", "enter"], ["end", "enter"]])
def test_y_uses_the_rules_on_every_row_and_enter_never_does(sit, keys):
    ann = sit(Party(bots=["casual"]))
    ann.press("r", "enter", "down", "enter", *keys)
    assert (ann.model.rules, "Y use these rules" in ann.screen) == (CLASSIC, True)
    ann.press("y")
    assert (ann.model.rules, ann.model.round) == (PRESETS["stacking"], None)


@pytest.mark.parametrize(("answer", "seconds"), [("n", 45), ("y", 60)])
def test_leaving_the_form_with_changes_asks_first(sit, answer, seconds):
    ann = sit(Party())
    assert english("form.unsaved") in pick_in_form(ann, "Time to move", "right", "escape")
    assert "Who's in" in ann.press(answer)
    assert ann.model.table.settings == Settings(turn_seconds=seconds)


def test_a_host_who_edits_is_not_idle_and_edits_outlast_a_deal(sit):
    party = Party(Rules(hand_size=2))
    ann, bo = sit(party), party.guest("Bo")
    pick_in_form(ann, "Time to move", "right")
    for _ in range(6):
        party.wait(20)
        ann.press("down")
    assert bo.ask(requests.Start()) == "not_host"
    party.wait(61)
    assert bo.ask(requests.Start()) is None
    assert ann.ui.words("form.kept") in ann.screen
    party.finish_round()
    ann.press("escape", "r", "y")
    assert ann.model.table.settings.turn_seconds == 60


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_list_describes_the_highlighted_game_in_full(sit, language):
    ann, words = sit(Party(), language=language), Words(language)
    screens = ann.press("r", "enter") + "".join(ann.press("down") for _ in PRESETS)
    for group in GROUPS:
        screens += pick(ann, words(f"games.{group}"), "enter")
        screens += "".join(ann.press("down") for _ in PRESETS) + ann.press("escape")
    told = " ".join(screens.split())
    assert [name for name in PRESETS if words(f"about.{name}") not in told] == []


def test_the_form_opens_a_league(sit):
    ann = sit(Party())
    ann.press("u", "enter")
    pick(ann, "Format", "right", "end", "up", "left", "down", "right", "right", "y")
    league = ann.model.tournament
    assert (league.format, league.stage_count, league.bots) == ("league", 2, "casual")


def test_the_form_sets_the_table_and_everyone_sees_the_game(sit):
    party = Party()
    ann, bo = sit(party), sit(party, "Bo", language="de")
    ann.press("r", "enter", "down", "enter")
    pick(ann, "Time to move", "left")
    pick(ann, "Match", "enter", "right", "y")
    assert ann.model.table.settings == Settings(PRESETS["stacking"], 30, match_rounds=1)
    assert english("rules.turn", seconds=30) in ann.screen and "30 s" in bo.screen
    ann.press("enter")
    party.finish_round()
    assert "the match!" in ann.screen
    assert english("waiting.rematch") in ann.screen


def test_a_newcomer_sees_a_short_list_and_a_game_brings_its_match_length(sit):
    ann = sit(Party())
    rows = [line for line in ann.press("r", "enter").splitlines()[2:-3] if line.strip()]
    assert len(rows) <= 10
    pick(ann, "For points", "enter")
    pick(ann, "101 for points", "enter", "y")
    assert ann.model.table.settings == Settings(PRESETS["101_points"], match_points=101)
    assert "► For points" in ann.press("r", "enter")
    pick(ann, "classic", "enter", "y")
    assert ann.model.table.settings == Settings()
