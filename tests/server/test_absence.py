"""People who drop, doze off, or come back."""

import pytest

from maumau_protocol import events, replies
from maumau_protocol.requests import Back, Join, Leave, Remove, Say, Start
from maumau_protocol.rules import Rules
from maumau_server.network.dispatcher import WakingClock
from tests.support.party import Party, some_move

MINUTE, DAY = 60, 24 * 3600


def playing(**options):
    party = Party(Rules(hand_size=3, stack_draws=True), **options)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("7H JC KH", "7S 8S 9C", pile="QH 10C 10D 10S")
    return party, ann, bo


def changes(guest, name):
    return [event.change for event in guest.saw(events.Presence) if event.name == name]


@pytest.mark.parametrize(("card", "wish", "owed"), [("JC", "S", 0), ("7H", None, 2)])
def test_five_resumes_keep_the_seat_the_hand_and_what_is_pending(card, wish, owed):
    party, ann, bo = playing()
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
    party, _ann, bo = playing()
    bo.drop()
    thief = party.guest("Bo", token="another-token-altogether")
    assert [message.code for message in thief.heard] == ["name_taken"]
    assert party.guest("BO", token=bo.token).cards == ["7S", "8S", "9C"]


def test_a_resume_takes_the_seat_from_the_old_socket():
    party, ann, bo = playing()
    again = party.guest("Bo")
    assert bo.last(replies.Bye).code == "taken_over"
    bo.drop()
    assert (again.cards, ann.model.seat_of("Bo").offline) == (["7S", "8S", "9C"], False)


def test_the_table_waits_15_seconds_and_then_a_bot_stands_in_until_the_return():
    party, ann, bo = playing()
    ann.drop()
    party.wait(14.9)
    assert not bo.model.seat_of("Ann").stand_in
    party.wait(0.2)
    assert bo.model.seat_of("Ann").stand_in
    assert [played.seat for played in bo.saw(events.Played)] == [0]
    ann.connect()
    assert not ann.model.seat.stand_in
    assert ann.saw(events.Played) == bo.saw(events.Played)


def test_a_turn_that_runs_out_gets_the_least_move_and_a_late_move_the_reason():
    party, ann, bo = playing()
    assert ann.model.round.ms == 45_000
    late = some_move(ann.model)
    party.wait(45)
    assert (ann.cards, bo.saw(events.Passed)) == (["7H", "JC", "KH", "QH"], [events.Passed(0)])
    assert ann.ask(late) == "timed_out"


def test_the_least_move_is_a_card_where_one_must_be_played():
    party = Party(Rules(hand_size=2, must_play=True))
    ann, _ = party.guest("Ann"), party.guest("Bo")
    party.deal("KH 7S", "7C 8C")
    party.wait(50)
    assert ann.cards == ["7S"]


def test_after_two_timeouts_in_a_row_a_bot_stands_in_until_a_key():
    party, ann, bo = playing()
    party.wait(45)
    bo.draw()
    party.wait(3)
    assert not ann.model.seat.stand_in
    party.wait(45)
    assert (ann.model.seat.stand_in, bo.model.is_host) == (True, True)
    ann.send(Back())
    assert (ann.model.seat.stand_in, ann.model.is_host) == (False, True)


def test_a_link_that_comes_and_goes_cannot_hold_up_the_table():
    party, ann, bo = playing()
    for _ in range(4):
        party.wait(10)
        ann.drop()
        party.wait(10)
        ann.connect()
    assert bo.model.legal


def test_a_reconnect_is_no_key():
    party, ann, bo = playing()
    party.wait(45)
    bo.draw()
    party.wait(3)
    party.wait(45)
    ann.drop()
    assert ann.connect().model.seat.stand_in


def test_no_turn_limit():
    party, ann, _ = playing(turn_seconds=0)
    party.wait(DAY)
    assert (ann.model.round.ms, len(ann.cards)) == (None, 3)


@pytest.mark.parametrize("go", [lambda ann: ann.drop(), lambda ann: ann.send(Leave())])
def test_the_host_role_moves_on(go):
    party = Party(bots=["casual"])
    ann, bo, cy = map(party.guest, ["Ann", "Bo", "Cy"])
    go(ann)
    assert (bo.ask(Remove("Cy")), bo.ask(Start())) == (None, None)
    assert cy.last(replies.Notice).code == "removed"


