"""A link encrypts, and gives its secrets only to the server that it expects."""

import asyncio
import os
import re
import shutil
from contextlib import asynccontextmanager, closing

import pytest

from maumau_protocol import KnownServers, Link, LinkError, Offline, replies, requests
from maumau_protocol.link.channel import Channel
from maumau_protocol.link.proof import Proofs, proofs
from maumau_protocol.link.tls import client_context
from maumau_server.network.admission import Greeting
from maumau_server.network.connection import Connection
from maumau_server.store.store import Store
from tests.support.network import Proxy, Raw, certificate, in_fake_time, next_of, serving
from tests.support.source import ROOT, doc

SECRETS = {"password": "open sesame", "token": lambda server: "tokentokentokentoken"}


@pytest.fixture
def hellos(monkeypatch):
    """Every hello that any server gets."""
    heard, receive = [], Greeting.receive

    def listen(self, plain):
        heard.extend([plain] if plain["type"] == "hello" else [])
        receive(self, plain)

    monkeypatch.setattr(Greeting, "receive", listen)
    return heard


def answering(answer):
    async def confirm(doubt):
        confirm.doubts.append(doubt)
        await asyncio.sleep(30)  # Longer than a server waits for a hello.
        return answer

    confirm.doubts = []
    return confirm


@asynccontextmanager
async def twins(tmp_path, **second):
    """Two servers that claim the same id, and a proxy that leads to the first."""
    Store(tmp_path / "one").close()
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    async with (
        serving(Store(tmp_path / "one"), password="open sesame") as one,
        serving(Store(tmp_path / "two"), password="open sesame", **second) as two,
        Proxy(one.address) as proxy,
    ):
        yield one, two, proxy


@in_fake_time
async def test_nothing_can_be_read_on_the_way():
    async with (
        serving(password="open sesame") as server,
        Proxy(server.address) as proxy,
        Link(proxy.address, "Annabel", **SECRETS) as link,
    ):
        link.send(requests.Say("my hand is awful"))
        await next_of(link, replies.Said)
        assert link.fingerprint == server.certificate.fingerprint
    assert len(proxy.passed) > 1000
    for secret in (b"sesame", b"token", b"Annabel", b"awful"):
        assert secret not in proxy.passed


@in_fake_time
async def test_a_full_server_is_not_taken_for_one_without_tls():
    async with serving(max_connections=1) as server, Link(server.address, "Ann"):
        with pytest.raises(LinkError) as caught:
            await Link(server.address, "Bo").__aenter__()
        assert (caught.value.code, caught.value.fatal) == ("server_full", False)


@pytest.mark.parametrize("answer", [None, False, True])
@in_fake_time
async def test_the_next_client_checks_the_key_first(tmp_path, hellos, answer):
    confirm = None if answer is None else answering(answer)

    async def visit():
        known = KnownServers(tmp_path / "client")
        async with Link(proxy.address, "Ann", known=known, confirm=confirm, **SECRETS):
            pass

    async with twins(tmp_path, key="another") as (one, two, proxy):
        await visit()
        proxy.target = two.address
        if answer:
            await visit()
            await visit()  # It is asked only once.
        else:
            with pytest.raises(LinkError, match="key_changed") as caught:
                await visit()
            assert caught.value.fatal
    assert len(hellos) == (3 if answer else 1)
    if confirm:
        (doubt,) = confirm.doubts
        assert (doubt.code, doubt.expected) == ("key_changed", one.certificate.fingerprint)
        assert doubt.fingerprint == two.certificate.fingerprint


@in_fake_time
async def test_a_link_checks_the_key_when_it_reconnects(tmp_path, hellos):
    async with (
        twins(tmp_path, key="another") as (_, two, proxy),
        Link(proxy.address, "Ann", **SECRETS) as link,
    ):
        proxy.target = two.address
        proxy.cut()
        with pytest.raises(LinkError, match="key_changed"):
            await next_of(link, replies.Scores)
    assert len(hellos) == 1


@pytest.mark.parametrize(
    ("locked", "answer", "joins"),
    [
        (False, None, False),
        (False, True, True),
        (True, None, False),
        (False, False, False),
        (True, True, True),
    ],
)
@in_fake_time
async def test_another_server_at_the_old_address(hellos, locked, answer, joins):
    confirm = None if answer is None else answering(answer)
    async with (
        serving(password="open sesame") as own,
        serving(key="another", password="open sesame" if locked else None) as stranger,
        Proxy(own.address) as proxy,
        Link(proxy.address, "Ann", confirm=confirm, **SECRETS) as link,
    ):
        proxy.target = stranger.address
        proxy.cut()
        await next_of(link, Offline)
        if joins:
            await next_of(link, replies.Welcome)
            assert hellos[1]["token"] != hellos[0]["token"]
            assert "password" not in hellos[1]
            assert link.fingerprint == certificate("another").fingerprint
        else:
            with pytest.raises(LinkError, match="other_server"):
                await next_of(link, replies.Welcome)
            assert len(hellos) == 1


