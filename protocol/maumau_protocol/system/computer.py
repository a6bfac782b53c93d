"""The computer that a program runs on: its data folder, child processes and addresses."""

import os
import socket
import subprocess
import sys
import zipimport
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..link.address import DEFAULT_PORT, is_loopback
from .files import make_private_folder

_ELSEWHERE = "203.0.113.254"  # Reserved for examples, so only a default route leads there.


def data_folder() -> Path:
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local"
        return _really_at(Path(base) / "maumau")
    if sys.platform == "darwin":
        base = Path.home() / "Library" / "Application Support"
    else:
        base = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    return Path(base) / "maumau"


def _really_at(folder: Path) -> Path:
    """The Microsoft Store's Python puts new folders elsewhere, which shows once they exist."""
    with suppress(OSError):  # Whoever writes there next says what is wrong.
        make_private_folder(folder)
    return folder.resolve()


def zipapp() -> Path | None:
    """The maumau.pyz that this program runs from, if it does."""
    loader = __spec__.loader
    return Path(loader.archive).resolve() if isinstance(loader, zipimport.zipimporter) else None


def child_command(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", module]


def child_options() -> dict[str, Any]:
    """For a child that cannot outlive us: however we end, the system closes its standard input,
    which it takes as the signal to stop.
    """
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
    if archive := zipapp():
        environment["PYTHONPATH"] = str(archive)
    options: dict[str, Any] = {"env": environment, "stdin": subprocess.PIPE}
    # Apart from the terminal, so that Ctrl-C is the parent's to handle.
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        options["start_new_session"] = True
    return options | {"stdout": subprocess.PIPE}


def lan_addresses() -> list[str]:
    """The IPv4 address of each interface but loopback. Needs no default route.

    That of the default route comes first, as virtual adapters seldom have it.
    """
    found = [address_towards(_ELSEWHERE), *_interface_addresses()]
    return [ip for ip in dict.fromkeys(found) if ip and not is_loopback(ip)]


def address_towards(ip: str) -> str | None:
    """This computer's IPv4 address on the route to `ip`, if there is one. Nothing is sent."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as route:
        route.connect((ip, DEFAULT_PORT))
        return str(route.getsockname()[0])
    return None


def send_at_once(connection: socket.socket) -> None:
    """Without this, the second of two small messages waits for the first to be acknowledged."""
    with suppress(OSError):  # It has been reset already.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


if sys.platform == "win32":

    def _interface_addresses() -> list[str]:
        # To Windows, no name means this computer. Its own name may be one that IDNA cannot spell.
        with suppress(OSError):
            return socket.gethostbyname_ex("")[2]
        return []

else:
    import fcntl

    _SIOCGIFFLAGS, _SIOCGIFADDR = (
        (0x8913, 0x8915) if sys.platform == "linux" else (0xC0206911, 0xC0206921)
    )
    _IFF_UP = 1

    def _interface_addresses() -> list[str]:
        found = []
        with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as asker:
            for _, name in socket.if_nameindex():
                request = os.fsencode(name).ljust(64, b"\0")
                with suppress(OSError):  # This interface has no address.
                    flags = fcntl.ioctl(asker, _SIOCGIFFLAGS, request)[16:18]
                    if int.from_bytes(flags, sys.byteorder) & _IFF_UP:
                        answer = fcntl.ioctl(asker, _SIOCGIFADDR, request)
                        found.append(socket.inet_ntoa(answer[20:24]))
        return found
