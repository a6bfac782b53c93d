import os
import signal

import pytest

from maumau_client.storage.profile import Profile
from maumau_protocol import requests
from maumau_protocol.rules import PRESETS
from maumau_server.people import hash_token
from maumau_server.store.store import Store
from tests.support.english import english
from tests.support.looks import is_restored
from tests.support.party import Party
from tests.support.programs import (
    CLIENT,
    WINDOWS,
    children_of,
    free_address,
    has_ended,
    run,
    wait_for,
)


@pytest.mark.slow
def test_solo_resumes_and_a_second_game_or_a_bad_folder_plays_unsaved(start, tmp_path):
    def solo(name="Ann", folder=tmp_path):
        return [*CLIENT, "--solo", "--plain", "--name", name, "--data", folder]

    first = start(*solo())
    first.expect("Your turn")
    first.type("hand")
    hand = first.expect("Your hand.*")[0]
    said = run(*solo(), input="hand\n").stdout
    assert "This game is not saved" in said and "Your hand" in said
    first.type("quit")
    assert first.wait() == 0 and english("solo.saved") in first.output
    assert "not saved" not in (said := run(*solo("Bo"), input="hand\n").stdout)
    assert "Your hand" in said
    assert hand in run(*solo(), input="hand\n").stdout
    assert (tmp_path / "solo").is_dir()
    said = run(*solo(folder=tmp_path / "client.json" / "x"), input="hand\n").stdout
    assert "This game is not saved" in said and "Your hand" in said


@pytest.mark.slow
def test_a_flag_for_another_game_replaces_a_solo_match(tmp_path):
    solo = [*CLIENT, "--solo", "--plain", "--name", "Ann", "--data", tmp_path]
    party = Party(PRESETS["101_points"], ["normal"] * 3, store=Store(tmp_path / "solo"))
    party.guest("Ann").send(requests.Adjust(preset="101_points"))
    party.guests[0].send(requests.Start())
    party.finish_round()
    Profile(tmp_path).remember(tips=False)
    token = Profile(tmp_path).token(party.store.identity(), "Ann")
    party.table.replace_token(party.guests[0].person.token_hash, hash_token(token))
    party.flush()
    party.store.close()
    kept = run(*solo, "--preset", "pesten", input="no\n").stdout
    assert english("confirm.new_match.bots") in kept and "Rules: Pesten" not in kept
    changed = run(*solo, "--preset", "pesten", input="yes\n").stdout
    assert "Rules: Pesten" in changed and "wins the match" not in changed


@pytest.mark.parametrize("name", ["SIGTERM"] if WINDOWS else ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_solo_server_never_outlives_its_client(terminal, tmp_path, name):
    screen = terminal(*CLIENT, "--solo", "--name", "Ann", "--data", tmp_path)
    screen.expect("Be the first")
    (server,) = children_of(screen.client_pid())
    os.kill(screen.client_pid(), signal.Signals[name])  # On Windows that always kills.
    wait_for(lambda: has_ended(server))
    assert WINDOWS or name == "SIGKILL" or is_restored(screen)


def test_guests_do_not_see_the_host_leave_when_hosting_ends(start, tmp_path):
    address = free_address()
    host = start(*CLIENT, address, "--serve", "--plain", "--name", "Ann", "--data", tmp_path)
    host.expect("Table Main")
    guest = start(*CLIENT, address, "--plain", "--name", "Bo", "--data", tmp_path / "guest")
    host.expect("Bo")
    host.type("start")
    guest.expect("Your hand")
    host.type("quit\nyes")
    guest.expect("stopped|connection is lost")
    assert "now the table host" not in guest.output
