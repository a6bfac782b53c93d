import hashlib
import json
import stat
import sys

import pytest

from maumau_client.storage.profile import Preferences, Profile
from maumau_client.text.words import Words
from tests.support.lines import Listener
from tests.support.party import Party


def test_preferences_are_remembered_across_clients(tmp_path):
    first, second = Profile(tmp_path), Profile(tmp_path)
    first.remember(name="Zoë", bell=False)
    second.remember(language="de")
    assert Profile(tmp_path).preferences == Preferences("Zoë", "de", bell=False, tips=True)


def test_one_private_token_per_server_and_name(tmp_path):
    token = Profile(tmp_path).token("server", "Ann")
    again = Profile(tmp_path)
    assert again.token("server", "ANN") == token
    assert token not in (again.token("other", "Ann"), again.token("server", "Bo"))
    if sys.platform != "win32":
        assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("tokens/*")} == {0o600}


def test_format_1_opens_whole(tmp_path):
    settings = '{"format": 1, "name": "Ann", "language": "de", "bell": false, "four_colours": true}'
    (tmp_path / "client.json").write_text(settings)
    (tmp_path / "tokens").mkdir()
    file = hashlib.sha256(b"5eed\nann").hexdigest()[:32] + ".json"
    (tmp_path / "tokens" / file).write_text(json.dumps({"format": 1, "token": "a" * 32}))
    assert Profile(tmp_path).preferences == Preferences("Ann", "de", False, True)
    assert Profile(tmp_path).token("5eed", "Ann") == "a" * 32


def test_an_unknown_language_counts_as_none(tmp_path):
    (tmp_path / "client.json").write_text('{"format": 1, "language": "fr", "name": "Ann"}')
    assert Profile(tmp_path).preferences == Preferences("Ann")


@pytest.mark.parametrize("text", ['{"name": "Ann",', '{"format": 1, "bell": "x"}', '{"format": 9}'])
def test_an_unreadable_file_is_set_aside_and_the_player_is_told(tmp_path, text):
    (tmp_path / "client.json").write_text(text)
    assert "client.broken" in Listener(Party(), tmp_path).text
    Profile(tmp_path).remember(name="Bo")
    assert (tmp_path / "client.broken").read_text() == text


def test_play_goes_on_where_nothing_can_be_saved(tmp_path):
    (tmp_path / "file").touch()
    profile = Profile(tmp_path / "file" / "data")
    assert profile.token("server", "Ann") == profile.token("server", "Ann")
    assert profile.trouble


def test_two_first_solo_games_that_start_together_get_a_folder_each(tmp_path):
    first, second = Profile(tmp_path), Profile(tmp_path)
    assert first.solo_folder("Ann") == tmp_path / "solo" != second.solo_folder("Bo")
    assert Profile(tmp_path).solo_folder("ann") == tmp_path / "solo"


def test_the_solo_folder_stays_with_whoever_the_settings_name(tmp_path):
    Profile(tmp_path).remember(solo_player="ann")
    assert Profile(tmp_path).solo_folder("Bo") != tmp_path / "solo"
    assert Profile(tmp_path).solo_folder("Ann") == tmp_path / "solo"


def test_odd_keys_in_the_settings_and_odd_codes_from_a_server(tmp_path):
    (tmp_path / "client.json").write_text('{"format": 1, "__doc__": "x", "bell": false}')
    assert Profile(tmp_path).preferences.bell is False
    assert Words("en", False).form("organised", "done.kick", refusal="No.") == "No."
