"""Sets, demands, swaps and match scoring, as a player meets them in both modes."""

import re
from dataclasses import replace

import pytest

from maumau_client.storage.saved_games import Games
from maumau_client.text.words import Words
from maumau_protocol import events, requests
from maumau_protocol.rules import PRESETS, Rules
from maumau_protocol.views import Settings
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.picking import pick

CARDS = {"K": {"demand": True}, "Q": {"hands": "swap"}, "10": {"hands": "rotate"}}
LOUD = Rules(reverse_rank="none", together=True, skips_add=True, call="off", cards=CARDS)
OTHERS = "7D 8D 9D 10D AD", "9C 10C QC KC AC"


def dealt(party, player, hand):
    party.guest("Bo"), party.guest("Cy")
    party.deal(hand, *OTHERS)
    return player


@pytest.fixture
def holding(sit):
    def holding(hand, **options):
        party = Party(LOUD, hints=True)
        return dealt(party, sit(party, **options), hand)

    return holding


def last_play(player):
    played = player.saw(events.Played)[-1]
    return " ".join([played.card, *played.more, *filter(None, [played.wish, played.demand])])


def test_a_single_card_of_a_set_still_takes_one_key(holding):
    ann = holding("7H 7S 7C 8S AS")
    ann.press("1")
    assert last_play(ann) == "7H"


def test_space_picks_the_whole_set_and_the_line_says_what_it_does(holding):
    ann = holding("7H 7S 7C 8S AS")
    assert "7♥+7♣+7♠: Bo draws 6 cards" in ann.press(" ")
    ann.press("enter")
    assert last_play(ann) == "7H 7C 7S"


def test_cards_leave_the_set_and_come_back_on_top(holding):
    ann = holding("7H 7S 7C 8S AS")
    assert "7♥+7♠: Bo draws 4 cards" in ann.press(" ", "1")
    assert "7♥+7♠+7♣:" in ann.press("1")
    assert "Only cards of one rank" in ann.press("right", "right", " ")
    assert "+" not in ann.press("escape").splitlines()[-3]
    assert not ann.saw(events.Played)


def test_a_set_and_a_swap_by_mouse(holding):
    ann = holding("QH QS 7C 8S AS")
    assert "Q♥+Q♠: you swap hands" in ann.click(ann.ui.words("set.all", count=2))
    ann.click("Enter: play")
    assert "You swap hands with Cy!" in ann.click(" Cy  5 cards")
    assert ann.cards == sorted(OTHERS[1].split())


@pytest.mark.parametrize(("key", "played"), [("enter", "KH 9"), ("9", "KH 9"), ("0", "KH")])
def test_a_demand_is_picked_like_a_wish(holding, key, played):
    ann = holding("KH 9S 7C 8S AS")
    assert "Demand a rank" in ann.press("2")
    assert ("Demanded: 9s" in ann.press(key)) == (played != "KH")
    assert last_play(ann) == played


def test_a_hint_picks_its_set_and_says_why(holding):
    ann = holding("8H 8C 7C 8S 7S")
    assert re.search(r"Hint: play 8♥\+8.\+8.\. You shed several", ann.press("h"))
    ann.press("enter")
    assert ann.model.round.waiting == (0, 2, 0) and ann.screen.count("waits 2") == 2


@pytest.mark.parametrize(
    ("language", "hand", "lines", "played"),
    [
        ("en", "7H 7S 7C 8S AS", ["7h 7s"], "7H 7S"),
        ("en", "7H 7S 7C 8S AS", ["7 of hearts, 7 of clubs and 7 of spades"], "7H 7C 7S"),
        ("en", "7H 7S 7C 8S AS", ["all 7s"], "7H 7C 7S"),
        ("de", "7H 7S 7C 8S AS", ["alle herz 7"], "7H 7C 7S"),
        ("en", "JH JS 7C 8S AS", ["jh+js", "hand", "clubs"], "JH JS C"),
        ("en", "KH KS 7C 8S AS", ["kh ks demand 9"], "KH KS 9"),
        ("en", "KH KS 7C 8S AS", ["kh", "7", "nine"], "KH 9"),
        ("de", "KH KS 7C 8S AS", ["herz könig", "nichts"], "KH"),
    ],
)
def test_plays_as_they_are_typed(tmp_path, language, hand, lines, played):
    party = Party(LOUD)
    ann = dealt(party, Listener(party, tmp_path, language=language), hand)
    ann.type(*lines)
    assert last_play(ann) == played


@pytest.mark.parametrize("lines", [["qh cy"], ["qh swap with Cy"], ["qh", "2"], ["qh", "Cy"]])
def test_a_typed_swap_tells_the_new_hand(tmp_path, lines):
    party = Party(LOUD)
    ann = dealt(party, Listener(party, tmp_path), "QH QS 7C 8S AS")
    assert "You swap hands with Cy!\nYour hand: 9 of clubs" in ann.type(*lines)


def test_line_mode_offers_a_set_and_says_what_it_would_do(tmp_path):
    party = Party(LOUD)
    ann = dealt(party, Listener(party, tmp_path), "8H 8S 7C 9S AS")
    assert "These go together: 8 of spades, 8 of hearts." in ann.text
    assert ann.type("8h 8s?") == "8 of hearts, 8 of spades: Bo misses 2 turns"
    assert "one rank" in ann.type("8h 9s") and not ann.saw(events.Played)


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


def test_files_as_notepad_and_macos_leave_them(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/grandma.toml.txt").write_text("hand_size = 6")
    (tmp_path / "rules/._opa.toml").write_bytes(b"\0\5\26\7")
    own = [game for game in Games(tmp_path, Words("en")).all(Settings()) if game.path]
    assert [(game.name, game.settings.rules.hand_size) for game in own] == [("grandma", 6)]


@pytest.mark.parametrize(
    ("rules", "limit", "row", "said"),
    [
        ({"score": "collect"}, 200, r"1 +√ \+24 +0", "won by Ann: Ann 24."),
        ({"exact_limit_resets": True}, 19, r"1 +√ +19→0", "Bo hits the limit exactly"),
        ({"at_limit": "out"}, 15, r"Total +0 +out: 19", "Bo (you, out)"),
    ],
)
def test_the_score_sheet_follows_the_scoring(sit, tmp_path, rules, limit, row, said):
    party = Party(Rules(hand_size=2, together=True, cards={"9": {"bonus": 5}}, **rules))
    ann, bo = sit(party), Listener(party, tmp_path, "Bo")
    ann.send(requests.Adjust(match_points=limit))
    party.deal("9S 9C", "9D KD")
    ann.press(" ", "enter")
    assert re.search(row, ann.press("i"))
    assert said in bo.type("sheet")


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
