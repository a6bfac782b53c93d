"""TLS on the game's port, as other programs meet it."""

import asyncio
import logging
import shutil
import ssl
import sys

import pytest

from maumau_protocol import Link, requests
from maumau_protocol.framing import frame
from maumau_protocol.link.tls import Tls, client_context
from maumau_protocol.replies import Bye, ServerInfo, Update, Welcome
from maumau_server.network import limits
from maumau_server.network.certificate import KEY_FILE, Certificate
from tests.bench.fuzz import fuzz_tls
from tests.support.network import Raw, in_fake_time, now, serving
from tests.support.programs import run


def test_the_key_is_made_once_and_kept_private(tmp_path):
    assert Certificate.kept_in(tmp_path).key == Certificate.kept_in(tmp_path).key
    assert Certificate.kept_in(None).key != Certificate.kept_in(None).key
    if sys.platform != "win32":
        assert (tmp_path / KEY_FILE).stat().st_mode & 0o077 == 0


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_openssl_accepts_the_signature_and_shows_the_same_fingerprint(tmp_path):
    made, path = Certificate.kept_in(tmp_path), tmp_path / KEY_FILE
    assert run("openssl", "verify", "-check_ss_sig", "-CAfile", path, path).returncode == 0
    shown = run("openssl", "x509", "-in", path, "-noout", "-fingerprint", "-sha256").stdout
    assert f"={made.fingerprint.replace(' ', '')}" in shown.replace(":", "")


@pytest.mark.parametrize("content", [b"", b"no key", b"\xff"])
def test_a_spoiled_key_is_named_and_left_alone(command, tmp_path, content):
    (tmp_path / KEY_FILE).write_bytes(content)
    code, _, complaint = command("--bind", "127.0.0.1", "--port", 0, "--data", tmp_path)
    assert (code, (tmp_path / KEY_FILE).read_bytes()) == (1, content)
    assert f"{KEY_FILE} does not hold a key" in complaint


@in_fake_time
async def test_any_tls_client_plays_beside_one_in_the_clear():
    async with serving() as server:
        ann = await Raw.open(server.address, "Ann", ssl=client_context())
        assert ann.writer.get_extra_info("ssl_object").version() == "TLSv1.3"
        await (await Raw.open(server.address, "Bo")).until(Update)
        await ann.until(Update, lambda _: len(ann.model.table.seats) == 2)
        assert [person.connection.encrypted for person in server.room.people] == [True, False]


@in_fake_time
async def test_older_tls_is_refused_without_a_log_line(caplog):
    caplog.set_level(logging.INFO)
    old = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    old.check_hostname, old.verify_mode = False, ssl.CERT_NONE
    old.maximum_version = ssl.TLSVersion.TLSv1_2
    async with serving() as server:
        with pytest.raises(ssl.SSLError, match="PROTOCOL_VERSION"):
            await Raw.open(server.address, ssl=old)
    assert not caplog.messages


@in_fake_time
async def test_a_browser_that_distrusts_the_certificate_leaves_no_log_line(caplog):
    caplog.set_level(logging.INFO)
    async with serving() as server:
        with pytest.raises(ssl.SSLCertVerificationError):
            await Raw.open(server.address, ssl=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        await asyncio.sleep(20)
    assert not caplog.messages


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


def test_records_without_content_do_not_go_on_for_ever(monkeypatch):
    monkeypatch.setattr("maumau_protocol.link.tls._MOST_WITHOUT_CONTENT", 2000)
    client, server = Tls(client_context()), Tls(Certificate.kept_in(None).context)
    for receiver, sender in ((server, client), (client, server), (server, client)):
        receiver.decrypt(sender.outgoing())
    for _ in range(200):
        assert server.decrypt(client.encrypt(frame(requests.Ping()))) == frame(requests.Ping())
    with pytest.raises(ssl.SSLError):
        server.decrypt(client.encrypt(bytes(3000))[:-1])


def test_spoiled_tls_costs_only_its_own_connection():
    counts = fuzz_tls(connections=150, seed=1)
    assert counts["ended"] > 50
    assert counts["welcomed"] > 10
