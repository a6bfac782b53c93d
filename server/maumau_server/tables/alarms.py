"""When each table next needs waking."""

import heapq
import math


class Alarms:
    """An alarm is only ever brought forward: ringing early costs less than moving it each turn."""

    def __init__(self) -> None:
        self._times: dict[int, float] = {}  # By table id.
        self._heap: list[tuple[float, int]] = []

    def next(self) -> float:
        return self._heap[0][0] if self._heap else math.inf

    def set(self, id: int, time: float) -> None:
        if time < self._times.get(id, math.inf):
            self._times[id] = time
            heapq.heappush(self._heap, (time, id))
            if len(self._heap) > 8 * len(self._times) + 64:  # Most are outdated.
                self._heap = sorted((time, id) for id, time in self._times.items())

    def cancel(self, id: int) -> None:
        self._times.pop(id, None)

    def take_due(self, now: float, most: int) -> list[int]:
        due: list[int] = []
        while self._heap and self._heap[0][0] <= now and len(due) < most:
            time, id = heapq.heappop(self._heap)
            if self._times.get(id) == time:
                del self._times[id]
                due.append(id)
        return due
