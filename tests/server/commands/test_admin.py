import json

import pytest

from tests.support.programs import CLIENT, SERVER, run


@pytest.mark.slow
def test_the_admin_command_and_the_servers_own_terminal(serve, start, tmp_path):
    def admin(*words, folder="server"):
        return run(*SERVER, "admin", "--data", tmp_path / folder, *words)

    server = serve()
    ann = start(*CLIENT, server.address, "--plain", "--name", "Ann", "--data", tmp_path)
    server.expect("Ann sits down")
    (listed,) = json.loads(admin("who", "--json").stdout)["people"]
    assert (listed["name"], listed["table"], listed["address"]) == ("Ann", "Main", "127.0.0.1")
    wrong = admin("kick", "Anne")
    assert (wrong.returncode, wrong.stderr) == (2, 'There is no "Anne". Did you mean Ann?\n')
    assert admin("announce", "Pizza", "is", "here").returncode == 0
    ann.expect("Pizza is here")
    server.type("mute ann")
    server.expect("Ann is muted")

    file = tmp_path / "server" / "organiser.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"key": "a guess"}))
    assert "not the key" in admin("who").stderr
    server.kill()
    for folder in ("server", "elsewhere"):
        gone = admin("who", folder=folder)
        assert (gone.returncode, "No server answers" in gone.stderr) == (1, True)
