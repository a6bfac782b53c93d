"""What a table's host can do beyond dealing."""

import pytest

from maumau_protocol import events, replies
from maumau_protocol.requests import Adjust, Call, Join, Leave, ManageTable, Remove, Say, Start
from maumau_protocol.rules import Rules
from tests.server.test_restart import restart_unseen
from tests.support.party import Party, some_move

WORDS = ("pause", "resume", "call_off", "shuffle", "lock", "unlock", "pass_host", "let_in")


def playing(**options):
    party = Party(Rules(hand_size=2), **options)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("KH 9S", "KS 7C", pile="7D 8D 10D QD")
    return party, ann, bo


@pytest.mark.parametrize("word", WORDS)
def test_only_the_host_may(word):
    _, _, bo = playing()
    assert bo.ask(ManageTable(word, "Ann")) == "not_host"


def test_what_cannot_be_done_is_refused():
    _, ann, _ = playing()
    asked = [
        ("juggle", ""),
        ("resume", ""),
        ("shuffle", ""),
        ("pass_host", "Ann"),
        ("let_in", "Bo"),
    ]
    assert [ann.ask(ManageTable(*each)) for each in asked] == [
        *("no_such_action", "not_paused", "round_running", "not_yourself", "no_such_player")
    ]


def test_a_pause_stops_every_clock_and_outlasts_a_restart():
    party, ann, bo = playing()
    ann.play("KH")
    party.wait(2)
    late = some_move(bo.model)
    ann.send(ManageTable("pause"))
    party.wait(3600)
    ann.send(Say("back soon"))
    assert (bo.model.table.paused_by, bo.model.legal, bo.model.round.ms) == ("Ann", None, None)
    assert (bo.ask(late), ann.ask(Call()), len(ann.cards)) == ("paused", "paused", 1)
    restart_unseen(party)
    ann.send(ManageTable("resume"))
    assert bo.model.round.decision != late.decision
    assert (ann.ask(Call()), bo.play("KS")) == (None, None)


@pytest.mark.parametrize(("used", "left"), [(10, 35), (44, 15)])
def test_a_turn_goes_on_where_it_was_with_time_to_look(used, left):
    party, ann, _ = playing()
    party.wait(used)
    ann.send(ManageTable("pause"))
    party.wait(100)
    ann.send(ManageTable("resume"))
    assert ann.model.round.ms == 1000 * left


def test_a_running_turn_is_handed_over():
    party, ann, _ = playing()
    party.wait(10)
    party.core.save_clocks(party.now)
    party.flush()
    party.restart()
    assert ann.connect().model.round.ms == 35_000


def test_a_round_that_is_called_off_counts_for_nothing():
    party, ann, bo = playing()
    ann.play("KH")
    ann.send(ManageTable("pause"))
    ann.send(ManageTable("call_off"))
    restart_unseen(party)
    assert (bo.model.round, bo.model.table.finished, party.store.rounds(None, 1)) == (None, 0, ())
    assert (ann.ask(Start()), bo.model.table.round, bo.model.table.paused) == (None, 1, False)


def test_only_the_turn_time_changes_mid_round():
    party, ann, _ = playing(turn_seconds=0)
    party.wait(100)
    assert ann.ask(Adjust(preset="swiss")) == ann.ask(Adjust(match_rounds=3)) == "round_running"
    ann.send(Adjust(turn_seconds=20))
    assert ann.model.round.ms == 20_000
    party.wait(20)
    assert events.Presence("Ann", "timed_out") in ann.saw(events.Presence)


def test_shuffling_changes_the_order_but_not_the_host():
    party = Party()
    ann, *_ = (party.guest(name) for name in ("Ann", "Bo", "Cy", "Di", "Ed"))
    firsts = set()
    for _ in range(10):
        assert ann.ask(ManageTable("shuffle")) is None
        firsts.add(ann.model.table.seats[0].name)
    restart_unseen(party)
    assert len(firsts) > 2


def test_the_role_is_passed_on_and_comes_back_when_its_holder_goes():
    party, ann, bo = playing()
    ann.send(ManageTable("pass_host", "bo"))
    restart_unseen(party)
    assert (bo.model.is_host, ann.ask(ManageTable("lock"))) == (True, "not_host")
    bo.drop()
    assert ann.model.is_host


def test_a_locked_table_can_be_watched_and_returned_to():
    party, ann, bo = playing()
    ann.send(ManageTable("lock"))
    restart_unseen(party)
    cy = party.guest("Cy", None)
    assert (cy.model.lobby.tables[0].locked, cy.ask(Join())) == (True, "table_locked")
    assert (cy.ask(Join(watch=True)), bo.model.seat.name) == (None, "Bo")
    ann.send(ManageTable("unlock"))
    assert cy.ask(Join()) is None


@pytest.mark.parametrize(
    ("go", "after"), [(lambda ann: ann.drop(), 600), (lambda a: a.send(Leave()), 0)]
)
def test_nobody_can_lock_a_table_and_go_home(go, after):
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo", None)
    ann.send(ManageTable("lock"))
    go(ann)
    party.wait(after)
    assert (bo.ask(Join()), bo.model.table.locked) == (None, False)


def test_whoever_is_removed_lands_in_the_lobby_and_stays_out_until_let_in():
    party, ann, bo = playing()
    ann.send(Remove("Bo"))
    assert (bo.last(replies.Notice).code, bool(bo.model.lobby)) == ("removed", True)
    restart_unseen(party)
    bo.connect()
    assert bo.ask(Join()) == bo.ask(Join(watch=True)) == "removed_from_table"
    assert party.guest("Bob", None, token=bo.token).ask(Join()) == "removed_from_table"
    assert ann.model.table.removed == ("Bo",)
    ann.send(ManageTable("let_in", "bo"))
    assert (bo.ask(Join()), ann.model.table.removed) == (None, ())


def test_whoever_is_alone_with_bots_sets_their_pace():
    party = Party(Rules(hand_size=2), bots=["casual"])
    ann = party.guest("Ann")
    assert (ann.ask(Adjust(bot_delay=11)), ann.ask(Adjust(bot_delay=5))) == ("bad_settings", None)
    party.deal("KH 9S", "7C 8C")
    restart_unseen(party)
    party.wait(4.9)
    assert not ann.saw(events.Played)
    party.wait(0.2)
    assert ann.saw(events.Played)
    party.guest("Bo")
    assert (ann.model.table.bot_delay, ann.ask(Adjust(bot_delay=1))) == (None, "not_alone")
