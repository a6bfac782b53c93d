from maumau_protocol.replies import Bye, Update
from tests.support.network import Raw, in_fake_time, serving


@in_fake_time
async def test_stopping_tells_everyone_to_come_back():
    async with serving() as server:
        raw = await Raw.open(server.address, "Ann")
        await raw.until(Update)
    assert await raw.until(Bye) == Bye("shutdown", "The server is stopping.", retry=True)
