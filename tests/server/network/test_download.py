import asyncio
import hashlib
import io
import os
import shutil
import socket
import sys
import tracemalloc
import urllib.request
import zipfile
from pathlib import Path

import pytest
import wcwidth

from maumau_protocol import Address
from maumau_protocol.link.tls import client_context
from maumau_protocol.replies import Bye
from maumau_server.network import download, zipapp
from maumau_server.network.zipapp import build_zipapp
from tests.support.network import Raw, in_fake_time, now, serving
from tests.support.programs import run
from tests.support.source import ROOT


async def fetch(server, request, ssl=None):
    raw = await Raw.open(server.address, ssl=ssl)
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
    assert f"curl -fO http://{server.address}/maumau.pyz" in page
    assert f"python3 maumau.pyz {server.address}" in page
    assert f"py -3 maumau.pyz {server.address}" in page
    assert f"python maumau.pyz {server.address}" in page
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


@pytest.mark.parametrize(
    ("headers", "first"),
    [
        (b"User-Agent: Mozilla/5.0 (Windows NT 10.0)", "Press the Windows key"),
        (b"User-Agent: (iPhone; CPU iPhone OS 17_0 like Mac OS X)", "needs a computer"),
        (b"User-Agent: (Linux; Android 14) Mobile", "<pre>http://127.0.0.1:"),
        (b"user-agent: Mozilla/5.0 (Macintosh; Intel)", "Press ⌘ Space"),
        (b"User-Agent: (X11; Linux)\r\nAccept-Language: de-AT,de;q=0.9,en;q=0.8", "Öffne ein"),
        (b"User-Agent: (X11; Linux)\r\nAccept-Language: fr, en-GB;q=0.9, de;q=0.8", "Open a"),
    ],
)
@in_fake_time
async def test_the_page_starts_with_the_guests_system_in_their_language(headers, first):
    async with serving() as server:
        _, page = await fetch(
            server, b"GET / HTTP/1.1\r\nAccept: text/html\r\n%s\r\n\r\n" % headers
        )
    assert first in page.partition("<details>")[0]
    assert page.count("<section ") == 4
    assert server.certificate.fingerprint in page


@in_fake_time
async def test_the_page_is_there_over_https_too():
    async with serving() as server:
        assert (await fetch(server, b"GET / HTTP/1.1\r\n\r\n", client_context()))[0] == 200


@in_fake_time
async def test_downloads_that_are_not_read_share_one_copy(monkeypatch):
    content = bytes(range(256)) * 2**15  # More than the system's own buffers take.
    async with serving() as server:
        built = asyncio.get_running_loop().create_future()
        built.set_result(content)
        monkeypatch.setattr(server.handout, "zipapp", lambda: built)
        tracemalloc.start()
        idle = [socket.create_connection(server.address) for _ in range(5)]
        for guest in idle:
            guest.sendall(b"GET /maumau.pyz HTTP/1.1\r\n\r\n")
        await asyncio.sleep(1)
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert held < len(content) / 8
        reader, writer = await asyncio.open_connection(sock=idle.pop())
        assert (await reader.read()).endswith(b"\r\n\r\n" + content)
        for guest in (writer, *idle):
            guest.close()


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
        assert now() < 12


@pytest.mark.slow
def test_the_zipapp_plays_on_bare_python(serve, tmp_path):
    server = serve("--bots", 1, "--bot-delay", 0)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{server.address}/maumau.pyz") as response:
        packed = response.read()
    assert server.expect(r"SHA-256 of maumau.pyz: (\w+)")[1] == hashlib.sha256(packed).hexdigest()
    assert packed == build_zipapp()
    names = zipfile.ZipFile(io.BytesIO(packed)).namelist()
    for library in ("msgpack", "prompt_toolkit", "wcwidth"):
        ours = [name.upper() for name in names if name.startswith(f"{library}-")]
        assert any("LICENSE" in name or "COPYING" in name for name in ours), library
    assert not [name for name in names if name.endswith((".so", ".pyd", "RECORD"))]
    assert "maumau_client/cli.pyc" in names
    assert os.fsencode(ROOT) not in zipfile.ZipFile(io.BytesIO(packed)).read(
        "maumau_client/cli.pyc"
    )

    (tmp_path / "maumau.pyz").write_bytes(packed)
    bare = [sys.executable, "-I", "-S", tmp_path / "maumau.pyz", "--data", tmp_path]
    played = run(*bare, server.address, "--autoplay", "--rounds", 1)
    assert (played.returncode, played.stderr) == (0, "")
    assert "wins" in played.stdout
    assert "Your hand" in run(*bare, "--solo", "--plain", input="hand\n").stdout


def test_the_zipapp_holds_every_file_of_ours():
    packed = set(zipfile.ZipFile(io.BytesIO(build_zipapp())).namelist())
    ours = [path for path in ROOT.glob("*/maumau_*/**/*.*") if "__pycache__" not in path.parts]
    names = {"/".join(path.relative_to(ROOT).parts[1:]) for path in ours}
    assert names - packed == set()
    assert "maumau_client/locales/de.toml" in names


@pytest.mark.parametrize("licensed", [True, False])
@in_fake_time
async def test_a_library_that_was_installed_without_a_record(tmp_path, monkeypatch, licensed):
    site = Path(wcwidth.__file__).parent.parent
    for folder in site.glob("wcwidth*"):
        missing = shutil.ignore_patterns("RECORD", "__pycache__", *[] if licensed else ["LICENSE*"])
        shutil.copytree(folder, tmp_path / folder.name, ignore=missing)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "wcwidth")
    if licensed:
        names = [Path(name).name for name, _ in zipapp._files_of("wcwidth")]
        assert {"METADATA", "LICENSE"} <= set(names)
        return
    async with serving() as server:
        await asyncio.wait([server.handout.zipapp()])
        status, text = await fetch(server, b"GET /maumau.pyz HTTP/1.1\r\n\r\n")
    assert (status, "wcwidth is installed without its licence" in text) == (404, True)


@pytest.mark.posix("python3.N commands")
@pytest.mark.parametrize("has_newer", [True, False])
def test_an_old_python_looks_for_a_newer_one(tmp_path, has_newer):
    if has_newer:
        (tmp_path / "python3.12").write_text('#!/bin/sh\necho newer "$2"')
        (tmp_path / "python3.12").chmod(0o700)
    as_old = f"import os, shutil, sys; sys.version_info = (3, 10)\n{zipapp._MAIN}"
    done = run(sys.executable, "-c", as_old, "kitchen", PATH=str(tmp_path))
    assert done.stdout == ("newer kitchen\n" if has_newer else "")
    assert ("apt install python3.11" in done.stderr) != has_newer


@pytest.mark.parametrize("has_password", [True, False])
def test_the_page_says_whether_there_is_a_password(has_password):
    page = download._Page(Address("192.0.2.7"), "3F9A", has_password, {})
    assert ("password" in page.html()) == ("password" in page.text()) == has_password
