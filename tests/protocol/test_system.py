import asyncio
import errno
import os
import socket
import stat
import sys

import pytest

from maumau_protocol import Link
from maumau_protocol.link import discovery
from maumau_protocol.system import command_line, computer
from maumau_protocol.system.files import write_private
from maumau_protocol.system.tasks import start_task
from tests.support.network import in_fake_time, serving


@pytest.mark.parametrize(("platform", "closed"), [("win32", True), ("linux", False)])
def test_windows_reports_a_closed_pipe_as_an_invalid_argument(monkeypatch, platform, closed):
    monkeypatch.setattr(sys, "platform", platform)
    assert command_line._is_closed_pipe(OSError(errno.EINVAL, "Invalid argument")) == closed
    assert not command_line._is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a?.toml"))


@pytest.mark.parametrize(("error", "logged"), [(ConnectionResetError, False), (KeyError, True)])
def test_a_reset_in_a_callback_is_not_logged(caplog, error, logged):
    def fail():
        raise error

    async def main():
        asyncio.get_running_loop().call_soon(fail)
        await asyncio.sleep(0)

    command_line.run_loop(main())
    assert bool(caplog.records) == logged


@in_fake_time
async def test_both_ends_send_at_once(monkeypatch):
    # As on Windows and macOS, where asyncio does not recognise the sockets as TCP.
    monkeypatch.setattr(asyncio.base_events, "_set_nodelay", lambda sock: None)
    async with serving() as server, Link(server.address, "Ann") as link:
        for end in (link._channel, next(iter(server.room.people)).connection):
            tcp = end._transport.get_extra_info("socket")
            assert tcp.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_the_default_route_comes_first_and_needs_no_listed_adapter(monkeypatch):
    monkeypatch.setattr(computer, "address_towards", lambda ip: "192.0.2.1")
    monkeypatch.setattr(computer, "_interface_addresses", lambda: ["198.51.100.1", "192.0.2.1"])
    assert computer.lan_addresses() == ["192.0.2.1", "198.51.100.1"]
    monkeypatch.setattr(computer, "_interface_addresses", list)
    assert discovery.lan_addresses() == ["192.0.2.1"]


def test_a_task_that_dies_is_reported_although_someone_still_holds_it():
    async def main():
        reported = asyncio.Queue()
        asyncio.get_running_loop().set_exception_handler(lambda _, told: reported.put_nowait(told))

        async def bug():
            raise KeyError("planted")

        held = start_task(bug())
        assert (await reported.get())["exception"] is held.exception()

    asyncio.run(main())


@pytest.mark.posix("way to sync a folder")
def test_a_new_files_folder_is_synced_after_its_rename(tmp_path, monkeypatch):
    path, synced = tmp_path / "role.json", []

    def note(handle):
        synced.append((stat.S_ISDIR(os.fstat(handle).st_mode), path.exists()))

    monkeypatch.setattr(os, "fsync", note)
    write_private(path, "{}")
    assert synced == [(False, False), (True, True)]
