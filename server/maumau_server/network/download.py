"""Just enough HTTP, on the game's own port, to hand out the client."""

import asyncio
import logging

from maumau_protocol.link.address import Address, is_link_local, is_loopback
from maumau_protocol.replies import Bye

from . import limits
from .connection import Connection, Handler
from .download_page import Page
from .listener import Listener
from .zipapp import build_zipapp

_MAX_REQUEST = 8192
_PIECE = 2**14
_TEXT = "text/plain; charset=utf-8"

log = logging.getLogger(__name__)


class Handout:
    """The page, and one copy of the zipapp for all who download it."""

    def __init__(self, listener: Listener, fingerprint: str) -> None:
        self._listener = listener
        self._fingerprint = fingerprint
        self._building: asyncio.Future[bytes] | None = None

    def zipapp(self) -> asyncio.Future[bytes]:
        """Built off the event loop, when it is first asked for."""
        if self._building is None:
            self._building = asyncio.get_running_loop().run_in_executor(None, build_zipapp)
        return self._building

    def page(self, own_ip: str, headers: dict[str, str]) -> Page:
        # The address that this guest reached, and not the Host header, which anyone can write.
        address = Address(own_ip.partition("%")[0], self._listener.port)
        if is_link_local(address.host):
            simpler = Address.parse(self._listener.addresses()[0])
            if ":" not in simpler.host and not is_loopback(simpler.host):
                address = simpler
        return Page(address, self._fingerprint, headers)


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
        path = path.partition(b"?")[0]
        if self._handout is None:
            self._respond("404 Not Found", b"This Mau-Mau server does not hand out the client.\n")
        elif method not in (b"GET", b"HEAD"):
            self._respond("501 Not Implemented", b"Only GET and HEAD work here.\n")
        elif path == b"/":
            self._send_page(self._handout)
        elif path == b"/maumau.pyz":
            self._handout.zipapp().add_done_callback(self._send_zipapp)
        else:
            self._respond("404 Not Found", b"Only / and /maumau.pyz are here.\n")

    def _send_page(self, handout: Handout) -> None:
        lines = (line.partition(":") for line in self._request.decode("latin-1").splitlines())
        headers = {name.lower(): value for name, _, value in lines}
        page = handout.page(self._connection.own_ip, headers)
        if "text/html" in headers.get("accept", ""):
            self._respond("200 OK", page.html().encode(), "text/html; charset=utf-8")
        else:
            self._respond("200 OK", page.text().encode())

    def _send_zipapp(self, built: asyncio.Future[bytes]) -> None:
        if error := built.exception():
            log.error("The client download could not be built: %s", error)
            self._respond("500 Internal Server Error", b"The client could not be packed.\n")
        else:
            self._respond("200 OK", built.result(), "application/zip")

    def _respond(self, status: str, body: bytes, kind: str = _TEXT) -> None:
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
