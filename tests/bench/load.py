"""The real server, saving on, under load from this process. Linux only.

    python -m tests.bench.load [--json] [--seconds S] [--tables N]

docs/benchmarks.md explains the figures.
"""

import argparse
import asyncio
import gc
import json
import statistics
import sys
import tempfile
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from maumau_server.network.limits import fit_descriptors
from tests.bench.crowd import BotTable, FloorTable, Table
from tests.bench.keyboard import measure_client
from tests.bench.meters import cpu_seconds, p99, resident_kib
from tests.support.programs import Program, start_server

_TURNS = 21


@contextmanager
def real_server(*flags):
    # Under the working directory, because /tmp may be no disk.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
        server = start_server(folder, "--max-per-address", 4096, "--turn-seconds", 600, *flags)
        server.folder = Path(folder)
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


@asynccontextmanager
async def seated(server, count, seats=4, kind=Table):
    tables = [kind() for _ in range(count)]
    for number, table in enumerate(tables):
        await table.seat(server.port, f"{kind.__name__[0]}{seats}.{number}", seats)
    await asyncio.sleep(0.2)  # For the last arrivals to be announced.
    yield tables
    assert not (faults := [fault for table in tables for fault in table.faults]), faults[0]
    for table in tables:
        for player in table.players:
            player.abort()


async def play(server, tables, seconds, pause=0.0):
    """With no pause, every table moves as fast as the server answers."""
    for table in tables:
        table.play(pause)
    await asyncio.sleep(max(pause, seconds / 5))
    for table in tables:
        table.reset()
    before = cpu_seconds(server.process.pid)
    await asyncio.sleep(seconds)
    cpu, moves = cpu_seconds(server.process.pid) - before, sum(table.moves for table in tables)
    figures = {
        "cpu_us": 1e6 * cpu / moves,
        "bytes": sum(table.bytes for table in tables) / moves / len(tables[0].players),
        "p99_ms": 1000 * p99([wait for table in tables for wait in table.latencies]),
    }
    for table in tables:
        table.play(None)
    await asyncio.sleep(0.3)  # For the last moves to be answered.
    return figures


async def in_turns(first, second, seconds):
    """Each is a server and its tables. Short turns let a drift in the machine's speed meet both."""
    turns = [
        (await play(*first, seconds / 8), await play(*second, seconds / 8)) for _ in range(_TURNS)
    ]
    ratio = statistics.median(b["cpu_us"] / a["cpu_us"] for a, b in turns)
    return ratio, *(
        {name: statistics.median(run[name] for run in runs) for name in runs[0]}
        for runs in zip(*turns, strict=True)
    )


async def cost_of_a_move(few, many, seconds):
    with floor_server() as floor, real_server() as small, real_server() as large:
        async with seated(small, few) as tables:
            await play(small, tables, seconds)  # Fills each table's log.
            async with seated(floor, few, kind=FloorTable) as bare:
                ratio, least, ours = await in_turns((floor, bare), (small, tables), seconds)
            async with seated(large, many) as more:
                scale, _, _ = await in_turns((small, tables), (large, more), seconds)
    return {
        "floor_cpu_us": least["cpu_us"],
        "cpu_us": ours["cpu_us"],
        "cpu_ratio": ratio,
        "scale_ratio": scale,
        "bytes_per_move": ours["bytes"],
    }


async def a_full_house(count, seconds):
    with floor_server() as floor:
        async with seated(floor, count, kind=FloorTable) as tables:
            paced_floor = await play(floor, tables, seconds, pause=1)
    with real_server() as server:
        pid = server.process.pid
        await asyncio.sleep(0.5)
        empty, before = resident_kib(pid), cpu_seconds(pid)
        await asyncio.sleep(seconds)
        idle = (cpu_seconds(pid) - before) / seconds
        async with seated(server, count) as tables:
            await play(server, tables, 2 * seconds)  # Fills each table's log.
            paced = await play(server, tables, 3 * seconds, pause=1)
            memory = (resident_kib(pid) - empty) / (4 * count)
            async with seated(server, 20, kind=BotTable):
                beside = await play(server, tables, 3 * seconds, pause=1)
    return {
        "paced_cpu_ratio": paced["cpu_us"] / paced_floor["cpu_us"],
        "kib_per_player": memory,
        "p99_ms": paced["p99_ms"],
        "p99_beside_hard_ms": beside["p99_ms"],
        "server_idle_cpu_percent": 100 * idle,
    }


async def one_table_of_100(seconds):
    with real_server() as server:
        async with seated(server, 1, seats=100) as table:
            alone = await play(server, table, 2 * seconds, pause=0.02)
            async with seated(server, 20, kind=BotTable):
                beside = await play(server, table, 2 * seconds, pause=0.02)
    return {"p99_of_100_ms": alone["p99_ms"], "p99_of_100_beside_hard_ms": beside["p99_ms"]}


def measure(seconds, tables):
    fit_descriptors(4 * tables + 200)
    gc.disable()  # The driver's own pauses would count as the server's.
    figures = asyncio.run(cost_of_a_move(max(1, tables // 10), tables, seconds))
    figures |= asyncio.run(a_full_house(tables, seconds))
    figures |= asyncio.run(one_table_of_100(seconds))
    with real_server("--bots", 1, "--bot-delay", 0) as server:
        figures |= measure_client(server.address, server.folder / "client", seconds)
    return {name: round(value, 2) for name, value in figures.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--seconds", type=float, default=4, help="of the shortest measurement")
    parser.add_argument("--tables", type=int, default=500, help="of four; a tenth for cpu_ratio")
    args = parser.parse_args()
    found = measure(args.seconds, args.tables)
    print(json.dumps(found) if args.json else "\n".join(f"{k:28}{v:9}" for k, v in found.items()))
