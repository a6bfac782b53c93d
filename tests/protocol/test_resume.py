"""What a client says again after a break."""

from dataclasses import replace

import pytest

from maumau_protocol.link.resume import ResumeState
from maumau_protocol.replies import Lobby, Update, Welcome
from maumau_protocol.requests import Call, Draw, Join, Leave
from maumau_protocol.views import Hand, RoundView, SeatView, Settings, TableView

TABLE = TableView(7, "Main", Settings(), (SeatView("Ann"), SeatView("Bo")))


def update(decision=3, owes_call=False):
    round = RoundView(decision, 0, 1, "9H", (2, 2), 20)
    return Update(10, (), TABLE, round, Hand(0, ("7H", "8H"), owes_call=owes_call))


def resumed(before, sent, after):
    state = ResumeState("Ann", Join())
    state.received(Welcome("Ann"))
    state.received(before)
    for request in sent:
        assert state.sending(request)
    state.received(Welcome("Ann"))
    return state.received(after)


@pytest.mark.parametrize(
    ("before", "sent", "after", "again"),
    [
        (update(), [Draw(3)], update(), [Draw(3)]),
        (update(), [Draw(3)], update(4), []),
        (update(), [Leave()], update(), [Leave()]),
        (update(), [Draw(3), Leave()], update(), [Leave()]),
        (update(), [Leave()], Lobby(()), []),
        (update(), [Leave()], replace(update(), table=replace(TABLE, id=8)), []),
        (update(), [Draw(3), Call()], update(), [Draw(3), Call()]),
        (update(3, True), [Call(), Draw(3)], update(3, True), [Call(), Draw(3)]),
        (update(3, True), [Call()], update(), []),
    ],
    ids=[
        "a lost move",
        "a move that arrived",
        "a lost leave",
        "leaving comes before all else",
        "a leave that arrived",
        "a leave was for the table before",
        "a call follows its card",
        "a call that is owed precedes the move",
        "a call that arrived",
    ],
)
def test_after_a_break(before, sent, after, again):
    assert resumed(before, sent, after) == again


def test_nothing_is_repeated_to_another_server():
    state = ResumeState("Ann", Join())
    state.received(update())
    state.sending(Draw(3))
    state.other_server()
    hello = state.hello("t")
    assert (hello.table, hello.seen) == (None, 0)
    state.received(Welcome("Ann"))
    assert state.received(update()) == []
