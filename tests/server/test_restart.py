"""A killed server comes back with everything that players could see or would notice."""

import random
from dataclasses import replace

import pytest

from maumau_protocol import events, requests
from maumau_protocol.rules import Rules
from maumau_protocol.views import Settings
from tests.server.test_tournament import running
from tests.support.party import Party, some_move

TWO = Rules(hand_size=2)


def seen_by(guest):
    """Clocks and stand-ins start afresh."""
    model = guest.model
    seats = tuple(replace(seat, stand_in=False) for seat in model.table.seats)
    return (
        replace(model.table, seats=seats),
        model.round and replace(model.round, ms=None, catchable=()),
        model.hand and replace(model.hand, drawn=()),
    )


def restart_unseen(party):
    guests = [guest for guest in party.guests if guest.model.table and guest.connection]
    before = list(map(seen_by, guests))
    party.restart()
    for guest in guests:
        guest.connect()
    assert list(map(seen_by, guests)) == before


@pytest.mark.parametrize("seed", range(4))
def test_the_live_views_are_the_same_after_a_kill_at_any_moment_of_a_match(seed):
    rng, party = random.Random(seed), Party(bots=["casual"], seed=seed)
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(requests.Configure(Settings(Rules(hand_size=3), 30, match_rounds=2)))
    while not ann.model.table.winners:
        if not ann.model.round:
            ann.send(requests.Start())
        elif mover := next((guest for guest in party.guests if guest.model.legal), None):
            mover.send(some_move(mover.model, rng, call=rng.random() < 0.5))
        else:
            party.wait(1)
        restart_unseen(party)


def test_the_deal_moves_on_across_restarts():
    party = Party(TWO)
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    for _ in range(6):
        ann.send(requests.Start())
        party.finish_round()
        restart_unseen(party)
    dealers = [dealt.dealer for dealt in ann.saw(events.Dealt)]
    assert dealers == [(dealers[0] + n) % 3 for n in range(6)]


def test_bots_go_on_finishing_a_slow_heat():
    party, guests = running(2, turn_seconds=3600)
    party.wait(8 * 60)
    assert guests[0].model.table.hurried
    restart_unseen(party)


def test_whoever_was_offline_misses_no_line():
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    bo.drop()
    for number in range(100):
        ann.send(requests.Say(str(number)))
    party.restart()
    assert len(bo.connect().saw(events.Said)) == 100


def test_someone_who_left_the_round_and_sat_down_again_stays_out_of_it():
    party = Party()
    ann, bo, _ = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(requests.Start())
    bo.send(requests.Leave())
    bo.send(requests.Join())
    restart_unseen(party)
    assert bo.model.hand is None


def test_no_decision_number_is_used_again():
    party = Party(TWO)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    ann.send(requests.Start())
    party.finish_round()
    last = max(m.round.decision for m in ann.heard if getattr(m, "round", None))
    restart_unseen(party)
    ann.send(requests.Start())
    assert ann.model.round.decision > last


def test_the_hosts_settings_at_main_stay_until_the_flags_change():
    party = Party()
    ann = party.guest("Ann")
    ann.send(requests.Configure(Settings(TWO)))
    restart_unseen(party)
    party.options = Party(Rules(hand_size=7)).options
    party.restart()
    assert ann.connect().model.table.settings.rules == Rules(hand_size=7)


def test_nobody_is_told_the_running_rounds_moves_again():
    party = Party(Rules(hand_size=3))
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("7H 9C KS", "7D 10C KD", pile="AS 8S")
    ann.play("7H")
    party.restart()
    assert party.table.journal.new_events == []
    assert len(ann.connect().saw(events.Played)) == len(bo.connect().saw(events.Played)) == 1


def test_new_flags_show_only_from_the_next_round():
    party = Party()
    ann, _ = party.guest("Ann"), party.guest("Bo")
    ann.send(requests.Start())
    party.options = Party(TWO).options
    party.restart()
    for guest in party.guests:
        guest.connect()
    assert ann.model.table.settings.rules == Rules()
    party.finish_round()
    assert ann.model.table.settings.rules == TWO


def test_a_handed_over_turn_clock_is_only_for_that_turn():
    party = Party(Rules(hand_size=3))
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("KH 9C KS", "7D 10C KD")
    party.wait(20)
    party.core.save_clocks(party.now)
    ann.play("KH")
    party.restart()
    assert bo.connect().model.round.ms == 45_000
