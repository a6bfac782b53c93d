"""When the server stops to collect garbage."""

import asyncio
import gc
from types import SimpleNamespace

import pytest

from maumau_server.serve import garbage_collection

CALM, BUSY = 0.02, 0.3


def collections(monkeypatch, *moments):
    """A moment is the heap's size and a share of the CPU. Returns the sizes when collected."""
    script, collected = list(moments), []
    now = SimpleNamespace(blocks=100, cpu=0)

    async def sleep(seconds):
        if not script:
            raise asyncio.CancelledError
        now.blocks, share = script.pop(0)
        now.cpu += share * seconds

    fakes = {
        "asyncio": SimpleNamespace(sleep=sleep),
        "sys": SimpleNamespace(getallocatedblocks=lambda: now.blocks),
        "time": SimpleNamespace(thread_time=lambda: now.cpu),
    }
    for name, fake in fakes.items():
        monkeypatch.setattr(garbage_collection, name, fake)
    monkeypatch.setattr(gc, "collect", lambda: collected.append(now.blocks))
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(garbage_collection.collect_rarely())
    assert gc.isenabled()
    return collected


def test_a_calm_server_collects_each_time_its_heap_has_grown_by_half(monkeypatch):
    moments = [(size, CALM) for size in (149, 150, 224, 225)]
    assert collections(monkeypatch, *moments) == [150, 225]


def test_a_busy_server_waits_for_a_calm_moment(monkeypatch):
    assert collections(monkeypatch, (150, BUSY), (300, BUSY), (301, CALM)) == [301]


def test_a_server_that_is_never_calm_still_collects(monkeypatch):
    assert collections(monkeypatch, (399, BUSY), (400, BUSY)) == [400]
