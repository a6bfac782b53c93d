"""The real server, saving on, under load from this process. Linux only.

    python -m tests.bench.load [PART...] [--beside COMMIT] [--json] [--seconds S] [--tables N]

Each part takes a list of environments, today's first, and returns figures for each.
docs/benchmarks.md explains them.
"""

import argparse
import asyncio
import gc
import json
import statistics

from maumau_server.network.limits import fit_descriptors
from tests.bench.crowd import BotTable
from tests.bench.hold_ups import hold_ups
from tests.bench.keyboard import measure_client
from tests.bench.meters import cpu_seconds, resident_kib
from tests.bench.options import encrypted, standby
from tests.bench.returns import returns
from tests.bench.rig import (
    SHORT_TURNS,
    Setup,
    cpu_ratio,
    in_turns,
    median_of,
    p99_ms,
    real_server,
    seated,
)
from tests.support.commits import NoSuchCommit, environment_of

_LONG_TURNS = 3


async def flat_out(builds, seconds, tables):
    few = max(1, tables // 10)
    async with Setup() as setup:
        rigs = await setup.rigs(setup.servers(builds), few)
        await in_turns(rigs, 1, seconds)  # Fills each table's log.
        floor, *ours = await in_turns(await setup.floor(few) + rigs, SHORT_TURNS, seconds / 8)
    return [
        {
            "floor_cpu_us": median_of(floor, "cpu_us"),
            "cpu_us": median_of(samples, "cpu_us"),
            "cpu_ratio": cpu_ratio(samples, floor),
            "bytes_per_move": median_of(samples, "bytes"),
        }
        for samples in ours
    ]


async def scale(builds, seconds, tables):
    figures = []
    for build in builds:
        async with Setup() as setup:
            rigs = await setup.rigs(setup.servers([build]), max(1, tables // 10))
            rigs += await setup.rigs(setup.servers([build]), tables)
            await rigs[0].play(seconds)
            few, many = await in_turns(rigs, SHORT_TURNS, seconds / 8)
        figures.append({"scale_ratio": cpu_ratio(many, few)})
    return figures


async def paced(builds, seconds, tables):
    async with Setup() as setup:
        servers = setup.servers(builds)
        pids = [server.process.pid for server in servers]
        await asyncio.sleep(0.5)
        empty = {pid: (resident_kib(pid), cpu_seconds(pid)) for pid in pids}
        await asyncio.sleep(seconds)
        idle = [(cpu_seconds(pid) - empty[pid][1]) / seconds for pid in pids]
        rigs = await setup.rigs(servers, tables)
        await in_turns(rigs, 1, 2 * seconds)  # Fills each table's log.
        floor, *alone = await in_turns(await setup.floor(tables) + rigs, _LONG_TURNS, seconds, 1)
        memory = [(resident_kib(pid) - empty[pid][0]) / (4 * tables) for pid in pids]
        beside = [await _beside_hard_bots(rig, 3 * seconds, pause=1) for rig in rigs]
    return [
        {
            "paced_cpu_us": median_of(alone[index], "cpu_us"),
            "paced_cpu_ratio": cpu_ratio(alone[index], floor),
            "kib_per_player": memory[index],
            "p99_ms": p99_ms(alone[index]),
            "p99_beside_hard_ms": beside[index],
            "server_idle_cpu_percent": 100 * idle[index],
        }
        for index in range(len(builds))
    ]


async def _beside_hard_bots(rig, seconds, pause):
    async with seated(rig.server, 20, kind=BotTable):
        return p99_ms([await rig.play(seconds, pause)])


async def big_table(builds, seconds, tables):
    async with Setup() as setup:
        rigs = await setup.rigs(setup.servers(builds), 1, seats=100)
        alone = await in_turns(rigs, _LONG_TURNS, seconds * 2 / 3, pause=0.02)
        return [
            {
                "p99_of_100_ms": p99_ms(samples),
                "p99_of_100_beside_hard_ms": await _beside_hard_bots(rig, 2 * seconds, 0.02),
            }
            for rig, samples in zip(rigs, alone, strict=True)
        ]


async def client(builds, seconds, tables):
    def measure(build):
        with real_server("--bots", 1, "--bot-delay", 0, **build) as server:
            return measure_client(server.address, server.folder / "client", seconds, build)

    turns = [[measure(build) for build in builds] for _ in range(_LONG_TURNS)]
    return [
        {name: statistics.median(turn[name] for turn in own) for name in own[0]}
        for own in zip(*turns, strict=True)
    ]


PARTS = {
    part.__name__: part
    for part in (flat_out, scale, paced, big_table, returns, hold_ups, encrypted, standby, client)
}


def measure(parts, builds, seconds, tables):
    fit_descriptors(4 * tables * (len(builds) + 1) + 400)
    figures = [{} for _ in builds]
    for part in parts:
        gc.collect()
        gc.disable()  # The driver's own pauses would count as the server's.
        found = asyncio.run(PARTS[part](builds, seconds, tables))
        # A part leaves out the builds that lack its subject.
        for own, more in zip(figures, found, strict=False):
            own |= {name: round(value, 2) for name, value in more.items()}
    return figures


def as_table(today, beside, commit):
    yield f"{'':32}{'today':>9}" + (f"{commit:>10}{'ratio':>8}" if commit else "")
    for name, value in today.items():
        other = beside.get(name)
        yield f"{name:32}{value:9}" + (f"{other:10}{value / other:8.2f}" if other else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", metavar="PART", nargs="*", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--beside", metavar="COMMIT", help="measure it too, in turns with today")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--seconds", type=float, default=4, help="of the shortest measurement")
    parser.add_argument("--tables", type=int, default=500, help="of four; a tenth for flat_out")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}: choose from {', '.join(PARTS)}")
    try:
        builds = [{}, environment_of(args.beside)] if args.beside else [{}]
    except NoSuchCommit as error:
        parser.error(f"cannot unpack {args.beside}: {error}")
    today, *others = measure(args.parts or PARTS, builds, args.seconds, args.tables)
    if args.json:
        print(json.dumps(today | {"beside": others[0]} if others else today))
    else:
        print(*as_table(today, others[0] if others else {}, args.beside), sep="\n")


if __name__ == "__main__":
    main()
