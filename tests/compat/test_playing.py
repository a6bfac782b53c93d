"""Released and today's programs play together, whichever of them hosts."""

import re
import shutil
import sys

import pytest

from tests.support.programs import CLIENT, run


@pytest.fixture(params=["today's server", "released server"])
def host(request, released):
    return released if request.param == "released server" else {}


def test_both_clients_see_the_same_rounds(host, released, serve, start, tmp_path):
    server = serve("--preset", "stacking", **host)
    client = [*CLIENT, server.address, "--autoplay", "--rounds", 3, "--data", tmp_path]
    old, new = start(*client, **released), start(*client)
    assert (old.wait(), new.wait()) == (0, 0), old.output + new.output
    assert old.output == new.output
    assert old.output.count("wins") == 3


def test_both_clients_play_one_tournament(host, released, serve, start, tmp_path):
    server = serve("--tournament-at", 6, "--bot-delay", 0, **host)
    client = [*CLIENT, server.address, "--autoplay", "--tournament", "--data", tmp_path]
    players = [start(*client, **code) for code in (released, {}) for _ in range(3)]
    assert len({player.expect("(.*) is the champion")[1] for player in players}) == 1
    assert [player.wait() for player in players] == [0] * 6


def test_the_released_example_bot_plays_on_through_a_restart(
    released, released_files, serve, start, tmp_path
):
    page = (released_files / "docs" / "bots.md").read_text("utf-8")
    (tmp_path / "bot.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1], "utf-8")
    for code in (released, {}):  # On the released Link, then unchanged on today's.
        flags = ["--turn-seconds", 0, "--data", tmp_path / f"server {bool(code)}"]
        server = serve(*flags)
        bot = start(sys.executable, tmp_path / "bot.py", server.address, **code)
        server.expect("Longest sits down")
        rival = start(*CLIENT, server.address, "--autoplay", "--data", tmp_path)
        bot.expect("wins")
        server.kill()
        server = serve(*flags, port=server.port)
        server.expect("wins round")
        server.expect("wins round")
        for program in (bot, rival):
            assert program.process.poll() is None, program.output
            program.kill()


HOSTING = """join Attic
set preset swiss
set stack_skips yes
set seconds 20
set rounds 2
bot hard
bot
remove Robo
players
say hello
react nice
rules
scores
replay
hint
draw
tournament open 3 1 prsi
tournament start
tournament withdraw
leave
"""


def test_the_released_client_hears_from_todays_server_what_it_heard_from_its_own(
    released, serve, tmp_path
):
    def transcript(server):
        client = [*CLIENT, server.address, "--plain", "--name", "Ann", "--data", tmp_path]
        said = run(*client, input=HOSTING, **released).stdout.splitlines()[1:]
        # What the lobby and the tournament announce is paced, so its place among the lines varies.
        return {line for line in said if not line.startswith(("Main,", "Attic,", "A tournament"))}

    before = transcript(serve("--no-save", **released))
    assert "Ann: hello" in before
    assert transcript(serve("--no-save")) == before


def test_todays_client_hosts_a_table_on_the_released_server(released, serve, tmp_path):
    client = [*CLIENT, serve(**released).address, "--plain", "--name", "Ann", "--data", tmp_path]
    said = run(*client, input=HOSTING + "join Main\nbot\nstart\n")
    assert (said.returncode, said.stderr) == (0, "")
    for expected in ("20 s a turn; 2 rounds", "Ann: hello", "tournament is open", "Your hand"):
        assert expected in said.stdout


@pytest.mark.parametrize("old_one", ["client", "server"])
def test_the_full_screen_deals_and_reacts(old_one, released, serve, terminal, tmp_path):
    server_code, client_code = (released, {}) if old_one == "server" else ({}, released)
    server = serve("--bots", 1, "--bot-delay", 0, **server_code)
    screen = terminal(*CLIENT, server.address, "--name", "Ann", "--data", tmp_path, **client_code)
    screen.expect("Robo")
    screen.press("Enter")
    screen.expect("YOUR TURN")
    screen.press("+")
    screen.expect("(?i)nice")


def test_the_released_server_is_not_sent_rules_that_it_would_drop(released, serve, tmp_path):
    client = [*CLIENT, serve(**released).address, "--plain", "--name", "Ann", "--data", tmp_path]
    refused = ["set preset skat", "card ks draw 5", "set jokers 2", "tournament open 4 3 pesten"]
    said = run(*client, input="\n".join([*refused, "games", "set preset swiss", ""])).stdout
    assert said.count("too old for these rules") == len(refused)
    assert "Not encrypted" in said
    assert ("prsi:" in said, "skat:" in said) == (True, False)
    assert "Rules: Swiss" in run(*client, "--table", "Attic", input="look\nlook\n").stdout


def test_a_server_that_stops_encrypting_gets_no_token(released, serve, tmp_path):
    server = serve(**released)
    server.kill()
    kept = shutil.copytree(tmp_path / "server", tmp_path / "kept")
    client = [*CLIENT, server.address, "--plain", "--name", "Ann", "--data", tmp_path]
    upgraded = serve(port=server.port)
    assert run(*client).returncode == 0
    upgraded.kill()
    downgraded = serve("--data", kept, port=server.port, **released)
    assert "does not encrypt" in run(*client).stderr
    assert "Ann" not in downgraded.output
