import re

from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.picking import pick
from tests.support.tables import order

TWO = Rules(hand_size=2)


def test_the_table_host_gives_help_which_shows_and_never_calls(sit, tmp_path):
    party = Party(TWO)
    ann, bo, cleo = sit(party), sit(party, "Bo"), Listener(party, tmp_path, "Cleo")
    ann.choose("This table", ann.ui.words("key.learning"), "Bo")
    ann.choose("This table", ann.ui.words("key.learning"), "Cleo")
    assert "Bo (learning)" in ann.screen
    party.deal("10H KS", "KH 8C", "KD 9C")
    assert "Press M" not in ann.screen and "H hint" not in ann.screen
    assert "learning" in ann.screen
    ann.play("10H", call=True)
    assert "MAU-MAU!" in bo.screen and "Cleo" in bo.screen and "2:15" in bo.screen
    assert "Hint: play K♥" in bo.press("h")
    assert english("remind.now") in bo.press("enter")
    assert "Remember Mau-Mau" in cleo.text
    party.wait(10)
    assert "You forgot" in bo.screen
    cleo.type("no-learning Cleo")
    assert not cleo.model.learning


def test_the_hosts_menu(sit):
    party = Party(bots=["casual"])
    ann, bo = sit(party), party.guest("Bo")

    def host(text, *keys):
        ann.press("z")
        pick(ann, text, "enter", *keys)
        return bo.model.table

    assert host("lock").locked
    ann.press("enter")
    assert host("pause").paused_by == "Ann"
    assert not host("resume").paused
    assert host("time to move", "down", "enter").settings.turn_seconds == 60
    assert (host("call off", "y").finished, bo.model.round) == (0, None)
    ann.send(requests.Remove("Bo"))
    host("let someone back in", "enter")
    assert ann.model.table.removed == ()
    host("unlock")
    bo.send(requests.Join("Main"))
    assert host("make someone else", "enter", "y").host == "Bo"


def test_a_solo_player_sets_the_bots_pace(sit):
    ann = sit(Party(bots=["casual"] * 3), solo=True)
    ann.press("z")
    pick(ann, "the bots' pace", "enter", "home", "enter")
    assert ann.model.table.bot_delay == 0


def test_hosting_and_organising_in_line_mode(tmp_path):
    party = Party(bots=["casual"])
    ann, bo = Listener(party, tmp_path), Listener(party, tmp_path, "Bo", "de", ip="192.0.2.20")
    assert english("nearest", name="host pause") in ann.type("host pauze")
    ann.type("start", "host pause")
    assert bo.model.table.paused_by == "Ann"
    ann.type("host resume", "host call off", "yes", "remove Bo", "yes", "host let-in Bo")
    bo.type("tisch Main")
    ann.type("host pass Bo", "yes")
    assert bo.model.is_host

    assert "organiser" in ann.type("admin who")
    assert "192.0.2.20" not in ann.text
    order(party, "organiser Ann")
    assert english("plain.organiser") in ann.text
    assert "Bo: Main, 192.0.2.20." in ann.type("admin who")
    assert english("nearest", name="announce") in ann.type("admin anounce hi")
    ann.type("admin announce Pizza!", "admin party Winter", "yes")
    assert "Pizza!" in bo.text
    assert "Die Party: Winter." in bo.text
    assert "Winter: No round" in ann.type("scores")
    assert re.search(r"(?s)Umzugscode für Bo ist (\d{6}).*192.0.2.7 --code \1", bo.type("umzug"))


def test_the_host_adds_tunes_and_removes_bots_and_deals(sit):
    ann = sit(Party())
    assert english("join.command", address="192.0.2.7") in ann.screen
    assert "No client yet? It is at http://192.0.2.7:" in ann.screen
    assert "Robo (hard bot)" in ann.press("b", "right")
    ann.press("b", "x", "enter")
    assert ann.model.table.players == ("Ann", "Robo")
