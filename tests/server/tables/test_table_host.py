from dataclasses import replace

import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.requests import (
    AddBot,
    Adjust,
    Call,
    Configure,
    Join,
    Leave,
    ManageTable,
    Organise,
    Remove,
    Say,
    Start,
)
from maumau_protocol.rules import PRESETS, Rules
from maumau_protocol.views import Settings
from maumau_server.saved_format import ALL_TIME
from tests.support.party import Party, some_move
from tests.support.stores import board
from tests.support.tables import NO_CALLS, let_win, restart_unseen, seated, win, wins_and_points

POWERS = [
    Remove("Bo"),
    Organise("kick", "Bo"),
    Organise("ban", "Bo"),
    Organise("mute", "Bo"),
    Organise("pause"),
    Adjust(match_rounds=5),
    Adjust(match_points=1),
    Adjust(Rules(hand_size=2, score="collect")),
    Adjust(turn_seconds=0.01),
    requests.AddBot(),
    *(ManageTable(do) for do in ("pause", "call_off", "shuffle", "lock")),
    ManageTable("pass_host", "Bo"),
    ManageTable("learning", "Ann"),
    Leave(),
]
WORDS = ("pause", "resume", "call_off", "shuffle", "lock", "unlock", "pass_host", "let_in")


def last_round_for_a_losing_host(deal=True):
    """Ann hosts and organises. Bo leads by far, and is about to win the last round too."""
    party = Party(NO_CALLS)
    ann, bo = party.guest("Ann", ip="192.0.2.1"), party.guest("Bo", ip="192.0.2.2")
    party.order("organiser Ann")
    ann.send(Adjust(match_rounds=2))
    win(party, bo, "JS JC", "AH KH")
    if deal:
        party.deal("7S 8S", "AH KH", pile="7C 8C 7D 8D")
    return party, ann, bo


@pytest.mark.parametrize("mid_round", [True, False])
@pytest.mark.parametrize("power", POWERS, ids=repr)
def test_no_power_takes_a_match_from_its_leader(power, mid_round):
    party, ann, bo = last_round_for_a_losing_host(mid_round)
    watcher = party.guest("Wes", Join(watch=True))
    ann.send(power)
    party.wait(61)
    bo.send(ManageTable("resume"))
    party.order("resume")
    party.restart()
    for guest in party.guests:
        guest.connect()
    if not party.table.running and not watcher.saw(events.MatchEnded):
        names = [seat.name for seat in party.table.state.seats]
        if len(names) < 2:
            ann.send(Join("Main"))
        names = [seat.name for seat in party.table.state.seats]
        others = iter(["7S 8S", "10S QS"])
        hands = ["AH KH" if name == "Bo" else next(others) for name in names]
        party.deal(*hands, pile="7C 8C 7D 8D")
    let_win(party, bo)
    assert watcher.saw(events.MatchEnded) == [events.MatchEnded(("Bo",))]
    lines = {score.name: score for score in party.store.scores(ALL_TIME)}
    assert (lines["Ann"].wins, lines["Bo"].points, lines["Bo"].match_wins) == (0, 0, 1)


def test_a_removed_seat_goes_with_the_round_which_counts_as_it_falls():
    party = Party(NO_CALLS)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("AH KH", "JS JC")
    ann.send(Remove("Bo"))
    assert (bo.model.table, ann.model.seat_of("Bo").removed) == (None, True)
    ann.play("AH")
    ann.play("KH")
    assert (list(wins_and_points(ann)), board(party)) == (["Ann"], {"Ann": (1, 1), "Bo": (1, 0)})


def test_whoever_is_let_back_in_takes_over_from_the_stand_in():
    _, ann, bo = last_round_for_a_losing_host()
    ann.send(Remove("Bo"))
    ann.send(ManageTable("let_in", "Bo"))
    bo.send(Join("Main"))
    assert (bo.cards, wins_and_points(bo)["Bo"], bo.model.seat.removed) == (
        ["AH", "KH"],
        (1, 0),
        False,
    )


def test_a_bot_that_is_about_to_win_can_be_neither_removed_nor_weakened():
    party = Party(NO_CALLS, bots=["normal"])
    ann = party.guest("Ann")
    party.deal("AH KH", "7S 8S")
    ann.send(requests.SetBot("Robo", "random"))
    ann.send(Remove("Robo"))
    party.finish_round()
    ann.send(requests.AskScores())
    assert board(party) == {"Robo": (1, 1), "Ann": (1, 0)}
    assert [line.level for line in ann.last(replies.Scores).versus] == ["normal"]


def test_anyone_may_end_a_pause_after_a_minute_and_then_it_stays_ended():
    party, ann, bo = last_round_for_a_losing_host()
    ann.send(ManageTable("pause"))
    assert bo.ask(ManageTable("resume")) == "not_host"
    party.wait(60)
    assert (bo.ask(ManageTable("resume")), ann.ask(ManageTable("pause"))) == (None, "pause_used")


def test_a_round_that_is_called_off_shows_on_the_score_sheet():
    _, ann, bo = last_round_for_a_losing_host()
    ann.send(ManageTable("call_off"))
    assert [(line.round, line.called_off) for line in bo.model.table.sheet] == [(1, ""), (2, "Ann")]


def test_removing_the_leader_and_going_home_does_not_void_the_match():
    party, ann, _ = last_round_for_a_losing_host(deal=False)
    ann.send(Remove("Bo"))
    ann.send(Leave())
    party.wait(61)
    assert [score.name for score in party.store.scores(ALL_TIME) if score.match_wins] == ["Bo"]


