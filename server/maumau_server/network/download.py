"""Handing out the client: a page on how to start maumau.pyz, and just enough HTTP."""

import asyncio
import hashlib
import logging
import re
import tomllib
from collections.abc import Iterator
from html import escape
from importlib import resources
from string import Template

from maumau_protocol.link.address import Address, is_link_local, is_loopback
from maumau_protocol.replies import Bye

from . import limits
from .connection import Connection, Handler
from .listener import Listener
from .zipapp import build_zipapp

log = logging.getLogger(__name__)

# The page

_SYSTEMS = {  # And how a browser on each calls itself. The first that fits counts.
    "phone": "Android|iPhone|iPad|Mobile",
    "macOS": "Macintosh",
    "Linux": "X11",
    "Windows": "",
}


def _resource(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


class _Page:
    """In the guest's language, with their system first: HTML for a browser, text for curl."""

    def __init__(
        self, address: Address, fingerprint: str, has_password: bool, headers: dict[str, str]
    ) -> None:
        self._address = address
        self._fingerprint = fingerprint
        texts = tomllib.loads(_resource("download.toml"))
        wanted = re.findall(r"(?:^|,)\s*([a-z]+)", headers.get("accept-language", "").lower())
        self._language = next((language for language in wanted if language in texts), "en")
        self._texts = texts[self._language]
        if has_password:
            self._texts["lead"] += f" {self._texts['password']}"
        agent = headers.get("user-agent", "")
        self._own = next(system for system, sign in _SYSTEMS.items() if re.search(sign, agent))

    def text(self) -> str:
        texts = self._texts
        lines = [f"Mau-Mau: {texts['title']}", "", texts["lead"], ""]
        for system in ("Windows", "macOS", "Linux"):
            lines += [f"{system}:", "", *(f"    {line}" for line in self._to_paste(system)), ""]
            lines += [*(f"  {problem} {way}" for problem, way in self._help(system, False)), ""]
        return "\n".join([*lines, f"{texts['fingerprint']} {self._fingerprint}", ""])

    def html(self) -> str:
        return Template(_resource("download.html")).substitute(
            self._texts,
            language=self._language,
            key=self._fingerprint,
            own_section=self._section(self._own),
            other_sections="".join(self._section(s) for s in reversed(_SYSTEMS) if s != self._own),
        )

    def _section(self, system: str) -> str:
        texts = self._texts[system]
        pasted = escape("\n".join(self._to_paste(system)), quote=False)
        notes = "".join(f"<p><b>{problem}</b> {way}</p>" for problem, way in self._help(system))
        return (
            f'<section id="{system}"><h2>{texts.get("name", system)}</h2><p>{texts["open"]}</p>'
            f'<div class="paste"><pre>{pasted}</pre><button>{self._texts["copy"]}</button></div>'
            f"{notes}</section>\n"
        )

    def _to_paste(self, system: str) -> list[str]:
        address = self._address
        if system == "phone":
            return [_url(address)]
        if system == "Windows":
            # PowerShell has another "curl", and a bare "py" can start the Store's stub.
            return [f"curl.exe {_fetch(address)}", f"py -3 maumau.pyz {address.for_shell}"]
        fetch = f"curl {_fetch(address)}"
        if is_link_local(address.host):
            # The zone is one of the guest's interfaces, and only trying shows which.
            address = address._replace(host=f"{address.host}%$zone")
            zones = 'python3 -c "import socket; print(*dict(socket.if_nameindex()))"'
            attempt = f"curl -s --connect-timeout 2 {_fetch(address)}"
            fetch = f"for zone in $({zones}); do {attempt} && break; done"
        return [fetch, f"python3 maumau.pyz {address.for_shell}"]

    def _help(self, system: str, html: bool = True) -> Iterator[tuple[str, str]]:
        """What may go wrong on this system, and the way out."""
        if system == "phone":
            return
        texts, own = self._texts, self._texts[system]
        link = ('<a href="{0}">{1}</a>' if html else "{0}").format
        code = ("<code>{}</code>" if html else "{}").format
        if system == "Windows":
            command = code(f"python maumau.pyz {self._address.for_shell}")
            yield own["no_py"], own["instead"].format(command=command)
        python_org = link("https://www.python.org/downloads/", "python.org/downloads")
        apt = code("sudo apt install python3.11")
        yield texts["no_python"], own["python"].format(python_org=python_org, apt=apt)
        file = link(f"{'/' if html else _url(self._address)}maumau.pyz", "maumau.pyz")
        yield texts["no_curl"], texts["save"].format(file=file)


def _url(address: Address) -> str:
    return f"http://{address.with_port.replace('%', '%25')}/"


def _fetch(address: Address) -> str:
    """curl's flags. Without -f it would save an error page as the program."""
    url = f"{_url(address)}maumau.pyz"
    return f'-fgO "{url}"' if ":" in address.host else f"-fO {url}"


# HTTP

_MAX_REQUEST = 8192
_PIECE = 2**14


def _log_checksum(zipapp: asyncio.Future[bytes]) -> None:
    if error := zipapp.exception():
        log.error("The client is not handed out: %s.", error)
    else:
        log.info("SHA-256 of maumau.pyz: %s", hashlib.sha256(zipapp.result()).hexdigest())


class Handout:
    """The page, and one copy of maumau.pyz for all who download it."""

    def __init__(self, listener: Listener, fingerprint: str, has_password: bool) -> None:
        self._has_password = has_password
        self._listener = listener
        self._fingerprint = fingerprint
        self._building: asyncio.Future[bytes] | None = None

    def zipapp(self) -> asyncio.Future[bytes]:
        """Built off the event loop when it is first asked for, as that takes over a second."""
        if self._building is None:
            self._building = asyncio.get_running_loop().run_in_executor(None, build_zipapp)
            self._building.add_done_callback(_log_checksum)
        return self._building

    @property
    def failure(self) -> BaseException | None:
        """Why maumau.pyz could not be built, once that has been tried."""
        return self._building.exception() if self._building and self._building.done() else None

    def page(self, own_ip: str, headers: dict[str, str]) -> _Page:
        # The address that this guest reached, and not the Host header, which anyone can write.
        address = Address(own_ip.partition("%")[0], self._listener.port)
        if is_link_local(address.host):
            simpler = Address.parse(self._listener.addresses()[0])
            if ":" not in simpler.host and not is_loopback(simpler.host):
                address = simpler
        return _Page(address, self._fingerprint, self._has_password, headers)


class Download(Handler):
    """One request and its response."""

    def __init__(self, connection: Connection, handout: Handout | None) -> None:
        self._connection = connection
        self._handout = handout
        self._request = b""
        self._asked = False
        self._unsent = memoryview(b"")

    def feed(self, data: bytes | memoryview) -> None:
        if self._asked:
            return
        self._request += data
        if len(self._request) > _MAX_REQUEST:
            self._asked = True
            self._respond("431 Request Too Large", b"The request is too large.\n")
        elif b"\n\n" in self._request.replace(b"\r", b""):
            self._asked = True
            self._route()

    def beat(self) -> None:
        if self._connection.beats >= (limits.DOWNLOAD_BEATS if self._asked else limits.HELLO_BEATS):
            self._connection.abort()

    def turn_away(self, bye: Bye) -> None:
        self._connection.abort()

    def _route(self) -> None:
        method, path, *_ = [*self._request.split(None, 2), b""]
        path, handout = path.partition(b"?")[0], self._handout
        if handout is None or handout.failure:
            why = f": {handout.failure}" if handout else ""
            text = f"This Mau-Mau server does not hand out the client{why}.\n"
            self._respond("404 Not Found", text.encode(errors="replace"))
        elif method not in (b"GET", b"HEAD"):
            self._respond("501 Not Implemented", b"Only GET and HEAD work here.\n")
        elif path == b"/":
            lines = (line.partition(":") for line in self._request.decode("latin-1").splitlines())
            headers = {name.lower(): value for name, _, value in lines}
            handout.zipapp()  # So that it is ready when the guest has read the page.
            page = handout.page(self._connection.own_ip, headers)
            if "text/html" in headers.get("accept", ""):
                self._respond("200 OK", page.html().encode(), "text/html; charset=utf-8")
            else:
                self._respond("200 OK", page.text().encode())
        elif path != b"/maumau.pyz":
            self._respond("404 Not Found", b"Only / and /maumau.pyz are here.\n")
        elif handout.zipapp().done():
            self._respond("200 OK", handout.zipapp().result(), "application/zip")
        else:
            handout.zipapp().add_done_callback(lambda _: self._route())

    def _respond(self, status: str, body: bytes, kind: str = "text/plain; charset=utf-8") -> None:
        head = (
            f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n"
            "Cache-Control: no-cache\r\nConnection: close\r\n\r\n"
        )
        self._connection.write(head.encode())
        if not self._request.startswith(b"HEAD"):
            self._unsent = memoryview(body)
        self.drained()

    def drained(self) -> None:
        """Sends the body as fast as it is read."""
        connection = self._connection
        while self._unsent and not connection.congested:
            connection.write(self._unsent[:_PIECE])
            self._unsent = self._unsent[_PIECE:]
        if not self._unsent:
            connection.hang_up(linger=limits.DOWNLOAD_BEATS * limits.BEAT_SECONDS)
