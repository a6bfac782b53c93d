import re
from string import Formatter

import pytest

from maumau_client.words import LANGUAGES, Words, system_language, texts_in
from maumau_protocol.rules import CHOICES, PRESETS
from tests.support.source import refusal_codes, source_of

CLIENT = source_of("client")
ENGLISH = texts_in("en")


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_no_text_is_missing(language):
    texts = {key: text for key, text in texts_in(language).items() if not key.startswith("word.")}
    assert texts.keys() == ENGLISH.keys()
    for key, text in texts.items():
        # `bare` is a rank without its article, for languages that inflect one.
        assert fields(text.replace("{bare}", "{rank}")) == fields(ENGLISH[key]), key


def test_every_text_that_the_code_names_exists():
    named = re.findall(r'words(?:\.form)?\(\s*"([\w.-]+)"', CLIENT)
    assert len(named) > 100
    assert set(named) <= ENGLISH.keys()


def test_every_refusal_rule_and_preset_has_players_words():
    needed = {f"refused.{code}" for code in refusal_codes()}
    needed |= {f"rule.{name}" for name in CHOICES}
    assert needed | {f"preset.{name}" for name in PRESETS} <= ENGLISH.keys()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_text_has_an_ascii_form(language):
    assert [
        text for text in Words(language, ascii=True)._texts.values() if not text.isascii()
    ] == []


@pytest.mark.parametrize(("name", "language"), [("de_AT.UTF-8", "de"), ("fr_FR", "en")])
def test_the_locale_chooses(monkeypatch, name, language):
    monkeypatch.setenv("LC_ALL", name)
    assert system_language() == language
