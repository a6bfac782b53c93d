"""Heartbeats share timers, but never so many that a move has to wait long for them."""

import asyncio
from types import SimpleNamespace

from maumau_server.network import limits
from maumau_server.network.heartbeats import Heartbeats


def test_a_full_server_beats_in_small_batches_and_on_time_even_after_a_stall(monkeypatch):
    timers, beaten = [], []
    loop = SimpleNamespace(now=0, call_at=lambda *timer: timers.append(timer))
    loop.time = lambda: loop.now
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: loop)
    heartbeats = Heartbeats()
    handler = SimpleNamespace(beat=lambda: beaten.append(loop.now))
    crowd = [
        SimpleNamespace(closing=False, beats=0, handler=handler)
        for _ in range(limits.MAX_CONNECTIONS)
    ]
    for connection in crowd:
        heartbeats.add(connection)

    loop.now = 10  # The stall, which makes them all due at once.
    while len(beaten) < 4 * len(crowd):
        timers.remove(timer := min(timers, key=lambda timer: timer[0]))
        loop.now = max(loop.now, timer[0])
        timer[1](*timer[2:])

    assert {connection.beats for connection in crowd} == {4}
    third, fourth = beaten[-2 * len(crowd) : -len(crowd)], beaten[-len(crowd) :]
    assert max(map(fourth.count, set(fourth))) <= 40
    assert {round(b - a, 3) for a, b in zip(third, fourth, strict=True)} == {limits.BEAT_SECONDS}
