"""Servers under load, and a fair way to compare them on a machine whose speed drifts."""

import asyncio
import statistics
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.bench.crowd import FloorTable, Table
from tests.bench.meters import cpu_seconds, p99
from tests.support.programs import Program, start_server

SHORT_TURNS = 21
_ROOMY = ("--max-per-address", 4096, "--turn-seconds", 600)


@contextmanager
def bench_folder():
    # Under the working directory, because /tmp may be no disk.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
        yield Path(folder)


@contextmanager
def real_server(*flags, folder=None, port=0, **environment):
    with bench_folder() as fresh:
        server = start_server(folder or fresh, *_ROOMY, *flags, port=port, **environment)
        server.folder = folder or fresh
        try:
            yield server
        finally:
            server.kill()


@contextmanager
def floor_server():
    server = Program(sys.executable, Path(__file__).with_name("floor.py"))
    try:
        server.port = int(server.expect(r"port (\d+)")[1])
        yield server
    finally:
        server.kill()


@dataclass
class Sample:
    """One stretch of play."""

    cpu_us: float  # Per move.
    bytes: float  # Per move and client.
    latencies: list[float]


@dataclass
class Rig:
    server: Program
    tables: list[Table]

    async def play(self, seconds, pause=0.0):
        """With no pause, every table moves as fast as the server answers."""
        tables, pid = self.tables, self.server.process.pid
        for table in tables:
            table.play(pause)
        await asyncio.sleep(max(pause, seconds / 5))
        for table in tables:
            table.reset()
        before = cpu_seconds(pid)
        await asyncio.sleep(seconds)
        cpu, moves = cpu_seconds(pid) - before, sum(table.moves for table in tables)
        sample = Sample(
            cpu_us=1e6 * cpu / moves,
            bytes=sum(table.bytes for table in tables) / moves / len(tables[0].players),
            latencies=[wait for table in tables for wait in table.latencies],
        )
        for table in tables:
            table.play(None)
        await asyncio.sleep(0.3)  # For the last moves to be answered.
        return sample


@asynccontextmanager
async def seated(server, count, seats=4, kind=Table, prefix=""):
    tables = [kind() for _ in range(count)]
    for number, table in enumerate(tables):
        await table.seat(server.port, f"{prefix}{kind.__name__[0]}{seats}.{number}", seats)
    await asyncio.sleep(0.2)  # For the last arrivals to be announced.
    yield Rig(server, tables)
    assert not (faults := [fault for table in tables for fault in table.faults]), faults[0]
    for table in tables:
        for player in table.players:
            player.abort()


class Setup(AsyncExitStack):
    """Servers and players that last until the end of a part."""

    def servers(self, builds):
        return [self.enter_context(real_server(**build)) for build in builds]

    async def rigs(self, servers, count, **options):
        return [await self.enter_async_context(seated(s, count, **options)) for s in servers]

    async def floor(self, count):
        return await self.rigs([self.enter_context(floor_server())], count, kind=FloorTable)


async def in_turns(rigs, turns, seconds, pause=0.0):
    """Each rig's samples. Short turns let a drift in the machine's speed meet them all."""
    rounds = [[await rig.play(seconds, pause) for rig in rigs] for _ in range(turns)]
    return list(zip(*rounds, strict=True))


def cpu_ratio(samples, reference):
    return statistics.median(a.cpu_us / b.cpu_us for a, b in zip(samples, reference, strict=True))


def median_of(samples, figure):
    return statistics.median(getattr(sample, figure) for sample in samples)


def p99_ms(samples):
    return 1000 * p99([wait for sample in samples for wait in sample.latencies])
