import asyncio
from contextlib import contextmanager

from maumau_protocol.replies import Bye, Update
from maumau_server.network.limits import BEAT_SECONDS
from tests.support.network import Raw, in_fake_time, serving


@in_fake_time
async def test_stopping_tells_everyone_to_come_back():
    async with serving() as server:
        raw = await Raw.open(server.address, "Ann")
        await raw.until(Update)
    assert await raw.until(Bye) == Bye("shutdown", "The server is stopping.", retry=True)


@in_fake_time
async def test_the_computer_stays_awake_only_while_a_guest_is_connected(monkeypatch):
    held = []

    @contextmanager
    def staying_awake():
        held.append(True)
        yield
        held.pop()

    monkeypatch.setattr("maumau_server.network.server.staying_awake", staying_awake)
    async with serving() as server:
        raw = await Raw.open(server.address, "Bo")
        await raw.until(Update)
        for is_local, expected in (True, []), (False, [True]), (False, [True]), (True, []):
            server.room.people.named("Bo").is_local = is_local
            await asyncio.sleep(BEAT_SECONDS * 1.1)
            assert held == expected
