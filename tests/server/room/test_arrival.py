import pytest

from maumau_protocol import replies, requests
from maumau_protocol.requests import Adjust, Join, Leave, ManageTable, Remove, Start
from tests.support.party import Party
from tests.support.tables import NO_CALLS, STRANGER, changes, playing_three_cards, win


@pytest.mark.parametrize(("card", "wish", "owed"), [("JC", "S", 0), ("7H", None, 2)])
def test_five_resumes_keep_the_seat_the_hand_and_what_is_pending(card, wish, owed):
    party, ann, bo = playing_three_cards()
    ann.play(card, wish)
    hand = bo.model.hand
    for _ in range(5):
        bo.drop()
        party.wait(2)
        assert ann.model.seat_of("Bo").offline
        bo.connect()
    assert (bo.model.hand, bo.model.round.wish, bo.model.round.owed) == (hand, wish, owed)
    assert [(seat.name, seat.offline) for seat in ann.model.table.seats] == [
        ("Ann", False),
        ("Bo", False),
    ]
    assert changes(bo, "Bo") == ["joined", *["dropped", "returned"] * 5]


def test_a_restarted_client_gets_its_seat_and_the_name_alone_gets_nothing():
    party, _ann, bo = playing_three_cards()
    bo.drop()
    thief = party.guest("Bo", token="another-token-altogether")
    assert [message.code for message in thief.heard] == ["name_taken"]
    assert party.guest("BO", token=bo.token).cards == ["7S", "8S", "9C"]


def test_a_resume_takes_the_seat_from_the_old_socket():
    party, ann, bo = playing_three_cards()
    again = party.guest("Bo")
    assert bo.last(replies.Bye).code == "taken_over"
    bo.drop()
    assert (again.cards, ann.model.seat_of("Bo").offline) == (["7S", "8S", "9C"], False)


def test_someone_removed_while_offline_learns_of_it(told=replies.Notice):
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    bo.drop()
    ann.send(Remove("Bo"))
    party.restart()
    assert bo.connect().last(told).code == "removed"


def test_a_name_is_held_while_its_match_runs_and_no_longer():
    party = Party(NO_CALLS)
    ann, bo, _ = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(Adjust(match_rounds=2))
    win(party, ann, "AH KH", "7S 8S", "9S 10S")
    ann.send(Leave())
    ann.drop()
    party.restart()
    assert party.guest("Ann", token=STRANGER).last(replies.Bye).code == "name_taken"
    bo.connect().send(Start())
    party.finish_round()
    assert party.guest("Ann", token=STRANGER).model.seat.wins == 0


def test_a_stranger_does_not_inherit_the_seat_that_a_stand_in_keeps():
    party = Party(NO_CALLS)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(match_rounds=3))
    win(party, bo, "7S 8S", "AH KH")
    party.guest("Cy")
    ann.send(Start())
    ann.send(ManageTable("call_off"))
    party.order("kick Cy")
    assert party.guest("Cy", token=STRANGER).last(replies.Bye).code == "name_taken"


def test_no_table_named_means_the_only_one():
    party = Party()
    assert party.guest("Ann").model.table.name == "Main"
    party.guest("Bo", Join("Kitchen", create=True))
    cy = party.guest("Cy")
    assert cy.last(replies.Refused).code == "which_table"
    assert cy.ask(Join("KITCHEN", create=True)) is None
    assert [seat.name for seat in cy.model.table.seats] == ["Bo", "Cy"]


@pytest.mark.parametrize("twin", ["fox", "Fоx", "Fo\u200bx"])
def test_a_name_that_looks_taken_is_refused_with_a_free_one(twin):
    party = Party()
    party.guest("Fox")
    party.guest("Fox2")
    bye = party.guest(twin, token="another-token-altogether").last(replies.Bye)
    assert (bye.code, bye.free_name[-1]) == ("name_taken", "3")
    assert party.guest(bye.free_name).model.seat


def test_bots_and_people_never_share_a_name():
    party = Party(bots=["casual"])
    assert party.guest("robo").last(replies.Bye).code == "name_taken"
    bleep = party.guest("Bleep")
    bleep.send(requests.AddBot())
    assert [seat.name for seat in bleep.model.table.seats] == ["Robo", "Bleep", "Gizmo"]


def test_a_name_is_held_only_while_connected_or_seated():
    party = Party()
    party.guest("Ann", None).drop()
    party.guest("Wes", Join(watch=True)).drop()
    party.guest("Bo").drop()
    assert [person.name for person in party.core.people] == ["Bo"]


def test_bad_names_and_tokens():
    party = Party()
    assert party.guest("\x1b[31mAnn").last(replies.Bye).code == "bad_name"
    assert party.guest("Ann", token="short").last(replies.Bye).code == "bad_token"
