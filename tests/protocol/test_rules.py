"""`Rules` as a value: its table of cards, its size on the wire, and editing it."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest

import maumau_protocol
from maumau_protocol import requests
from maumau_protocol.cards import ALL_CARDS, RANKS
from maumau_protocol.codec import REQUEST_LIMITS, pack, read, unpack
from maumau_protocol.rules import CLASSIC, PRESETS, Rules
from maumau_protocol.rules.card_table import (
    CARD_CHOICES,
    LIST_KEYS,
    MAX_LIST,
    SELECTORS,
    cards_of,
    selectors_for,
)
from maumau_protocol.rules.rule_editing import card_choices, card_groups, with_card, with_rule
from maumau_protocol.views import Settings
from tests.support.rounds import random_game


def test_the_public_presets_are_a_dict_of_playable_games():
    assert type(maumau_protocol.PRESETS) is dict
    assert len(maumau_protocol.PRESETS) == 21
    for name, rules in maumau_protocol.PRESETS.items():
        rules.check()
        assert rules.preset() == name
        assert Rules(**json.loads(json.dumps(rules.changes()))) == rules


def test_no_preset_file_is_read_until_one_is_needed():
    program = "from maumau_protocol import rules; import sys; list(rules.PRESETS)"
    program += "; rules.CLASSIC.preset(); sys.exit('tomllib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_any_cards_have_a_short_list_of_selectors():
    assert selectors_for(["7C", "7D", "7H", "7S", "JC", "JS", "JH", "XX"]) == (
        "7",
        "black J",
        "JH",
        "joker",
    )
    rng = random.Random(1)
    for _ in range(200):
        cards = set(rng.sample(ALL_CARDS, rng.randrange(54)))
        assert cards_of(*selectors_for(cards)) == cards
        assert len(selectors_for(cards)) <= MAX_LIST


def test_the_largest_card_table_fits_a_frame():
    keys = {key: max(values, key=lambda v: len(str(v))) for key, values in CARD_CHOICES.items()}
    longest = sorted(SELECTORS, key=len)[-MAX_LIST:]
    keys |= {"again": "no", "demand": False, "stack": longest, "cancel": longest}
    cards = dict.fromkeys(SELECTORS, keys) | {"joker": keys | {"wins": True, "next": "any"}}
    largest = Rules(pack=52, jokers=4, name="𝔐" * 30, call_word="𝔐" * 20, cards=cards)
    largest.check()
    body = pack(requests.Configure(Settings(largest)))
    assert len(body) < 62_000 < REQUEST_LIMITS.frame
    assert read(requests.Configure, unpack(body, REQUEST_LIMITS)).settings.rules == largest


def test_a_long_list_is_shortened_to_the_same_cards():
    (entry,) = Rules(cards={"7": {"cancel": list(SELECTORS)}}).cards
    assert entry.cancel == (*RANKS, "joker")


@pytest.mark.parametrize("seed", range(25))
def test_an_offered_value_is_playable_and_changes_just_that_key_of_those_cards(seed):
    rng = random.Random(seed)
    rules = random_game(rng, 4)
    for key in rng.sample([*CARD_CHOICES, *LIST_KEYS], 6):
        before = rules.card_table()
        selector = rng.choice([s for s, cards in SELECTORS.items() if cards <= before.keys()])
        if not (offered := card_choices(rules, selector, key)):
            continue
        value = rng.sample(offered, 2) if key in LIST_KEYS else rng.choice(offered)
        rules = with_card(rules, selector, key, value)
        rules.check()
        change = {key: cards_of(*value) if key in LIST_KEYS else value}
        changed = {card: replace(before[card], **change) for card in cards_of(selector)}
        assert rules.card_table() == before | changed


def test_only_possible_values_are_offered():
    assert card_choices(CLASSIC, "A", "draw") == [0]
    assert card_choices(CLASSIC, "7", "again") == ["no"]
    assert "A" in set(card_choices(CLASSIC, "7", "cancel")) - set(
        card_choices(CLASSIC, "7", "stack")
    )


def test_undoing_a_change_gives_the_preset_back():
    assert with_card(with_card(CLASSIC, "KS", "draw", 5), "KS", "draw", 0) == CLASSIC


def test_cards_that_leave_the_pack_leave_the_rules():
    smaller = with_rule(with_rule(PRESETS["switch"], "pack", 32), "jokers", 0)
    smaller.check()
    assert smaller.values()["cards"]["black J"]["stack"] == ["black J"]


def test_cards_are_described_in_groups():
    groups = [selectors for selectors, _ in card_groups(PRESETS["switch"])]
    assert groups == [("2",), ("8",), ("black J",), ("Q",), ("A",)]