def test_an_idle_host_cannot_hold_up_the_table():
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.wait(59)
    assert bo.ask(Start()) == "not_host"
    party.wait(1)
    assert bo.ask(Start()) is None
    ann.drop()
    assert ann.connect().model.seat.stand_in


def test_a_refused_deal_leaves_an_idle_host_in_place():
    party = Party(Rules(decks=1, hand_size=12))
    ann, bo, _ = map(party.guest, ["Ann", "Bo", "Cy"])
    party.wait(60)
    assert (bo.ask(Start()), ann.model.is_host) == ("too_few_cards", True)


def test_a_restart_with_another_bot_level_keeps_the_round():
    party = Party(bots=["casual"])
    ann = party.guest("Ann")
    ann.send(Start())
    party.options = Party(bots=["normal"]).options
    party.restart()
    ann.connect()
    assert (ann.model.round.counts, ann.model.seat_of("Robo").bot) == ((5, 5), "normal")


def test_someone_removed_while_offline_learns_of_it(told=replies.Notice):
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    bo.drop()
    ann.send(Remove("Bo"))
    party.restart()
    assert bo.connect().last(told).code == "removed"


def test_an_absent_seat_is_given_up_after_ten_minutes_and_frees_the_name():
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    bo.drop()
    party.wait(10 * MINUTE - 1)
    assert ann.model.seat_of("Bo")
    party.wait(1)
    assert changes(ann, "Bo")[-1] == "given_up"
    assert party.guest("Bo", token="another-token-altogether").model.seat


def test_with_only_bots_left_the_table_pauses():
    party = Party(bots=["casual"] * 2)
    ann, watcher = party.guest("Ann"), party.guest("Wes", Join(watch=True))
    ann.send(Start())
    ann.drop()
    round = watcher.model.round
    party.wait(DAY - 1)
    assert (watcher.model.table.paused, watcher.model.round) == (True, round)
    ann.connect()
    assert (ann.model.table.paused, len(ann.cards)) == (False, 5)


def test_a_table_that_everyone_has_left_stops_its_round_and_is_then_laid_afresh():
    party = Party(bots=["casual"] * 2)
    ann = party.guest("Ann")
    ann.send(Start())
    ann.send(Leave())
    party.wait(59)
    assert (ann.model.lobby.tables[0].round, len(party.store.rounds(None, 9))) == (1, 1)
    party.wait(2)
    (table,) = ann.model.lobby.tables
    assert (table.round, len(table.seats)) == (0, 2)


@pytest.mark.parametrize("restarts", [0, 3])
def test_tables_abandoned_for_a_day_are_cleared(restarts):
    party = Party()
    party.guest("Ann", Join("Attic", create=True)).drop()
    for _ in range(restarts):
        party.wait(3600)
        party.restart()
    party.wait(DAY - 3600 * restarts - 1)
    assert party.core.tables.named("Attic")
    party.wait(2)
    party.restart()
    assert not party.core.tables.named("Attic")
    assert not party.core.people.has("Ann")


def test_after_a_restart_the_first_one_back_does_not_time_the_others_out():
    party, _ann, bo = playing()
    party.wait(44)
    party.restart()
    party.wait(3600)
    bo.connect()
    party.wait(14)
    assert (bo.model.round.turn, bo.model.seat_of("Ann").stand_in) == (0, False)


def test_the_clock_stands_still_through_sleep():
    clock = WakingClock(iter([0, 1, 2, 7200, 7201]).__next__)
    assert [clock() for _ in range(4)] == [1, 2, 2, 3]


def test_only_timeouts_in_a_row_bring_a_stand_in():
    party = Party(Rules(hand_size=12), turn_seconds=10)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Start())
    for _ in range(3):
        party.play_until(lambda: ann.model.legal)
        party.wait(10)
        ann.send(Say("sorry"))
    changes = [p.change for p in bo.saw(events.Presence) if p.name == "Ann"]
    assert changes.count("timed_out") == 3 and "stand_in" not in changes
