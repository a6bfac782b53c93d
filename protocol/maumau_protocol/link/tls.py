"""TLS 1.3 as bytes in and bytes out. asyncio's own TLS transport takes 256 KiB a connection."""

import hashlib
import ssl
from contextlib import suppress
from functools import cache

FIRST_BYTE = 0x16  # Of every TLS connection, in both directions.

_LARGEST_RECORD = 2**14
# OpenSSL's buffers stay as large as the largest piece that has passed through them.
_PIECE = 2**12
# The most bytes that may arrive without any content. It is more than a handshake or one record
# needs, and stops a peer that sends empty records for ever.
_MOST_WITHOUT_CONTENT = 2**15


@cache
def client_context() -> ssl.SSLContext:
    """No authority vouches for a server, so the caller must check its key: see `trust`."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def key_of(certificate: bytes) -> str:
    """What identifies a server: the SHA-256 of its certificate."""
    return hashlib.sha256(certificate).hexdigest()


def fingerprint(key: str) -> str:
    """The start of a key, for people to compare."""
    return " ".join(key[at : at + 4] for at in range(0, 16, 4)).upper()


class Tls:
    """One side of one connection. Its methods raise ssl.SSLError, which is an OSError."""

    __slots__ = ("_incoming", "_outgoing", "_ssl", "_without_content", "ready")

    def __init__(self, context: ssl.SSLContext) -> None:
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        server_side = context.protocol == ssl.PROTOCOL_TLS_SERVER
        self._ssl = context.wrap_bio(self._incoming, self._outgoing, server_side)
        self._without_content = 0
        self.ready = False
        self._shake_hands()

    def _shake_hands(self) -> None:
        with suppress(ssl.SSLWantReadError):
            self._ssl.do_handshake()
            self.ready = True

    def peer_key(self) -> str:
        return key_of(self._ssl.getpeercert(binary_form=True) or b"")

    def decrypt(self, data: bytes | memoryview) -> bytes:
        """Take in `data` and return any content now complete. Until `ready`, send `outgoing()`."""
        self._incoming.write(data)
        if not self.ready:
            self._shake_hands()
        content = b""
        try:
            while self._incoming.pending and (record := self._ssl.read(_LARGEST_RECORD)):
                content += record
        except ssl.SSLWantReadError:
            pass  # The rest of the record is on its way.
        self._without_content = 0 if content else self._without_content + len(data)
        if self._without_content > _MOST_WITHOUT_CONTENT:
            raise ssl.SSLError("too much without content")
        return content

    def encrypt(self, content: bytes | memoryview) -> bytes:
        if len(content) > _PIECE:
            starts = range(0, len(content), _PIECE)
            return b"".join(self.encrypt(content[at : at + _PIECE]) for at in starts)
        self._ssl.write(content)
        return self._outgoing.read()

    def outgoing(self) -> bytes:
        """What TLS itself has to say: the handshake, or an alert."""
        return self._outgoing.read()

    def goodbye(self) -> bytes:
        with suppress(ssl.SSLError):  # `unwrap` raises, since the peer's goodbye has not come.
            self._ssl.unwrap()
        return self._outgoing.read()
