"""Finding the game, between computers that are network namespaces of the test's own."""

import json
import os
import shutil
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.support.namespaces import Computer, Switch, why_no_namespaces
from tests.support.programs import CLIENT, PYTHON, SERVER, run

SEARCH = """
import json
from maumau_protocol.link.discovery import search
print(json.dumps([str(found.address) for found in search()]))
"""

WELCOME = """
import asyncio, sys
from maumau_protocol import Link
async def main():
    async with Link(sys.argv[1], sys.argv[1]) as link:
        print(*(await anext(link)).addresses)
asyncio.run(main())
"""

# Bad and short questions go first, so any answer to them would come before the good one's.
ASK = """
import socket
from maumau_protocol.codec import pack
from maumau_protocol.link.discovery import QUESTION
from maumau_protocol.requests import Probe
small, full = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
for datagram in (b"", b"\\xc1" * 300, pack(Probe(1))):
    small.sendto(datagram, ("192.0.2.1", 6286))
full.sendto(QUESTION, ("192.0.2.1", 6286))
assert len(full.recv(2000)) <= len(QUESTION)
small.setblocking(False)
try:
    print(small.recv(2000))
except BlockingIOError:
    print("silence")
"""


@pytest.fixture
def make():
    if reason := why_no_namespaces():
        pytest.skip(reason)
    with ExitStack() as stack:
        yield lambda kind: stack.enter_context(closing(kind()))


@pytest.fixture
def lan(make):
    """A switch, a host at 192.0.2.1 and a guest at 192.0.2.2."""
    switch, host, guest = make(Switch), make(Computer), make(Computer)
    host.port = switch.plug(host, "192.0.2.1")
    guest.port = switch.plug(guest, "192.0.2.2")
    return switch, host, guest


@pytest.fixture
def host_on(start, tmp_path):
    def host_on(computer, *flags):
        data = tmp_path / "-".join([computer.name, *map(str, flags)])
        server = start(*computer.prefix, *SERVER, "--data", data, "--bot-delay", 0, *flags)
        server.expect("Ctrl-C stops")
        return server

    return host_on


def found_by(computer):
    return json.loads(run(*computer.prefix, PYTHON, "-c", SEARCH).stdout)


def test_with_no_flags_and_no_address_a_round_is_played(lan, host_on, tmp_path):
    _, host, guest = lan
    assert "    maumau-client 192.0.2.1\n" in host_on(host, "--bots", 1).output
    played = run(*guest.prefix, *CLIENT, "--autoplay", "--rounds", 1, "--data", tmp_path)
    assert (played.returncode, played.stderr) == (0, "")


def test_every_interface_is_asked_and_each_server_listed_once(lan, make, host_on):
    _, host, guest = lan
    cable, vpn, other = make(Switch), make(Switch), make(Computer)
    for number, computer in enumerate((host, guest, other), 1):
        cable.plug(computer, f"198.51.100.{number}")
    guest.ip(f"link set {vpn.plug(guest, '203.0.113.2')} down")
    host_on(host)
    host_on(other, "--port", 7000)
    first, second = sorted(found_by(guest), key=lambda address: ":" in address)
    assert first in ("192.0.2.1", "198.51.100.1")
    assert second == "198.51.100.3:7000"


def test_each_guest_is_given_the_address_that_they_came_by_first(lan, make, host_on):
    _, host, guest = lan
    make(Switch).plug(host, "198.51.100.1")
    printed = host_on(host).output
    assert "http://192.0.2.1:6286/" in printed and "http://198.51.100.1:6286/" in printed

    def addresses(computer, address):
        return run(*computer.prefix, PYTHON, "-c", WELCOME, address).stdout.split()

    assert addresses(guest, "192.0.2.1") == ["192.0.2.1", "198.51.100.1"]
    assert sorted(addresses(host, "127.0.0.1")) == ["192.0.2.1", "198.51.100.1"]
    assert addresses(host, "198.51.100.1") == ["198.51.100.1", "192.0.2.1"]


@pytest.mark.parametrize("with_ipv4", [True, False])
def test_commands_from_a_link_local_page_work_when_pasted(lan, make, host_on, tmp_path, with_ipv4):
    _, host, guest = lan
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    make(Switch).plug(guest, "198.51.100.2")
    host.ip(f"addr add fe80::1/64 dev {host.port} nodad")
    guest.ip(f"addr add fe80::2/64 dev {guest.port} nodad")
    if not with_ipv4:
        host.ip(f"addr del 192.0.2.1/24 dev {host.port}")
    host_on(host, "--port", 7000, "--bots", 1)
    page = run(*guest.prefix, "curl", "-g", f"http://[fe80::1%25{guest.port}]:7000/", no_proxy="*")
    pasted = page.stdout.partition("Linux:\n\n")[2].partition("\n\n")[0]
    script = f"cd {tmp_path}\n{pasted} --autoplay --rounds 1 --data ."
    shell = shutil.which("zsh") or "sh"
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    played = run(*guest.prefix, shell, "-c", script, no_proxy="*", PATH=path)
    assert "wins" in played.stdout, played.stderr


def test_servers_that_keep_to_themselves(lan, host_on):
    _, host, guest = lan
    host_on(host, "--bind", "127.0.0.1")
    host_on(host, "--port", 7000, "--no-discovery")
    assert (found_by(guest), found_by(host)) == ([], ["127.0.0.1"])


def test_an_answer_is_never_larger_than_its_question(lan, host_on):
    _, host, guest = lan
    host_on(host)
    assert run(*guest.prefix, PYTHON, "-c", ASK).stdout == "silence\n"


def test_a_server_with_a_new_address_is_found_again(lan, host_on, start, tmp_path):
    _, host, guest = lan
    host_on(host, "--bots", 1, "--turn-seconds", 0)
    ann = start(*guest.prefix, *CLIENT, "--plain", "--name", "Ann", "--data", tmp_path)
    ann.type("start")
    ann.expect("Your turn")
    hand = ann.output[ann.output.rindex("Your hand") :].splitlines()[0]
    host.ip(f"addr del 192.0.2.1/24 dev {host.port}")
    host.ip(f"addr add 192.0.2.99/24 dev {host.port}")
    ann.expect("Connected again")
    assert ann.expect("Your hand.*")[0] == hand


def test_the_client_keeps_looking_and_a_friend_hosts_in_one_command(lan, terminal, tmp_path):
    _, host, guest = lan
    looking = terminal(*guest.prefix, *CLIENT, "--name", "Bo", "--data", tmp_path)
    looking.expect(r"(?s)No game found.*against bots.*Host a game.*Type an address")
    hosting = terminal(*host.prefix, *CLIENT, "--serve", "--name", "Ann", "--data", tmp_path)
    looking.expect("Ann")
    hosting.expect("Bo")
    hosting.press("q")
    hosting.expect("stops the game for everyone")
    hosting.press("y")
    looking.expect("reconnecting")
