"""Servers under load, and a fair way to compare them on a machine whose speed drifts."""

import asyncio
import re
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from tests.bench.crowd import FloorTable, Table
from tests.support.programs import PATIENCE, SERVER, Program, start_server

_ROOMY = ("--max-per-address", 4096, "--turn-seconds", 600)


def cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def resident_kib(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def p99(values):
    return sorted(values)[int(0.99 * len(values))]


class Sample(NamedTuple):
    """One stretch of play."""

    cpu_us: float  # Per move.
    waits: list[float]


class Rig(NamedTuple):
    server: Program
    tables: list[Table]

    @property
    def players(self):
        return [player for table in self.tables for player in table.players]

    def take_faults(self):
        faults = [fault for table in self.tables for fault in table.faults]
        for table in self.tables:
            table.faults.clear()
        return faults

    async def play(self, seconds, pause=0.0):
        """With no pause, every table moves as fast as the server answers."""
        for table in self.tables:
            table.waits.clear()
        before = cpu_seconds(self.server.process.pid)
        for table in self.tables:
            table.play(pause)
        await asyncio.sleep(seconds)
        for table in self.tables:
            table.play(None)
        async with asyncio.timeout(PATIENCE):
            while any(table.unheard for table in self.tables):
                await asyncio.sleep(0.005)
        cpu = cpu_seconds(self.server.process.pid) - before
        assert not (faults := self.take_faults()), faults[0]
        waits = [wait for table in self.tables for wait in table.waits]
        return Sample(1e6 * cpu / len(waits), waits)


class Setup(ExitStack):
    """Servers and players that last until the end of a measurement."""

    def folder(self):
        # Under the working directory, because /tmp may be no disk.
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix=".bench-", dir=".")))

    def _start(self, *command, **environment):
        program = Program(*command, **environment)
        self.callback(program.kill)
        return program

    def server(self, build, *flags, command=SERVER):
        """`build` is the environment in which Python finds the code to measure."""

        def start(*words):
            return self._start(*command, *words[len(SERVER) :], **build)

        folder = self.folder()
        server = start_server(folder, *_ROOMY, *flags, start=start)
        server.folder = folder
        return server

    async def seat(self, server, players, kind=Table, seats=4):
        rig = Rig(server, [kind() for _ in range(players // seats)])
        self.callback(lambda: [player.abort() for player in rig.players])
        for first in range(0, len(rig.tables), 25):
            batch = enumerate(rig.tables[first : first + 25], first)
            await asyncio.gather(*(t.seat(server.port, f"T{seats}.{n}", seats) for n, t in batch))
        await asyncio.sleep(0.3)  # For the last arrivals to be announced.
        return rig

    async def floor(self, players):
        server = self._start(sys.executable, Path(__file__).with_name("floor.py"), self.folder())
        server.port = int(server.expect(r"port (\d+)")[1])
        return await self.seat(server, players, FloorTable)


async def in_turns(rigs, turns, seconds, pause=0.0):
    """Each rig's samples. Short turns let a drift in the machine's speed meet them all."""
    rounds = [[await rig.play(seconds, pause) for rig in rigs] for _ in range(turns)]
    return list(zip(*rounds, strict=True))
