"""A crowded server keeps moves for a moment, to make them together. No client can tell."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from maumau_protocol import requests
from maumau_protocol.events import Presence
from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye, Refused, Update
from maumau_protocol.schema import Tagged
from maumau_server.network import dispatcher
from tests.support.network import Raw, in_fake_time, serving
from tests.support.party import some_move


@pytest.fixture(autouse=True)
def _always_crowded(monkeypatch):
    monkeypatch.setattr(dispatcher, "_SECONDS_PER_REQUEST", 1000)
    monkeypatch.setattr(dispatcher, "_GATHER_SECONDS", 0.5)


@asynccontextmanager
async def on_turn():
    async with serving(bots=("casual",), bot_delay=5) as server:
        ann = await Raw.open(server.address, "Ann")
        await ann.until(Update)
        ann.send(requests.Start())
        await ann.until(Update, lambda _: ann.model.legal)
        yield server, ann, some_move(ann.model)


async def answers(client, count):
    heard = [
        await client.until(Tagged, lambda message: message != requests.Ping()) for _ in range(count)
    ]
    return list(map(type, heard))


@pytest.mark.parametrize(
    ("then", "answer"),
    [
        (frame(requests.Ping()), requests.Pong),
        (frame(requests.Draw(0)), Refused),
        (frame(requests.AskHint()), Refused),
        (b"\0\0\0\x08\x81\xa4type\xa1?", Refused),
        (b"\0\0\0\1\xc1", Bye),
    ],
)
@in_fake_time
async def test_a_move_is_answered_before_whatever_follows_it(then, answer):
    async with on_turn() as (_, ann, move):
        ann.writer.write(frame(move) + then)
        assert await answers(ann, 2) == [Update, answer]
        assert ann.model.round.decision == move.decision + 1


@in_fake_time
async def test_a_move_counts_although_its_link_closes_at_once():
    async with on_turn() as (server, ann, move):
        ann.send(move)
        ann.writer.close()
        while server.lobby.people.is_online("Ann"):
            await asyncio.sleep(0.01)
        assert server.lobby.tables.named("Main").running.decision == move.decision + 1


@in_fake_time
async def test_a_move_that_was_read_before_its_turn_ran_out_counts():
    async with on_turn() as (server, ann, move):
        ends = server.lobby.tables.named("Main").running.turn_clock.ends
        asyncio.get_running_loop().call_later(ends - server.clock() - 0.2, ann.send, move)
        await ann.until(Update)
        assert not [entry for entry in ann.model.log if entry.what == Presence("Ann", "timed_out")]


@in_fake_time
async def test_a_move_that_the_standby_never_got_is_not_confirmed():
    async with on_turn() as (server, ann, move):
        server.dispatcher.hold()
        server.lobby.people.named("Ann").connection.receive(frame(move))
        server.dispatcher.release(discard=True)
        server.stop()
        assert await answers(ann, 1) == [Bye]
