"""The real link and the real server, with a proxy between them."""

import asyncio
import errno
import random
import socket
from contextlib import asynccontextmanager
from itertools import pairwise

import pytest

from maumau_client.state.model import Model
from maumau_protocol import Address, Link, LinkError, Offline, events, replies, requests
from maumau_protocol.framing import frame
from maumau_server.store.store import Store
from tests.support.network import Proxy, Raw, in_fake_time, now, serving
from tests.support.party import SIT, some_move


class Player:
    def __init__(self, link):
        self.link, self.model = link, Model()

    async def until(self, kind, wanted=lambda: True):
        async for message in self.link:
            self.model.apply(message, now())
            if isinstance(message, kind) and wanted():
                return message
        raise AssertionError("a link never just ends")


@asynccontextmanager
async def at_my_turn(rng=None):
    async with (
        serving(bots=("casual",)) as server,
        Proxy(server.address, rng) as proxy,
        Link(proxy.address, "Ann", join=SIT) as link,
    ):
        ann = Player(link)
        await ann.until(replies.Update)
        link.send(requests.Start())
        await ann.until(replies.Update, lambda: ann.model.legal)
        yield server.room.tables.named("Main"), proxy, ann


@in_fake_time
async def test_both_sides_notice_silence_within_six_seconds_and_are_back_within_two():
    async with at_my_turn() as (table, proxy, ann):
        hand, stalled_at = ann.model.hand, now()
        proxy.stall()
        await ann.until(Offline)
        await asyncio.sleep(stalled_at + 6 - now())
        assert now() - stalled_at < 6.01
        assert table.seating.seats[1].offline
        await asyncio.sleep(50)
        assert max(b - a for a, b in pairwise(proxy.connected_at[1:])) <= 1

        proxy.restore()
        restored_at = now()
        await ann.until(replies.Update)
        assert now() - restored_at < 2
        assert ann.model.hand.cards == hand.cards
        assert ann.model.log[-2].what == events.Presence("Ann", "dropped")


@in_fake_time
async def test_a_request_may_follow_any_welcome():
    async with (
        serving() as server,
        Proxy(server.address) as proxy,
        Link(proxy.address, "Ann") as link,
    ):
        for _ in range(2):
            await Player(link).until(replies.Welcome)
            assert link.send(requests.AskScores())
            await Player(link).until(replies.Scores)
            proxy.cut()


@pytest.mark.parametrize("moved", [True, False])
@in_fake_time
async def test_its_own_server_comes_before_another_at_the_old_address(moved, monkeypatch):
    async with serving() as own, serving() as stranger, Proxy(own.address) as proxy:

        async def look_for(identity):
            await asyncio.sleep(0.3)
            return [own.address] if moved and identity == own.info().id else []

        monkeypatch.setattr("maumau_protocol.link.redial.look_for", look_for)
        monkeypatch.setattr("maumau_protocol.link.redial.is_loopback", lambda ip: False)
        async with Link(proxy.address, "Ann") as link:
            await Player(link).until(replies.Lobby)
            proxy.target = stranger.address
            proxy.cut()
            await Player(link).until(replies.Welcome)
            assert (own.room.people.has("Ann"), stranger.room.people.has("Ann")) == (
                moved,
                not moved,
            )


@in_fake_time
async def test_a_quiet_link_stays_up():
    async with at_my_turn() as (_, proxy, _ann):
        await asyncio.sleep(30)
        assert len(proxy.connected_at) == 1


@pytest.mark.parametrize("lost", ["up", "down"])
@in_fake_time
async def test_a_move_in_flight_counts_once(lost):
    async with at_my_turn() as (table, proxy, ann):
        round, proxy.lose = table.running.round, lost
        before = sum(action.seat == 1 for action in round.actions)
        ann.link.send(some_move(ann.model))
        await asyncio.sleep(0.5)
        proxy.cut()
        await ann.until(replies.Welcome)
        await asyncio.sleep(1)
        assert sum(action.seat == 1 for action in round.actions) == before + 1
        ann.link.send(requests.AskScores())
        assert isinstance(await ann.until(replies.Refused | replies.Scores), replies.Scores)


@in_fake_time
async def test_a_round_through_cuts_and_split_frames_leaves_a_whole_log():
    rng = random.Random(3)
    async with at_my_turn(rng) as (table, proxy, ann):
        round = table.running.round
        while ann.model.round:
            ann.link.send(move := some_move(ann.model, rng))
            if rng.random() < 0.6:
                await asyncio.sleep(0)
                proxy.cut()
            model = ann.model
            await ann.until(
                replies.Update,
                lambda m=model, d=move.decision: not m.round or (m.legal and m.round.decision != d),
            )
        seen = [e.what for e in ann.model.log if isinstance(e.what, events.GameEvent)]
        told = [event for event in round.history if not isinstance(event, events.Passed)]
        assert [event for event in seen if not isinstance(event, events.Passed)] == told
        assert len(proxy.connected_at) > 2