@in_fake_time
async def test_a_link_never_goes_back_to_an_earlier_generation(tmp_path, hellos):
    def link():
        return Link(proxy.address, "Ann", known=KnownServers(tmp_path / "client"), **SECRETS)

    async with twins(tmp_path) as (one, two, proxy):
        one.admission.generation = 1
        async with link():
            proxy.target = two.address
            proxy.cut()
            await asyncio.sleep(20)
        with pytest.raises(LinkError, match="older_copy"):
            await link().__aenter__()
        assert len(hellos) == 1

        for path in (tmp_path / "client" / "servers").iterdir():
            os.utime(path, (0, 0))
        async with link():
            assert two.room.people.has("Ann")


@pytest.mark.parametrize("spoiled", [b"", b"[]", b'{"id": 5}', b"\xff\xfe"])
@in_fake_time
async def test_a_spoiled_memory_counts_as_a_first_contact(tmp_path, spoiled):
    async with serving(password="open sesame") as server:
        for _ in range(2):
            async with Link(server.address, "Ann", known=KnownServers(tmp_path), **SECRETS):
                files = list((tmp_path / "servers").iterdir())
            assert len(files) == 1
            for path in files:
                assert server.certificate.key in path.read_text()
                path.write_bytes(spoiled)


@in_fake_time
async def test_the_worked_example_on_the_protocol_page():
    lines = re.search(r"```text\n(password.*?)```", doc("protocol"), re.S)[1].splitlines()
    example = dict(line.split(None, 1) for line in lines)
    for typed in (example["password"], " Ka\u0308se  im Keller\u200b"):
        assert await proofs(typed, example["key"]) == (example["prove"], example["proven"])


@in_fake_time
async def test_an_impostor_learns_nothing_that_lets_it_in(tmp_path, hellos):
    def link(address):
        return Link(address, "Ann", known=KnownServers(tmp_path / "client"), **SECRETS)

    async with twins(tmp_path, key="another") as (real, impostor, _):
        heard = (await proofs("open sesame", impostor.certificate.key)).client
        impostor.admission.proofs = Proofs(heard, heard)  # It takes any proof, and echoes it.
        with pytest.raises(LinkError, match="not_proven") as caught:
            await link(impostor.address).__aenter__()
        assert (caught.value.fatal, hellos) == (True, [])
        with closing(await Channel.open(real.address)) as channel:
            channel.send(requests.Prove(heard))
            with pytest.raises(LinkError, match="password is wrong"):
                await channel.answer()
        async with link(real.address):  # The impostor's key has not been remembered.
            assert real.room.people.has("Ann")


@pytest.mark.parametrize("answer", [None, False, True])
@in_fake_time
async def test_a_new_server_cannot_get_round_the_proof_by_asking_for_none(hellos, answer):
    confirm = None if answer is None else answering(answer)
    async with serving() as server:
        try:
            async with Link(server.address, "Ann", confirm=confirm, **SECRETS):
                assert answer
        except LinkError as error:
            assert (error.code, bool(answer), hellos) == ("no_password", False, [])


@in_fake_time
async def test_a_server_that_asks_for_the_password_only_later_does_not_get_it(hellos):
    async with (
        serving() as server,
        Proxy(server.address) as proxy,
        Link(proxy.address, "Ann", confirm=answering(True), **SECRETS) as link,
    ):
        server.admission.access = type(server.admission.access)(password="a guess")
        proxy.cut()
        with pytest.raises(LinkError, match="password is wrong"):
            await next_of(link, replies.Scores)
    assert len(hellos) == 1 and "sesame" not in str(hellos)


@pytest.mark.parametrize(
    ("local", "tls", "code"),
    [(True, False, None), (False, False, "encrypted_only"), (False, True, "proof_needed")],
)
@in_fake_time
async def test_only_this_computer_may_send_the_password_itself(monkeypatch, local, tls, code):
    monkeypatch.setattr(Connection, "local", local)
    async with serving(password="pizza") as server:
        ssl = client_context() if tls else None
        raw = await Raw.open(server.address, "Bot", ssl=ssl, password="pizza")
        answer = await raw.until(replies.Welcome | replies.Bye)
    assert getattr(answer, "code", None) == code
    assert not code or "get the newest client" in answer.text


@pytest.mark.parametrize(
    ("told", "objection"),
    [
        ({"key": "b", "generation": 3}, None),
        ({"key": "b", "generation": 4}, "older_copy"),
        ({}, "key_changed"),
    ],
)
def test_the_standbys_key_is_trusted_as_the_host_last_said(tmp_path, told, objection):
    known = KnownServers(tmp_path)
    known.remember("party", "a", 3)
    known.remember_standby("party", replies.Standby(key="b"))
    known.remember_standby("party", replies.Standby(**told))
    standby = replies.ServerInfo(1, "party", "", 1, generation=3)
    assert KnownServers(tmp_path).objection(standby, "b") == objection


def test_the_servers_that_a_released_client_knew_are_still_known():
    known = KnownServers(ROOT / "tests/stored/1.1/client")
    assert known.key_of("44cc2f45cb57888e").startswith("e856d78f97c2e6ee")
