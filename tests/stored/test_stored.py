"""What the released programs stored, today's open whole. README.md describes the files."""

import json
import re
import shutil
from pathlib import Path

import pytest

from maumau_client.storage.profile import Profile
from tests.stored.wire import WirePlayer, lost
from tests.support.programs import CLIENT, PYTHON, SERVER, run, start_server, wait_for

HERE = Path(__file__).parent
RELEASES = ["1.0", "1.1", "2.0"]
WITH_STANDBY = ["1.1", "2.0"]
PARTIES = [f"{release}/knockout" for release in RELEASES]
PARTIES += ["1.1/league", "2.0/league", "2.0/evening"]
AS_IF_AT = """import runpy, time
now = time.time
offset = {} - now()
time.time = lambda: now() + offset
runpy.run_module("maumau_server", run_name="__main__")"""


def load(name):
    text = (HERE / f"{name}.json").read_text("utf-8")
    if not name.endswith("rules"):  # Rounds that were played under "catch" keep their rule.
        text = text.replace('"call": "catch"', '"call": "catch_or_move"')
    return json.loads(text)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


class Folder:
    """A copy of a server's folder. Its programs run a minute after it was written, because a
    party ends and deserted tables are cleared as time passes."""

    def __init__(self, name, tmp_path, start):
        self.path = shutil.copytree(HERE / name, tmp_path / name)
        self.facts = load(name.replace("standby", "league"))
        self._program = [PYTHON, "-c", AS_IF_AT.format(self.facts["time"] + 60)]
        self._start = start

    def start(self, *words):
        return self._start(*self._program, *words)

    def serve(self, *flags):
        def start(*command):
            return self.start(*command[len(SERVER) :])

        return start_server(self.path, *self.facts["flags"], *flags, start=start)

    def printed(self, words):
        done = run(*self._program, *words.split(), "--data", self.path)
        assert done.returncode == 0, done.stderr
        return json_lines(done.stdout)

    def assert_history_is_whole(self):
        for words, before in self.facts["printed"].items():
            # Records are exported in today's format.
            kept = [{key: line[key] for key in line if key != "format"} for line in before]
            assert lost(kept, self.printed(words)) == []

    def players(self, port):
        tokens = self.facts["tokens"]
        return {name: WirePlayer(port, name, tokens[name]) for name in self.facts["views"]}


def assert_sees(player, before):
    player.ask("back")
    wait_for(lambda: not lost(before, player.views()), lambda: lost(before, player.views()))


@pytest.fixture
def folder(tmp_path, start):
    return lambda name: Folder(name, tmp_path, start)


@pytest.mark.parametrize("name", PARTIES)
def test_everyone_sees_what_they_saw(name, folder):
    party = folder(name)
    for _ in range(2):  # The second start reads what today's server made of the database.
        server = party.serve()
        for player in party.players(server.port).values():
            assert_sees(player, party.facts["views"][player.name])
        server.kill()


@pytest.mark.slow
@pytest.mark.parametrize("name", PARTIES)
def test_rounds_and_scores_read_the_same_before_and_after_the_first_start(name, folder):
    party = folder(name)
    party.assert_history_is_whole()
    assert (party.path / "server.db").read_bytes() == (HERE / name / "server.db").read_bytes()
    party.serve().kill()
    party.assert_history_is_whole()


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES)
def test_clients_finish_the_match_and_the_knockout(release, folder, start, tmp_path):
    server = folder(f"{release}/knockout").serve()
    data = shutil.copytree(HERE / release / "client", tmp_path / "client")

    def client(name, *flags):
        autoplay = [*CLIENT, server.address, "--autoplay", "--lang", "en", "--data", data]
        return start(*autoplay, "--name", name, *flags)

    match = [client(name, "--table", "Attic", "--rounds", 2) for name in ("Ann", "Jürgen")]
    entrants = [client(name, "--tournament") for name in ("Cleo", "Dan", "Eve")]
    client("Finn", "--rounds", 1).expect(r"Main, round \d+: .* wins")
    for player in match:
        player.expect("Attic, round 3: (Ann|Jürgen) wins")
    for player in entrants:
        player.expect("Final, round 2")
        player.expect("(Cleo|Dan|Eve) is the champion")


@pytest.mark.parametrize("release", WITH_STANDBY)
def test_what_the_organiser_set_still_holds(release, folder):
    party = folder(f"{release}/league")
    server = party.serve()
    players = party.players(server.port)
    troll = WirePlayer(server.port, "Sweet", party.facts["tokens"]["Troll"])
    assert troll.seen["bye"]["code"] == "banned"
    assert players["Mia"].ask("say", text="hello") == "muted"
    assert players["Bo"].ask("say", text="hello") is None
    assert lost([party.facts["who"]], party.printed("admin who --json")) == []


@pytest.mark.slow
def test_the_league_is_played_out_and_adds_to_the_old_scores(folder, start, tmp_path):
    party = folder("1.1/league")
    server = party.serve("--password", party.facts["password"])
    party.printed("admin resume --json")
    data = shutil.copytree(HERE / "1.1" / "client", tmp_path / "client")
    client = [*CLIENT, server.address, "--autoplay", "--tournament", "--lang", "en", "--data", data]
    entrants = [start(*client, "--password", "kiwi", "--name", name) for name in ("Bo", "Cy", "Di")]
    for entrant in entrants:
        entrant.expect("(Bo|Cy|Di) is the champion")
    [scores] = party.printed("scores --json")
    rounds = sorted(
        (line["name"], line["rounds"]) for line in scores["all_time"] if not line["bot"]
    )
    assert rounds == [("Ann", 3), ("Bo", 3), ("Cy", 2), ("Di", 2), ("Mia", 1)]  # Hugo is hidden.


