import json
import random
import tomllib
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import pytest

import maumau_protocol
from maumau_protocol.rules import CLASSIC, PRESETS, TABLE_SETTINGS, Rules, read_preset
from maumau_protocol.rules.rule_files import RuleFileError
from maumau_protocol.rules.rule_listing import rule_file_text
from maumau_protocol.rules.shorthand import without_unused
from maumau_protocol.rules.spelling import selector_of
from maumau_protocol.views import Settings
from maumau_server.commands.rules import settings_from
from tests.support.mutations import spoil_bytes
from tests.support.rounds import random_game, read_rule_file

SAMPLES = Path(__file__).with_name("samples")
SKIP = {"skip": True}
SHIPPED = Path(maumau_protocol.__file__).with_name("rules") / "presets"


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
    game, own = read_preset(preset)
    table = {name: getattr(Settings(), name) for name in TABLE_SETTINGS} | own
    assert tomllib.loads(printed) == {"format": 4, **game.values(), **table}
    assert rules(printed) == game.changes() | own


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
    assert rules(
        "preset = classic", "--rule", line.split("#")[0].replace("“", "").replace("”", "")
    ) == {name: value}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            "\nstak_draws = true",
            'line 2: There is no house rule "stak_draws"',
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
        ("format = 5", "reads formats 1 to 4"),
        ("draw_rank = 8", "draw_rank and skip_rank are both 8"),
        ("draw_rank = 2", "a pack of 32 has no 2"),
    ],
)
def test_nothing_is_silently_ignored(rules, text, says):
    assert says in rules(text)


def test_a_stored_file_of_format_2_opens():
    cards = {
        "KS": {"draw": 5, "cancel": ["red 9"]},
        "10": {"on": "any"},
        "joker": {"next": "under"},
    }
    table = {"jokers": 1, "play_on": True, "last_call": True, "call_word": "Mau", "faces": "german"}
    game = replace(PRESETS["blank"], name="Oma Lene", cards=cards, **table)
    assert read_rule_file(SAMPLES / "rules-2.toml") == Settings(game, 20, match_rounds=5)


@pytest.mark.parametrize("seed", range(60))
def test_any_rules_are_written_as_toml_that_reads_back_the_same(seed, tmp_path):
    rng = random.Random(seed)
    name = rng.choice(["", 'Oma\'s "#1" \\ [x] = y', "„Spiel“ 👩‍💻", "101", "true"])
    game = without_unused(replace(random_game(rng, 4), name=name))
    settings = Settings(game, rng.choice([0, 2.5, 3600]), rng.randrange(9), rng.randrange(500))
    text = rule_file_text(settings)
    (tmp_path / "game.toml").write_text(text, "utf-8")
    assert read_rule_file(tmp_path / "game.toml") == settings
    assert tomllib.loads(text).items() >= game.values().items()


@pytest.mark.parametrize("preset", PRESETS)
def test_a_shipped_preset_is_an_ordinary_rule_file(preset):
    assert read_rule_file(SHIPPED / f"{preset}.toml") == Settings().with_preset(preset)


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
    args = Namespace(preset=None, rules=SAMPLES / "rules-2.toml", rule=[], turn_seconds=None)
    assert settings_from(args).turn_seconds == 20
    args.turn_seconds = 0
    assert settings_from(args).turn_seconds == 0


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("KS = { drow = 5 }", 'line 3: KS: a card has no key "drow". It has draw, '),
        ("KS = { draw = 11 }", 'KS: draw cannot be "11": it takes 0 to 10.'),
        (
            'KS = { on = "anny" }',
            'KS: on cannot be "anny": it takes match, any or any_but_wish. Did you mean any?',
        ),
        ("jocker = { draw = 5 }", "Did you mean joker?"),
        ("blak jack = { draw = 5 }", "Did you mean black jack?"),
        ('7 = { stack = ["rd 9"] }', '7: stack: there is no card "rd 9"'),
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
        path.write_bytes(spoil_bytes((SAMPLES / "rules-2.toml").read_bytes(), rng))
        try:
            read_rule_file(path)
        except RuleFileError as error:
            refused += bool(str(error))
    assert 200 < refused < 600


