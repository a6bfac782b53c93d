import json
import random
import tomllib
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import pytest

import maumau_protocol
from maumau_protocol.rules import CLASSIC, PRESETS
from maumau_protocol.rules.rule_files import RuleFileError, rule_file_text
from maumau_protocol.rules.spelling import selector_of
from maumau_protocol.views import Settings
from maumau_server.commands.rules import settings_from
from tests.support.mutations import spoil_bytes
from tests.support.rounds import random_game, read_rule_file

STORED = Path(__file__).with_name("stored")
SHIPPED = Path(maumau_protocol.__file__).with_name("presets")
TABLE = {"turn_seconds": 45, "match_rounds": 0, "match_points": 0}


@pytest.fixture
def rules(command, tmp_path):
    """The changes to classic, or the complaint."""

    def rules(content, *flags):
        path = tmp_path / "rules.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        code, printed, complaint = command("rules", "--json", "--rules", path, *flags)
        if code:
            assert (code, printed, complaint.count("\n")) == (2, "", 1)
            return complaint
        return {k: v for k, v in json.loads(printed).items() if v != CLASSIC.values().get(k)}

    return rules


def test_json_has_every_rule(command):
    assert list(json.loads(command("rules", "--json")[1])) == list(CLASSIC.values())


@pytest.mark.parametrize("preset", PRESETS)
def test_what_is_printed_is_a_rule_file(preset, command, rules):
    printed = command("rules", "--preset", preset.upper())[1]
    assert tomllib.loads(printed) == {"format": 2, **PRESETS[preset].values(), **TABLE}
    assert rules(printed) == PRESETS[preset].changes()


def test_a_preset_that_the_file_undoes_is_not_dropped_in_silence(command, tmp_path):
    (tmp_path / "r.toml").write_text("stack_skips = false")
    _, _, note = command("rules", "--rules", tmp_path / "r.toml", "--preset", "stacking")
    assert note.endswith("goes before --preset for stack_skips.\n")


def test_flags_override_the_file_and_the_file_its_preset(rules):
    file = 'stack_skips = false\nhand_size = 6\npreset = "stacking"'
    assert rules(file) == {"stack_draws": True, "hand_size": 6}
    assert rules(file, "--rule", "Hand-Size=7") == {"stack_draws": True, "hand_size": 7}
    assert rules(file, "--preset", "classic") == {"hand_size": 6}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_files_as_people_save_them(rules, encoding, line_end):
    text = line_end.join(["# Jürgen's rules", "", "hand_size = 6", "must_play = true", ""])
    assert rules(text.encode(encoding)) == {"hand_size": 6, "must_play": True}


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("draw_rank = 9", "draw_rank", "9"),
        ('Draw-Rank = "9"', "draw_rank", "9"),
        ('DRAW_RANK = "king"', "draw_rank", "K"),
        ("draw rank = k  # no quotes", "draw_rank", "K"),
        ("draw_rank = “K”", "draw_rank", "K"),
        ("draw_rank = false", "draw_rank", "none"),
        ('hand_size = "7"', "hand_size", 7),
        ('stack_draws = "Yes"', "stack_draws", True),
        ("stack_draws = True", "stack_draws", True),
        ("wish_on_wish = 0", "wish_on_wish", False),
        ("call = no", "call", "off"),
    ],
)
def test_values_as_people_type_them(rules, line, name, value):
    assert rules(line) == {name: value}
    assert rules("", "--rule", line.split("#")[0].replace("“", "").replace("”", "")) == {
        name: value
    }


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            "\nstak_draws = true",
            'line 2: There is no house rule "stak_draws". Did you mean stack_d',
        ),
        ('preset = "swis"', "Did you mean swiss?"),
        ('preset = ""', "There are classic, stacking, german, prsi, swiss, skat"),
        ("hand_size = 13", "it takes 2 to 12"),
        ("hand_size = true", "it takes 2 to 12"),
        ("hand_size = [5]", "it takes 2 to 12"),
        ("must_play = maybe", "false or true"),
        ("hand_size = 5\nHand-Size = 6", "line 2: hand_size is set twice"),
        ("[rules]\nhand_size = 5", "top-level"),
        ("hand_size: 5", "Expected name = value"),
        ("format = 3", "reads formats 1 and 2"),
        ("draw_rank = 8", "draw_rank and skip_rank are both 8"),
        ("draw_rank = 2", "a pack of 32 has no 2"),
    ],
)
def test_nothing_is_silently_ignored(rules, text, says):
    assert says in rules(text)


