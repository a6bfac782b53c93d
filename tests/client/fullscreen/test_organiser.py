import re

from maumau_protocol import replies, requests
from tests.support.english import english, first_sentence
from tests.support.forms import organise
from tests.support.party import Party
from tests.support.picking import pick
from tests.support.tables import order


def test_announcing_pausing_and_a_new_party(room):
    _, ann, bo = room
    organise(ann, "Announce", *"Pizza!", "enter")
    organise(ann, "Pause", *"eating", "enter")
    assert bo.last(replies.Announcement) == replies.Announcement("Pizza!", "Ann")
    assert "eating" in ann.screen
    organise(ann, "Let play go on")
    organise(ann, "Begin a new party", *"Winter", "enter", "y")
    assert (bo.model.party.paused, bo.model.party.title) == (False, "Winter")


def test_muting_banning_and_lifting_the_ban(room):
    party, ann, bo = room
    party.guest("Cleo", ip="192.0.2.20")
    party.wait(2)
    pick(ann, "Bo", "enter", "enter")
    assert bo.ask(requests.Say("hi")) == "muted"
    ann.press("enter")
    assert first_sentence("organised.shared_address", names="Cleo") in pick(
        ann, "Ban", "enter", "y"
    )
    assert bo.connection
    assert re.search("Bo +banned", ann.press("y"))
    assert bo.last(replies.Bye).code == "banned"
    assert english("organised.done.unban", name="Bo") in pick(ann, "Bo", "enter", "enter")


def test_the_choice_stays_on_its_person_when_others_arrive(room):
    party, ann, _ = room
    ann.press("down")
    party.guest("Ben")
    party.wait(2)
    ann.lines()
    assert "Ben" in ann.press("right")
    assert "► Bo" in ann.screen


def test_a_wrong_name_gets_the_nearest_and_a_demoted_organiser_loses_the_screen(room):
    party, ann, _ = room
    assert english("nearest", name="Bo") in organise(
        ann, "Type a command", *"kick Boo", "enter", "y"
    )
    organise(ann, "People")
    order(party, "demote Ann")
    assert english("refused.not_organiser") in ann.screen
    assert "192.0.2.20" not in ann.screen
    assert "announce" not in ann.screen


def test_the_screen_stays_open_while_the_role_is_claimed_again(sit):
    party = Party()
    ann, claim = sit(party), requests.Organise("claim", key=party.core.moderation.key)
    ann.send(claim)
    organise(ann, "People")
    party.restart()
    ann.connect().send(requests.Organise("claim", key=party.core.moderation.key))
    assert re.search("Ann +Main", ann.screen)
