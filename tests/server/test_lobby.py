import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.requests import Join, Leave, React, Say, Start
from maumau_protocol.rules import Rules
from maumau_protocol.views import Score
from maumau_server.commands.replay import replay
from maumau_server.game.record import record_of
from tests.support.party import Party


def test_no_table_named_means_the_only_one():
    party = Party()
    assert party.guest("Ann").model.table.name == "Main"
    party.guest("Bo", Join("Kitchen", create=True))
    cy = party.guest("Cy")
    assert cy.last(replies.Refused).code == "which_table"
    assert cy.ask(Join("KITCHEN", create=True)) is None
    assert [seat.name for seat in cy.model.table.seats] == ["Bo", "Cy"]


def test_the_list_is_live():
    party = Party()
    ann, bo = party.guest("Ann", None), party.guest("Bo", Join("Kitchen", create=True))
    bo.send(requests.AddBot())
    bo.send(Start())
    party.wait(0.25)
    listed = [(t.name, t.state, len(t.seats)) for t in ann.model.lobby.tables]
    assert listed == [("Main", "waiting", 0), ("Kitchen", "playing", 2)]
    bo.send(Leave())
    party.wait(0.25)
    assert ([t.name for t in ann.model.lobby.tables], ann.model.lobby.people) == (
        ["Main"],
        ("Ann", "Bo"),
    )


@pytest.mark.parametrize(
    ("join", "code"),
    [
        (Join("Attic"), "no_such_table"),
        (Join("Attic", watch=True, create=True), "no_such_table"),
        (Join("\x1b[2J", create=True), "bad_table_name"),
        (Join("Attic", create=True), "too_many_tables"),
    ],
)
def test_tables_that_cannot_be_had(join, code):
    assert Party(max_tables=1).guest("Ann", None).ask(join) == code


def test_a_watcher_can_sit_down_and_keeps_watching_through_a_drop():
    party = Party()
    ann, wes = party.guest("Ann"), party.guest("Wes", Join(watch=True))
    wes.drop()
    ann.send(Say("hello?"))
    wes.connect()
    assert (ann.model.table.watchers, wes.saw(events.Said)) == (1, [events.Said("Ann", "hello?")])
    assert wes.ask(Start()) == "not_seated"
    wes.send(Join("Main"))
    assert (ann.model.table.watchers, wes.ask(Join("Main"))) == (0, "already_at_table")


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


def test_chat_stays_where_it_is_said():
    party = Party()
    ann, bo, cy = party.guest("Ann"), party.guest("Bo", None), party.guest("Cy", None)
    ann.send(Say("I <3 u\x07"))
    bo.send(Say("<b>"))
    cy.send(React("nice"))
    assert [said.text for said in ann.saw(events.Said)] == ["I <3 u\ufffd"]
    assert cy.saw(events.Said | events.Reacted) == [
        events.Said("Bo", "<b>"),
        events.Reacted("Cy", "nice"),
    ]
    assert ann.ask(Say("x" * 201)) == ann.ask(Say(" ")) == "bad_chat"


def test_the_leaderboard_counts_the_evening_and_all_time():
    party = Party(Rules(hand_size=2))
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("AH KH", "7C 8C")
    ann.play("AH")
    ann.play("KH")
    party.wait(7 * 3600)
    party.deal("KH 9S", "KS 7S", pile="7C 8C 9C 10C 7D 8D")
    ann.play("KH")
    party.wait(3)
    bo.play("KS", call=True)
    ann.draw()
    party.wait(3)
    bo.play("7S")
    ann.send(requests.AskScores())
    scores = ann.last(replies.Scores)
    assert scores.evening == (
        Score("Bo", False, 1, 1, 0, 0, stars=1, place=1),
        Score("Ann", False, 1, 0, 58, 1, stars=0, place=2),
    )
    assert scores.all_time == (
        Score("Bo", False, 2, 1, 15, 0, stars=1, place=1),
        Score("Ann", False, 2, 1, 58, 1, stars=1, place=2),
    )


def test_a_replay_comes_in_pages_with_all_hands_open():
    party = Party(bots=["casual"] * 30)
    ann = party.guest("Ann")
    ann.send(Start())
    round = party.table.running.round
    party.finish_round()
    ann.send(requests.AskRounds())
    (info,), steps = ann.last(replies.Rounds).rounds, []
    while len(steps) <= len(round.actions):
        ann.send(requests.AskReplay(info.record, len(steps)))
        party.wait(0)
        steps += ann.last(replies.Replay).steps
    assert ann.last(replies.Replay).start > 0
    assert [event for step in steps for event in step.events] == (
        replay(record_of(round, party.table.players)).round.history
    )
    assert {len(hand) for hand in steps[0].hands} == {5}
    assert steps[-1].hands == ann.model.table.result.hands


def test_the_wall_gets_the_moments():
    party = Party(Rules(hand_size=2, stack_draws=True))
    ann, bo, cy = map(party.guest, ["Ann", "Bo", "Cy"])
    wall = party.guest("Wall", None)
    wall.send(requests.WatchWall())
    party.deal("7H JC", "7S JS", "7D 8D")
    ann.play("7H")
    bo.play("7S", call=True)
    cy.play("7D", call=True)
    party.wait(3)
    ann.draw()
    ann.play("JC", "S")
    bo.play("JS")
    party.wait(0.25)
    moments = [(moment.kind, moment.name, moment.count) for moment in wall.model.wall.moments]
    assert moments == [
        ("chain", "Cy", 3),
        ("missed_call", "Ann", 5),
        ("penalty", "Ann", 6),
        ("wish_finish", "Bo", 0),
    ]
    assert wall.model.wall.evening[0].name == "Bo"


def test_a_watcher_goes_on_watching_when_main_is_laid_afresh():
    party = Party()
    ann, watcher = party.guest("Ann"), party.guest("Wim", requests.Join(watch=True))
    before = watcher.model.table.id
    ann.send(requests.Leave())
    party.wait(61)
    assert watcher.model.table.name == "Main" and watcher.model.table.id != before
