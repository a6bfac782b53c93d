import hashlib
import json
import stat
import sys

from maumau_client.profile import Preferences, Profile


def test_preferences_are_remembered_across_clients(tmp_path):
    first, second = Profile(tmp_path), Profile(tmp_path)
    first.remember(name="Zoë", bell=False)
    second.remember(language="de")
    assert Profile(tmp_path).preferences == Preferences("Zoë", "de", bell=False)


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


def test_a_bad_value_costs_only_itself_and_unknown_ones_stay(tmp_path):
    (tmp_path / "client.json").write_text('{"bell": "loud", "name": "Ann", "theme": "oak"}')
    Profile(tmp_path).remember(language="de")
    assert Profile(tmp_path).preferences == Preferences("Ann", "de")
    assert json.loads((tmp_path / "client.json").read_text())["theme"] == "oak"


def test_an_unknown_language_or_face_counts_as_none(tmp_path):
    (tmp_path / "client.json").write_text('{"language": "fr", "faces": "tarot", "name": "Ann"}')
    assert Profile(tmp_path).preferences == Preferences("Ann")


def test_an_unreadable_file_is_set_aside(tmp_path):
    (tmp_path / "client.json").write_text('{"name": "Ann",')
    Profile(tmp_path).remember(name="Bo")
    assert (tmp_path / "client.broken").read_text() == '{"name": "Ann",'


def test_play_goes_on_where_nothing_can_be_saved(tmp_path):
    (tmp_path / "file").touch()
    profile = Profile(tmp_path / "file" / "data")
    assert profile.token("server", "Ann") == profile.token("server", "Ann")
    assert profile.trouble
