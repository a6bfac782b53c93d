"""The server's key and its self-signed certificate.

`ssl` cannot make these, and Windows has no `openssl`. This is the only cryptography of our own:
it runs once, before anyone can connect and time it, and OpenSSL does all the rest.
"""

import hashlib
import secrets
import ssl
import tempfile
from pathlib import Path
from typing import Self

from maumau_protocol.link.tls import fingerprint, key_of
from maumau_protocol.system.files import write_private

KEY_FILE = "server.pem"

# The curve P-256, y² = x³ - 3x + b: its prime, the order of its generator, and that point.
_P = 2**256 - 2**224 + 2**192 + 2**96 - 1
_N = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
_G = (
    0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
    0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
)

# DER, the encoding of certificates: tags, and the object identifiers that we need.
_INTEGER, _BITS, _OCTETS, _OID, _TEXT, _UTC_TIME, _TIME = 2, 3, 4, 6, 12, 23, 24
_SEQUENCE, _SET, _FIELD_0 = 0x30, 0x31, 0xA0
_EC_KEY, _P256 = bytes.fromhex("2a8648ce3d0201"), bytes.fromhex("2a8648ce3d030107")
_ECDSA_SHA256, _COMMON_NAME = bytes.fromhex("2a8648ce3d040302"), bytes.fromhex("550403")

Point = tuple[int, int]


class KeyFileError(Exception):
    """The message says why, and the way out."""


class Certificate:
    """A key and its certificate, ready for TLS."""

    def __init__(self, path: Path) -> None:
        """Raises OSError or ValueError."""
        self.pem = path.read_text("ascii")
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.minimum_version = ssl.TLSVersion.TLSv1_3
        self.context.num_tickets = 0  # No client resumes a session.
        self.context.load_cert_chain(path, password="")  # With none, OpenSSL might prompt for one.
        start, end = self.pem.index(ssl.PEM_HEADER), self.pem.index(ssl.PEM_FOOTER)
        self.key = key_of(ssl.PEM_cert_to_DER_cert(self.pem[start:end] + ssl.PEM_FOOTER))
        self.fingerprint = fingerprint(self.key)

    @classmethod
    def kept_in(cls, folder: Path | None, afresh: bool = False) -> Self:
        """Load the folder's certificate, or make one. With no folder, a new one is not saved."""
        if folder is None:
            with tempfile.TemporaryDirectory() as brief:  # OpenSSL loads keys only from files.
                return cls.kept_in(Path(brief))
        path = folder / KEY_FILE
        try:
            if afresh or not path.exists():
                write_private(path, new_pem())
            return cls(path)
        except (ssl.SSLError, ValueError):
            raise KeyFileError(
                f"{path} does not hold a key and its certificate: put back a copy, or delete it "
                "to get a new key, which each player will be asked to accept."
            ) from None
        except OSError as error:
            raise KeyFileError(
                f"Cannot keep the server's key in {path} ({error.strerror}): mend that, or "
                "choose another folder with --data."
            ) from None


def new_pem() -> str:
    secret = _random_scalar()
    public = b"\4" + b"".join(number.to_bytes(32) for number in _multiply(secret))
    name = _sequence(_der(_SET, _sequence(_der(_OID, _COMMON_NAME), _der(_TEXT, b"Mau-Mau"))))
    algorithm = _sequence(_der(_OID, _ECDSA_SHA256))
    signed = _sequence(
        _der(_FIELD_0, _integer(2)),  # Version 3.
        _integer(1 + secrets.randbits(64)),
        algorithm,
        name,
        # Valid at any time, as laptops' clocks can be far off.
        _sequence(_der(_UTC_TIME, b"700101000000Z"), _der(_TIME, b"99991231235959Z")),
        name,
        _sequence(_sequence(_der(_OID, _EC_KEY), _der(_OID, _P256)), _der(_BITS, b"\0" + public)),
    )
    certificate = _sequence(signed, algorithm, _der(_BITS, b"\0" + _sign(signed, secret)))
    key = _sequence(
        _integer(1), _der(_OCTETS, secret.to_bytes(32)), _der(_FIELD_0, _der(_OID, _P256))
    )
    return _pem("EC PRIVATE KEY", key) + _pem("CERTIFICATE", certificate)


def _random_scalar() -> int:
    return 1 + secrets.randbelow(_N - 1)


def _sign(message: bytes, secret: int) -> bytes:
    """ECDSA with SHA-256."""
    nonce = _random_scalar()
    r = _multiply(nonce)[0] % _N
    s = pow(nonce, -1, _N) * (int.from_bytes(hashlib.sha256(message).digest()) + r * secret) % _N
    return _sequence(_integer(r), _integer(s))


def _multiply(scalar: int) -> Point:
    """Multiply the generator by `scalar`.

    The scalar is below the generator's order, so no sum is the point at infinity.
    """
    point = _G
    for bit in f"{scalar:b}"[1:]:
        point = _add(point, point)
        if bit == "1":
            point = _add(point, _G)
    return point


def _add(first: Point, second: Point) -> Point:
    (x1, y1), (x2, y2) = first, second
    if first == second:
        slope = (3 * x1 * x1 - 3) * pow(2 * y1, -1, _P)
    else:
        slope = (y2 - y1) * pow(x2 - x1, -1, _P)
    x = (slope * slope - x1 - x2) % _P
    return x, (slope * (x1 - x) - y1) % _P


def _der(tag: int, content: bytes) -> bytes:
    if len(content) < 0x80:
        return bytes([tag, len(content)]) + content
    size = len(content).to_bytes((len(content).bit_length() + 7) // 8)
    return bytes([tag, 0x80 + len(size)]) + size + content


def _sequence(*parts: bytes) -> bytes:
    return _der(_SEQUENCE, b"".join(parts))


def _integer(number: int) -> bytes:
    return _der(_INTEGER, number.to_bytes(number.bit_length() // 8 + 1))  # With a sign bit.


def _pem(label: str, der: bytes) -> str:
    return ssl.DER_cert_to_PEM_cert(der).replace("CERTIFICATE", label)
