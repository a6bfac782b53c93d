"""The manual says what the programs do."""

import json
import re
import sys
from typing import get_args

import pytest

from maumau_client.actions.table import ACTIONS
from maumau_client.cli import make_parser
from maumau_client.text.words import Words
from maumau_protocol import codes, organiser, requests
from maumau_protocol.framing import frame
from maumau_protocol.rules import ABOUT, CLASSIC, PRESETS
from maumau_protocol.rules.card_table import CARD_KEYS, CardEffect
from tests.support.programs import CLIENT, run
from tests.support.signatures import signatures, signatures_in
from tests.support.source import ROOT, doc

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def first_column(text, heading):
    """The code words in the first column of the table under this heading."""
    table = text[text.index(heading) :].split("\n\n")[0]
    cells = [row.split("|")[1] for row in table.splitlines()[2:]]
    return {word for cell in cells for word in re.findall(r"`([^`]+)`", cell)}


def first_two_columns(text, heading):
    rows = text[text.index(heading) :].split("\n\n")[0].replace("`", "").splitlines()[2:]
    return dict(map(str.strip, row.split("|")[1:3]) for row in rows)


def example(text, language):
    return re.search(rf"```{language}\n(.*?)```", text, re.S)[1]


def test_the_protocol_page_has_every_schema_as_it_is():
    assert signatures_in(doc("protocol")) == signatures()


def test_the_protocol_page_has_every_code():
    page = doc("protocol")
    assert first_column(page, "| `bye` code |") == set(get_args(codes.ByeCode))
    assert first_column(page, "| Code | Cause |") == set(get_args(codes.RefusalCode))
    assert first_column(page, "| `organised` code |") == set(get_args(codes.DeclinedCode))
    every_code = {code for kind in vars(codes).values() for code in get_args(kind)}
    assert every_code - set(re.findall(r"`(\w+)`", page + doc("bots"))) == set()


def test_every_organiser_command_and_every_action_is_in_the_manual():
    listed = {usage.split()[0] for usage in first_column(doc("organising"), "| Command |")}
    assert listed == set(organiser.SYNTAX)
    commands = {Words("en").command(action.name) for action in ACTIONS.values() if action.typed}
    assert {command for command in commands if f"`{command}" not in doc("line-mode")} == set()


def test_every_key_is_on_the_page_for_players():
    keys = {action.key.capitalize() for action in ACTIONS.values() if len(action.key) == 1} - {" "}
    assert {key for key in keys if f"`{key}`" not in doc("playing")} == set()


def test_the_frame_on_the_protocol_page():
    assert bytes.fromhex(example(doc("protocol"), "")) == frame(requests.Draw(7))


def test_the_rules_page_has_every_rule_and_its_classic_value():
    classic = {name: json.dumps(getattr(CLASSIC, name)) for name in ABOUT}
    assert first_two_columns(doc("rules"), "| Name | Classic |") == classic


def test_the_rules_page_has_every_key_of_a_card_and_every_preset():
    defaults = {key: json.dumps(getattr(CardEffect(), key), default=list) for key in CARD_KEYS}
    assert first_two_columns(doc("rules"), "| Key | Default |") == defaults | {
        "points": "its number"
    }
    assert first_column(doc("rules"), "| Preset |") == set(PRESETS)


def test_the_rule_file_on_the_rules_page(command, tmp_path):
    (tmp_path / "kitchen.toml").write_text(example(doc("rules"), "toml"))
    code, printed, _ = command("rules", "--rules", tmp_path / "kitchen.toml")
    assert code == 0 and "hand_size = 6" in printed


def test_every_flag_is_in_the_manual(command):
    for usage, page in (
        (command("--help")[1], "hosting"),
        (make_parser(Words("en", False)).format_help(), "playing"),
    ):
        flags = set(re.findall(r"--\w[\w-]+", usage)) - {"--help"}
        assert len(flags) > 10
        assert flags - set(re.findall(r"--\w[\w-]+", doc(page))) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = (page.parent / file if file else page).read_text("utf-8")
        headings = [h.lower().replace(" ", "-") for h in re.findall(r"^#+ (.*)", target, re.M)]
        assert not anchor or anchor in headings, (file, anchor)


def test_the_example_bot_plays(serve, start, tmp_path):
    (tmp_path / "longest.py").write_text(example(doc("bots"), "python"))
    server = serve("--turn-seconds", 0)  # So only the bot itself can make its moves.
    bot = start(sys.executable, tmp_path / "longest.py", server.address)
    server.expect("Longest sits down")
    rival = run(*CLIENT, server.address, "--data", tmp_path, "--autoplay", "--rounds", 3)
    assert rival.returncode == 0, rival.stderr
    for winner in re.findall(r": (.*) wins", rival.stdout):
        assert bot.expect("(.*) wins")[1] == winner
    assert rival.stdout.count("wins") == 3
