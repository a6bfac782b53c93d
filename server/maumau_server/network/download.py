"""Just enough HTTP, on the game's own port, to hand out the client."""

import asyncio
import html
import logging
from collections.abc import Callable

from maumau_protocol.address import Address

from .zipapp import build_zipapp

_MAX_REQUEST = 8192

log = logging.getLogger(__name__)

_PAGE = """\
Mau-Mau

All you need is Python 3.11 or later. Paste these lines into a terminal.

Linux and macOS:

    curl -O {url}
    python3 maumau.pyz {address}

Windows:

    curl.exe -O {url}
    py maumau.pyz {address}

Without curl, save {link} from a browser.
On the same network, you can leave the address out.
"""
_HTML = """\
<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Mau-Mau</title>
<pre style="font-size:1.2rem;margin:2rem;white-space:pre-wrap">{}</pre>
"""


class Handout:
    """The zipapp, built off the event loop when it is first asked for."""

    def __init__(self) -> None:
        self._building: asyncio.Future[bytes] | None = None

    def zipapp(self) -> asyncio.Future[bytes]:
        if self._building is None:
            self._building = asyncio.get_running_loop().run_in_executor(None, build_zipapp)
        return self._building


class Download:
    """One request and its response."""

    def __init__(
        self, transport: asyncio.Transport, handout: Handout | None, finish: Callable[[], None]
    ) -> None:
        self._transport = transport
        self._handout = handout
        self._finish = finish
        self._request = b""
        self.asked = False

    def feed(self, data: bytes) -> None:
        if self.asked:
            return
        self._request += data
        if len(self._request) > _MAX_REQUEST:
            self.asked = True
            self._respond("431 Request Too Large", b"The request is too large.\n")
        elif b"\n\n" in self._request.replace(b"\r", b""):
            self.asked = True
            self._route()

    def _route(self) -> None:
        method, path, *_ = [*self._request.split(None, 2), b""]
        path = path.partition(b"?")[0]
        if self._handout is None:
            self._respond("404 Not Found", b"This Mau-Mau server does not hand out the client.\n")
        elif method not in (b"GET", b"HEAD"):
            self._respond("501 Not Implemented", b"Only GET and HEAD work here.\n")
        elif path == b"/":
            self._page()
        elif path == b"/maumau.pyz":
            self._handout.zipapp().add_done_callback(self._send_zipapp)
        else:
            self._respond("404 Not Found", b"Only / and /maumau.pyz are here.\n")

    def _page(self) -> None:
        # The address that this guest reached, and not the Host header, which anyone can write.
        ip, port, *_ = self._transport.get_extra_info("sockname")
        address = Address(ip.removeprefix("::ffff:"), port)
        url = f"http://{address.with_port}/maumau.pyz"
        if b"text/html" in self._request:
            link = '<a href="/maumau.pyz">maumau.pyz</a>'
            text = _PAGE.format(url=html.escape(url), address=html.escape(str(address)), link=link)
            self._respond("200 OK", _HTML.format(text).encode(), "text/html; charset=utf-8")
        else:
            self._respond("200 OK", _PAGE.format(url=url, address=address, link=url).encode())

    def _send_zipapp(self, built: asyncio.Future[bytes]) -> None:
        if error := built.exception():
            log.error("The client download could not be built: %s", error)
            self._respond("500 Internal Server Error", b"The client could not be packed.\n")
        else:
            self._respond("200 OK", built.result(), "application/zip")

    def _respond(self, status: str, body: bytes, kind: str = "text/plain; charset=utf-8") -> None:
        if self._transport.is_closing():
            return
        head = (
            f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n"
            "Cache-Control: no-cache\r\nConnection: close\r\n\r\n"
        )
        self._transport.write(head.encode() + (b"" if self._request.startswith(b"HEAD") else body))
        self._finish()
