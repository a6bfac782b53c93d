import pytest

from maumau_protocol import events, requests
from tests.support.english import english


def test_the_log_scrolls_back_and_stays_put(four):
    _, ann, bo, *_ = four()
    for number in range(30):
        ann.ui.receive(events.Reacted(f"P{number}", "nice"))
    assert "P15:" not in ann.screen
    assert "P15:" in ann.press("pageup")
    ann.ui.scroll(-3)
    before = [line[52:] for line in ann.lines()[2:12]]
    bo.send(requests.Say("later"))
    assert [line[52:] for line in ann.lines()[2:12]] == before
    assert english("presence.joined.you") in ann.press(*["pageup"] * 9)
    assert "Bo: later" in ann.press(*["pagedown"] * 9)


@pytest.mark.parametrize("read", [["pageup"] * 9 + ["pagedown"] * 9, ["escape"]])
def test_moves_do_not_bury_an_unread_message(four, read):
    party, ann, bo, *_ = four()
    bo.send(requests.Say("pizza?"))
    party.wait(6)
    for _ in range(30):
        ann.ui.receive(events.Reacted("Dev", "nice"))
    assert "Bo: pizza?" in ann.press("d", "y")
    assert "1 unread" in ann.screen
    assert "pizza" not in ann.press(*read)


def test_a_message_that_was_on_screen_is_not_unread(four):
    _, ann, bo, *_ = four()
    bo.send(requests.Say("pizza?"))
    assert "Bo: pizza?" in ann.screen
    for _ in range(30):
        ann.ui.receive(events.Reacted("Dev", "nice"))
    assert "unread" not in ann.screen


def test_in_the_smallest_window_the_log_takes_all_of_it(four):
    _, ann, bo, *_ = four(size=(24, 6))
    bo.send(requests.Say("pizza?"))
    assert "↑1" in ann.screen
    assert "Bo: pizza?" in ann.press("pageup")
    assert "↑1" not in ann.press("escape")
