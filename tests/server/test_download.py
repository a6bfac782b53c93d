import io
import sys
import urllib.request
import zipfile

import pytest

from maumau_protocol.replies import Bye
from tests.support.network import Raw, in_fake_time, now, serving
from tests.support.programs import run


async def fetch(server, request):
    raw = await Raw.open(server.address)
    raw.writer.write(request)
    head, _, body = (await raw.reader.read()).decode().partition("\r\n\r\n")
    return int(head.split()[1]), body


@pytest.mark.parametrize("accept", [b"*/*", b"text/html"])
@in_fake_time
async def test_the_page_has_the_commands_for_each_system(accept):
    async with serving() as server:
        request = b"GET / HTTP/1.1\r\nHost: evil.example\r\nAccept: %s\r\n\r\n" % accept
        status, page = await fetch(server, request)
    assert status == 200
    assert f"curl -O http://{server.address}/maumau.pyz" in page
    assert f"python3 maumau.pyz {server.address}" in page
    assert f"py maumau.pyz {server.address}" in page
    assert "evil" not in page
    assert ("<a href" in page) == (accept == b"text/html")


@pytest.mark.parametrize(
    ("start", "status"),
    [
        (b"GET /../server.db", 404),
        (b"GET /maumau.pyz/", 404),
        (b"GET", 404),
        (b"POST /", 501),
        (b"GET /" + b"x" * 9000, 431),
    ],
    ids=range(5),
)
@in_fake_time
async def test_nothing_else_is_served(start, status):
    async with serving() as server:
        assert (await fetch(server, start + b" HTTP/1.1\r\n\r\n"))[0] == status


@in_fake_time
async def test_it_can_be_turned_off():
    async with serving(download=False) as server:
        assert (await fetch(server, b"GET /maumau.pyz HTTP/1.1\r\n\r\n"))[0] == 404


@in_fake_time
async def test_the_limits_on_connections_apply():
    async with serving(max_per_address=1) as server:
        slow = await Raw.open(server.address)
        slow.writer.write(b"GET / HT")
        assert (await (await Raw.open(server.address)).until(Bye)).code == "too_many_connections"
        assert await slow.reader.read() == b""
        assert now() < 10


def test_the_zipapp_plays_on_bare_python(serve, tmp_path):
    server = serve("--bots", 1, "--bot-delay", 0)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{server.address}/maumau.pyz") as response:
        packed = response.read()
    names = zipfile.ZipFile(io.BytesIO(packed)).namelist()
    for library in ("msgpack", "prompt_toolkit", "wcwidth"):
        ours = [name.upper() for name in names if name.startswith(f"{library}-")]
        assert any("LICENSE" in name or "COPYING" in name for name in ours), library
    assert not [name for name in names if name.endswith((".so", ".pyd", ".pyc", "RECORD"))]

    (tmp_path / "maumau.pyz").write_bytes(packed)
    bare = [sys.executable, "-I", "-S", tmp_path / "maumau.pyz", "--data", tmp_path]
    played = run(*bare, server.address, "--autoplay", "--rounds", 1)
    assert (played.returncode, played.stderr) == (0, "")
    assert "wins" in played.stdout
    assert "Your hand" in run(*bare, "--solo", "--plain", input="hand\n").stdout
