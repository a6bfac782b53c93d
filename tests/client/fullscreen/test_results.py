from maumau_protocol import Offline
from tests.support.english import english
from tests.support.looks import in_large_print
from tests.support.scenes import ann_beats_bo, end, pages


def test_every_screen_shows_the_podium_and_saves_a_page(party, sit, tmp_path):
    ann, bo = sit(party, size=(120, 30)), sit(party, "Bo", language="de")
    wall = sit(party, "Wall", wall=True, size=(200, 50))
    ann_beats_bo(party, ann)
    end(party)
    assert in_large_print("ANN", ann.screen) and in_large_print("ANN", wall.screen)
    assert (
        english("results.you", places="1st of 2 by stars", stars="1 star", rounds="1 round")
        in ann.screen
    )
    assert "1 Stern" in bo.screen and "1 star" in wall.screen
    assert len(pages(tmp_path)) == 3
    [german] = tmp_path.glob("results/*-winter-lan-bo.html")
    assert "Rangliste" in german.read_text("utf-8")


def test_a_stopped_server_is_a_goodbye_only_until_play_goes_on(party, sit):
    ann, _ = sit(party), party.guest("Bo")
    ann_beats_bo(party, ann)
    end(party)
    ann.press("escape")
    ann.ui.receive(Offline("shutdown"))
    assert english("goodbye") in ann.screen and "econnecting" not in ann.screen
    assert "You came 1st" in ann.ui.session.parting_words

    ann.connect()
    assert "You came 1st" not in ann.screen  # She has seen it.
    party.deal("AH 10H", "7C 8C")
    ann.ui.receive(Offline("shutdown"))
    assert "Thanks for playing" not in ann.screen