@pytest.mark.parametrize("release", WITH_STANDBY)
def test_a_standbys_folder_has_the_hosts_history(release, folder):
    folder(f"{release}/standby").assert_history_is_whole()


def test_a_stored_win_is_one_star_and_a_champion_and_a_match_winner_stay_named(folder):
    party = folder("2.0/evening")
    [before] = party.facts["printed"]["scores --json --party 1"]
    player = party.players(party.serve().port)["Ann"]
    player.do("ask_results", party=1)
    results = player.seen["results"]
    assert [(p["score"]["name"], p["stars"][-1]) for p in results["standings"]] == [
        (line["name"], line["wins"]) for line in before["evening"]
    ]
    assert [each["name"] for each in results["tournaments"][0]["places"]] == (
        before["parties"][-1]["champions"]
    )
    assert [each["name"] for each in results["match_winners"]] == [
        line["name"] for line in before["evening"] if line["match_wins"]
    ]


def follow(standby, address):
    local = ["--bind", "127.0.0.1", "--port", 0, "--no-discovery", "--data", standby.path]
    return standby.start(*local, "--follow", address, "--code", standby.facts["code"])


@pytest.fixture
def visit(tmp_path):
    """Ann's stored client connects, and asks for her table's rules."""
    data = shutil.copytree(HERE / "1.1" / "client", tmp_path / "client")

    def visit(port, password="kiwi"):
        client = [*CLIENT, f"127.0.0.1:{port}", "--plain", "--lang", "en", "--data", data]
        return run(*client, "--password", password, input="rules\n")

    return visit


def assert_hosts_the_party(program, standby, visit):
    """With the password, and as a server that the clients of that party trust."""
    port = program.expect(r"open on port (\d+)")[1]
    assert "password is wrong" in visit(port, "lime").stderr
    assert "Oma Lene" in visit(port).stdout
    standby.assert_history_is_whole()


@pytest.mark.slow
def test_a_standby_follows_its_host_again_and_is_handed_the_party(folder, visit):
    host, standby = folder("1.1/league"), folder("1.1/standby")
    server = host.serve("--password", "kiwi")
    program = follow(standby, server.address)
    server.expect("has a live copy")
    assert visit(server.port).returncode == 0  # It learns the standby's own key.
    host.printed("admin hand-over --json")
    assert_hosts_the_party(program, standby, visit)


@pytest.mark.slow
def test_a_standby_takes_over_from_a_host_that_is_gone(folder, visit):
    standby = folder("1.1/standby")
    program = follow(standby, "127.0.0.1:16286")
    program.expect("take over the party")
    program.type("y")
    assert_hosts_the_party(program, standby, visit)


@pytest.mark.parametrize("release", RELEASES)
def test_a_clients_settings_are_still_in_force(release, tmp_path):
    kept = Profile(shutil.copytree(HERE / release / "client", tmp_path / "client")).preferences
    assert (kept.name, kept.language, kept.bell, kept.four_colours) == ("Ann", "de", False, True)
    assert (kept.faces, kept.motion) == ((None, True) if release == "1.0" else ("swiss", False))


@pytest.mark.slow
def test_a_client_still_knows_a_servers_key(folder, tmp_path):
    party = folder("1.1/knockout")
    (party.path / "server.pem").unlink()
    data = shutil.copytree(HERE / "1.1" / "client", tmp_path / "client")
    done = run(*CLIENT, party.serve().address, "--plain", "--lang", "en", "--data", data)
    assert done.returncode == 1
    assert "key" in done.stderr


@pytest.mark.parametrize("release", RELEASES)
def test_rule_files_give_the_same_rules(release, command):
    for path, before in load(f"{release}/rules").items():
        code, output, _ = command("rules", "--json", "--rules", HERE / release / path)
        assert (path, code, lost(before, json.loads(output))) == (path, 0, [])


@pytest.mark.parametrize("release", RELEASES)
def test_records_replay_the_same(release, command):
    code, output, _ = command("replay", "--json", HERE / release / "records.jsonl")
    assert (code, lost(load(f"{release}/commands")["replay"], json_lines(output))) == (0, [])


@pytest.mark.parametrize("release", RELEASES)
def test_no_flag_is_gone(release, command):
    for name, before in load(f"{release}/commands")["flags"].items():
        usage = run(*CLIENT, "--help").stdout if name == "client" else command(name, "--help")[1]
        assert set(before) - set(re.findall(r"--\w[\w-]+", usage)) == set()


def types_in(value):
    if isinstance(value, dict):
        return {key: types_in(inner) for key, inner in value.items()}
    return list(map(types_in, value)) if isinstance(value, list) else type(value)


@pytest.mark.parametrize("release", RELEASES)
def test_a_simulation_reports_the_same_fields(release, command):
    output = command("simulate", "--json", "--seed=1", "--rounds=20", "--bots=casual,random")[1]
    before = load(f"{release}/commands")["simulate"]
    assert lost(types_in(before), types_in(json.loads(output))) == []
