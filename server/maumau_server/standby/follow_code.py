"""The code with which a standby and its host recognise each other."""

import hmac
import secrets
import unicodedata

from maumau_protocol.link.address import Address

# Crockford's base 32, made for copying by hand. A code has 80 bits, which is too many to work
# out from a proof.
_SYMBOLS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")
_LENGTH = 16


def new_code() -> str:
    return parse_code("".join(secrets.choice(_SYMBOLS) for _ in range(_LENGTH)))


def parse_code(typed: str) -> str:
    """In any case, with or without its dashes. Raises ValueError."""
    plain = unicodedata.normalize("NFKC", typed).upper().translate(_MISREAD)
    symbols = "".join(filter(str.isalnum, plain))
    if len(symbols) != _LENGTH or not set(symbols) <= set(_SYMBOLS):
        raise ValueError(typed)
    return "-".join(symbols[at : at + 4] for at in range(0, _LENGTH, 4))


def proof(code: str, speaker: str, key: str) -> str:
    """Shows that `speaker` knows the code. Whoever sits in between has another `key`."""
    return hmac.new(code.encode(), f"{speaker} {key}".encode(), "sha256").hexdigest()


def proves(given: str, code: str, speaker: str, key: str) -> bool:
    return hmac.compare_digest(given.encode(), proof(code, speaker, key).encode())


def follow_command(host: Address, code: str) -> str:
    return f"maumau-server --follow {host.for_shell} --code {code}"
