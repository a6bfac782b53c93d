"""The game's time. It only moves with an input, so that tests can run an evening in a moment."""

import math

REFRESH_SECONDS = 0.25  # Lists that go to everyone are sent no more often.


class Clock:
    """`now` stands still while the organiser has paused the server, and `real` goes on."""

    __slots__ = ("_stood_still", "now", "paused", "real")

    def __init__(self, real: float) -> None:
        self.now = self.real = real
        self.paused = False
        self._stood_still = 0.0

    def set(self, real: float) -> None:
        self.real = real
        if self.paused:
            self._stood_still = real - self.now
        else:
            self.now = real - self._stood_still

    def in_real_time(self, deadline: float) -> float:
        if self.paused:
            return math.inf
        # A little late, or rounding could wake us for ever just before the deadline.
        return deadline + self._stood_still + 1e-6 if self._stood_still else deadline
