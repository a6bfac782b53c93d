import re
from string import Formatter

import pytest

from maumau_client.text import words as module
from maumau_client.text.words import LANGUAGES, Words, language, system_language
from maumau_protocol.rules import PRESETS
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.source import ROOT, source_of

ENGLISH = language("en").texts
CZECH = """
name = "Čeština"
locales = ["czech"]
[plural]
one = '1'
few = '[2-4]'
[ordinals]
'.*' = "{}."
[typed]
"rank.10" = ["desítka"]
[texts.cards]
"cards" = "{count} karet"
"cards.one" = "kartu"
"cards.few" = "{count} karty"
"suit.H" = "srdce"
"drew.you" = "Bereš {cards}."
"""


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_german_lacks_no_text():
    german = language("de").texts
    assert german.keys() == ENGLISH.keys()
    for key, text in german.items():
        # `bare` is a rank without its article, for languages that inflect one.
        assert fields(text.replace("{bare}", "{rank}")) == fields(ENGLISH[key]), key


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_key_is_in_two_topics(code):
    source = (ROOT / f"client/maumau_client/locales/{code}.toml").read_text("utf-8")
    keys = re.findall(r'^"(.+?)" =', source[source.index("[texts.") :], re.M)
    assert len(keys) == len(language(code).texts)


def test_every_text_that_the_code_names_exists():
    named = re.findall(r'words(?:\.form)?\(\s*"([\w.-]+)"', source_of("client"))
    assert len(named) > 100
    assert set(named) - ENGLISH.keys() == set()


def test_every_preset_has_a_name_and_a_line():
    needed = {f"{prefix}.{name}" for name in PRESETS for prefix in ("preset", "about")}
    assert needed - ENGLISH.keys() == set()


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_text_has_an_ascii_form(code):
    own = language(code)
    assert [text for text in own.texts.values() if not own.in_ascii(text).isascii()] == []


@pytest.mark.parametrize(
    ("name", "code"),
    [("de_AT.UTF-8", "de"), ("German_Germany", "de"), ("fr_FR", "en"), ("C.UTF-8", "en")],
)
def test_the_locale_chooses(monkeypatch, name, code):
    monkeypatch.setenv("LC_ALL", name)
    assert system_language() == code


def test_english_ordinals():
    places = map(Words("en").place, (1, 2, 3, 4, 11, 12, 21, 113))
    assert " ".join(places) == "1st 2nd 3rd 4th 11th 12th 21st 113th"


def test_a_new_language_is_only_a_file(monkeypatch, tmp_path):
    english = language("en")  # Read before the folder changes.
    (tmp_path / "cs.toml").write_text(CZECH, "utf-8")
    monkeypatch.setattr(module, "_LOCALES", tmp_path)
    monkeypatch.setattr(module, "LANGUAGES", ("cs", "en"))
    monkeypatch.setenv("LC_ALL", "Czech_Czechia")
    words = Words(system_language())
    assert [words.cards(n) for n in (1, 3, 5)] == ["kartu", "3 karty", "5 karet"]
    assert words.place(2) == "2."
    assert words("watching") == english.texts["watching"]
    assert Words("cs", ascii=True)("drew.you", cards="kartu") == "Beres kartu."
    party = Party()
    ann, _ = Listener(party, tmp_path, language="cs"), party.guest("Bo")
    party.deal("10H 7S JC KD QH", "7H 8C 9C 10C QC")
    assert "You play 10 of srdce." in ann.type("srdce desitka")


def test_only_a_chosen_language_goes_by_its_own_name():
    words = Words("en")
    assert words.option("language", "de") == language("de").name
    assert words.option("language", None) == words("option.language.none")
    assert words.option("bell", True) == words("value.True")
