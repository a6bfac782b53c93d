"""Which clauses a rule or a card's effect adds."""

from dataclasses import replace

import pytest

from maumau_client.text import rules
from maumau_protocol.rules import CLASSIC, Rules
from tests.support.english import english

form, TWO = english.form, english.cards(2)


@pytest.mark.parametrize(
    ("effect", "in_full", "in_brief"),
    [
        ({}, english("effect.none"), ""),
        (
            {"draw": 2},
            form("effect.draw", "next", cards=TWO),
            form("brief.draw", "next", cards=TWO),
        ),
        ({"skip": True}, english("effect.skip"), english("brief.skip")),
        ({"hands": "swap"}, form("effect.hands", "swap"), english("brief.swap")),
        ({"again": "once"}, form("effect.again", "once"), english("brief.again")),
        ({"next": "any"}, form("effect.next", "any"), form("brief.follow", "any")),
        ({"wins": False}, english("effect.cannot_win"), ""),
        ({"doubles": True}, english("effect.doubles"), ""),
        ({"bonus": 5}, english("effect.bonus", count=5), ""),
        ({"points": 33}, english("effect.points", count=33), ""),
    ],
)
def test_the_clauses_of_a_card(effect, in_full, in_brief):
    effect = Rules(cards={"KH": effect}).card_table()["KH"]
    assert rules.does(english, effect, ["KH"]) == in_full
    assert rules.in_brief(english, effect) == in_brief


@pytest.mark.parametrize(
    ("rule", "key"),
    [
        ({"play_on": True}, "play_on"),
        ({"score": "collect"}, "collect"),
        ({"at_limit": "out"}, "at_limit"),
        ({"exact_limit_resets": True}, "exact_limit_resets"),
        ({"next_dealer": "loser"}, "loser_deals"),
        ({"jump_in": True}, "jump_in"),
        ({"hand_size_for_two": 7}, "hand_size_for_two"),
    ],
)
def test_a_rule_is_explained_only_where_it_holds(rule, key):
    sentence = english(f"rules.{key}", count=7)
    assert sentence in " ".join(rules.explain(english, replace(CLASSIC, **rule)))
    assert sentence not in " ".join(rules.explain(english, CLASSIC))


def test_only_what_differs_is_told():
    assert rules.differences(english, CLASSIC, Rules(name="Ours")) == []
    assert rules.differences(english, CLASSIC, Rules(hand_size=7)) == [
        f"{english('rule.hand_size')}: 7."
    ]
    (line,) = rules.differences(english, CLASSIC, Rules(cards={"KH": {"points": 33}}))
    assert line == f"{english.card('KH')}: {english('effect.points', count=33)}."


def test_each_kind_of_selector_has_a_name():
    named = [rules.selector(english, each) for each in ("joker", "K", "KS", "red 9")]
    assert named == [
        english("selector.joker"),
        english.rank("K"),
        english.card("KS"),
        english("selector.red", rank=english.rank("9")),
    ]