def test_a_number_of_thousands_of_digits_is_only_a_bad_value(tmp_path):
    (tmp_path / "long.toml").write_text(f"hand_size = 0x{'F' * 4000}")
    with pytest.raises(RuleFileError, match="hand_size cannot be"):
        read_rule_file(tmp_path / "long.toml")


def table_of(rules, text, *flags):
    return Rules(**rules(text, *flags)).card_table()


@pytest.mark.parametrize(
    ("flags", "card", "key", "value"),
    [
        ("pesten stack_draws=false", "2H", "stack", frozenset()),
        ("skat draw_count=3", "7H", "draw", 3),
        ("skat stack_skips=true", "8H", "stack", frozenset({"8C", "8D", "8H", "8S"})),
        ("skat wish_on_wish=true", "JH", "on", "any"),
        ("skat finish_on_wish=false", "JH", "wins", False),
    ],
)
def test_a_shorthand_reaches_the_cards_that_it_is_about(command, tmp_path, flags, card, key, value):
    preset, rule = flags.split()
    (tmp_path / "r.toml").write_text(f"preset = {preset}\n{rule}")
    from_file = read_rule_file(tmp_path / "r.toml").rules.card_table()
    printed = command("rules", "--json", "--preset", preset, "--rule", rule)[1]
    assert Rules(**json.loads(printed)).card_table() == from_file
    assert getattr(from_file[card], key) == value


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("pack = 54", {"pack": 52, "jokers": 2}),
        ("last_call_word = Sepp", {"last_call": True, "last_call_word": "Sepp"}),
        ('[cards]\n9 = { wish = "rank" }', {"cards": {"9": {"wish": False, "demand": True}}}),
    ],
)
def test_what_has_one_reading_is_read_so(rules, text, changes):
    assert rules(text) == changes


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("preset = blank\nstack_draws = true", 'draw_rank = "7"'),
    ],
)
def test_a_rule_that_would_do_nothing_is_refused_with_advice_that_works(rules, text, advice):
    assert advice in rules(text)
    assert isinstance(rules(f"{text}\n{advice}"), dict)


def test_a_wish_card_that_does_not_go_on_anything_is_pointed_out(command, tmp_path):
    (tmp_path / "r.toml").write_text("preset = blank\n[cards]\nJ = { wish = true }")
    assert 'on = "any"' in command("rules", "--rules", tmp_path / "r.toml")[1]


def test_a_rule_that_is_true_of_the_game_or_overruled_by_a_flag_is_accepted(rules):
    assert table_of(rules, 'preset = "skat"\nstack_draws = true') == PRESETS["skat"].card_table()
    assert table_of(rules, "draw_count = 3", "--rule", "7.draw=4")["7H"].draw == 4


def test_a_flag_about_calls_turns_them_on_where_a_file_has_turned_them_off(rules):
    assert rules("call = off", "--rule", "call_penalty=2") == {"call_penalty": 2}
    assert rules("call_penalty = 2", "--rule", "call=off") == {"call": "off", "call_penalty": 2}


def test_a_listing_of_an_older_release_keeps_its_idle_rules(command, rules):
    printed = command("rules", "--preset", "skat")[1].replace("draw_count = 2", "draw_count = 5")
    assert "7" in rules(printed)  # The listing also says that a 7 draws two.
    assert table_of(rules, printed.replace("format = 4", "format = 2"))["7H"].draw == 2


