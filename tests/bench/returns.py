"""200 real links that drop and return: at ordinary tables, and in a tournament."""

import asyncio
import time
from contextlib import ExitStack

from maumau_protocol import Link, Offline, replies, requests
from tests.bench.meters import cpu_seconds
from tests.bench.rig import real_server

PLAYERS = 200
_PATIENCE = 180


class Returner:
    def __init__(self, address, name, join):
        self._address, self._name, self._join = address, name, join
        self.greeted, self.in_round = asyncio.Event(), asyncio.Event()

    async def connect(self):
        self._task = asyncio.create_task(self._listen())
        self._task.add_done_callback(lambda _: self.greeted.set())
        await self.greeted.wait()
        if self._task.done():
            self._task.result()

    async def drop(self):
        self._task.cancel()
        await asyncio.wait([self._task])
        self.greeted.clear()
        self.in_round.clear()

    async def _listen(self):
        options = {"token": lambda server: "t" * 32}
        async with Link(self._address, self._name, join=self._join, **options) as self.link:
            async for message in self.link:
                if isinstance(message, replies.Welcome):
                    self.greeted.set()
                elif isinstance(message, Offline):
                    self.in_round.clear()
                elif isinstance(message, replies.Update) and message.hand:
                    self.in_round.set()


async def _all_in_round(players):
    while waiting := [player for player in players if not player.in_round.is_set()]:
        await waiting[0].in_round.wait()


async def _seat(server, tournament):
    players = []
    for number in range(PLAYERS):
        join = None if tournament else requests.Join(f"Table {number // 4}", create=True)
        players.append(player := Returner(server.address, f"Player {number}", join))
        await player.connect()
        if tournament:
            player.link.send(requests.EnterTournament())
        elif number % 4 == 3:
            players[-4].link.send(requests.Start())
    await _all_in_round(players)
    return players


async def _measure(build, tournament):
    """Server CPU for one drop or return in ms, and the seconds from a kill until all are back."""
    flags = ["--tournament-at", PLAYERS] if tournament else []
    with real_server(*flags, **build) as server, ExitStack() as restarts:
        players = await _seat(server, tournament)
        before = cpu_seconds(server.process.pid)
        for player in players:
            await player.drop()
            await asyncio.sleep(0.01)  # So that the two do not share a commit.
            await player.connect()
            await player.in_round.wait()
        cpu = (cpu_seconds(server.process.pid) - before) / (2 * PLAYERS)

        server.kill()
        killed_at = time.perf_counter()
        for player in players:
            player.in_round.clear()
        again = real_server(*flags, folder=server.folder, port=server.port, **build)
        await asyncio.to_thread(restarts.enter_context, again)
        await _all_in_round(players)
        seconds = time.perf_counter() - killed_at
        for player in players:
            await player.drop()
    return 1000 * cpu, seconds


async def returns(builds, seconds, tables):
    figures = []
    for build in builds:
        async with asyncio.timeout(_PATIENCE):
            cpu, back = await _measure(build, tournament=False)
            tournament_cpu, tournament_back = await _measure(build, tournament=True)
        figures.append(
            {
                "return_cpu_ms": cpu,
                "all_back_seconds": back,
                "tournament_return_cpu_ms": tournament_cpu,
                "tournament_all_back_seconds": tournament_back,
                "tournament_return_ratio": tournament_cpu / cpu,
                "tournament_all_back_ratio": tournament_back / back,
            }
        )
    return figures
