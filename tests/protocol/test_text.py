import unicodedata

import pytest

from maumau_protocol import Address
from maumau_protocol.text import is_name, name_key, scrub, tidy, tidy_chat


@pytest.mark.parametrize(
    "twin",
    [
        "fox",
        "FOX",
        " Fox ",
        "Fo\u200bx",
        "Fоx",
        "Ｆｏｘ",
        "Fox\u3164",
        "F\xadox",
        "Fox\ufe0f",
        "FΟΧ",
    ],
)
def test_names_that_look_alike_are_one_name(twin):
    assert name_key(twin) == name_key("Fox")


def test_greek_names_keep_their_case_and_their_latin_twins():
    assert name_key("Αννα") == name_key("Aννα")
    assert name_key("νικος") == name_key("ΝΙΚΟΣ")


def test_accents_count_however_they_are_typed():
    assert name_key("Zoë") == name_key("ZOE\u0308") != name_key("Zoe")


@pytest.mark.parametrize("name", ["Zoë", "小龙", "<b>", "I <3 u", "x" * 20])
def test_good_names_stay_as_typed(name):
    assert tidy(name) == name
    assert is_name(name)


@pytest.mark.parametrize("name", ["", " ", "\u200b", "\x1b[31mA", "x" * 21, "\u0301", "\udc80"])
def test_bad_names(name):
    assert not is_name(tidy(name))


def test_nothing_unprintable_survives():
    scrubbed = scrub("".join(map(chr, [*range(0x300), *range(0x2000, 0x2065), 0x2066, 0x2069])))
    assert scrubbed.isprintable()


@pytest.mark.parametrize(
    "said",
    [
        "\U0001f469\u200d\U0001f4bb",
        "\u2764\ufe0f\u200d\U0001f525",
        "1\ufe0f\u20e3",
        "می\u200cخواهم",
        "क्\u200dष",
        "葛\U000e0100",
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    ],
)
def test_chat_keeps_joiners_and_selectors_and_names_keep_those_of_emoji(said):
    assert tidy_chat(f" {said}  {said}") == f"{said} {said}"
    assert (tidy(said) == said) == (unicodedata.category(said[0]) == "So")
    assert name_key(said) == name_key(tidy(said))


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("\u200d\ufe0f \u200c", ""),
        ("a" + "\u200d" * 50, "a\u200d\u200d"),
        ("a\U000e0068\U000e0069", "a"),
        ("a\u202eb\u2067c\u200f", "abc"),
    ],
)
def test_chat_hides_nothing(said, shown):
    assert tidy_chat(said) == shown


def test_towers_of_accents_are_cut_short():
    assert len(scrub("a" + "\u0301" * 100)) == 5


@pytest.mark.parametrize(
    ("typed", "host", "port"),
    [
        ("kitchen-pc", "kitchen-pc", 6286),
        (" pc.local:7000 ", "pc.local", 7000),
        ("192.0.2.1", "192.0.2.1", 6286),
        ("192.0.2.1:80", "192.0.2.1", 80),
        ("::1", "::1", 6286),
        ("[::1]", "::1", 6286),
        ("[fe80::1%eth0]:7000", "fe80::1%eth0", 7000),
        ("http://192.0.2.1:6286/", "192.0.2.1", 6286),
        ("maumau-client 192.0.2.1:7000", "192.0.2.1", 7000),
        ("http://[fe80::1%25eth0]:7000/", "fe80::1%eth0", 7000),
        ("\ufeff127.0.0.1:7000\u200b", "127.0.0.1", 7000),
        ("\u202a127.0.0.1\u202c\xa0", "127.0.0.1", 6286),
        ("127.0.0.1：7000", "127.0.0.1", 7000),
        ("１２７。０。０。１", "127.0.0.1", 6286),
        ("pc:۷۰۰۰", "pc", 7000),
        ("'[::1]:7000'", "::1", 7000),
    ],
)
def test_addresses_as_people_type_them(typed, host, port):
    address = Address.parse(typed)
    assert address == (host, port)
    assert Address.parse(str(address)) == address


@pytest.mark.parametrize(
    "typed", ["", "192.168.1", "192.168.1.300", "192,168.1.1", "a b", "a..b", ":::", "[::1"]
)
def test_typos_in_the_host(typed):
    with pytest.raises(ValueError, match="bad_host"):
        Address.parse(typed)


@pytest.mark.parametrize("typed", ["pc:", "pc:0", "pc:65536", "pc:http", "[::1]:x", "pc:²"])
def test_typos_in_the_port(typed):
    with pytest.raises(ValueError, match="bad_port"):
        Address.parse(typed)