@pytest.mark.parametrize("loose", ["", "faces = french\n"])
@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("[cards.7]\ndraw = 3", {"cards": {"7": {"draw": 3}}}),
        ("cards.10.draw = 3", {"cards": {"10": {"draw": 3}}}),
        ('name = """Oma\nLene"""', {"name": "Oma Lene"}),
        ("name = '''\nOma # 1'''", {"name": "Oma # 1"}),
        ("hand_size = 6.0\nturn_seconds = 2.5", {"hand_size": 6, "turn_seconds": 2.5}),
        ("match_points = 1_000", {"match_points": 1000}),
        ("[cards]\n7 = { stack = true }", {"cards": {"7": {"stack": ["7"]}}}),
        ("[cards]\n7S.skip = true\nks.skip = true", {"cards": {"7S": SKIP, "KS": SKIP}}),
        ('[cards]\n"9-10" = { skip = true }', {"cards": {"9": SKIP, "10": SKIP}}),
        ("[cards]\n9, 10 and K = { skip = true }", {"cards": {"9": SKIP, "10": SKIP, "K": SKIP}}),
        ("[cards]\n9's = { skip = true }", {"cards": {"9": SKIP}}),
    ],
)
def test_valid_toml_and_its_loose_neighbours(rules, loose, text, changes):
    assert rules(loose + text) == changes


def test_the_narrower_entry_wins_in_any_order(rules):
    entries = ["all = {points=1}", "spades = {points=2}", "7 = {points=3}", "7H = {points=4}"]
    for order in entries, entries[::-1]:
        table = table_of(rules, "\n".join(["[cards]", *order]), "--rule", "pack=52")
        assert [table[c].points for c in ("2H", "JD", "2S", "7S", "7H")] == [1, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("[cards]\nJacks = { points = 2 }\n7s = { draw = 3 }", "line 3: "),
        ("[cards]\n7s = { draw = 3 }", "every 7 or the 7 of spades: write 7 or 7S"),
        ('[cards]\n7 = { stack = ["Ks"] }', "write K or KS"),
        ("match_points = 1.000", "could mean 1000 or 1"),
        ("turn_seconds = 1,500", "could mean 1500 or 1.5"),
        ("[cards]\nB = { points = 25 }\nD = { points = 3 }", "could mean Q or diamonds"),
        ('faces = german\n[cards]\n"Rot König" = { draw = 3 }', "could mean"),
        ("# nothing yet", "no rule"),
        (
            "[cards]\nJ = { again = true }",
            "Its wish comes from the preset classic: add wish = false",
        ),
        ("[cards]\nA = { draw = 1 }", 'Its again comes from the preset classic: add again = "no"'),
        (
            "[cards]\n9 = { demand = true, skip = true }",
            "9: a card with demand cannot also have skip",
        ),
        ("[cards]\n9.demand = true\n7.stack = [9]", "9: a card with demand cannot be in a stack"),
        (
            "[cards]\n9 = { again = true, hands = swap }",
            "9: a card with again cannot also have hands",
        ),
        ("[cards]\nspades.points = 1\n7-8.points = 2", "7S: points is set twice"),
        ("after_draw = any\nplay_drawn_card = no", "after_draw needs play_drawn_card"),
        ("[cards]\nJ.cancel = [7]", "line 2: J: cancel does nothing"),
        ("at_limit = out", "at_limit needs match_points"),
        ("exact_limit_resets = yes\nscore = collect", "exact_limit_resets needs score"),
        ("hand_size_for_two = 1", "it takes 0 or 2 to 12"),
    ],
)
def test_what_could_be_misread_is_refused(rules, text, says):
    assert says in rules(text)


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("stak_draws = true", "stack_draws"),
        ("[cards]\nKS.drow = 5", "draw"),
        ("[cards]\nspads.points = 5", "spades"),
        ("stack_aces = true", None),
        ("max_hand_size = 9", None),
        ("[cards]\n11.draw = 1", None),
        ("[cards]\ntrumps.draw = 1", None),
        ("[cards]\n7.cancel = true", None),
        ("[cards]\n9.again = twice", None),
    ],
)
def test_only_a_slip_of_one_letter_gets_a_suggestion(rules, text, guess):
    assert rules(text).partition("Did you mean ")[2] == (f"{guess}?\n" if guess else "")


def test_a_long_line_is_refused_without_backtracking(rules):
    assert "Expected name = value" in rules("x" + " " * 500_000)


def test_a_path_may_start_at_home(tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "k.toml").write_text("call_seconds = 0")
    assert read_rule_file("~/k.toml").call_seconds == 0
