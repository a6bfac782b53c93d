"""How long each request keeps the server from its other tables, at a party of 200."""

import asyncio
import json
import random
import signal
import sys
from pathlib import Path

from maumau_protocol.rules.card_table import MAX_LIST, SELECTORS
from tests.bench.rig import Setup

PLAYERS = 200
_TIMED_SERVER = [sys.executable, Path(__file__).with_name("timed_server.py")]
_SETTLE_SECONDS = 0.5


def _largest_rules():
    def some():
        return random.sample(list(SELECTORS), MAX_LIST)

    cards = [{"card": card, "stack": some(), "cancel": some(), "again": "no"} for card in SELECTORS]
    return {"rules": {"pack": 52, "jokers": 4, "cards": cards}}


class Stopwatch:
    def __init__(self):
        self.holds = {}

    def _longest_turn(self, server):
        server.process.send_signal(signal.SIGUSR1)
        return tuple(map(float, server.expect(r"longest turn: (\S+) (\S+)").groups()))

    async def time(self, name, rig, action):
        """Until all that follows from the action is done."""
        self._longest_turn(rig.server)
        action()
        await asyncio.sleep(_SETTLE_SECONDS)
        hold, faults = self._longest_turn(rig.server), rig.take_faults()
        if any(fault["code"] == "unknown_word" for fault in faults if isinstance(fault, dict)):
            return  # An older build lacks that organiser command.
        assert not faults or name == "everyone_drops", (name, faults[0])
        self.holds[name] = hold


async def _at_tables_of_four(setup, build, seconds, watch):
    rig = await setup.seat(setup.server(build, command=_TIMED_SERVER), PLAYERS)
    await rig.play(seconds)  # So that the party has a past.
    key = json.loads((rig.server.folder / "organiser.json").read_bytes())["key"]
    organiser, guest, host = (table.players[0] for table in rig.tables[:3])

    async def ask(player, type, name=None, **fields):
        await watch.time(name or type, rig, lambda: player.send(type, **fields))

    async def order(do, argument="", name=None):
        await ask(organiser, "organise", name or do, do=do, argument=argument, confirm=True)

    await ask(organiser, "organise", "claim", do="claim", key=key)
    await ask(guest, "ask_scores")
    await ask(guest, "ask_rounds")
    await ask(guest, "ask_replay", record=1)
    await ask(guest, "leave")
    await ask(guest, "watch_wall")
    await ask(guest, "join", "largest_rules", table="New", create=True, settings=_largest_rules())
    for line in ("who", "announce Pizza", "pause", "resume"):
        await order(*line.split())
    await ask(host, "open_tournament", format="league")
    for player in rig.players:
        if player not in (host, organiser):  # Who has entered may not cancel it.
            player.send("enter_tournament")
            await asyncio.sleep(0.005)
    await asyncio.sleep(_SETTLE_SECONDS)
    await order("tournament", "start now", "start_league")
    await ask(guest, "withdraw")
    await order("tournament", "cancel", "cancel_league")
    await order("end")


async def _at_one_table(setup, build, watch):
    rig = await setup.seat(setup.server(build, command=_TIMED_SERVER), PLAYERS, seats=PLAYERS)
    await watch.time("deal_to_200", rig, lambda: rig.players[0].send("start"))
    await watch.time("move_among_200", rig, rig.tables[0].act)
    await watch.time("everyone_drops", rig, lambda: [player.abort() for player in rig.players])


async def longest_holds(build, seconds):
    """For each request, the milliseconds on the clock and of CPU."""
    watch = Stopwatch()
    with Setup() as setup:
        await _at_tables_of_four(setup, build, seconds, watch)
    with Setup() as setup:
        await _at_one_table(setup, build, watch)
    return watch.holds