def test_a_file_that_release_1_printed_still_opens():
    stored = read_rule_file(STORED / "rules-1.toml")
    assert stored == Settings(replace(PRESETS["german"], hand_size=6))


def test_a_stored_file_of_format_2_opens():
    cards = {
        "KS": {"draw": 5, "cancel": ["red 9"]},
        "10": {"on": "any"},
        "joker": {"next": "under"},
    }
    table = {"jokers": 1, "play_on": True, "last_call": True, "call_word": "Mau", "faces": "german"}
    game = replace(PRESETS["blank"], name="Oma Lene", cards=cards, **table)
    assert read_rule_file(STORED / "rules-2.toml") == Settings(game, 20, match_rounds=5)


@pytest.mark.parametrize("seed", range(60))
def test_any_rules_are_written_as_toml_that_reads_back_the_same(seed, tmp_path):
    rng = random.Random(seed)
    name = rng.choice(["", 'Oma\'s "#1" \\ [x] = y', "„Spiel“ 👩‍💻", "101", "true"])
    game = replace(random_game(rng, 4), name=name)
    settings = Settings(game, rng.choice([0, 2.5, 3600]), rng.randrange(9), rng.randrange(500))
    text = rule_file_text(settings)
    (tmp_path / "game.toml").write_text(text, "utf-8")
    assert read_rule_file(tmp_path / "game.toml") == settings
    assert tomllib.loads(text).items() >= game.values().items()


@pytest.mark.parametrize(
    "preset", [name for name in PRESETS if (SHIPPED / f"{name}.toml").exists()]
)
def test_a_shipped_preset_is_an_ordinary_rule_file(preset):
    assert read_rule_file(SHIPPED / f"{preset}.toml").rules == PRESETS[preset]


@pytest.mark.parametrize(
    "text",
    [
        '[cards]\nKS = { draw = 5, cancel = ["red 9"] }',
        '[Cards]\nks = { Draw = "5", CANCEL = ["Red Nine"] }  # for Jürgen',
        '[cards]\n"King of Spades" = {draw=5, cancel=[red 9]}',
        "[cards]\nPik König = { draw = 5, cancel = “rote 9” }",
        "[cards]\nK♠️ = { draw = 5 }\n♠K = { cancel = red_9 }",
        '[cards.KS]\ndraw = 5\ncancel = [\n  "red 9",  # both\n]',
        "[cards.spade king]\ndraw = 5\ncancel = red 9,",
        'cards.KS.draw = 5\ncards."k s".cancel = ["red 9"]',
        'cards = { KS = { draw = 5, cancel = ["red 9"] } }',
    ],
)
def test_cards_as_people_write_them(rules, text):
    assert rules(text) == {"cards": {"KS": {"draw": 5, "cancel": ["red 9"]}}}


@pytest.mark.parametrize(
    ("written", "selector"),
    [
        *[("Black Jack", "black J"), ("Joker", "joker"), ("XX", "joker"), ("sevens", "7")],
        *[("7s", "7S"), ("as", "AS"), ("10 h", "10H"), ("Eichel Unter", "JC"), ("ＫＳ", "KS")],
        *[("red", None), ("1", None), ("king queen", None), ("red KS", None), ("", None)],
    ],
)
def test_selectors(written, selector):
    assert selector_of(written) == selector


def test_a_file_and_flags_change_only_their_keys_of_a_presets_cards(rules):
    changed = rules('preset = "skat"\n[cards]\n7 = { draw = 3 }', "--rule", "Black Jack.wins=no")
    assert changed["cards"]["7"] == {"draw": 3, "stack": ["7"]}
    assert changed["cards"]["black J"] == {"wins": False}
    assert changed["cards"]["8"] == {"skip": True}


