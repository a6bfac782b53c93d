import asyncio
import logging
import ssl

import pytest

from maumau_protocol import requests
from maumau_protocol.framing import frame
from maumau_protocol.link.tls import Tls, client_context
from maumau_protocol.replies import Update
from maumau_server.network.certificate import Certificate
from tests.bench.fuzz import fuzz_tls
from tests.support.network import Raw, in_fake_time, serving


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
