import json
import random

import pytest

from maumau_server.commands.replay import replay
from maumau_server.game.record import RecordError, from_json, to_json
from tests.support.mutations import spoil_bytes, spoil_value
from tests.support.records import RECORDS, SAMPLES, WON

LINES = list(map(json.dumps, RECORDS.values()))
PLAY = {"seat": 0, "do": "play", "card": "AH"}
REFILLED = RECORDS["the discards refill the pile in the middle of a penalty"]


def test_an_older_record_is_written_again_in_the_newest_format():
    line = (SAMPLES / "record-2.jsonl").read_text("utf-8").strip()
    assert json.loads(to_json(from_json(line))) == json.loads(line) | {"format": 4}


def test_the_games_name_stands_beside_the_rules():
    named = from_json(json.dumps(WON | {"game": "Oma"}))
    assert named.rules.name == "Oma"
    assert json.loads(to_json(named)) == WON | {"game": "Oma"}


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


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (WON | {"format": 5}, "format 5 is unknown"),
        (WON | {"format": "1"}, "format: expected a whole number"),
        ({}, '"format": 4 is missing'),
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


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "column 2"),
        ("[" * 100_000, "too deep"),
        (json.dumps(WON | {"format": 0}), "format 0"),
        (json.dumps(WON | {"rules": {"x" * 99: 1}}), '"x{40}"'),
        (json.dumps(WON | {"rules": {"cards": {"x" * 99: {}}}}), '"x{40}"'),
        (json.dumps(WON | {"rules": {"cards": {"7": {"stack": ["x" * 99]}}}}), "[^x]x{40}(?!x)"),
        (json.dumps(WON | {"deck": WON["deck"] * 2}), r"extra( \w+){8}$"),
    ],
    ids=range(7),
)
def test_a_complaint_is_exact_and_short(line, cause):
    with pytest.raises(RecordError, match=cause):
        from_json(line)


def test_the_first_format_is_still_read():
    assert from_json(json.dumps(WON | {"format": 1})) == from_json(json.dumps(WON))


def test_cards_are_read_as_people_write_them():
    loose, exact = ({"rules": {"cards": {k: {"draw": 1, "stack": [k]}}}} for k in ("ks", "KS"))
    assert from_json(json.dumps(WON | loose)) == from_json(json.dumps(WON | exact))
