"""What the tests of the network send and watch over real sockets."""

import asyncio
from contextlib import asynccontextmanager

import msgpack

from maumau_protocol import requests
from maumau_protocol.replies import Bye, Update
from tests.support.network import Raw, serving
from tests.support.party import some_move


def framed(body):
    body = body if isinstance(body, bytes) else msgpack.packb(body)
    return len(body).to_bytes(4, "big") + body


@asynccontextmanager
async def beside_a_game(**access):
    """Afterwards, the game must still go on."""
    async with serving(bots=("casual",), **access) as server:
        ann = await Raw.open(server.address, "Ann", password=access.get("password"))
        await ann.until(Update)
        ann.send(requests.Start())
        await ann.until(Update, lambda _: ann.model.legal)
        listening = asyncio.create_task(ann.until(Bye))
        yield server
        assert not listening.done()
        listening.cancel()
        await asyncio.wait([listening])
        decision = ann.model.round.decision
        ann.send(some_move(ann.model))
        await ann.until(Update, lambda update: update.round.decision > decision)
