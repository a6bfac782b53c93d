"""The least that a server can do for a move: decode one frame, and send one to four clients."""

import asyncio

import msgpack

ANSWER = (116).to_bytes(4, "big") + msgpack.packb({"type": "update", "filler": "." * 94})
BUFFER = memoryview(bytearray(4096))
TABLES = {}


class Floor(asyncio.BufferedProtocol):
    table = None

    def connection_made(self, transport):
        self.transport = transport

    def get_buffer(self, sizehint):
        return BUFFER

    def buffer_updated(self, nbytes):
        # The driver has one small frame in flight at a time, so a read is a frame.
        message = msgpack.unpackb(BUFFER[4:nbytes])
        if self.table is None:
            self.table = TABLES.setdefault(message["join"]["table"], [])
            self.table.append(self.transport)
            self.transport.write(ANSWER)
        else:
            for transport in self.table:
                transport.write(ANSWER)


async def main():
    assert len(ANSWER) == 120
    server = await asyncio.get_running_loop().create_server(Floor, "127.0.0.1", 0)
    print("open on port", server.sockets[0].getsockname()[1], flush=True)
    await asyncio.sleep(600)


if __name__ == "__main__":
    asyncio.run(main())
