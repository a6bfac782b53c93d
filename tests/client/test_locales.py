"""Every language file is sound, and every code, action and effect has its words."""

import re
from string import Formatter
from typing import get_args

import pytest

from maumau_client.actions.action import ActionName
from maumau_client.actions.table import ACTIONS
from maumau_client.line_mode.typed_cards import CardReader
from maumau_client.text import rules
from maumau_client.text.words import LANGUAGES, Language, Words, language
from maumau_protocol import codes, organiser
from maumau_protocol.rules import ABOUT, RANK_RULES
from maumau_protocol.rules.card_table import (
    CARD_CHOICES,
    CARD_KEYS,
    CardEffect,
    makes_a_card_special,
)
from tests.support.source import ROOT

ENGLISH = language("en")
COMPLETE = ["en", "de"]  # Other languages may leave texts out.
TEXTS_FOR = {
    "refused": get_args(codes.RefusalCode),
    "organised": get_args(codes.DeclinedCode),
    "notice": get_args(codes.NoticeCode),
    "presence": get_args(codes.PresenceChange),
    "managed": get_args(codes.ManagedVerb),
    "moment": get_args(codes.MomentKind),
    "award": get_args(codes.AwardKind),
    "feat": get_args(codes.AwardKind),
    "why": get_args(codes.HintReason),
    "does": get_args(codes.LastCard),
    "does.not_fit": get_args(codes.WhyNot),
    "state": get_args(codes.TableState),
    "admin": get_args(organiser.Word),
    "card_key": CARD_KEYS,
    "rule": [name for name in ABOUT if name not in RANK_RULES],
    "key": [action.name for action in ACTIONS.values() if action.in_menu or action.all_keys],
}
# Texts whose number is always two or more.
NEVER_ONE = (
    *("does.skips", "does.draw_and_skips", "pile.skips", "rules.deal", "games.too_many"),
    *("moment.penalty", "feat.", "standby.hours"),
)
WORDED_OTHERWISE = {"organised.needs_argument", "organised.mid_round"}


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("code", COMPLETE)
def test_every_code_and_action_has_its_text(code):
    wanted = {f"{prefix}.{name}" for prefix, names in TEXTS_FOR.items() for name in names}
    assert wanted - WORDED_OTHERWISE - language(code).texts.keys() == set()


@pytest.mark.parametrize("code", COMPLETE)
def test_every_typed_action_has_a_command_of_its_own_and_a_line_of_help(code):
    typed = {action.name for action in ACTIONS.values() if action.typed}
    assert language(code).commands.keys() == typed
    words = Words(code)
    for name in typed:
        assert words.commands()[re.sub("[ -]", "_", words.command(name))] == name
        assert words.usage(name).partition(": ")[2]


def test_the_table_has_every_action():
    assert set(ACTIONS) == set(get_args(ActionName))


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_text_uses_only_what_its_english_form_is_given(code):
    for key, text in language(code).texts.items():
        # A variant, such as a plural, gets the same values as the text that it belongs to.
        family = [key.rsplit(".", cuts)[0] for cuts in range(key.count(".") + 1)]
        assert any(member in ENGLISH.texts for member in family), key
        known = {"call", "last_call"}.union(
            *(placeholders(ENGLISH.texts.get(m, "")) for m in family)
        )
        known |= {"bare"} if key.startswith("turn.") else set()
        assert placeholders(text) <= known, key


@pytest.mark.parametrize("key", CARD_KEYS)
@pytest.mark.parametrize("code", COMPLETE)
def test_every_value_of_a_cards_key_is_described(code, key):
    words, base = Words(code), {"draw": 1} if key in ("target", "stack", "cancel") else {}
    values = CARD_CHOICES.get(key, [frozenset(), frozenset({"7H"})])[:3]
    effects = [CardEffect(**base | {key: value}) for value in values]
    assert len({rules.does(words, effect, ["9H"]) for effect in effects}) == len(effects)
    if makes_a_card_special(key):
        assert rules.in_brief(words, effects[1]) != rules.in_brief(words, effects[0])


@pytest.mark.parametrize("code", COMPLETE)
def test_a_text_that_counts_has_a_form_for_one(code):
    texts = language(code).texts
    before_a_plural = re.compile(r"\{(\w+)\} (\w+s|Karten|Punkte|Runden|Siege|Sterne|Züge)\b")
    counts = {"count", "points", "rounds", "wins", "stars", "limit", "seconds", "turns"}
    plural = {
        key: found[1]
        for key, text in texts.items()
        for found in before_a_plural.finditer(text)
        if found[1] in counts and found[2] not in ("is", "as", "s", "aus", "bis")
    }
    assert len(plural) > 15
    lacking = [key for key in plural if not {f"{key}.one", f"{key}.1"} & texts.keys()]
    assert [key for key in lacking if not key.startswith(NEVER_ONE)] == []


@pytest.mark.parametrize("code", COMPLETE)
def test_every_organiser_command_has_its_answer(code):
    # The first two answer with a list or a code, and the others with "Done."
    worded_otherwise = {"who", "move", "merge", "tournament"}
    wanted = {f"organised.done.{word}" for word in set(organiser.SYNTAX) - worded_otherwise}
    assert wanted - language(code).texts.keys() == set()


def test_every_organiser_command_is_in_the_menu():
    source = (ROOT / "client/maumau_client/fullscreen/organiser.py").read_text("utf-8")
    only_typed = {"merge"}
    assert {word for word in organiser.SYNTAX if f'"{word}"' not in source} == only_typed


def test_the_players_own_language_wins_where_two_share_a_word(monkeypatch):
    french = Language('name = "Français"\n[typed]\n"suit.H" = ["c", "cœur"]\n[texts.all]\n')
    monkeypatch.setattr("maumau_client.text.words.LANGUAGES", ("de", "en", "fr"))
    files = {"en": ENGLISH, "de": language("de"), "fr": french}
    monkeypatch.setattr("maumau_client.text.words.language", files.__getitem__)
    assert CardReader(Words("en")).card("9c").cards == ("9C",)
    assert CardReader(Words("fr")).card("9c").cards == ("9H",)
