import json
import tomllib

import pytest

from maumau_protocol.rules import CLASSIC, PRESETS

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
