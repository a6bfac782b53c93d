import json
import random
from pathlib import Path

import pytest

from maumau_protocol.rules import Rules
from maumau_server.commands.replay import replay
from maumau_server.game.record import RecordError, from_json, to_json
from maumau_server.game.ruleset import packs_for
from tests.support import cases
from tests.support.mutations import spoil_bytes, spoil_value

SAMPLES = Path(__file__).with_name("samples")
CASES = {name: cases.record_of_case(case) for name, case in cases.CASES.items()}
LINES = list(map(json.dumps, CASES.values()))
WON = CASES["going out on a Jack doubles and needs no wish"]
PLAY = {"seat": 0, "do": "play", "card": "AH"}
REFILLED = CASES["the discards refill the pile in the middle of a penalty"]


@pytest.fixture
def replayed(command, tmp_path):
    def replayed(content, *flags):
        path = tmp_path / "rounds.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return command("replay", path, *flags)

    return replayed


@pytest.mark.parametrize(
    ("rules", "players", "packs"),
    [
        (Rules(), 4, 1),
        (Rules(), 5, 2),
        (Rules(), 100, 25),
        (Rules(hand_size=7), 4, 2),
        (Rules(hand_size=7, jokers=2), 4, 1),
    ],
)
def test_packs(rules, players, packs):
    assert packs_for(rules, players) == packs


def test_an_older_record_is_written_again_in_the_newest_format():
    line = (SAMPLES / "record-2.jsonl").read_text("utf-8").strip()
    assert json.loads(to_json(from_json(line))) == json.loads(line) | {"format": 3}


def test_the_games_name_stands_beside_the_rules():
    named = from_json(json.dumps(WON | {"game": "Oma"}))
    assert named.rules.name == "Oma"
    assert json.loads(to_json(named)) == WON | {"game": "Oma"}


def test_a_round_is_told_in_the_familys_words(command):
    told = command("replay", SAMPLES / "record-2.jsonl")[1].splitlines()
    for sentence in ("Cy plays a joker.", "Bo calls Mau!", "Places: Bo, Ann, Cy."):
        assert sentence in told
    out = told.index("Bo plays the Unter of hearts.")
    assert told[out + 1 : out + 3] == ["Bo calls Mau-Mau!", "Bo is out, in place 1."]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-be"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(replayed, encoding, line_end):
    line = json.dumps(WON | {"players": ["Zoë", "Bo"]}, ensure_ascii=False)
    code, out, _ = replayed(line_end.join(["", line, "  ", line, ""]).encode(encoding))
    assert (code, out.count("Zoë wins.")) == (0, 2)


def test_a_bad_byte_is_named_with_its_line_and_changes_no_name(replayed):
    line = json.dumps(WON | {"players": ["Jürgen", "Zo?"]}, ensure_ascii=False).encode()
    code, out, error = replayed(line + b"\r\n" + line.replace(b"?", b"\xeb"))
    assert (code, out) == (2, "")
    assert "line 2: this is not UTF-8" in error


def test_a_round_is_told_in_sentences(replayed):
    assert replayed(WON)[1].splitlines() == [
        "Players: Ann, Bo. Rules: hand_size = 2.",
        "Bo deals and turns up the 9 of hearts.",
        "Ann plays the Ace of hearts.",
        "Ann plays the Jack of clubs.",
        "Ann wins.",
        "Penalty points, doubled: Ann 0, Bo 42.",
    ]


def test_a_refusal_is_told(replayed):
    code, out, _ = replayed(CASES["out of turn is refused"])
    assert code == 1
    assert "Action 1 is refused (not your turn): Bo tries to play the King of hearts." in out


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (WON | {"format": 4}, "format 4 is unknown"),
        (WON | {"format": "1"}, "format: expected a whole number"),
        ({}, '"format": 3 is missing'),
        (WON | {"rules": {"trumps": True}}, 'unknown rule "trumps"'),
        (WON | {"actions": [PLAY | {"swap_with": 2}]}, "action 1: there is no seat 2"),
        (WON | {"actions": [PLAY | {"demand": "1"}]}, "action 1: demand: expected"),
        (WON | {"actions": [{"seat": 0, "do": "draw", "more": ["AH"]}]}, "only a play has"),
        (WON | {"rules": {"cards": []}}, "cards: expected an object"),
        (WON | {"rules": {"cards": {"KX": {}}}}, 'unknown card "KX"'),
        (WON | {"rules": {"cards": {"KS": 5}}}, "KS: expected an object"),
        (WON | {"rules": {"cards": {"KS": {"drew": 5}}}}, 'KS: unknown key "drew"'),
        (WON | {"rules": {"cards": {"KS": {"draw": True}}}}, "KS: draw: expected a whole"),
        (WON | {"rules": {"cards": {"KS": {"draw": 11}}}}, "KS: draw must be 0 to 10"),
        (WON | {"rules": {"cards": {"7": {"stack": ["2"]}}}}, "7: stack lists 2, but the pack"),
        (WON | {"rules": {"hand_size": 1}}, "hand_size must be 2 to 12"),
        (WON | {"rules": {"skip_rank": "7"}}, "draw_rank and skip_rank are both 7"),
        (WON | {"rules": {"decks": 1, "hand_size": 12}, "players": list("abc")}, "cannot deal"),
        (WON | {"players": ["Ann"]}, "two or more"),
        (WON | {"dealer": 2}, "there is no seat 2"),
        (WON | {"deck": WON["deck"][1:]}, "the deck has the wrong cards: missing AH"),
        (WON | {"actions": [{"seat": 5, "do": "draw"}]}, "action 1: there is no seat 5"),
        (WON | {"actions": [{"seat": 0, "do": "dance"}]}, "action 1: do: expected"),
        (WON | {"actions": [{"seat": 0, "do": "play"}]}, "a play needs a card"),
        (WON | {"actions": [{"seat": 0, "do": "draw", "cal": True}]}, 'unknown key "cal"'),
        (REFILLED | {"shuffles": []}, "needs more"),
        (REFILLED | {"shuffles": [["7H"]]}, "shuffle 1 has the wrong cards"),
        ([], "not a JSON object"),
    ],
)
def test_an_invalid_file_names_the_line_and_the_cause(replayed, record, cause):
    code, out, error = replayed(f"{LINES[0]}\n\n{json.dumps(record)}".encode(), "--json")
    assert (code, out) == (2, "")
    assert "line 3" in error
    assert cause in error


def test_a_missing_file(command, tmp_path):
    code, _, error = command("replay", tmp_path / "none")
    assert (code, error.count("\n")) == (2, 1)


def test_spoiled_records_replay_or_are_rejected():
    rng, rejected = random.Random(1), 0
    odd = [None, True, -1, 0, 1, 10**30, 1.5, "", "7H", "leave", "\ud800", [], [[]], {}]
    for _ in range(3000):
        line = rng.choice(LINES)
        if rng.random() < 0.3:
            line = spoil_bytes(line.encode(), rng).decode(errors="replace")
        else:
            line = json.dumps(spoil_value(json.loads(line), rng, odd))
        try:
            replay(from_json(line))
        except RecordError:
            rejected += 1
    assert 1000 < rejected < 3000
