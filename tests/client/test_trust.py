"""What the client does when the server is not the one it knows, or the party moves."""

import re

import pytest

from tests.support.programs import CLIENT, free_address, run

pytestmark = pytest.mark.slow


def replace_key(folder):
    keys = list(folder.glob("*.pem"))
    assert keys
    for path in keys:
        path.unlink()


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


def test_an_organiser_at_the_table_hears_of_an_offer(start, terminal, tmp_path):
    client = [*CLIENT, free_address(), "--name"]
    ann = terminal(*client, "Ann", "--serve", "--data", tmp_path / "ann")
    ann.expect("A organise")
    start(*client, "Bo", "--plain", "--data", tmp_path / "bo").type("standby\nyes")
    ann.expect("Offering to be the standby: Bo. Press A")


@pytest.fixture
def pair(start, tmp_path):
    """Ann hosts, and Bo has become the standby. Both are in a round."""
    client = [*CLIENT, free_address(), "--plain", "--name"]
    ann = start(*client, "Ann", "--serve", "--data", tmp_path / "ann")
    ann.expect("You are an organiser")
    bo = start(*client, "Bo", "--data", tmp_path / "bo")
    bo.type("standby\nyes")
    ann.expect("Offering to be the standby: Bo. Type admin standby")
    ann.type("admin standby Bo")
    bo.expect("This computer is the standby")
    ann.expect("Bo is the standby")
    ann.type("start")
    bo.hand = bo.expect("Your hand.*")[0]
    return ann, bo


def test_a_host_who_quits_hands_over_to_a_guest(pair):
    ann, bo = pair
    ann.type("quit")
    ann.expect("hand over, then quit")
    ann.type("hand-over")
    assert ann.wait() == 0
    assert ann.output.endswith("The party goes on without this computer.\n")
    bo.expect("Ann (leaves|has left)")
    assert "This computer runs the party now" in bo.output
    bo.type("quit\nyes")
    bo.expect("To resume it: maumau-server --data")


def test_the_standby_is_asked_when_the_host_falls_silent(pair):
    ann, bo = pair
    ann.kill()
    bo.expect("fallen silent.*Type yes or no")
    bo.type("yes")
    bo.expect("Connected again")
    bo.type("hand")
    assert bo.expect("Your hand.*")[0] == bo.hand
