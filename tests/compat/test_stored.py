"""What the released programs stored, today's open whole."""

import json
import shutil
import tomllib

import pytest

from maumau_client.profile import Profile
from tests.compat.wire import WirePlayer, lost, make_a_move
from tests.support.programs import CLIENT, SERVER, run, start_server

MATCH, TOURNAMENT = ("Ann", "Jürgen"), ("Cleo", "Dan", "Eve")
FLAGS = ("--turn-seconds", 600, "--bot-delay", 0)


def tokens_in(folder):
    files = [json.loads(path.read_bytes()) for path in folder.glob("tokens/*.json")]
    return {file["name"]: file["token"] for file in files}


def views_of(player):
    views = {part: player.seen[part] for part in ("table", "round", "hand", "tournament")}
    # A restart gives a fresh turn, and `drawn` belongs to the events of one update.
    return views | {"round": views["round"] | {"ms": None}, "hand": views["hand"] | {"drawn": None}}


def play_into_the_second_round(players, deal):
    while not players[0].seen["table"].get("finished"):
        make_a_move(players)
    deal()
    for player in players:
        player.until(lambda seen: seen["round"])
    make_a_move(players)


@pytest.fixture(scope="module")
def released_evening(released, tmp_path_factory):
    """A folder as a killed server and its players left it, and what each of them last saw."""
    folder = tmp_path_factory.mktemp("evening")
    server = start_server(folder, *FLAGS, **released)
    try:
        for name in MATCH + TOURNAMENT:
            client = [*CLIENT, server.address, "--plain", "--watch", "--data", folder]
            assert run(*client, "--name", name, **released).returncode == 0
        tokens, attic = tokens_in(folder), {"table": "Attic", "create": True}
        match = [WirePlayer(server.port, name, tokens[name], join=attic) for name in MATCH]
        rules = {"stack_draws": True, "hand_size": 6}
        match[0].ask("configure", settings={"rules": rules, "turn_seconds": 0, "match_rounds": 3})
        match[0].ask("start")
        play_into_the_second_round(match, deal=lambda: match[0].ask("start"))

        entrants = [WirePlayer(server.port, name, tokens[name]) for name in TOURNAMENT]
        entrants[0].ask("open_tournament", rules={"pack": 36}, rounds=2)
        for entrant in entrants[1:]:
            entrant.ask("enter_tournament")
        entrants[0].ask("start_tournament")
        play_into_the_second_round(entrants, deal=lambda: None)
        for player in match + entrants:
            player.until(lambda seen: seen["tournament"]["stages"][0]["heats"][0].get("played"))
        return folder, {player.name: views_of(player) for player in match + entrants}
    finally:
        server.kill()


@pytest.fixture
def evening(released_evening, tmp_path):
    """A copy of that folder, where the `serve` fixture looks."""
    return shutil.copytree(released_evening[0], tmp_path / "server")


def test_everyone_sees_what_they_saw(released_evening, evening, serve):
    for _ in range(2):  # The second start reads what today's server made of the database.
        server, tokens = serve(*FLAGS), tokens_in(evening)
        players = [WirePlayer(server.port, name, token) for name, token in tokens.items()]
        assert len(players) == 5
        for player in players:
            player.ask("back")
            assert lost(released_evening[1][player.name], views_of(player)) == []
        server.kill()


def test_todays_clients_finish_the_match_and_the_tournament(evening, serve, start):
    server = serve(*FLAGS)
    client = [*CLIENT, server.address, "--autoplay", "--data", evening]
    match = [start(*client, "--name", name, "--table", "Attic", "--rounds", 2) for name in MATCH]
    entrants = [start(*client, "--name", name, "--tournament") for name in TOURNAMENT]
    for player in match:
        player.expect("Attic, round 3: (Ann|Jürgen) wins")
    for player in entrants:
        player.expect("Final, round 2")
        assert player.expect("(.*) is the champion")[1] in TOURNAMENT


def printed(*words, **environment):
    done = run(*SERVER, *words, **environment)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_rounds_and_scores_read_the_same_before_and_after_the_first_start(released, evening, serve):
    commands = [("export", "--data", evening), ("scores", "--json", "--data", evening)]
    before = [printed(*words, **released) for words in commands]
    assert len(before[0]) == 2
    assert lost(before, [printed(*words) for words in commands]) == []
    serve(*FLAGS).kill()
    assert lost(before, [printed(*words) for words in commands]) == []


def test_released_records_replay_the_same(released, released_files):
    words = ("replay", "--json", released_files / "tests" / "game" / "rule-cases.jsonl")
    before, after = run(*SERVER, *words, **released), run(*SERVER, *words)
    results = [list(map(json.loads, done.stdout.splitlines())) for done in (before, after)]
    assert len(results[0]) == 76
    assert (lost(*results), after.returncode) == ([], before.returncode)


@pytest.mark.parametrize("preset", ["classic", "stacking", "german", "prsi", "swiss"])
def test_a_printed_rule_file_gives_the_same_rules(preset, released, command, tmp_path):
    text = run(*SERVER, "rules", "--preset", preset, **released).stdout
    (tmp_path / "rules.toml").write_text(text, "utf-8")
    rules = tomllib.loads(text)
    del rules["format"]
    for flags in (("--rules", tmp_path / "rules.toml"), ("--preset", preset)):
        assert lost(rules, json.loads(command("rules", "--json", *flags)[1])) == []


LOOSE = (
    "# Großmutter\r\nPreset = German\r\nhand size = 6\r\nWISH-RANK = “queen”\r\nmust_play = Ja\r\n"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_loosely_written_rule_file_gives_the_same_rules(encoding, released, command, tmp_path):
    (tmp_path / "rules.toml").write_bytes(LOOSE.encode(encoding))
    words = ("rules", "--json", "--rules", tmp_path / "rules.toml")
    assert lost(*printed(*words, **released), json.loads(command(*words)[1])) == []


def test_released_settings_are_still_in_force(released, serve, tmp_path):
    client = [*CLIENT, serve().address, "--plain", "--data", tmp_path]
    run(*client, "--name", "Zoë", "--lang", "de", "--no-bell", "--four-colours", **released)
    assert "Verbunden als Zoë" in run(*client).stdout
    preferences = Profile(tmp_path).preferences
    assert (preferences.bell, preferences.four_colours) == (False, True)
