"""Showing that one knows a secret without giving it away: the password, or a standby's code.

Both proofs are bound to the server's key, so they are of no use at any other server, and whoever
sits in between cannot pass them on. docs/protocol.md has a worked example.
"""

import asyncio
import hashlib
import hmac
from functools import lru_cache
from typing import NamedTuple

from ..text import plain_secret

ITERATIONS = 600_000  # What each guess at the secret costs an impostor, once for all guests.


class Proofs(NamedTuple):
    client: str  # Sent first, so a stranger who connects gets no proof to test guesses against.
    server: str


@lru_cache(maxsize=16)
def _derive(secret: str, key: str) -> Proofs:
    slow = hashlib.pbkdf2_hmac(
        "sha256", plain_secret(secret).encode(), bytes.fromhex(key), ITERATIONS
    )
    return Proofs(
        client=hmac.digest(slow, b"client", "sha256").hex(),
        server=hmac.digest(slow, b"server", "sha256").hex(),
    )


async def proofs(secret: str, key: str) -> Proofs:
    """Derive both proofs of a secret. `key` is the SHA-256 of the server's certificate."""
    return await asyncio.to_thread(_derive, secret, key)


def same(given: str, expected: str) -> bool:
    """Compares in constant time."""
    return hmac.compare_digest(given.encode(), expected.encode())
