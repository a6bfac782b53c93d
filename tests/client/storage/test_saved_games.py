import re
from dataclasses import replace

import pytest

from maumau_client.failure import Failure
from maumau_client.start.options import StartOptions
from maumau_client.storage.saved_games import MAX_SAVED, Games
from maumau_client.text.words import Words
from maumau_protocol.views import Settings
from tests.support.english import english
from tests.support.forms import FAMILY
from tests.support.lines import Listener
from tests.support.party import Party


def test_a_game_saved_in_solo_keeps_companys_time_limit(tmp_path):
    ann = Listener(Party(turn_seconds=0), tmp_path, options=StartOptions(solo=True))
    ann.type("card ks draw 5", "save Mine")
    assert ann.commands.games.last().turn_seconds == 45
    assert ann.commands.games.named("Mine", Settings()).turn_seconds == 45


@pytest.mark.parametrize("name", ["../../up", "CON", "a:b*c", "😀", 'say "hi" \\', "Großmutter"])
def test_any_name_is_saved_inside_the_folder_and_comes_back(tmp_path, name):
    games = Games(tmp_path, Words("en"))
    path = games.save(name, Settings(FAMILY))
    assert path.parent == tmp_path / "rules"
    assert games.named(name, Settings()).rules == replace(FAMILY, name=name)


def test_names_that_would_share_a_file_do_not_and_the_list_has_a_limit(tmp_path):
    games = Games(tmp_path, Words("en"))
    assert games.save("a/b", Settings()) != games.save("a?b", Settings(FAMILY))
    for number in range(MAX_SAVED - 2):
        (tmp_path / "rules" / f"game {number}.toml").touch()
    with pytest.raises(Failure, match="200 games already"):
        games.save("one more", Settings())


def test_a_file_with_a_mistake_is_listed_with_it(sit, tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "Uncle.toml").write_text("hand_sise = 6")
    ann = sit(Party())
    screen = ann.press("r", "enter", "home")
    assert re.search("Uncle +this file has a mistake", screen)
    assert english("file.nearest", nearest="hand_size") in " ".join(screen.split())


def test_files_as_notepad_and_macos_leave_them(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/grandma.toml.txt").write_text("hand_size = 6")
    (tmp_path / "rules/._opa.toml").write_bytes(b"\0\5\26\7")
    own = [game for game in Games(tmp_path, Words("en")).all(Settings()) if game.path]
    assert [(game.name, game.settings.rules.hand_size) for game in own] == [("grandma", 6)]


@pytest.mark.parametrize("name", ["", "x" * 200])
def test_a_game_needs_a_name_that_fits(tmp_path, name):
    with pytest.raises(Failure, match=re.escape(english("games.bad_name"))):
        Games(tmp_path, english).check_name(name)
