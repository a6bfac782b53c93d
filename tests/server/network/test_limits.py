import asyncio
import logging
import socket

import pytest

from maumau_protocol import requests
from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye, Refused, Update, Welcome
from maumau_server.network import limits
from tests.support.connections import beside_a_game
from tests.support.network import Raw, in_fake_time, now, serving
from tests.support.party import some_move
from tests.support.programs import CLIENT, run


@in_fake_time
async def test_pings_without_end_are_a_flood_too():
    async with serving() as server:
        raw = await Raw.open(server.address, "Bo")
        raw.send(*[requests.Ping()] * 1000)
        assert (await raw.until(Bye)).code == "too_fast"


@in_fake_time
async def test_a_flood_is_first_refused_and_then_hung_up_on():
    async with beside_a_game() as server:
        raw = await Raw.open(server.address, "Bo")
        raw.send(*[requests.Say("spam")] * 1000)
        assert (await raw.until(Refused)).code == "too_fast"
        assert (await raw.until(Bye)).code == "too_fast"
        assert sum(entry.what.tag == "said" for entry in raw.model.log) < 20


@in_fake_time
async def test_accepted_moves_are_never_limited():
    async with serving(bots=("casual",)) as server:
        raw, moves = await Raw.open(server.address, "Ann"), 0
        while moves < 2 * limits.BURST:
            message = await raw.until(Update | Refused | Bye)
            assert isinstance(message, Update)
            legal = raw.model.legal  # With nothing to play or draw, the table passes by itself.
            if (legal and (legal.cards or legal.can_draw)) or not raw.model.round:
                raw.send(some_move(raw.model) if legal else requests.Start())
                moves += 1
        assert now() * limits.RATE < limits.BURST


@in_fake_time
async def test_a_client_that_never_reads_is_dropped(monkeypatch, caplog):
    monkeypatch.setattr(limits, "MAX_UNSENT", 2**16)
    caplog.set_level(logging.INFO)
    async with beside_a_game() as server:
        with socket.create_connection(server.address) as deaf:
            deaf.sendall(frame(requests.Hello(1, "Deaf", "x" * 16)))
            await asyncio.sleep(0.1)
            line = server.room.people.named("deaf").connection
            for _ in range(1000):
                line.write(bytes(2**16))
            await asyncio.sleep(0.1)
            assert not server.room.people.has("Deaf")
    assert caplog.text.count("does not read") == 1


@in_fake_time
async def test_fifty_clients_from_one_address():
    async with serving() as server:
        crowd = [await Raw.open(server.address, f"P{n}") for n in range(50)]
        await crowd[-1].until(Update, lambda _: len(crowd[-1].model.table.seats) == 50)


@pytest.mark.parametrize(
    ("limit", "code"),
    [("max_per_address", "too_many_connections"), ("max_connections", "server_full")],
)
@in_fake_time
async def test_connections_past_a_limit_are_turned_away_until_one_leaves(limit, code):
    async with beside_a_game(**{limit: 2}) as server:
        second, third = [await Raw.open(server.address, name) for name in ("Bo", "Cy")]
        bye = await third.until(Bye)
        assert (bye.code, bye.retry) == (code, True)
        second.writer.close()
        await asyncio.sleep(2)
        await (await Raw.open(server.address, "Di")).until(Welcome)


@pytest.mark.parametrize(("hard", "fits"), [(100_000, 4096), (1024, 720), (128, 48)])
def test_the_connection_cap_stays_below_the_descriptor_limit(monkeypatch, hard, fits):
    resource = pytest.importorskip("resource")
    held = [128, hard]
    monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(held))
    monkeypatch.setattr(resource, "setrlimit", lambda _, new: held.__setitem__(0, new[0]))
    connections, backlog = limits.fit_descriptors(4096)
    assert connections == fits
    assert connections + backlog < held[0] <= hard


@in_fake_time
async def test_nobody_can_flood_the_log_or_put_controls_in_it(caplog):
    caplog.set_level(logging.INFO)
    async with serving() as server:
        raw = await Raw.open(server.address, "<b>\u202eI <3 u")
        await raw.until(Update)
        for _ in range(100):
            raw = await Raw.open(server.address, "\x1b[2J")
            await raw.until(Bye)
        await asyncio.sleep(62)
    assert "<b>I <3 u sits down at Main" in caplog.messages
    assert caplog.messages[-1] == "Turned away 90 more in a minute."
    assert len(caplog.messages) < 15
    assert all(message.isprintable() for message in caplog.messages)


@pytest.mark.slow
def test_a_fast_program_is_not_thrown_out_for_passes_that_come_too_late(serve, tmp_path):
    address = serve("--bots", 1, "--bot-delay", 0).address
    played = run(*CLIENT, address, "--autoplay", "--rounds", 450, "--data", tmp_path)
    assert (played.returncode, played.stderr) == (0, "")
