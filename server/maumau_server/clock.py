"""The game's time. It only moves with an input, so that tests can run an evening in a moment."""

REFRESH_SECONDS = 0.25  # Lists that go to everyone are sent no more often.


class Clock:
    __slots__ = ("now",)

    def __init__(self, now: float) -> None:
        self.now = now

    def set(self, now: float) -> None:
        self.now = now
