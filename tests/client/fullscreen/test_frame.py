import pytest

from maumau_protocol import replies
from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.looks import in_large_print
from tests.support.party import Party
from tests.support.scenes import seated


def test_a_long_note_can_be_read_to_its_end(tmp_path):
    party, ann = seated(tmp_path)
    party.order("organiser Ann")
    for number in range(25):
        party.guest(f"G{number}", join=None)
    ann.press("a", "end", "enter")
    ann.ui.paste("who", enter=True)
    party.flush()
    assert "G9: lobby" in ann.press("end", "pagedown")


@pytest.mark.parametrize(
    ("size", "keys"),
    [
        ((80, 24), "←→ choose Enter play D draw M Mau-Mau! T talk ? help Q quit Tab menu"),
        ((46, 14), "Enter play D draw M Mau-Mau! Tab menu"),
        ((24, 6), "Enter play Tab menu"),
    ],
)
def test_the_keys_that_play_are_the_last_to_leave_the_foot(four, size, keys):
    _, ann, *_ = four(size=size)
    assert ann.lines()[-1].split() == keys.split()


def test_an_announcement_hides_no_pause_and_is_large_on_the_wall(sit):
    party = Party()
    ann, wall = sit(party, size=(40, 8)), sit(party, "Wall", wall=True, size=(120, 40))
    for guest in (ann, wall):
        guest.ui.receive(replies.Party(paused=True))
        guest.ui.receive(replies.Announcement(text="Pizza"))
    assert "has paused" in ann.press("s")
    assert in_large_print("PIZZA", wall.screen)


@pytest.mark.parametrize("keys", [[], ["s"], ["?"], ["l", "y"]])
def test_announcements_and_pauses_show_on_every_screen(dealt_with, keys):
    party, ann, _ = dealt_with(Rules(hand_size=2), "AH 10H", "7C JS")
    ann.press(*keys)
    ann.ui.receive(replies.Announcement("Pizza is here"))
    assert "Announcement: Pizza is here" in ann.lines()[1]
    party.now += 46
    ann.ui.receive(replies.Party(paused=True, reason="washing up"))
    assert english("party_paused.for", reason="washing up") in ann.lines()[1]


def test_a_pause_is_explained_once_and_offers_no_move(dealt_with):
    party, ann, _ = dealt_with(Rules(hand_size=2), "AH KH", "7S 8S")
    party.order("pause Pizza")
    assert "D draw" not in ann.screen
    assert "Pizza" not in "".join(ann.lines()[-12:])