@in_fake_time
async def test_the_link_finds_a_restarted_server(tmp_path):
    async with serving(Store(tmp_path), bots=("casual",), bot_delay=100) as server:
        link = await Link(server.address, "Ann", join=SIT).__aenter__()
        ann = Player(link)
        await ann.until(replies.Update)
        link.send(requests.Start())
        await ann.until(replies.Update, lambda: ann.model.hand)
        cards = ann.model.hand.cards
    await ann.until(Offline)
    assert not link.send(requests.Say("lost"))
    async with serving(Store(tmp_path), server.address.port, ("casual",), bot_delay=100):
        await ann.until(replies.Update)
        assert ann.model.hand.cards == cards
        await link.__aexit__()


@in_fake_time
async def test_the_newest_link_takes_the_seat_and_the_old_one_stops():
    async with serving() as server, Proxy(server.address) as proxy:
        same = {"name": "Ann", "join": SIT, "token": lambda server: "a" * 32}
        async with Link(proxy.address, **same) as old, Link(server.address, **same):
            with pytest.raises(LinkError) as caught:
                await Player(old).until(Offline)
            await asyncio.sleep(10)
            assert caught.value.code == "taken_over"
            assert len(proxy.connected_at) == 1
            assert [seat.present for seat in server.room.tables.named("Main").seating.seats] == [
                True
            ]


@in_fake_time
async def test_being_removed_leads_to_the_lobby():
    async with serving() as server:
        host = await Raw.open(server.address, "Host")
        await host.until(replies.Update)
        async with Link(server.address, "Bo", join=SIT) as link:
            host.send(requests.Remove("Bo"))
            assert (await Player(link).until(replies.Notice)).code == "removed"
            await Player(link).until(replies.Lobby)


@pytest.mark.parametrize(
    ("password", "code"), [(None, "password_needed"), ("no", "wrong_password")]
)
@in_fake_time
async def test_passwords(password, code):
    async with serving(password="pizza") as server:
        with pytest.raises(LinkError) as caught:
            await Link(server.address, "Ann", password=password).__aenter__()
        assert (caught.value.code, caught.value.fatal) == (code, True)
        async with Link(server.address, "Ann", password="pizza") as link:
            assert (await anext(link)).name == "Ann"


@in_fake_time
async def test_patience_runs_out():
    async with serving() as server:
        link = await Link(server.address, "Ann", patience=5).__aenter__()
    with pytest.raises(LinkError, match="gave_up"):
        await Player(link).until(replies.Scores)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (b"SSH-2.0-OpenSSH\r\n", "not_maumau"),
        (b"\0\0\0\1\xc1", "not_maumau"),
        (frame(replies.Notice("hi")), "not_maumau"),
        (b"", "no_answer"),
        (frame(replies.Bye("too_large", "Talk to me in the clear.")), "not_encrypted"),
        (frame(replies.Bye("server_full", "Later.", retry=True)), "server_full"),
    ],
)
@in_fake_time
async def test_something_else_on_the_port(answer, code):
    writers = []

    def impostor(reader, writer):
        writers.append(writer)
        writer.write(answer)

    listening = await asyncio.start_server(impostor, "127.0.0.1", 0)
    with pytest.raises(LinkError) as caught:
        await Link(Address(*listening.sockets[0].getsockname()), "Ann").__aenter__()
    assert (caught.value.code, len(writers)) == (code, 1)
    listening.close()
    writers[0].close()


@pytest.mark.parametrize(
    ("second", "outcome"),
    [(None, "Ann"), (errno.ECONNREFUSED, "refused"), (errno.EHOSTUNREACH, "unreachable")],
)
@in_fake_time
async def test_a_slowly_found_name_whose_first_address_is_of_no_use(monkeypatch, second, outcome):
    loop, connect = asyncio.get_running_loop(), asyncio.get_running_loop().sock_connect

    async def look_up(host, port, **_):
        await asyncio.sleep(5)
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (ip, port)) for ip in (bad, good)]

    async def sock_connect(sock, address):
        if second:
            raise OSError(second if address[0] == good else errno.ENETUNREACH, str(address))
        await (connect(sock, address) if address[0] == good else asyncio.Event().wait())

    bad, good = "127.0.0.2", "127.0.0.1"
    async with serving() as server:
        monkeypatch.setattr(loop, "getaddrinfo", look_up)
        monkeypatch.setattr(loop, "sock_connect", sock_connect)
        try:
            async with Link(f"kitchen.local:{server.address.port}", "Ann") as link:
                assert (await anext(link)).name == outcome
        except LinkError as error:
            assert error.code == outcome


@in_fake_time
async def test_after_a_goodbye_the_link_does_not_try_again():
    async with (
        serving() as server,
        Proxy(server.address) as proxy,
        Link(proxy.address, "Ann") as link,
    ):
        server.stop(replies.Bye("ended", "The party is over."))
        assert (await Player(link).until(Offline)).code == "ended"
        await asyncio.sleep(30)
        assert len(proxy.connected_at) == 1
