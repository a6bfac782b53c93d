import re

from maumau_client.start.options import StartOptions
from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.english import english, first_sentence
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.scenes import win

TWO = Rules(hand_size=2)


def test_record_streak_and_the_next_level(sit):
    party = Party(TWO, ["casual"])
    ann = sit(party, solo=True)
    win(party, ann)
    win(party, ann)
    assert english("solo.record", level="casual", wins=2, count=2, streak=2, best=2) in ann.screen
    assert english("solo.offer", level="normal") in ann.screen
    ann.press("y")
    assert ann.model.round and ann.model.bot_level == "normal"
    assert first_sentence("confirm.call_off") in ann.choose(
        "choose opponents", "Against hard bots: not"
    )
    ann.press("y")
    assert (ann.model.round, ann.model.bot_level) == (None, "hard")
    assert "Try" not in ann.screen


def test_the_same_in_line_mode(tmp_path):
    party = Party(TWO, ["casual"])
    ann = Listener(party, tmp_path, options=StartOptions(solo=True))
    win(party, ann)
    assert "1 of 1 won" in ann.text and "type next-level" in ann.text
    assert re.search("advice for Ann: play", ann.type("replay last bot"))
    ann.type("next-level")
    assert ann.model.round and ann.model.bot_level == "normal"


def test_whoever_has_finished_a_stage_watches_another_table_with_one_key(sit):
    party = Party(TWO)
    ann = sit(party)
    ann.send(requests.OpenTournament(TWO, table_size=2, rounds=1))
    others = [party.guest(name) for name in ("Bo", "Cleo", "Dev")]
    for other in others:
        other.send(requests.EnterTournament())
    ann.send(requests.StartTournament())
    party.wait(10)
    own = ann.model.table.name
    party.guests = [guest for guest in party.guests if guest.model.table.name == own]
    party.play_until(lambda: ann.model.table.winners)
    party.wait(1)
    assert "W watch" in ann.screen
    assert english("watching") in ann.press("w")
    assert ann.model.table.name != own
