"""The least that a server can do for a move: decode it, commit it with a sync, and tell four."""

import asyncio
import sqlite3
import sys
from pathlib import Path

import msgpack

ANSWER = (116).to_bytes(4, "big") + msgpack.packb({"type": "update", "filler": "." * 94})
BUFFER = memoryview(bytearray(4096))
TABLES, UNTOLD = {}, []

db = sqlite3.connect(Path(sys.argv[1]) / "floor.db")
db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE moves (move)")


def commit_and_tell():
    db.commit()
    for transport in UNTOLD:
        transport.write(ANSWER)
    UNTOLD.clear()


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
            return
        db.execute("INSERT INTO moves VALUES (?)", [BUFFER[4:nbytes]])
        if not UNTOLD:
            asyncio.get_running_loop().call_soon(commit_and_tell)
        UNTOLD.extend(self.table)


async def main():
    server = await asyncio.get_running_loop().create_server(Floor, "127.0.0.1", 0)
    print("open on port", server.sockets[0].getsockname()[1], flush=True)
    await asyncio.sleep(600)


asyncio.run(main())
