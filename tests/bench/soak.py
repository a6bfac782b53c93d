"""Rounds through cuts and server kills, checked against what the server has stored. Linux only.

    python -m tests.bench.soak [--rounds N] [--cuts N] [--kills N] [--seed S]

Real links play on the real server process through a proxy. The run fails if a round is lost or
stuck, or if any player's log or moves differ from the stored records.
"""

import argparse
import asyncio
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from maumau_client.model import Model
from maumau_protocol import Address, Link, events, replies, requests
from maumau_server.commands.replay import replay
from maumau_server.game.actions import TURN_ACTIONS, Action
from maumau_server.store.history import history_in
from tests.bench.meters import resident_kib
from tests.support.network import Proxy
from tests.support.party import some_move
from tests.support.programs import PATIENCE, start_server

SEATS = 3


class Player:
    """Sends each decision's move once. Whatever else it takes is the link's business."""

    def __init__(self, table, number, rng):
        self.table, self.name, self.rng = f"T{table}", f"T{table} P{number}", rng
        self.model, self.heard, self.moves = Model(), [], []
        self._answered = None

    async def play(self, address, goes_on):
        async with Link(address, self.name, join=requests.Join(self.table, create=True)) as link:
            while True:
                message = await asyncio.wait_for(anext(link), PATIENCE)  # Or it is stuck.
                entries = self.model.apply(message, 0)
                self.heard += [e.what for e in entries if isinstance(e.what, events.GameEvent)]
                if isinstance(message, replies.Refused):
                    assert message.request == "start", message
                if isinstance(message, replies.Update):
                    self._act(link, goes_on())

    def _act(self, link, goes_on):
        model = self.model
        if model.legal and model.round.decision != self._answered:
            self._answered, move = model.round.decision, some_move(model, self.rng)
            details = (move.card, move.wish, move.call) if move.tag == "play" else ()
            self.moves.append(Action(model.hand.seat, move.tag, *details))
            link.send(move)
        elif goes_on and model.is_host and not model.round and len(model.table.seats) == SEATS:
            link.send(requests.Start())


def check(folder, players):
    """Returns the number of rounds and of moves in the store."""
    stored = defaultdict(list)
    with history_in(folder) as history:
        for info, record in history.records():
            stored[info.table].append(replay(record))
    for player in players:
        rounds = stored[player.table]
        assert player.model.table.finished == len(rounds), "a round is lost"
        assert player.heard == [event for r in rounds for event in r.round.history], "a log differs"
        assert player.moves == [
            action
            for r in rounds
            for action in r.record.actions
            if r.record.players[action.seat] == player.name and action.do in TURN_ACTIONS
        ], "a move is lost or doubled"
    return sum(map(len, stored.values())), sum(len(player.moves) for player in players)


class Soak:
    def __init__(self, folder, tables, seed):
        self.folder, self.rng = folder, random.Random(seed)
        self.players = [Player(t, n, self.rng) for t in range(tables) for n in range(SEATS)]
        self.server = start_server(folder)
        self.cuts = self.kills = 0
        self.memory = []
        self._goes_on = True

    def rounds(self):
        return sum(p.model.table.finished for p in self.players[::SEATS] if p.model.table)

    async def until(self, condition):
        while not condition():
            for task in self._tasks:
                if task.done():
                    task.result()
            await asyncio.sleep(0.002)

    async def stretch(self, proxy, rounds, cuts, kills):
        """The faults come at even steps of the rounds, in a random order."""
        faults = ["cut"] * cuts + ["kill"] * kills
        self.rng.shuffle(faults)
        first = self.rounds()
        for step, fault in enumerate(faults, 1):
            due = first + rounds * step // len(faults)
            await self.until(lambda due=due: self.rounds() >= due and proxy.open())
            if fault == "cut":
                self.cuts += proxy.cut(self.rng)
            else:
                self.server.kill()
                self.kills += 1
                self.server = await asyncio.to_thread(
                    start_server, self.folder, port=self.server.port
                )
                await self.until(lambda: all(player.model.online for player in self.players))
        self.memory.append(resident_kib(self.server.process.pid))

    async def run(self, stretches):
        async with Proxy(Address("127.0.0.1", self.server.port), self.rng) as proxy:
            self._tasks = [
                asyncio.create_task(player.play(proxy.address, lambda: self._goes_on))
                for player in self.players
            ]
            try:
                await self.until(lambda: all(player.model.table for player in self.players))
                for stretch in stretches:
                    await self.stretch(proxy, *stretch)
                self._goes_on = False
                await self.until(self._at_rest)
            finally:
                for task in self._tasks:
                    task.cancel()

    def _at_rest(self):
        with history_in(self.folder) as history:
            (moving,) = history.db.execute("SELECT count(*) FROM moves").fetchone()
        return not moving and all(p.model.online and not p.model.round for p in self.players)


def soak(rounds, cuts, kills, seed=0, tables=10, calm=8):
    """Kills reset the memory, so `calm` more stretches with cuts alone follow on one process."""
    with tempfile.TemporaryDirectory() as folder:
        run = Soak(Path(folder), tables, seed)
        try:
            asyncio.run(run.run([(rounds, cuts, kills), *[(rounds // 2, cuts // 2, 0)] * calm]))
        finally:
            run.server.kill()
        played, moves = check(Path(folder), run.players)
    counts = {"rounds": played, "moves": moves, "cuts": run.cuts, "kills": run.kills}
    return counts | {"server_kib": run.memory[1:]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for flag, default in (("rounds", 1000), ("cuts", 1000), ("kills", 50), ("seed", 0)):
        parser.add_argument(f"--{flag}", type=int, default=default)
    began = time.monotonic()
    print("Nothing lost, doubled or stuck:", soak(**vars(parser.parse_args())))
    print(f"{time.monotonic() - began:.0f} s")
