"""The server's clock, which skips the time that the computer sleeps."""

from collections.abc import Callable

PULSE_SECONDS = 1.0
_LONGEST_GAP = 2 * PULSE_SECONDS


class WakingClock:
    """Time that stands still while the server sleeps, so that waking times nobody out.

    It must be read every PULSE_SECONDS. A much longer gap is taken for sleep.
    """

    def __init__(self, monotonic: Callable[[], float]) -> None:
        self._monotonic = monotonic
        self._last = monotonic()
        self._slept = 0.0

    def __call__(self) -> float:
        now = self._monotonic()
        if now - self._last > _LONGEST_GAP:
            self._slept += now - self._last
        self._last = now
        return now - self._slept
