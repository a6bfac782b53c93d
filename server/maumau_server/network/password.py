"""The server's password, and the pace at which an address may guess."""

import hashlib
import hmac
from dataclasses import dataclass

from maumau_protocol.text import visible

TRY_SECONDS = 1.0
_LONGEST_WAIT = 4.0
_FORGIVEN_AFTER = 60.0


@dataclass(slots=True)
class _Suspect:
    failed_at: float
    next_try: float


def _digest(password: str) -> bytes:
    # Comparing digests hides the length too. Older clients send only what is visible.
    return hashlib.sha256(visible(password).encode()).digest()


class Password:
    def __init__(self, password: str) -> None:
        self._digest = _digest(password)
        self._suspects: dict[str, _Suspect] = {}

    def wait(self, ip: str, now: float) -> float | None:
        """Book a try: how long until it is judged, or None if too many are waiting.

        Right passwords wait too, or a guesser would know a slow answer for a wrong one.
        """
        suspect = self._suspects.get(ip)
        if suspect is None or now - suspect.failed_at > _FORGIVEN_AFTER:
            return 0
        slot = max(now, suspect.next_try)
        if slot - now > _LONGEST_WAIT:
            return None
        suspect.next_try = slot + TRY_SECONDS
        return slot - now

    def accepts(self, ip: str, attempt: str | None, now: float) -> bool:
        if hmac.compare_digest(self._digest, _digest(attempt or "")):
            self._suspects.pop(ip, None)  # One typo must not slow all who share the address.
            return True
        self._suspects = {
            other: suspect
            for other, suspect in self._suspects.items()
            if now - suspect.failed_at <= _FORGIVEN_AFTER
        }
        suspect = self._suspects.setdefault(ip, _Suspect(now, now + TRY_SECONDS))
        suspect.failed_at = now
        return False
