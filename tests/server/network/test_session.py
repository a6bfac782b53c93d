import asyncio

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye, Refused, Update
from tests.support.connections import beside_a_game, framed
from tests.support.network import Raw, in_fake_time, now, serving


@pytest.mark.parametrize("name", [None, "Bo"], ids=["before hello", "after hello"])
@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"\xff" * 50, "too_large"),
        ((2**16 + 1).to_bytes(4, "big"), "too_large"),
        (framed(b""), "bad_frame"),
        (framed(b"\xc1\xc1"), "bad_frame"),
        (framed(b"\x81\xa4type" + b"\x91" * 3000 + b"\x01"), "bad_frame"),
        (framed(b"\xdc\xff\xff" * 1300), "bad_frame"),
        (framed([1, 2]), "bad_frame"),
        (framed({"type": "play", "decision": True, "card": "7H"}), "bad_frame"),
        (framed({"type": 7}), "bad_frame"),
    ],
    ids=range(9),
)
@in_fake_time
async def test_garbage_gets_a_bye(data, code, name):
    async with beside_a_game() as server:
        raw = await Raw.open(server.address, name)
        raw.writer.write(data)
        assert (await raw.until(Bye)).code == code
        assert await raw.reader.read() == b""


@in_fake_time
async def test_a_ping_after_a_burst_is_answered():
    async with serving() as server:
        raw = await Raw.open(server.address, "Bo")
        raw.send(*[requests.AskScores()] * 40, requests.Pong(), requests.Ping())
        refused = set()
        while isinstance(answer := await raw.until(Refused | requests.Pong), Refused):
            refused.add(answer.request)
        assert refused == {"ask_scores"}


@in_fake_time
async def test_a_request_from_a_later_release_is_refused_and_the_link_stays():
    async with serving() as server:
        raw = await Raw.open(server.address, "Bo")
        raw.writer.write(framed({"type": "teleport"}) + frame(requests.Ping()))
        assert (await raw.until(Refused)).code == "unknown_request"
        await raw.until(requests.Pong)


@in_fake_time
async def test_two_moves_in_one_write_count_once():
    async with serving(bots=("casual",)) as server:
        raw = await Raw.open(server.address, "Ann")
        raw.send(requests.Start())
        await raw.until(Update, lambda _: raw.model.legal)
        raw.send(*[requests.Draw(raw.model.round.decision)] * 2)
        assert (await raw.until(Refused)).code == "stale"
        actions = server.room.tables.named("Main").running.round.actions
        assert [action.do for action in actions if action.seat == 1] == ["draw"]


@in_fake_time
async def test_a_pong_on_a_real_connection_brings_the_missed_calls_penalty():
    async with serving() as server:
        ann, bo = [await Raw.open(server.address, name) for name in ("Ann", "Bo")]
        await bo.until(replies.Update)
        listening = asyncio.create_task(bo.until(replies.Bye))
        ann.send(requests.Start())
        await ann.until(replies.Update, lambda update: update.round)
        running = server.room.tables.named("Main").running
        running.round.owes_call.add(0)
        running.calls.renew(0)
        bo.send(requests.Say("So that the table sets its alarm."))
        since = now()
        await ann.until(replies.Update, lambda update: len(update.hand.cards) == 10)
        assert now() - since < 3.1
        listening.cancel()