def test_the_turn_time_flag_goes_before_the_file():
    args = Namespace(preset=None, rules=STORED / "rules-2.toml", rule=[], turn_seconds=None)
    assert settings_from(args).turn_seconds == 20
    args.turn_seconds = 0
    assert settings_from(args).turn_seconds == 0


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("KS = { drow = 5 }", 'line 3: KS: a card has no key "drow". Did you mean draw?'),
        ("KS = { draw = 11 }", 'KS: draw cannot be "11": it takes 0 to 10.'),
        (
            'KS = { on = "anny" }',
            'KS: on cannot be "anny": it takes match, any or any_but_wish. Did you mean any?',
        ),
        ("jocker = { draw = 5 }", 'There is no card "jocker". Did you mean joker?'),
        ("blak jack = { draw = 5 }", "Did you mean black jack?"),
        ('7 = { stack = ["rd 9"] }', '7: stack: there is no card "rd 9". Did you mean red 9?'),
        ("KS = 5", "KS takes keys in braces"),
        ("KS = { draw = 5", "line 3: Expected name = value"),
        ("KS = { draw = 5 }\nks = { draw = 4 }", "line 4: KS: draw is set twice"),
        ("play_on = true", "play_on is a rule of the table: move it above"),
        ("[cards.KS]\nplay_on = true", "play_on is a rule of the table"),
        ("2 = { draw = 2 }", "2: the pack has no 2"),
        ('7 = { cancel = ["6H"] }', "7: cancel lists 6H, but the pack has no 6H"),
        ("A = { draw = 1 }", "A: a card with again cannot also have draw"),
        ("AS = { skip = true }", "AS: a card with again cannot also have skip"),
        ("Q = { again = true }", "Q: a card with again cannot also have reverse"),
        ('"red J" = { again = "until" }', "red J: a card with again cannot also have wish"),
        ('7 = { stack = ["A"] }', "A: a card with again cannot be in a stack list, as in 7's"),
        ('joker = { on = "match" }', 'joker: on cannot be "match"'),
        ('joker = { next = "match" }', 'joker: next cannot be "match" without a wish'),
        (
            "\n".join(f"{c} = {{ wins = no }}" for c in [*"789JQK", "10", "joker"]),
            "no card wins",
        ),
    ],
)
def test_a_mistake_names_the_card_the_key_and_the_nearest_word(rules, line, says):
    assert says in rules(f"jokers = 1\n[cards]\n{line}")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("KS = { draw = 5 }", "KS is a card: put it under a [cards] line"),
        ("[cards]\njoker = { draw = 5 }", "the pack has no joker (set jokers)"),
        (f'call_word = "{"u" * 21}"', "it takes 1 to 20 characters"),
        ('call_word = " "', "it takes 1 to 20 characters"),
        ("turn_seconds = 3601", "it takes 0 to 3600"),
        ("match_rounds = 2.5", "match_rounds cannot be"),
        ("turn_seconds = nan", "turn_seconds cannot be"),
        ("#" * 2**20 + "\n", "too large"),
        ('\nname = "Jürgen"'.encode("cp1252"), "line 2: This line is not UTF-8"),
    ],
    ids=lambda text: text[:20],
)
def test_other_mistakes(rules, text, says):
    assert says in rules(text)


def test_a_bad_byte_in_a_comment_changes_no_name(rules):
    assert rules('name = "Jürgen"  # '.encode() + b"\xfc") == {"name": "Jürgen"}


def test_spoiled_files_are_read_or_refused(tmp_path):
    rng, path, refused = random.Random(1), tmp_path / "spoiled.toml", 0
    for _ in range(600):
        path.write_bytes(spoil_bytes((STORED / "rules-2.toml").read_bytes(), rng))
        try:
            read_rule_file(path)
        except RuleFileError as error:
            refused += bool(str(error))
    assert 200 < refused < 600


def test_a_number_of_thousands_of_digits_is_only_a_bad_value(tmp_path):
    (tmp_path / "long.toml").write_text(f"hand_size = 0x{'F' * 4000}")
    with pytest.raises(RuleFileError, match="hand_size cannot be"):
        read_rule_file(tmp_path / "long.toml")
