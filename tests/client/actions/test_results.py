from tests.support.english import english
from tests.support.lines import Listener
from tests.support.scenes import ann_beats_bo, end, pages


def test_an_earlier_party_is_saved_from_the_leaderboard(party, sit, tmp_path):
    ann, _ = sit(party), party.guest("Bo")
    ann_beats_bo(party, ann)
    party.order("party Spring LAN")
    assert english("results.empty") in ann.press("s", "enter")
    assert pages(tmp_path) == []
    assert english("results.heading", title="Winter LAN") in ann.press("escape", "left", "enter")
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
