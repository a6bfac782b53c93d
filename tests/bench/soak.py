"""Rounds through cuts and server kills, checked against what the server has stored. Linux only.

    python -m tests.bench.soak [--rounds N] [--cuts N] [--kills N] [--hand-overs N]
        [--calm N] [--seed S]

Real links play every preset on the real server process, with a password and through a proxy. Then
the party moves to and fro between two servers, and at last the host crashes and its standby takes
over. The run fails if a round is lost or stuck, or if a player's log or moves differ from the
stored records.
"""

import argparse
import asyncio
import random
import tempfile
import time
from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path

from maumau_client.state.model import Model
from maumau_protocol import PRESETS, Address, Link, events, replies, requests
from maumau_protocol.views import Settings
from maumau_server.commands.replay import replay
from maumau_server.game.ruleset import TURN_ACTIONS, Action
from maumau_server.store.history import history_in
from tests.bench.rig import resident_kib
from tests.support.network import Proxy
from tests.support.party import some_move
from tests.support.programs import PATIENCE, start_server
from tests.support.standby import start_standby

TOO_LATE = ("stale", "round_over")  # For a move that a faster one has overtaken.
SEATS = 3
PASSWORD = "kiwi"
GAMES = ["classic", *reversed(list(PRESETS)[1:])]  # One for each table.
PASSED_ALREADY = replies.Refused("stale", "pass")  # After a drawn card that does not fit.


class Player:
    """Sends each decision's move once. Whatever else it takes is the link's business."""

    def __init__(self, table, number, rng, pause=0, password=None):
        self.table, self.name, self.rng = f"T{table}", f"T{table} P{number}", rng
        self.model, self.heard, self.moves = Model(), [], []
        self.jumps = 0  # Tried.
        self.absences = 0  # How often the server had to move for someone at this table.
        rules = PRESETS[GAMES[table % len(GAMES)]]
        rules = replace(rules, decks=2) if rules.jump_in else rules  # One pack has no twins.
        settings = Settings(rules, match_points=500)  # Some games need a limit.
        self._join = requests.Join(self.table, create=True, settings=settings)
        self._pause, self._password = pause, password
        self._answered = self._link = None

    def is_at(self, address):
        return self.model.online and self._link.address == address

    async def play(self, address, goes_on):
        async with Link(address, self.name, join=self._join, password=self._password) as link:
            self._link = link
            assert link.fingerprint
            while True:
                message = await asyncio.wait_for(anext(link), PATIENCE)  # Or it is stuck.
                entries = self.model.apply(message, 0)
                self.heard += [e.what for e in entries if isinstance(e.what, events.GameEvent)]
                changes = [getattr(entry.what, "change", "") for entry in entries]
                self.absences += changes.count("stand_in") + changes.count("timed_out")
                if isinstance(message, replies.Refused):
                    lost_a_race = message.code in TOO_LATE and self.model.rules.jump_in
                    is_expected = message.request == "start" or message == PASSED_ALREADY
                    assert is_expected or lost_a_race, (self.table, message)
                if isinstance(message, replies.Update):
                    if self._pause and self.model.legal:
                        await asyncio.sleep(self._pause)
                    self.act(goes_on())

    def act(self, goes_on):
        model, link = self.model, self._link
        if model.twin and model.round.decision != self._answered:
            self._answered, self.jumps = model.round.decision, self.jumps + 1
            self.moves.append(Action(model.hand.seat, "play", model.twin, call=True))
            link.send(some_move(model))
        elif model.legal and model.round.decision != self._answered:
            self._answered, move = model.round.decision, some_move(model, self.rng)
            seat, choices = model.hand.seat, {}
            if isinstance(move, requests.Play):
                if (move.card, *move.more)[-1] in model.legal.may_swap:
                    others = [n for n, held in enumerate(model.round.counts) if held and n != seat]
                    move = replace(move, swap_with=self.rng.choice(others))
                choices = {key: value for key, value in asdict(move).items() if key != "decision"}
            if model.legal.cards or model.round.phase != "drawn":  # Records have no forced pass.
                self.moves.append(Action(seat, move.tag, **choices))
            link.send(move)
        elif goes_on and model.is_host and not model.round and len(model.table.seats) == SEATS:
            link.send(requests.Start())


