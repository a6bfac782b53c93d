import asyncio

from maumau_protocol import requests
from maumau_protocol.replies import Update
from tests.support.network import Raw, in_fake_time, serving
from tests.support.party import some_move


@in_fake_time
async def test_a_move_is_committed_before_anyone_is_told(monkeypatch):
    async with serving(bots=("casual",)) as server:
        raw = await Raw.open(server.address, "Ann")
        raw.send(requests.Start())
        await raw.until(Update, lambda _: raw.model.legal)
        line, saved = server.room.people.named("ann").connection, []
        count = lambda: len(server.room.history.load().tables[0].journal)  # noqa: E731
        before = count()
        monkeypatch.setattr(type(line), "write", lambda self, data: saved.append(count()))
        raw.send(some_move(raw.model))
        await asyncio.sleep(0.1)
        assert saved[0] == before + 1
