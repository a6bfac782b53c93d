"""Choosing, editing, describing and saving games, on the full screen and in line mode."""

import random
import re
from dataclasses import replace

import pytest

from maumau_client.failure import Failure
from maumau_client.storage.saved_games import GROUPS, MAX_SAVED, Games
from maumau_client.text import rules as phrases
from maumau_client.text.words import LANGUAGES, Words
from maumau_protocol import requests
from maumau_protocol.rules import ABOUT, CLASSIC, PRESETS, Rules
from maumau_protocol.views import Settings
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.picking import pick
from tests.support.programs import CLIENT, run
from tests.support.rounds import random_game, read_rule_file

FAMILY = Rules(play_on=True, cards={"KS": {"draw": 5, "cancel": ["red 9"]}, "10": {"on": "any"}})


def topic_of(rule):
    topics = phrases.topics(Words("en")).items()
    return next((topic for topic, names in topics if rule in names), None)


def pick_in_form(player, row, *keys):
    player.press("r")
    return pick(player, row, *keys)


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
    assert "Use the rules as you have" in pick_in_form(ann, "Time to move", "right", "escape")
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


@pytest.mark.parametrize("seed", range(4))
def test_no_keys_in_the_editor_lead_to_rules_that_cannot_be_played(sit, seed):
    rng = random.Random(seed)
    ann = sit(Party(PRESETS[rng.choice(["classic", "pesten", "switch", "101"])]))
    pick_in_form(ann, "What cards do", "enter")
    form = ann.ui._overlays[0]
    for _ in range(200):
        ann.press(rng.choice(["down", "down", "down", "up", "right", "right", "right", "pagedown"]))
        if rng.random() < 0.1 and len(form.title()) > 2:
            ann.press("escape")
        form.settings.rules.check()
    assert form.settings != ann.model.table.settings


def test_a_long_line_of_the_card_list_is_told_in_full(sit):
    ann = sit(Party())
    ann.press("r")
    pick(ann, "What cards do", "enter")
    assert "20 points" in " ".join(pick(ann, "Jack").split())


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
    assert ann.type("set pace 0,5") == "The bots now take 0.5 s for a move."


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_list_describes_the_highlighted_game_in_full(sit, language):
    ann, words = sit(Party(), language=language), Words(language)
    screens = ann.press("r", "enter") + "".join(ann.press("down") for _ in PRESETS)
    for group in GROUPS:
        screens += pick(ann, words(f"games.{group}"), "enter")
        screens += "".join(ann.press("down") for _ in PRESETS) + ann.press("escape")
    told = " ".join(screens.split())
    assert [name for name in PRESETS if words(f"about.{name}") not in told] == []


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
    assert 'Replace your game "oma"?' in ann.type("save oma")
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


def test_a_new_table_starts_from_its_openers_last_rules(tmp_path):
    first = Listener(Party(Rules(hand_size=3)), tmp_path)
    first.type("leave", "join Attic")
    assert first.model.rules == Rules(hand_size=3)
    first.type("set preset pesten")
    ann = Listener(Party(), tmp_path)
    ann.type("leave", "join Cellar")
    assert ann.model.rules == PRESETS["pesten"]
    ann.type("leave", "join Main")
    assert ann.model.rules == CLASSIC


def test_the_last_rules_also_come_to_a_table_named_on_the_command_line(serve, tmp_path):
    Games(tmp_path, Words("en")).remember_last(Settings(PRESETS["switch"]))
    client = [*CLIENT, "--plain", "--name", "Ann", "--data", tmp_path]
    said = run(*client, serve().address, "--table", "Attic", input="set hand_size 4\n").stdout
    assert "lobby" not in said[: said.index("Rules: Switch")]
    assert re.search(r"Your hand: (.+?, ){3}[^,]+\n", run(*client, "--solo", input="").stdout)


@pytest.mark.slow
def test_solo_takes_a_preset_and_a_rule_file(tmp_path):
    (tmp_path / "oma.toml").write_text(
        'name = "Oma"\nturn_seconds = 20\n[cards]\nks = { draw = 5 }'
    )
    client = [*CLIENT, "--solo", "--plain", "--name", "Ann", "--data", tmp_path]
    assert re.search("Rules: Pesten.*no time limit", run(*client, "--preset", "Pesten").stdout)
    said = run(*client, "--rules", tmp_path / "oma.toml").stdout
    assert re.search(r"Rules: Oma .*King of spades \+5.*20 s a turn", said)
    (tmp_path / "oma.toml").write_text("[cards]\nks = { drew = 5 }")
    done = run(*client, "--rules", tmp_path / "oma.toml", "--lang", "de")
    assert done.returncode == 2
    assert done.stderr.endswith("Meinst du draw?\n") and "Zeile 2: KS: Eine Karte" in done.stderr


@pytest.mark.parametrize("name", ["../../up", "CON", "a:b*c", "😀", 'say "hi" \\', "Großmutter"])
def test_any_name_is_saved_inside_the_folder_and_comes_back(tmp_path, name):
    games = Games(tmp_path, Words("en"))
    path = games.save(name, Settings(FAMILY))
    assert path.parent == tmp_path / "rules"
    assert games.named(name, Settings()).rules == replace(FAMILY, name=name)


def test_names_that_would_share_a_file_do_not_and_the_list_has_a_limit(tmp_path):
    games = Games(tmp_path, Words("en"))
    assert games.save("a/b", Settings()) != games.save("a?b", Settings(FAMILY))
    for number in range(MAX_SAVED - 2):
        (tmp_path / "rules" / f"game {number}.toml").touch()
    with pytest.raises(Failure, match="200 games already"):
        games.save("one more", Settings())


def test_a_file_with_a_mistake_is_listed_with_it(sit, tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "Uncle.toml").write_text("hand_sise = 6")
    ann = sit(Party())
    screen = ann.press("r", "enter", "home")
    assert re.search("Uncle +this file has a mistake", screen)
    assert "Did you mean hand_size?" in " ".join(screen.split())


def test_help_describes_the_game_itself():
    lines = phrases.explain(Words("en"), FAMILY)
    named = [line.split(":")[0] for line in lines[1:8]]
    assert named == ["7", "8", "10", "Jack", "Queen", "K♠", "Ace"]
    assert "draws 5 cards" in lines[6] and "20 points" in lines[4]
    assert "until only the loser is left" in lines[-1]


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_game_can_be_described(language):
    rng, words = random.Random(2), Words(language)
    for rules in [*PRESETS.values(), *(random_game(rng, 4) for _ in range(100))]:
        text = " ".join(phrases.explain(words.at(rules), rules))
        assert words("preset.classic") not in text
        assert phrases.about(words, rules)
