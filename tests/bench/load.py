"""The real programs under load. Linux only. docs/benchmarks.md explains the figures.

    python -m tests.bench.load [PART...] [--beside COMMIT] [--json]

Each part takes a list of builds, today's first, and returns figures for each.
"""

import argparse
import asyncio
import gc
import json
import resource
import shutil
from functools import partial
from statistics import median

from tests.bench.crowd import EncryptedTable, Table
from tests.bench.holds import longest_holds
from tests.bench.keyboard import measure_client
from tests.bench.rig import Setup, in_turns, p99, resident_kib
from tests.support.commits import NoSuchCommit, environment_of
from tests.support.programs import SERVER

_SLOW_SYNCS = "strace -D -f -qq --seccomp-bpf -o /dev/null -e trace=fsync,fdatasync "
_SLOW_SYNCS += "-e inject=fsync,fdatasync:delay_exit=50ms"


def _waits_ms(samples):
    return [1000 * wait for sample in samples for wait in sample.waits]


async def play(builds, players, kind=Table):
    with Setup() as setup:
        servers = [setup.server(build) for build in builds]
        await asyncio.sleep(1)
        empty = [resident_kib(server.process.pid) for server in servers]
        rigs = [await setup.seat(server, players, kind) for server in servers]
        for rig in rigs:
            moves = 0
            while moves < 50 * players:  # Fills each table's log.
                moves += len((await rig.play(1)).waits)
        flat_out = await in_turns(rigs, 11, 0.5)
        figures = [
            {
                "cpu_us": median(sample.cpu_us for sample in samples),
                "kib_per_player": (resident_kib(server.process.pid) - before) / players,
            }
            for samples, server, before in zip(flat_out, servers, empty, strict=True)
        ]
        if kind is Table:
            floor, *paced = await in_turns([await setup.floor(players), *rigs], 4, 3, pause=1)
            for own, samples in zip(figures, paced, strict=True):
                own["paced_cpu_us"] = median(sample.cpu_us for sample in samples)
                own["wait_ms"] = median(_waits_ms(samples))
                own["wait_p99_ms"] = p99(_waits_ms(samples))
                own["wait_over_floor"] = own["wait_ms"] / median(_waits_ms(floor))
    return figures


async def slow_disk(builds):
    """Only today's. `Rig.play` fails if anyone is dropped."""
    with Setup() as setup:
        rig = await setup.seat(setup.server(builds[0], command=_SLOW_SYNCS.split() + SERVER), 200)
        waits = _waits_ms([await rig.play(10, pause=1)])
    assert min(waits) >= 50, "a move was told before it had been synced"
    return [{"wait_ms": median(waits), "wait_p99_ms": p99(waits)}]


async def holds(builds):
    figures = []
    for build in builds:
        found = await longest_holds(build, seconds=10)
        longest, longest_cpu = map(max, zip(*found.values(), strict=True))
        each = {f"{name}_ms": ms for name, (ms, _) in found.items()}
        figures.append({"longest_ms": longest, "longest_cpu_ms": longest_cpu} | each)
    return figures


async def client(builds):
    def measure(build):
        with Setup() as setup:
            server = setup.server(build, "--bots", 1, "--bot-delay", 0)
            return measure_client(server.address, setup.folder(), build)

    turns = [[measure(build) for build in builds] for _ in range(3)]
    return [
        {name: median(turn[name] for turn in own) for name in own[0]}
        for own in zip(*turns, strict=True)
    ]


PARTS = {
    "party": partial(play, players=200),
    "encrypted": partial(play, players=200, kind=EncryptedTable),
    "crowd": partial(play, players=2000),
    "slow_disk": slow_disk,
    "holds": holds,
    "client": client,
}


def measure(part, builds):
    gc.collect()
    gc.disable()  # The driver's own pauses would count as the server's.
    found = asyncio.run(PARTS[part](builds))
    figures = [{f"{part}.{name}": round(value, 2) for name, value in f.items()} for f in found]
    return figures[0], figures[1] if len(figures) > 1 else {}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", metavar="PART", nargs="*", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--beside", metavar="COMMIT", help="measure it too, in turns with today")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    parts = args.parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}: choose from {', '.join(PARTS)}")
    if "slow_disk" in parts and not shutil.which("strace"):
        parser.error("slow_disk needs strace: install it, or name the other parts")
    try:
        builds = [{}, environment_of(args.beside)] if args.beside else [{}]
    except NoSuchCommit as error:
        parser.error(f"cannot unpack {args.beside}: {error}")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    found = [measure(part, builds) for part in parts]
    today, beside = ({k: v for each in found for k, v in each[n].items()} for n in (0, 1))
    if args.json:
        print(json.dumps(today | {"beside": beside} if args.beside else today))
        return
    print(f"{'':32}{'today':>9}" + (f"{args.beside:>10}{'ratio':>8}" if args.beside else ""))
    for name, value in today.items():
        other = beside.get(name)
        print(f"{name:32}{value:9}" + (f"{other:10}{value / other:8.2f}" if other else ""))


if __name__ == "__main__":
    main()
