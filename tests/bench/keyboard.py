"""The real client on a pseudo-terminal: its start, and its keys in two windows."""

import compileall
import os
import pty
import select
import signal
import statistics
import subprocess
import sys
import termios
import time
import urllib.request
from contextlib import contextmanager

import maumau_client
import maumau_protocol
from tests.support.programs import CLIENT, ENVIRONMENT, PATIENCE

BARE = [sys.executable, "-c", "import msgpack, prompt_toolkit; print('Mau-Mau'); input()"]
STILL_SECONDS = 3
STARTS, KEYS = 3, 50


@contextmanager
def on_a_terminal(command, environment):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (24, 80))
    environment = ENVIRONMENT | environment | {"TERM": "xterm-256color"}
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment)
    try:
        yield ours, process.pid
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def read_until(terminal, text):
    seen = b""
    while text not in seen:
        assert select.select([terminal], [], [], PATIENCE)[0], seen[-500:]
        seen += os.read(terminal, 65536)


def deal_until_on_turn(terminal):
    """A bot can win before the player has had a turn, and then the screen falls still."""
    for _ in range(5):
        os.write(terminal, b"\r")
        seen = b""
        while select.select([terminal], [], [], STILL_SECONDS)[0]:
            seen += os.read(terminal, 65536)
            if b"YOUR TURN" in seen:
                return
    raise AssertionError(seen[-500:])


def seconds_until(command, environment, text):
    began = time.perf_counter()
    with on_a_terminal(command, environment) as (terminal, _):
        read_until(terminal, text)
        return time.perf_counter() - began


def key_waits(terminal, count):
    """From each press of → until the mark under the chosen card has been drawn anew."""
    waits = []
    for _ in range(count):
        while select.select([terminal], [], [], 1 / 30)[0]:  # As fast as a key repeats.
            os.read(terminal, 65536)
        pressed = time.perf_counter()
        os.write(terminal, b"\x1b[C")
        read_until(terminal, "▲".encode())
        waits.append(time.perf_counter() - pressed)
    return waits


def measure_client(address, folder, environment):
    """The server's table must have a bot."""
    for package in (maumau_client, maumau_protocol):  # As installing does.
        compileall.compile_dir(package.__path__[0], quiet=1)
    client = [*CLIENT, address, "--name", "Ann", "--data", str(folder)]
    download = folder.with_name("maumau.pyz")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address}/maumau.pyz") as response:
        download.write_bytes(response.read())
    guest = [sys.executable, "-I", "-S", str(download), *client[len(CLIENT) :]]
    starts = [
        [seconds_until(command, environment, b"Mau-Mau") for command in (BARE, client, guest)]
        for _ in range(STARTS)
    ]
    bare, start, from_download = map(statistics.median, zip(*starts, strict=True))

    with on_a_terminal(client, environment) as (terminal, pid):
        read_until(terminal, b"Who's")
        deal_until_on_turn(terminal)
        small = key_waits(terminal, KEYS)
        termios.tcsetwinsize(terminal, (50, 200))
        os.kill(pid, signal.SIGWINCH)
        read_until(terminal, b"YOUR TURN")
        large = key_waits(terminal, KEYS)
    return {
        "start_ms": 1000 * start,
        "start_over_imports": start / bare,
        "pyz_start_ms": 1000 * from_download,
        "pyz_over_installed": from_download / start,
        "key_ms": 1000 * statistics.median(small),
        "key_200x50_ms": 1000 * statistics.median(large),
        "slowest_key_ms": 1000 * max(small + large),
    }