def test_a_call_off_is_free_only_before_everyone_has_moved_and_not_twice_running():
    party = Party(NO_CALLS)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("KH 9S", "KS 7C")
    ann.play("KH")
    assert ann.model.round.free_call_off
    ann.send(ManageTable("call_off"))
    assert board(party) == {}
    party.deal("KH 9S", "KS 7C")
    ann.send(ManageTable("call_off"))
    assert wins_and_points(ann) == {"Ann": (0, 19), "Bo": (1, 0)}
    party.deal("KH 9S", "KS 7C")
    ann.play("KH")
    bo.play("KS")
    assert not ann.model.round.free_call_off
    ann.send(ManageTable("call_off"))
    assert board(party) == {"Ann": (2, 0), "Bo": (2, 2)}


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


def test_adjusting_one_setting_leaves_the_others_alone():
    party = Party()
    ann = party.guest("Ann")
    for change in (Adjust(match_points=100), Adjust(preset="Tschau Sepp"), Adjust(turn_seconds=0)):
        assert ann.ask(change) is None
    assert ann.model.table.settings == Settings(PRESETS["tschau_sepp"], 0, match_points=100)
    assert ann.ask(Adjust(preset="poker")) == "no_such_preset"
    assert ann.ask(Adjust(turn_seconds=10**4)) == "bad_settings"


def test_the_first_person_hosts():
    _party, ann, bo = seated(bots=["casual"])
    assert bo.model.table.host == "Ann"
    for request in (Start(), AddBot(), Remove("Robo"), Configure(Settings())):
        assert bo.ask(request) == "not_host"
    ann.send(AddBot("hard"))
    ann.send(requests.SetBot("robo", "random"))
    assert [(seat.name, seat.bot) for seat in bo.model.table.seats] == [
        *[("Robo", "random"), ("Ann", None), ("Bo", None), ("Bleep", "hard")]
    ]
    assert ann.ask(AddBot("grandmaster")) == "no_such_level"
    assert ann.ask(Remove("Ann")) == "not_yourself"


def test_settings_are_checked_and_wait_for_the_round():
    _party, ann, bo = seated()
    assert ann.ask(Configure(Settings(Rules(skip_rank="7")))) == "bad_settings"
    assert ann.ask(Configure(Settings(Rules(stack_draws=True), 20))) is None
    assert bo.model.table.settings == Settings(Rules(stack_draws=True), 20)
    ann.send(Start())
    assert ann.ask(Configure(Settings())) == "round_running"


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        (requests.SetBot("Bo", "casual"), "no_such_player"),
        (requests.SetBot("Robo", "godlike"), "no_such_level"),
        (Remove("Ann"), "not_yourself"),
        (ManageTable("pass_host", "Ann"), "not_yourself"),
        (ManageTable("learning", "Robo"), "no_such_player"),
        (ManageTable("call_off"), "round_over"),
        (Adjust(preset="chess"), "no_such_preset"),
        (Adjust(Rules(hand_size=1)), "bad_settings"),
        (Adjust(bot_delay=1), "not_alone"),
        (requests.Configure(Settings(Rules(hand_size=1))), "bad_settings"),
    ],
)
def test_a_refusal_between_rounds_changes_nothing(asked, code):
    party, ann, _ = seated(bots=["casual"])
    before = party.table.state
    assert (ann.ask(asked), party.table.state) == (code, before)


def test_a_watcher_may_do_nothing():
    party, *_ = seated()
    watcher = party.guest("Cy", requests.Join(watch=True))
    assert watcher.ask(requests.Start()) == watcher.ask(ManageTable("lock")) == "not_seated"


def test_the_level_and_the_pace_of_bots():
    _, ann = seated(names=["Ann"], bots=["casual"])
    assert [ann.ask(Adjust(bot_delay=seconds)) for seconds in (10, 10.5)] == [None, "bad_settings"]
    ann.send(requests.SetBot("Robo", "hard"))
    assert (ann.model.table.seats[0].bot, ann.model.table.bot_delay) == ("hard", 10)
    assert ann.saw(events.Configured) == []


@pytest.mark.parametrize(("seconds", "allowed"), [(0, True), (1, False), (9, False), (10, True)])
def test_a_turn_cannot_be_made_hasty_in_a_round_or_a_match(seconds, allowed):
    party, ann, bo = seated(NO_CALLS)
    ann.send(Adjust(match_rounds=3))
    win(party, bo, "7S 8S", "AH KH")
    hasty = replace(ann.model.table.settings, turn_seconds=seconds)
    assert ann.ask(requests.Configure(hasty)) == (None if allowed else "bad_settings")
    ann.send(Adjust(turn_seconds=45))
    ann.send(requests.Start())
    assert ann.ask(Adjust(turn_seconds=seconds)) == (None if allowed else "round_running")
    assert ann.ask(requests.Configure(Settings())) == ann.ask(requests.Start()) == "round_running"


def test_a_new_turn_time_starts_the_turn_afresh():
    party, ann, _ = playing()
    party.wait(30)
    ann.send(Adjust(turn_seconds=20))
    assert ann.model.round.ms == 20_000


def test_a_learner_may_stop_learning_but_stop_nobody_else():
    _, ann, bo = seated()
    for name in ("Ann", "Bo"):
        ann.send(ManageTable("learning", name))
    assert bo.ask(ManageTable("no_learning", "Ann")) == "not_host"
    bo.send(ManageTable("no_learning", "Bo"))
    assert [seat.learning for seat in bo.model.table.seats] == [True, False]


def test_nobody_deals_while_everything_is_paused():
    party, ann, _ = seated()
    party.order("pause")
    assert ann.ask(requests.Start()) == "paused"
