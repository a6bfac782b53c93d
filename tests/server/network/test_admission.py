import asyncio
import logging

import pytest

from maumau_protocol import Link, requests
from maumau_protocol.framing import frame
from maumau_protocol.link.tls import Tls, client_context
from maumau_protocol.replies import Bye, ServerInfo, Welcome
from maumau_server.network import limits
from tests.support.connections import beside_a_game, framed
from tests.support.network import Raw, in_fake_time, now, serving


@in_fake_time
async def test_encrypted_only_stops_a_clear_client_before_it_says_hello():
    async with serving(encrypted_only=True) as server:
        raw = await Raw.open(server.address)
        raw.send(requests.Probe(1))
        bye = await raw.until(ServerInfo | Bye)
        assert (bye.code, bye.retry) == ("encrypted_only", False)
        async with Link(server.address, "Ann") as link:
            assert isinstance(await anext(link), Welcome)


@pytest.mark.parametrize("part", [1, 50, None])
@in_fake_time
async def test_a_handshake_has_the_time_of_a_hello(part):
    async with serving() as server:
        raw, since = await Raw.open(server.address), now()
        raw.writer.write(Tls(client_context()).outgoing()[:part])
        await raw.reader.read()
        assert 9.8 < now() - since < 11.3


@in_fake_time
async def test_one_address_cannot_shake_hands_without_end(monkeypatch):
    monkeypatch.setattr(limits, "handshakes", lambda _, now: limits.Allowance(now, 1, 3))

    async def first_answer():
        raw = await Raw.open(server.address)
        raw.writer.write(Tls(client_context()).outgoing())
        return await raw.reader.read(200)

    async with serving() as server:
        answers = [await first_answer() for _ in range(5)]
        assert [b"too_many_connections" in answer for answer in answers] == [0, 0, 0, 1, 1]
        await asyncio.sleep(1.1)
        assert (await first_answer())[0] == 0x16


@in_fake_time
async def test_large_frames_must_wait_for_the_welcome():
    large = framed({"type": "ping", "padding": "." * 4096})
    async with serving() as server:
        stranger, bo = await Raw.open(server.address), await Raw.open(server.address, "Bo")
        stranger.writer.write(large)
        bo.writer.write(large)
        assert (await stranger.until(Bye)).code == "too_large"
        await bo.until(requests.Pong)


@pytest.mark.parametrize(
    ("first", "code"),
    [
        ({"type": "hello", "version": 2, "name": ["a", "new", "shape"]}, "wrong_version"),
        ({"type": "start"}, "hello_first"),
    ],
)
@in_fake_time
async def test_a_wrong_start_gets_a_sentence(first, code):
    async with serving() as server:
        raw = await Raw.open(server.address)
        raw.writer.write(framed(first))
        bye = await raw.until(Bye)
        assert (bye.code, bye.retry, bye.text[-1]) == (code, False, ".")


@pytest.mark.parametrize("sent", [b"\0", frame(requests.Probe(1)), frame(requests.Start())[:-1]])
@in_fake_time
async def test_hello_must_come_within_ten_seconds(sent):
    async with beside_a_game() as server:
        raw, since = await Raw.open(server.address), now()
        raw.writer.write(sent)
        assert (await raw.until(Bye)).code == "too_slow"
        assert 9.8 < now() - since < 11.3


@pytest.mark.parametrize("stopping", [False, True])
@in_fake_time
async def test_a_connection_that_never_spoke_is_closed_without_a_word(caplog, stopping):
    caplog.set_level(logging.INFO)
    async with serving() as server:
        spare = await Raw.open(server.address)
        await asyncio.sleep(1 if stopping else 12)
        assert spare.reader.at_eof() != stopping
    assert (await spare.reader.read(), caplog.messages) == (b"", [])


async def judged(server, name, password):
    raw = await Raw.open(server.address, name, password=password)
    answer = await raw.until(Welcome | Bye)
    return getattr(answer, "code", "welcome"), now()


@in_fake_time
async def test_guessing_is_slowed_also_in_parallel():
    async with beside_a_game(password="sesame") as server:
        await judged(server, "Bo", "first")
        tries = await asyncio.gather(*(judged(server, "Bo", f"guess {n}") for n in range(30)))
        times = sorted(time for code, time in tries if code == "wrong_password")
        assert 2 <= len(times) <= 5
        assert times[-1] - times[0] > len(times) - 1.1
        assert {code for code, _ in tries} == {"wrong_password", "too_many_tries"}


@in_fake_time
async def test_one_typo_keeps_out_nobody_who_shares_the_address():
    async with serving(password="sesame") as server:
        await judged(server, "Bo", "typo")
        crowd = await asyncio.gather(*(judged(server, f"P{n}", "sesame") for n in range(20)))
        assert {code for code, _ in crowd} == {"welcome"}
        assert now() < 1.5


@in_fake_time
async def test_a_password_with_an_emoji_works_with_and_without_its_selector():
    async with serving(password="I \u2764\ufe0f cards") as server:
        for name, typed in (("Ann", "I \u2764 cards"), ("Bo", "I \u2764\ufe0f cards")):
            assert (await judged(server, name, typed))[0] == "welcome"
