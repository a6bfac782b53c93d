import re

from maumau_protocol import requests
from tests.support.english import english
from tests.support.lines import Listener
from tests.support.picking import pick
from tests.support.scenes import ann_beats_bo


def test_an_organiser_is_asked_while_rounds_are_running(party, tmp_path):
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    party.order("organiser Ann")
    ann_beats_bo(party, ann)
    ann.send(requests.Start())
    assert english("organised.still_playing", names="Main") in ann.type("admin end", "yes")
    assert bo.model.round
    ann.type("yes")
    party.wait(1)
    assert bo.model.finale and not bo.model.round


def test_a_move_code_from_the_organiser_and_ones_own(room, sit):
    party, ann, _ = room
    pick(ann, "Bo", "enter")
    code = re.search(r"Bo is (\d{6})", pick(ann, "Get a code", "enter"))[1]
    assert party.guest("Bo", token="a-new-laptop-token", move_code=code).model.seat
    cleo = sit(party, "Cleo")
    code = re.search(r"Cleo is (\d{6})", cleo.choose("The party", "change computers"))[1]
    assert party.guest("Cleo", token="another-new-token", move_code=code).model.seat
