"""The server's password, and the pace at which an address may guess at any secret."""

import hashlib
import hmac

from maumau_protocol.text import visible

TRY_SECONDS = 1.0
LONGEST_WAIT = 4.5


def is_password(attempt: str, password: str) -> bool:
    return hmac.compare_digest(_digest(attempt), _digest(password))


def _digest(password: str) -> bytes:
    # Comparing digests hides the length too. Older clients send only what is visible.
    return hashlib.sha256(visible(password).encode()).digest()


class Guesses:
    """After a wrong try, nothing from that address is judged for a second.

    Right tries wait too, or a guesser would know a slow answer for a wrong one. But they cause
    no wait of their own, so one typo does not keep out a crowd that shares the address.
    """

    def __init__(self) -> None:
        self._next_try: dict[str, float] = {}

    def wait(self, ip: str, now: float) -> float:
        return max(0, self._next_try.get(ip, now) - now)

    def failed(self, ip: str, now: float) -> None:
        self._next_try = {other: at for other, at in self._next_try.items() if at > now}
        self._next_try[ip] = now + TRY_SECONDS
