"""Telling TLS, HTTP and frames apart by their first byte, as they share one port."""

import ssl
from collections.abc import Callable
from dataclasses import dataclass

from maumau_protocol.link.tls import FIRST_BYTE
from maumau_protocol.replies import Bye

from . import limits
from .connection import Connection, Handler


@dataclass(frozen=True)
class Services:
    tls: ssl.SSLContext
    allows_handshake: Callable[[Connection], bool]
    http: Callable[[Connection], Handler]
    frames: Callable[[Connection], Handler]


class Sniffer(Handler):
    """It never says a word: a browser opens spare connections, and would take it for the page."""

    __slots__ = ("_connection", "_services")

    def __init__(self, connection: Connection, services: Services) -> None:
        self._connection = connection
        self._services = services

    def feed(self, data: bytes | memoryview) -> None:
        connection, services = self._connection, self._services
        if data[0] == FIRST_BYTE and not connection.encrypted:
            if services.allows_handshake(connection):
                connection.start_tls(services.tls)
                connection.receive(data)  # What comes inside is sniffed in its turn.
            return
        # A frame starts with a zero byte, and an HTTP request with a capital.
        service = services.http if bytes(data[:1]).isupper() else services.frames
        connection.handler = service(connection)
        connection.handler.feed(data)

    def beat(self) -> None:
        if self._connection.beats >= limits.HELLO_BEATS:
            self._connection.hang_up()

    def turn_away(self, bye: Bye) -> None:
        self._connection.hang_up()
