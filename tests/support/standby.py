"""Starting a standby as its person would."""

import re

from tests.support.programs import SERVER, Program, run


def admin(folder, *words, prefix=()):
    return run(*prefix, *SERVER, "admin", "--data", folder, *words)


def follow_flags(text):
    """Those of the command that a server has printed."""
    return re.search(r"maumau-server (--follow \S+ --code \S+)", text)[1].split()


def start_standby(host_folder, folder, *flags, start=Program):
    """On loopback, for the server that runs on `host_folder`. It returns with a live copy."""
    invitation = follow_flags(admin(host_folder, "standby").stdout)
    own = ["--bind", "127.0.0.1", "--port", 0, "--data", folder, "--no-discovery"]
    standby = start(*SERVER, *invitation, *own, *flags)
    standby.port = int(standby.expect(r"live copy, on port (\d+)")[1])
    standby.address = f"127.0.0.1:{standby.port}"
    return standby
