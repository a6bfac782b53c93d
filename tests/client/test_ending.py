"""What guests see, and keep, when a party ends."""

import pytest

from maumau_protocol import Offline, Rules, requests
from tests.client.test_looks import in_large_print
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.programs import CLIENT, free_address


@pytest.fixture
def party():
    party = Party(Rules(hand_size=2))
    party.order("party Winter LAN")
    return party


def ann_beats_bo(party, ann):
    party.deal("AH 10H", "7C 8C")
    ann.play("AH")
    ann.play("10H")


def end(party):
    assert party.order("end --yes").code == "done"
    party.wait(1)


def pages(folder):
    return sorted(folder.glob("results/*.html"))


def test_every_screen_shows_the_podium_and_saves_a_page(party, sit, tmp_path):
    ann, bo = sit(party, size=(120, 30)), sit(party, "Bo", language="de")
    wall = sit(party, "Wall", wall=True, size=(200, 50))
    ann_beats_bo(party, ann)
    end(party)
    assert in_large_print("ANN", ann.screen) and in_large_print("ANN", wall.screen)
    assert "You came 1st of 2 by stars, with 1 star in 1 round." in ann.screen
    assert "1 Stern" in bo.screen and "1 star" in wall.screen
    assert len(pages(tmp_path)) == 3
    [german] = tmp_path.glob("results/*-winter-lan-bo.html")
    assert "Rangliste" in german.read_text("utf-8")


def test_line_mode_tells_it(party, tmp_path):
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    ann_beats_bo(party, ann)
    end(party)
    said = "\n".join(ann.said)
    assert "1st: Ann (1 star).\n2nd: Bo (0 stars)." in said
    assert str(pages(tmp_path)[0]) in said


def test_a_stopped_server_is_a_goodbye_only_until_play_goes_on(party, sit):
    ann, _ = sit(party), party.guest("Bo")
    ann_beats_bo(party, ann)
    end(party)
    ann.press("escape")
    ann.ui.receive(Offline("shutdown"))
    assert "Thanks for playing" in ann.screen and "econnecting" not in ann.screen
    assert "You came 1st" in ann.ui.session.parting_words

    ann.connect()
    assert "You came 1st" not in ann.screen  # She has seen it.
    party.deal("AH 10H", "7C 8C")
    ann.ui.receive(Offline("shutdown"))
    assert "Thanks for playing" not in ann.screen


def test_the_wall_returns_to_the_tables_when_play_goes_on(party, sit):
    ann, _, wall = party.guest("Ann"), party.guest("Bo"), sit(party, "Wall", wall=True)
    ann_beats_bo(party, ann)
    end(party)
    assert "is over" in wall.screen
    party.deal("AH 10H", "7C 8C")
    party.wait(1)
    assert "┌ Main" in wall.screen


def test_an_earlier_party_is_saved_from_the_leaderboard(party, sit, tmp_path):
    ann, _ = sit(party), party.guest("Bo")
    ann_beats_bo(party, ann)
    party.order("party Spring LAN")
    assert "Nobody finished a round." in ann.press("s", "enter")
    assert pages(tmp_path) == []
    assert "Results of Winter LAN" in ann.press("escape", "left", "enter")
    assert "Winter LAN" in pages(tmp_path)[0].read_text("utf-8")

    cy = Listener(party, tmp_path / "cy", "Cy")
    assert "1st: Ann" in cy.type("results 1")
    assert len(pages(tmp_path / "cy")) == 1


def test_a_page_that_cannot_be_saved_is_named_and_can_be_tried_again(party, tmp_path):
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    (tmp_path / "results").write_text("in the way")
    ann_beats_bo(party, ann)
    end(party)
    assert "could not be saved" in ann.said[-1]
    (tmp_path / "results").unlink()
    assert str(tmp_path / "results") in ann.type("results")
    assert len(pages(tmp_path)) == 1


def test_an_organiser_is_asked_while_rounds_are_running(party, tmp_path):
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    party.order("organiser Ann")
    ann_beats_bo(party, ann)
    ann.send(requests.Start())
    assert "Still playing: Main" in ann.type("admin end", "yes")
    assert bo.model.round
    ann.type("yes")
    party.wait(1)
    assert bo.model.finale and not bo.model.round


@pytest.mark.slow
def test_a_host_who_quits_ends_the_party_and_guests_leave_with_a_page(start, tmp_path):
    address = free_address()
    host = start(*CLIENT, address, "--serve", "--plain", "--name=Ann", "--data", tmp_path / "a")
    host.expect("Connected as Ann")
    guest = start(*CLIENT, address, "--autoplay", "--name=Bo", "--data", tmp_path / "b")
    host.expect("Bo sits down")
    host.type("start")
    host.expect("Round 1 begins")
    host.type("leave")
    host.type("yes")
    guest.expect("Bo wins")
    host.type("quit")
    host.expect("end the party")
    host.type("end")
    host.expect("1st: Bo")
    host.type("quit")
    host.type("yes")
    host.expect(r"You came 2nd of 2.*\.html")
    assert (host.wait(), guest.wait()) == (0, 0)
    assert "Thanks for playing" in guest.output
