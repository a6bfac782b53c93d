"""No card effect and no rule can be added that does nothing."""

import random
from dataclasses import fields, replace
from pathlib import Path

import pytest

from maumau_protocol.rules import CHOICES, RANK_RULES, Rules, RulesError, rule_files
from maumau_protocol.rules.card_table import (
    CARD_CHOICES,
    CARD_KEYS,
    LIST_KEYS,
    CardEffect,
    CardRule,
)
from maumau_server.game import card_notes, record, scoring
from maumau_server.game.dealing import fresh_round
from maumau_server.game.round import Round
from maumau_server.game.ruleset import Action
from tests.support.rounds import random_action, stacked_deck

CASES = "".join(path.read_text("utf-8") for path in Path(__file__).with_name("cases").iterdir())
# These decide a match or how cards look, which tests of tables and screens cover.
BEYOND_A_ROUND = {"rank_by", "score", "exact_limit_resets", "at_limit", "faces"}
# What else a rule needs, to make any difference.
NEEDS = {
    "jump_in": {"decks": 2},
    "skips_add": {"stack_skips": True},
    "answer_must_match": {"cards": {"7": {"stack": ["7", "9"]}}},
}


def story(rules, seed):
    rng = random.Random(seed)
    round = fresh_round(rules, 2 + seed % 2, 0, rng)
    while round.winner is None:
        round.apply(Action(round.turn, "stop") if round.is_endless() else random_action(round, rng))
    return round.history, scoring.points(round), scoring.bonus(round), scoring.next_dealer(round)


def differ(rules, other):
    return any(story(rules, seed) != story(other, seed) for seed in range(200))


def test_a_cards_keys_are_the_same_in_every_list():
    assert tuple(field.name for field in fields(CardEffect)) == CARD_KEYS
    assert tuple(field.name for field in fields(CardRule)) == ("card", *CARD_KEYS)
    assert {*CARD_CHOICES, *LIST_KEYS} == set(CARD_KEYS)


@pytest.mark.parametrize("key", CARD_KEYS)
def test_every_value_of_a_cards_key_changes_play(key):
    base = {"draw": 2} if key in ("target", *LIST_KEYS) else {}
    values = CARD_CHOICES.get(key, ([], ["K"]))[:3]
    first, *others = (Rules(cards={"9": base | {key: value}}) for value in values)
    assert others and all(differ(first, other) for other in others)


@pytest.mark.parametrize("name", [name for name in CHOICES if name not in BEYOND_A_ROUND])
def test_every_rule_changes_play(name):
    rules = Rules(**NEEDS.get(name, {}))
    other = [value for value in CHOICES[name][:4] if value != getattr(rules, name)][-1]
    other = "none" if name in RANK_RULES and name.endswith("_rank") else other
    assert differ(rules, replace(rules, **{name: other}))


@pytest.mark.parametrize("key", CARD_KEYS)
def test_every_key_of_a_card_has_a_case(key):
    assert f"{key} = " in CASES


def with_key(key, **more):
    """Rules in which a 9 has this key, and the same rules without it."""
    base = more | ({"draw": 2} if key in ("target", *LIST_KEYS) else {})
    default = getattr(CardEffect(), key)
    value = next(each for each in CARD_CHOICES.get(key, (["K"],)) if each != default)
    return Rules(cards={"9": base | {key: value}}), Rules(cards={"9": base})


def notes_on_a_9(rules):
    """With cards to spare, and as the last card."""
    rules = replace(rules, hand_size=2)
    round = Round(rules, 3, 2, stacked_deck(["9H KC", "7C 8C", "7S 8S"], "10H", rules=rules), list)
    with_spare = card_notes.note(round, ["9H"])
    round.hands[0].remove("KC")
    return with_spare, card_notes.note(round, ["9H"])


@pytest.mark.parametrize("key", [key for key in CARD_KEYS if key not in ("on", "points")])
def test_players_see_what_a_key_will_do_before_they_play_the_card(key):
    with_it, without = map(notes_on_a_9, with_key(key))
    assert with_it != without, f"report {key} in game/card_notes.py, and word it in text/turn.py"


@pytest.mark.parametrize("key", [key for key in CARD_KEYS if key not in ("again", "target")])
def test_a_key_works_on_a_card_that_needs_cover_or_is_refused_there(key):
    with_it, without = with_key(key, again="once")
    try:
        with_it.check()
    except RulesError:
        return
    assert differ(with_it, without), f"give {key} its effect there, or add it to _CLASHES"


def test_a_new_rule_or_key_comes_with_a_new_format():
    formats = rule_files.FORMAT, record.FORMAT
    known = {(4, 4): (38, 16)}
    assert known.get(formats) == (len(CHOICES), len(CARD_KEYS)), "raise both, once per release"
