"""The server as a host meets it: a process with flags, signals and a log."""

import asyncio
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from maumau_client.state.model import Model
from maumau_protocol import Link, events, replies, requests
from maumau_server.commands.replay import replay
from maumau_server.game.record import from_json
from tests.support.party import SIT, some_move
from tests.support.programs import (
    CLIENT,
    PATIENCE,
    SERVER,
    WINDOWS,
    children_of,
    free_address,
    has_ended,
    run,
    start_server,
    wait_for,
)


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("--port 70000", "not a whole number from 0 to 65535"),
        ("--bot-delay soon", "not a number"),
        ("--bot-delay nan", "not a number"),
        ("--prot 1", "'--prot' is not understood"),
        ("exprot", "can be the first word"),
        ("--data here export", "can be the first word"),
        ("export --port 1", "maumau-server export: '--port' is not understood"),
        ("--preset clasic", "Did you mean classic?"),
        ("--rule stack_draws", "NAME=VALUE"),
        ("--rules nowhere.toml", "Cannot read nowhere.toml"),
        ("--rule decks=1 --bots 9", "too few cards"),
        ("simulate --bots hard", "two or more"),
    ],
)
def test_a_bad_flag_gets_one_sentence(command, words, says):
    code, printed, complaint = command(*words.split())
    assert (code, printed, complaint.count("\n")) == (2, "", 1)
    assert says in complaint


def test_a_busy_port_gets_one_sentence(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        code, _, complaint = command("--bind", "127.0.0.1", "--port", port, "--data", tmp_path)
    assert (code, complaint.count("\n")) == (1, 1)
    assert f"Port {port} is in use" in complaint


@pytest.mark.parametrize(
    "how", ["Ctrl-C", pytest.param("kill", marks=pytest.mark.posix("SIGTERM"))]
)
def test_it_invites_logs_and_stops_cleanly_with_clients_connected(serve, start, tmp_path, how):
    server = serve("--bots", 1, "--bot-delay", 0)
    server.expect(f"^    maumau-client {server.address}$")
    start(*CLIENT, server.address, "--autoplay", "--name", "Ann", "--data", tmp_path)
    server.expect("Ann sits down at Main")
    server.expect(r"\w+ wins round 1 at Main")
    if how == "kill":
        server.process.terminate()
    else:
        server.interrupt()
    assert server.wait() == 0
    assert "Traceback" not in server.output, server.output
    assert server.output.endswith("resumes all games.\n")


def plays_a_round(tmp_path, begin):
    address = free_address()
    flags = f"--bind 127.0.0.1 --port {address.split(':')[1]} --no-save --no-discovery --bots 1"
    server = begin(*flags.split(), "--bot-delay", "0")
    client = [*CLIENT, address, "--autoplay", "--rounds", 1, "--data", tmp_path]
    wait_for(lambda: run(*client).returncode == 0)
    return server


@pytest.mark.skipif(sys.platform != "linux", reason="it needs sh and /dev/full")
@pytest.mark.parametrize("output", [">&-", ">/dev/full", "<&- >&- 2>&-"])
def test_it_serves_with_nowhere_to_print(start, tmp_path, output):
    shell = "sh", "-c", f'exec "$@" {output}', "sh"
    server = plays_a_round(tmp_path, partial(start, *shell, *SERVER))
    server.process.terminate()
    assert (server.wait(), server.output) == (0, "")


@pytest.mark.skipif(not WINDOWS, reason="only Windows has programs without a console")
def test_it_serves_without_a_console(tmp_path):
    command = [Path(sys.executable).with_name("pythonw.exe"), *SERVER[1:]]
    with ExitStack() as stack:

        def begin(*flags):
            stack.callback((server := subprocess.Popen([*command, *flags])).wait)
            stack.callback(server.kill)
            return server

        assert plays_a_round(tmp_path, begin).poll() is None


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.parametrize("word", ["rules", "--help"])
def test_output_that_does_not_fit_is_a_failure_with_its_cause(word):
    done = run("sh", "-c", 'exec "$@" >/dev/full', "sh", *SERVER, word, PYTHONUNBUFFERED="")
    assert (done.returncode, done.stderr) == (1, "Stopped: No space left on device.\n")


def test_a_reader_that_stops_early_is_no_failure():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*SERVER, "rules", "--rules", "-"], **pipes) as printing:
        printing.stdout.close()
        printing.stdin.write(b"hand_size = 6")
        printing.stdin.close()
        assert (printing.stderr.read(), printing.wait()) == (b"", 0)


def test_ctrl_c_during_the_imports_is_quiet():
    program = """
import runpy, sys
class Interrupting:
    def find_spec(name, *_):
        if name == "asyncio":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting)
runpy.run_module("maumau_server", run_name="__main__")
"""
    done = run(sys.executable, "-c", program, "--version")
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "")


def test_the_password_can_come_from_the_environment(start, tmp_path):
    def with_password(*command):
        return start(*command, MAUMAU_PASSWORD="sesame")

    server = start_server(tmp_path, "--bots", 1, "--bot-delay", 0, start=with_password)
    client = [*CLIENT, server.address, "--autoplay", "--rounds", 1, "--data", tmp_path]
    assert "needs a password" in run(*client).stderr
    assert run(*client, "--password", "sesame").returncode == 0


def test_kill_9_mid_round_loses_nothing_that_was_announced(serve, command, tmp_path):
    flags, model = ("--bots", 2, "--bot-delay", 0, "--rule", "hand_size=9"), Model()

    async def play(server):
        kills = [True, False]  # Whether a move is in flight.
        async with Link(server.address, "Ann", join=SIT) as link:
            async for message in link:
                model.apply(message, 0)
                if not isinstance(message, replies.Update):
                    continue
                if model.table.finished:
                    break
                if not model.round:
                    link.send(requests.Start())
                elif model.legal:
                    killing = kills and model.round.decision > 3
                    if not killing or kills.pop():
                        link.send(some_move(model))
                    if killing:
                        server.kill()
                        server = serve(*flags, port=server.port)
        return kills

    assert asyncio.run(asyncio.wait_for(play(serve(*flags)), PATIENCE)) == []
    stored = replay(from_json(command("export", "--data", tmp_path / "server")[1]))
    announced = [entry.what for entry in model.log if isinstance(entry.what, events.GameEvent)]

    def chosen(history):  # A pass with nothing to play is announced, but is no action to replay.
        return [event for event in history if not isinstance(event, events.Passed)]

    assert chosen(announced) == chosen(stored.round.history)


def test_hard_bots_think_in_workers_that_die_with_the_server(serve, start, tmp_path):
    server = serve("--bots", 1, "--bot-level", "hard", "--bot-delay", 0, "--rule", "hand_size=3")
    start(*CLIENT, server.address, "--autoplay", "--data", tmp_path)
    server.expect("wins round 1")  # So that none is still starting.
    workers = wait_for(lambda: children_of(server.process.pid))
    server.process.kill()
    wait_for(lambda: all(map(has_ended, workers)))


def test_a_tournament_of_autoplayers_prints_its_champion(serve, start, tmp_path):
    server = serve("--tournament-at", 5, "--bot-delay", 0)
    client = [*CLIENT, server.address, "--autoplay", "--tournament", "--data", tmp_path]
    players = [start(*client, "--name", f"P{n}") for n in range(5)]
    champion = server.expect(r"(\w+) wins the tournament")[1]
    for player in players:
        assert player.wait() == 0
        assert player.output.endswith(f"{champion} is the champion!\n")
