"""What encryption and a standby cost, each against the same server without it."""

import asyncio

from tests.bench.crowd import EncryptedTable
from tests.bench.meters import resident_kib
from tests.bench.rig import SHORT_TURNS, Setup, bench_folder, cpu_ratio, in_turns
from tests.support.standby import start_standby


async def encrypted(builds, seconds, tables):
    few = max(1, tables // 10)
    async with Setup() as setup:
        rigs = await setup.rigs(setup.servers(builds[:1]), few)
        rigs += await setup.rigs(setup.servers(builds[:1]), few, kind=EncryptedTable)
        await in_turns(rigs, 1, seconds)  # Fills each table's log.
        clear, secret = await in_turns(rigs, SHORT_TURNS, seconds / 8)
    async with Setup() as setup:
        (server,) = setup.servers(builds[:1])
        await asyncio.sleep(0.5)
        empty = resident_kib(server.process.pid)
        await in_turns(await setup.rigs([server], tables, kind=EncryptedTable), 1, 2 * seconds)
        memory = (resident_kib(server.process.pid) - empty) / (4 * tables)
    return [{"encrypted_cpu_ratio": cpu_ratio(secret, clear), "encrypted_kib_per_player": memory}]


async def standby(builds, seconds, tables):
    """The host's CPU, flat out and at one move a second per table."""
    async with Setup() as setup:
        servers = setup.servers(builds[:1] * 2)
        follower = start_standby(servers[1].folder, setup.enter_context(bench_folder()))
        setup.callback(follower.kill)
        figures = {}
        for name, count, turns, length, pause in (
            ("standby_cpu_ratio", max(1, tables // 10), SHORT_TURNS, seconds / 8, 0),
            ("standby_paced_cpu_ratio", tables, 5, seconds / 2, 1),
        ):
            rigs = await setup.rigs(servers, count, kind=EncryptedTable, prefix=str(pause))
            await in_turns(rigs, 1, seconds)
            without, with_one = await in_turns(rigs, turns, length, pause)
            figures[name] = cpu_ratio(with_one, without)
        # One that had fallen behind and was starting afresh would have cost the host less.
        assert follower.output.count("live copy") == 1, follower.output
    return [figures]
