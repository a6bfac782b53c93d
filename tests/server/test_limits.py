"""Bad input and load, over real sockets: each costs one connection and nothing else."""

import asyncio
import logging
import socket
from contextlib import asynccontextmanager

import msgpack
import pytest

from maumau_protocol import replies, requests
from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye, Refused, Update, Welcome
from maumau_server.network import limits
from tests.support.network import Raw, in_fake_time, now, serving
from tests.support.party import some_move


def framed(body):
    body = body if isinstance(body, bytes) else msgpack.packb(body)
    return len(body).to_bytes(4, "big") + body


@asynccontextmanager
async def beside_a_game(**access):
    """Afterwards, the game must still go on."""
    async with serving(bots=("casual",), **access) as server:
        ann = await Raw.open(server.address, "Ann", password=access.get("password"))
        await ann.until(Update)
        ann.send(requests.Start())
        await ann.until(Update, lambda _: ann.model.legal)
        listening = asyncio.create_task(ann.until(Bye))
        yield server
        assert not listening.done()
        listening.cancel()
        await asyncio.wait([listening])
        decision = ann.model.round.decision
        ann.send(some_move(ann.model))
        await ann.until(Update, lambda update: update.round.decision > decision)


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
async def test_pings_without_end_are_a_flood_too():
    async with serving() as server:
        raw = await Raw.open(server.address, "Bo")
        raw.send(*[requests.Ping()] * 1000)
        assert (await raw.until(Bye)).code == "too_fast"


@in_fake_time
async def test_a_request_from_a_later_release_is_refused_and_the_link_stays():
    async with serving() as server:
        raw = await Raw.open(server.address, "Bo")
        raw.writer.write(framed({"type": "teleport"}) + frame(requests.Ping()))
        assert (await raw.until(Refused)).code == "unknown_request"
        await raw.until(requests.Pong)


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


@in_fake_time
async def test_a_move_is_committed_before_anyone_is_told(monkeypatch):
    async with serving(bots=("casual",)) as server:
        raw = await Raw.open(server.address, "Ann")
        raw.send(requests.Start())
        await raw.until(Update, lambda _: raw.model.legal)
        line, saved = server.room.people.named("ann").connection, []
        count = lambda: len(server.room.history.load().tables[0].journal)  # noqa: E731
        before = count()
        monkeypatch.setattr(type(line), "write", lambda self, data: saved.append(count()))
        raw.send(some_move(raw.model))
        await asyncio.sleep(0.1)
        assert saved[0] == before + 1


@in_fake_time
async def test_stopping_tells_everyone_to_come_back():
    async with serving() as server:
        raw = await Raw.open(server.address, "Ann")
        await raw.until(Update)
    assert await raw.until(Bye) == Bye("shutdown", "The server is stopping.", retry=True)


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
