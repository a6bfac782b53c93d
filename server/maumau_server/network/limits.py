"""What one connection may cost. docs/hosting.md states these limits."""

import sys
from contextlib import suppress

from maumau_protocol import requests

MAX_CONNECTIONS = 4096
MAX_PER_ADDRESS = 256
MAX_UNSENT = 4 * 2**20

BEAT_SECONDS = 1.4
SILENT_BEATS = 4  # So a dead link is noticed after 4.2 to 5.6 s.
HELLO_BEATS = 8
DOWNLOAD_BEATS = 86

RATE = 20  # Points a second.
BURST = 200
# A request costs one point, unless it is listed here.
COSTS: dict[type, int] = dict.fromkeys(
    [
        requests.Say,
        requests.React,
        requests.Join,
        requests.Configure,
        requests.Adjust,
        requests.ManageTable,
        requests.Organise,
        requests.AskMoveCode,
        requests.OfferStandby,
        requests.AskScores,
        requests.AskResults,
        requests.AskRounds,
        requests.AskReplay,
        requests.WatchWall,
        requests.OpenTournament,
        requests.EnterTournament,
    ],
    10,
)
# These are never refused for coming too fast. They cost a point only if the game refuses them.
PLAYING = (
    requests.Play,
    requests.Draw,
    requests.Pass,
    requests.Call,
    requests.Catch,
    requests.Start,
)

_SPARE_DESCRIPTORS = 64
BACKLOG = 1024


class Allowance:
    """A token bucket of points that can go into debt.

    A client that has run out has its requests refused. One that keeps sending gets so far into debt
    that it is `exhausted`, and is disconnected.
    """

    __slots__ = ("_at", "_burst", "_rate", "points")

    def __init__(self, now: float, rate: int = RATE, burst: int = BURST) -> None:
        self.points: float = burst
        self._at, self._rate, self._burst = now, rate, burst

    def spend(self, cost: int, now: float) -> bool:
        """Pay `cost` and return True. If there are too few points, charge one and return False."""
        covered = self.take(now, cost)
        if not covered:
            self.points -= 1
        return covered

    def refund(self) -> None:
        """Give back the point that a request has cost."""
        self.points = min(self._burst, self.points + 1)

    def take(self, now: float, cost: int = 1) -> bool:
        """Pay `cost` and return True. If there are too few points, charge nothing."""
        self.points = min(self._burst, self.points + (now - self._at) * self._rate)
        self._at = now
        if self.points < cost:
            return False
        self.points -= cost
        return True

    @property
    def exhausted(self) -> bool:
        return self.points < -self._burst


def handshakes(max_per_address: int, now: float) -> Allowance:
    """Make one address's allowance of TLS handshakes.

    It is enough for all of the address's connections to reconnect at once, twice over.
    """
    return Allowance(now, max(RATE, max_per_address // 4), max(BURST, 2 * max_per_address))


def fit_descriptors(connections: int) -> tuple[int, int]:
    """Raise the descriptor limit where allowed. Returns the connections and backlog that fit.

    The backlog needs descriptors too: asyncio can accept all of it before any is turned away.
    """
    if sys.platform == "win32":
        return connections, BACKLOG
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = connections + BACKLOG + _SPARE_DESCRIPTORS
    if soft != resource.RLIM_INFINITY and soft < wanted:
        raised = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
            soft = raised
        room = max(4, soft - _SPARE_DESCRIPTORS)
        backlog = min(BACKLOG, room // 4)
        return min(connections, room - backlog), backlog
    return connections, BACKLOG
