from dataclasses import replace

from maumau_protocol import replies, requests
from maumau_protocol.requests import Start
from maumau_protocol.rules import Rules
from maumau_protocol.views import Score
from maumau_server.commands.replay import replay
from maumau_server.game.record import record_of
from tests.support.party import Party
from tests.support.tables import loud_table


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


def test_a_hint_and_each_step_of_a_replay_say_what_a_bot_would_play():
    party, ann, _ = loud_table("7H 7S 7C 7D", "9D 10D KD QD", hints=True)
    ann.send(requests.AskHint())
    hint = ann.last(replies.Hint)
    assert (hint.card, sorted(hint.more), hint.why) == ("7H", ["7C", "7D", "7S"], "goes_out")
    ann.play("7H")
    party.finish_round()
    ann.send(requests.AskReplay(1))
    steps = ann.last(replies.Replay).steps
    assert (steps[0].hint, steps[-1].hint) == (replace(hint, decision=0), None)
