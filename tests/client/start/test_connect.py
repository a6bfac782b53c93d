import re
import socket

import pytest

from maumau_client.cli import main
from tests.support.programs import CLIENT, run


def replace_key(folder):
    keys = list(folder.glob("*.pem"))
    assert keys
    for path in keys:
        path.unlink()


def test_changing_computers_mid_round(serve, start, terminal, tmp_path):
    client = [*CLIENT, serve("--bots", 1, "--bot-delay", 60).address, "--name", "Ann", "--data"]
    old = start(*client, tmp_path / "old", "--plain")
    old.type("start")
    hand = old.expect("Your hand.*")[0]
    old.type("move")
    code = old.expect(r"is (\d{6})")[1]
    new = terminal(*client, tmp_path / "new")
    new.expect("(?s)is taken.*move code")
    new.press(f"{code[:3]} {code[3:]}", "Enter")
    new.expect("round 1")
    assert old.wait() == 1
    assert "is taken" in run(*client, tmp_path / "old", "--plain").stderr

    second = start(*client, tmp_path / "new", "--plain")
    second.type("move")
    code = second.expect(r"is (\d{6})")[1]
    assert hand in run(*client, tmp_path / "old", "--plain", "--code", code, input="hand\n").stdout


@pytest.mark.parametrize(
    ("words", "code", "says"),
    [
        ("192.168.1 --plain", 2, "is not an address"),
        ("127.0.0.1:port --plain", 2, "no valid port"),
        ("127.0.0.1:{closed} --autoplay", 1, "Nothing listens at"),
        ("127.0.0.1:{closed} --autoplay --lang de", 1, "maumau-server"),
        ("127.0.0.1:{closed}", 1, "needs a terminal"),
        ("127.0.0.1 --solo", 2, "do not go together"),
        ("--solo --autoplay --start-at 5", 2, "do not go together"),
        ("127.0.0.1 --preset skat", 2, "needs --solo or --serve"),
        ("--solo --preset skatt", 2, "Did you mean skat?"),
        ("--solo --rules nowhere.toml", 2, "Cannot read nowhere.toml"),
        ("127.0.0.1 --code 12", 2, "six digits"),
        ("127.0.0.1 --rounds 3", 2, "needs --autoplay"),
        ("127.0.0.1 --name " + "x" * 21, 2, "1 to 20"),
    ],
)
def test_one_sentence_with_the_cause(words, code, says, tmp_path, capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        words = words.format(closed=closed.getsockname()[1]).split()
        try:
            exit_code = main([*words, "--data", str(tmp_path)])
        except SystemExit as exit:
            exit_code = exit.code
    complaint = capsys.readouterr().err
    assert (exit_code, complaint.count("\n")) == (code, 1)
    assert says in complaint


def test_a_killed_client_gets_its_hand_back(serve, start, tmp_path):
    server = serve("--bots", 1, "--bot-delay", 60)
    client = [*CLIENT, server.address, "--plain", "--name", "Ann", "--data"]
    first = start(*client, tmp_path)
    first.type("start")
    hand = first.expect("Your hand.*")[0]
    first.kill()
    assert "is taken" in run(*client, tmp_path / "elsewhere").stderr
    assert hand in run(*client, tmp_path, input="hand\n").stdout


@pytest.mark.slow
def test_a_changed_key_stops_the_client_until_the_player_decides(serve, terminal, tmp_path):
    server = serve()
    client = [*CLIENT, server.address, "--name", "Ann", "--data", tmp_path]
    said = run(*client, "--plain", input="server\n").stdout
    known = re.search("fingerprint: (.*)", said)[1]
    server.kill()
    replace_key(tmp_path / "server")
    server = serve(port=server.port)
    for mode in ("--plain", "--autoplay"):
        done = run(*client, mode)
        assert (done.returncode, "has changed" in done.stderr) == (1, True)
    for key, then in (("Escape", "exit code 1"), ("y", "Who's in")):
        screen = terminal(*client)
        screen.expect(f"(?s)has changed.*{known[:4]}")
        assert "Ann" not in server.output
        screen.press(key)
        screen.expect(then)
    assert run(*client, "--plain").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "then"), [("yes", "Connected as Ann"), ("no", "different server")]
)
def test_another_server_at_the_old_address(answer, then, serve, start, tmp_path):
    server = serve("--password", "sesame")
    client = [*CLIENT, server.address, "--plain", "--name", "Ann", "--password", "sesame"]
    ann = start(*client, "--data", tmp_path)
    ann.expect("Table Main")
    server.kill()
    other = serve("--password", "sesame", "--no-save", port=server.port)
    ann.expect("A different server.*Join it")
    ann.type("players")
    ann.expect(r"Ann \(you")
    assert "Ann" not in other.output
    ann.type(answer)
    ann.expect(then)