def check(folder, players, may_lose=0):
    """Returns the number of rounds and of moves in the store.

    After a takeover from a host that crashed, each player `may_lose` that many moves.
    """
    stored = defaultdict(list)
    with history_in(folder) as history:
        for info, record in history.records():
            stored[info.table].append(replay(record))
    for player in players:
        rounds, sent = stored[player.table], iter(player.moves)
        counted = [
            action
            for r in rounds
            for action in r.record.actions
            if r.record.players[action.seat] == player.name and action.do in TURN_ACTIONS
        ]
        assert player.model.table.finished == len(rounds), "a round is lost"
        unsent = next((action for action in counted if action not in sent), None)
        assert unsent is None, f"{player.name} did not send {unsent}; absences: {player.absences}"
        # A move may lose a race: if it is a jump, or if someone else has jumped.
        races = player.jumps + sum(getattr(event, "jump", False) for event in player.heard)
        assert len(player.moves) - len(counted) <= may_lose + races, "a move is lost"
        if not may_lose:
            logs = player.heard, [event for r in rounds for event in r.round.history]
            heard, kept = ([e for e in log if not isinstance(e, events.Passed)] for log in logs)
            assert heard == kept, "a log differs"
    return sum(map(len, stored.values())), sum(len(player.moves) for player in players)


class Soak:
    def __init__(self, folder, tables, seed):
        self.folder, self._other_folder = folder / "a", folder / "b"
        self.rng = random.Random(seed)
        self.players = [
            Player(t, n, self.rng, password=PASSWORD) for t in range(tables) for n in range(SEATS)
        ]
        self.server = start_server(self.folder, "--password", PASSWORD)
        self.cuts = self.kills = 0
        self.memory, self.seconds_to_move = [], []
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
                    start_server, self.folder, "--password", PASSWORD, port=self.server.port
                )
                await self.until(lambda: all(player.model.online for player in self.players))
        if not kills:
            self.memory.append(resident_kib(self.server.process.pid))

    async def move(self, rounds, crash=False):
        """To a standby, in full play. The former host's folder is the next standby's."""
        standby = await asyncio.to_thread(start_standby, self.folder, self._other_folder)
        host, self.server = self.server, standby
        try:
            await asyncio.to_thread(host.expect, "has a live copy")
            due = self.rounds() + rounds
            await self.until(lambda: self.rounds() >= due)
            if crash:
                host.kill()
                await asyncio.to_thread(standby.expect, "take over the party")
            (standby if crash else host).type("y" if crash else "hand-over")
            since, there = time.monotonic(), Address("127.0.0.1", standby.port)
            await self.until(lambda: all(player.is_at(there) for player in self.players))
            self.seconds_to_move.append(time.monotonic() - since)
            assert crash or await asyncio.to_thread(host.wait) == 0, host.output
        finally:
            host.kill()
        self.folder, self._other_folder = self._other_folder, self.folder

    async def run(self, stretches, hand_overs, rounds_between):
        async with Proxy(Address("127.0.0.1", self.server.port), self.rng) as proxy:
            self._tasks = [
                asyncio.create_task(player.play(proxy.address, lambda: self._goes_on))
                for player in self.players
            ]
            try:
                await self.until(lambda: all(player.model.table for player in self.players))
                for stretch in stretches:
                    await self.stretch(proxy, *stretch)
                for _ in range(hand_overs):
                    await self.move(rounds_between)
                await self._rest()
                check(self.folder, self.players)
                self._goes_on = True
                for player in self.players:
                    player.act(goes_on=True)
                await self.move(rounds_between, crash=True)
                await self._rest()
                return check(self.folder, self.players, may_lose=2)
            finally:
                for task in self._tasks:
                    task.cancel()

    async def _rest(self):
        """Until nobody has played for a second, in which a deal under way would have shown."""
        self._goes_on, last_busy = False, time.monotonic()

        def at_rest():
            nonlocal last_busy
            if not all(p.model.online and not p.model.round for p in self.players):
                last_busy = time.monotonic()
            return time.monotonic() > last_busy + 1

        await self.until(at_rest)


def soak(rounds, cuts, kills, hand_overs, seed=0, tables=None, calm=0):
    """Kills reset the memory, so `calm` more stretches with cuts alone follow on one process."""
    with tempfile.TemporaryDirectory() as folder:
        run = Soak(Path(folder), tables or len(GAMES), seed)
        try:
            stretches = [(rounds, cuts, kills), *[(rounds // 2, cuts // 2, 0)] * calm]
            played, moves = asyncio.run(run.run(stretches, hand_overs, 1 + rounds // 50))
        finally:
            run.server.kill()
    counts = {"rounds": played, "moves": moves, "cuts": run.cuts, "kills": run.kills}
    return counts | {
        "hand_overs": len(run.seconds_to_move) - 1,
        "slowest_hand_over_s": round(max(run.seconds_to_move[:-1], default=0), 2),
        "server_kib": run.memory,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    defaults = {"rounds": 1000, "cuts": 500, "kills": 20, "hand-overs": 6, "calm": 0, "seed": 0}
    for flag, default in defaults.items():
        parser.add_argument(f"--{flag}", type=int, default=default)
    began = time.monotonic()
    print("Nothing lost, doubled or stuck:", soak(**vars(parser.parse_args())))
    print(f"{time.monotonic() - began:.0f} s")
