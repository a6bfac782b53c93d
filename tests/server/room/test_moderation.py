import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.requests import Adjust, Join, Leave, Organise, Say, Start
from maumau_protocol.rules import Rules
from maumau_server.room import organiser_commands
from tests.support.party import Party, some_move
from tests.support.tables import NEW_TOKEN, order, playing_from_two_addresses
from tests.support.tournaments import running, view


def test_a_ban_after_a_restart_asks_and_takes_no_neighbours_seat():
    party = Party()
    pest, neighbour = party.guest("Pest", ip="192.0.2.1"), party.guest("Nia", ip="192.0.2.1")
    party.guest("Lou", None, ip="192.0.2.1").drop()
    party.restart()
    pest.connect()
    answer = party.order("ban Pest")
    assert (answer.code, sorted(answer.names)) == ("shared_address", ["Lou", "Nia"])
    party.order("ban Pest --yes")
    assert neighbour.connect().model.seat


def test_a_seat_holder_gets_in_from_a_banned_address():
    party = Party()
    ann, _ = party.guest("Ann", ip="192.0.2.1"), party.guest("Pest", ip="192.0.2.2")
    party.order("ban Pest")
    ann.ip = "192.0.2.2"
    ann.drop()
    assert ann.connect().last(replies.Bye) is None


def test_a_mute_holds_under_another_name_and_for_all_that_they_could_name():
    party = Party()
    pest, neighbour = party.guest("Pest", None, ip="192.0.2.1"), party.guest("Nia", ip="192.0.2.1")
    party.order("mute Pest")
    pest.drop()
    party.restart()
    again, rude = party.guest("Angel", ip="192.0.2.1"), Rules(call_word="Fools")
    assert again.ask(Adjust(rude)) == again.ask(requests.OpenTournament(rude)) == "muted"
    assert again.ask(Adjust(preset="makao")) is None
    again.send(Leave())
    assert again.ask(requests.Say("hi")) == again.ask(Join("Fools", create=True)) == "muted"
    assert neighbour.connect().ask(requests.Say("hi")) is None


def test_someone_who_is_muted_for_their_address_can_be_unmuted_alone():
    party = Party()
    bo = party.guest("Bo", ip="192.0.2.9")
    party.order("mute Bo")
    cy = party.guest("Cy", ip="192.0.2.9")
    assert party.order("unmute Cy").code == "done"
    assert [guest.ask(requests.Say("hi")) for guest in (bo, cy)] == ["muted", None]


def test_a_pause_stops_everything_says_why_and_outlasts_a_restart():
    party, ann, bo = playing_from_two_addresses()
    cy = party.guest("Cy", Join("Attic", create=True))
    cy.send(requests.AddBot())
    cy.send(Start())
    move = some_move(ann.model)
    order(party, "pause pizza")
    bo.drop()
    round = cy.model.round
    party.wait(2 * 3600)
    party.restart()
    for guest in (ann, cy):
        guest.connect()
    party.wait(2 * 3600)
    assert (ann.last(replies.Party).reason, ann.ask(move), cy.model.round) == (
        "pizza",
        "paused",
        round,
    )
    assert ann.saw(events.Played | events.Drew) == cy.saw(events.Played | events.Drew) == []
    order(party, "resume")
    assert (ann.model.table.paused, ann.model.seat_of("Bo").offline) == (False, True)
    assert ann.play("KH", call=True) is None
    party.wait(50)
    assert cy.saw(events.Played | events.Drew)


def test_a_pause_costs_a_tournament_no_time():
    party, guests = running(4)
    party.wait(7)
    order(party, "pause")
    party.wait(3600)
    order(party, "resume")
    party.wait(1)
    assert not guests[0].model.table.hurried
    party.play_until(lambda: view(party).champion)


def test_a_mute_outlasts_a_restart():
    party, ann, bo = playing_from_two_addresses()
    order(party, "mute bo")
    party.restart()
    assert bo.connect().ask(Say("hi")) == bo.ask(requests.React("haha")) == "muted"
    order(party, "unmute bo")
    bo.send(Say("sorry"))
    assert ann.connect().saw(events.Said) == [events.Said("Bo", "sorry")]


def turned_away(party, name, **how):
    return getattr(party.guest(name, None, **how).last(replies.Bye), "code", None)


def test_a_ban_holds_the_token_and_the_address_across_a_restart():
    party, _, bo = playing_from_two_addresses()
    order(party, "kick Bo")
    order(party, "ban Bo")
    party.restart()
    assert turned_away(party, "Bob", token=bo.token, ip="192.0.2.99") == "banned"
    assert turned_away(party, "Bob", ip=bo.ip) == "banned"
    order(party, "unban bo")
    assert turned_away(party, "Bo", ip=bo.ip) is None


