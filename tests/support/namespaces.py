"""Computers and LANs made of Linux network namespaces. None has a default route."""

import ctypes
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.programs import run


def why_no_namespaces():
    if sys.platform != "linux":
        return "only Linux has network namespaces; .ci/windows runs this from there"
    if not shutil.which("ip"):
        return "iproute2 is not installed"
    probe = f"mau{secrets.token_hex(4)}"
    made = run("ip", "netns", "add", probe)
    run("ip", "netns", "del", probe)
    return f"cannot make network namespaces: {made.stderr.strip()}" if made.returncode else None


class Computer:
    def __init__(self):
        self.name = f"mau{secrets.token_hex(4)}"
        self.prefix = ["ip", "netns", "exec", self.name]
        subprocess.run(["ip", "netns", "add", self.name], check=True)
        self.ip("link set lo up")

    def ip(self, words):
        subprocess.run(["ip", "-n", self.name, *words.split()], check=True)

    def enter(self):
        """Moves the calling thread, and the threads that it starts, onto this computer."""
        with Path("/run/netns", self.name).open() as namespace:
            assert ctypes.CDLL(None).setns(namespace.fileno(), 0) == 0

    def close(self):
        run("ip", "netns", "del", self.name)


class Switch(Computer):
    def __init__(self):
        super().__init__()
        self.ip("link add bridge0 up type bridge")

    def plug(self, computer, address):
        """Returns the name of the computer's new interface."""
        port = f"p{secrets.token_hex(4)}"
        self.ip(f"link add {port} type veth peer name {port} netns {computer.name}")
        self.ip(f"link set {port} master bridge0 up")
        computer.ip(f"addr add {address}/24 dev {port}")
        computer.ip(f"link set {port} up")
        return port