def test_a_ban_warns_of_a_shared_address_and_spares_who_was_there():
    party, _, bo = playing_from_two_addresses()
    cy = party.guest("Cy", ip=bo.ip)
    warning = order(party, "ban Bo")
    assert (warning.code, warning.names, bool(bo.connection)) == ("shared_address", ("Cy",), True)
    order(party, "ban Bo --yes")
    cy.drop()
    assert (bo.last(replies.Bye).code, cy.connect().last(replies.Bye)) == ("banned", None)
    assert turned_away(party, "Di", ip=bo.ip) == "banned"


def test_the_hosts_own_address_is_never_banned():
    party = Party()
    pest, _ = party.guest("Pest"), party.guest("Ann")
    assert order(party, "ban Pest").code == "done"
    assert (turned_away(party, "Bo"), turned_away(party, "Pest", token=pest.token)) == (
        None,
        "banned",
    )


def test_the_lists_are_bounded(monkeypatch):
    monkeypatch.setattr(organiser_commands, "MAX_LISTED", 1)
    party, *_ = playing_from_two_addresses()
    assert [order(party, f"ban {name}").code for name in ("Ann", "Bo")] == ["done", "list_full"]


@pytest.mark.parametrize("asked_by", ["organiser", "player"])
def test_a_new_computer_takes_over_the_hand_and_the_role_once(asked_by):
    party, ann, _ = playing_from_two_addresses()
    order(party, "organiser Ann")
    ann.send(requests.AskMoveCode())
    code = (
        order(party, "move ann").secret
        if asked_by == "organiser"
        else ann.last(replies.MoveCode).code
    )
    assert "move code" in party.guest("Ann", token=NEW_TOKEN).last(replies.Bye).text
    assert turned_away(party, "Bo", token=NEW_TOKEN, move_code=code) == "wrong_code"
    party.restart()
    ann.connect()
    new = party.guest("Ann", token=NEW_TOKEN, move_code=f"{code[:3]} {code[3:]}")
    assert (new.cards, ann.last(replies.Bye).code) == (["9S", "KH"], "taken_over")
    party.restart()
    assert ann.connect().last(replies.Bye).code == "name_taken"
    assert turned_away(party, "Ann", token=NEW_TOKEN * 2, move_code=code) == "wrong_code"
    assert (new.connect().cards, new.ask(Organise("who"))) == (["9S", "KH"], None)


def test_a_tournament_place_moves_too():
    party = Party()
    party.guest("Ann", None).send(requests.OpenTournament())
    new = party.guest("Ann", None, token=NEW_TOKEN, move_code=order(party, "move Ann").secret)
    party.restart()
    assert new.connect().model.in_tournament


def test_a_move_code_lasts_ten_minutes():
    party, *_ = playing_from_two_addresses(turn_seconds=0)
    code = order(party, "move Ann").secret
    party.wait(600)
    party.restart()
    assert turned_away(party, "Ann", token=NEW_TOKEN, move_code=code) == "wrong_code"


def test_no_name_turns_a_ban_into_one_of_somebody_else():
    party, *_ = playing_from_two_addresses()
    assert turned_away(party, "Ann --yes") == "name_taken"


@pytest.mark.parametrize("word", ["demote", "ban"])
def test_the_move_codes_of_a_former_organiser_are_void(word):
    party, _, bo = playing_from_two_addresses()
    order(party, "organiser Bo")
    bo.send(Organise("move", "Ann"))
    code = bo.last(replies.Organised).secret
    order(party, f"{word} Bo")
    assert turned_away(party, "Ann", token=NEW_TOKEN, move_code=code) == "wrong_code"


def test_after_a_move_the_old_token_is_no_way_past_a_ban():
    party, _, bo = playing_from_two_addresses()
    cy = party.guest("Cy", ip=bo.ip)
    order(party, "ban Bo --yes")
    party.guest("Cy", token=NEW_TOKEN, ip=bo.ip, move_code=order(party, "move Cy").secret)
    assert turned_away(party, "Bo", token=cy.token, ip=bo.ip) == "banned"


def test_a_move_code_keeps_while_someone_else_has_the_name():
    party = Party()
    ann = party.guest("Ann", None)
    order(party, "organiser Ann")
    code = order(party, "move Ann").secret
    ann.drop()
    stranger = party.guest("Ann", None, token="the-token-of-a-stranger")
    assert turned_away(party, "Ann", token=NEW_TOKEN, move_code=code) == "name_taken"
    stranger.drop()
    new = party.guest("Ann", None, token=NEW_TOKEN, move_code=code)
    assert party.core.moderation.is_organiser(new.person)
