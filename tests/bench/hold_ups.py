"""How long each request keeps a full server from its tables.

The server has 500,000 rounds stored, and twice `tables` tables with a round running. Half of them
seat four people, and the others one person and three bots. 200 more people play a league.
"""

import asyncio
import random
import signal
import sqlite3
import statistics
import sys
from contextlib import closing
from pathlib import Path

import msgpack

from maumau_protocol import Rules, requests
from maumau_protocol.framing import frame
from maumau_protocol.organiser import parse, read_organiser_file
from maumau_protocol.rules.card_table import LIST_KEYS, MAX_LIST, SELECTORS
from maumau_server.store.store import Store
from tests.bench.crowd import Player, Table
from tests.bench.rig import bench_folder, real_server, seated
from tests.support.programs import SERVER, Program

_ROUNDS, _SCORERS, _ENTRANTS = 500_000, 5000, 200
_TRIES = 3
_SETTLE_SECONDS = 0.8


class Listener(Player):
    """Answers pings, and decodes nothing else of any size."""

    def data_received(self, data):
        for body in self.splitter.feed(data):
            if len(body) < 200:
                self.heard(msgpack.unpackb(body))
        self.seated.set()


class Guests(Table):
    player_kind = Listener

    def updated(self, player):
        pass


def _timed(*command, **environment):
    script = Path(__file__).with_name("timed_server.py")
    return Program(sys.executable, script, *command[len(SERVER) :], **environment)


def _store_rounds(folder):
    Store(folder).close()
    with closing(sqlite3.connect(folder / "server.db")) as db, db:
        db.execute("INSERT INTO parties VALUES (1, 'Long ago', 0)")
        rounds = ([number] for number in range(1, _ROUNDS + 1))
        db.executemany(
            "INSERT INTO rounds VALUES (?, 'Main', 0, 4, 'Ann', 1, zeroblob(99))", rounds
        )
        scores = ([party, n, n, n % 97] for party in (0, 1) for n in range(_SCORERS))
        db.executemany("INSERT INTO scores VALUES (?, ?, 0, ?, 400, ?, 9000, 0, 0)", scores)


def _largest_rules():
    """New each time, so that the server has never seen them."""
    cards = {
        selector: {key: random.sample(list(SELECTORS), MAX_LIST) for key in LIST_KEYS}
        | {"again": "no", "points": 100}
        for selector in SELECTORS
    }
    return Rules(pack=52, jokers=4, cards=cards)


async def _longest_turn(server, player, *sent):
    """In ms, from this request until all that follows from it is done."""

    def ask():
        server.process.send_signal(signal.SIGUSR1)
        return float(server.expect(r"longest turn: (\S+)")[1])

    ask()
    for request in sent:
        player.write(frame(request))
    await asyncio.sleep(_SETTLE_SECONDS)
    return ask()


async def _fill(server, tables):
    crowd = Guests()
    for number in range(2 * tables - 100):  # The rest are for the league.
        people = 4 if number < tables else 1
        await crowd.seat(server.port, f"T{number}", people)
        crowd.players[-people].write(frame(requests.AddBot()) * (4 - people))
        crowd.players[-people].write(frame(requests.Start()))
    return crowd


async def _play_a_huge_round(server):
    async with seated(server, 1, seats=100, prefix="Huge") as rig:
        (table,) = rig.tables
        table.play(0)
        await asyncio.to_thread(server.expect, "wins round 1")
        table.play(None)
        await asyncio.sleep(_SETTLE_SECONDS)
        for player in table.players:
            player.write(frame(requests.Leave()))
        await asyncio.sleep(_SETTLE_SECONDS)


async def _measure(server, crowd, tables):
    guests = crowd.players
    organiser, host, entrants = guests[0], guests[4], guests[-min(_ENTRANTS, tables) :]
    key = read_organiser_file(server.folder).key
    organiser.write(frame(requests.Organise("claim", key=key)))
    last = _ROUNDS + 1
    steps = [
        ("nothing", host),
        ("scores", host, requests.AskScores(1)),
        ("rounds", host, requests.AskRounds(_ROUNDS // 2)),
        ("replay", host, requests.AskReplay(last, 300)),
        ("leave", host, requests.Leave()),
        ("wall", host, requests.WatchWall()),
        ("join", host, requests.Join("T1")),
        ("add_bot", guests[8], requests.AddBot()),
        ("call_off", guests[8], requests.ManageTable("call_off")),
        ("largest_rules", guests[8], requests.Adjust(_largest_rules())),
        ("start", guests[8], requests.Start()),
        *(
            (line.split()[0], organiser, parse(line))
            for line in ("who", "kick Nobody", "hide Nobody", "announce Pizza", "pause", "resume")
        ),
        ("open_tournament", entrants[0], requests.OpenTournament(format="league")),
        ("enter_tournament", entrants[-1], requests.EnterTournament()),
        ("start_tournament", entrants[0], requests.StartTournament()),
        ("withdraw", entrants[-1], requests.Withdraw()),
        ("cancel_tournament", organiser, parse("tournament cancel")),
    ]
    found = {}
    for name, *step in steps:
        if name == "enter_tournament":
            for entrant in entrants[1:-1]:
                entrant.write(frame(requests.EnterTournament()))
                await asyncio.sleep(0.005)
            await asyncio.sleep(_SETTLE_SECONDS)
        found[name] = await _longest_turn(server, *step)
    return found


async def hold_ups(builds, seconds, tables):
    with bench_folder() as folder:
        _store_rounds(folder)
        flags = "--bot-delay", 10, "--turn-seconds", 600
        with real_server(*flags, folder=folder, start=_timed) as server:
            await _play_a_huge_round(server)
            crowd = await _fill(server, tables)
            tries = [await _measure(server, crowd, tables) for _ in range(_TRIES)]
            assert not crowd.faults, crowd.faults[0]
            for guest in crowd.players:
                guest.abort()
    return [{f"{name}_ms": statistics.median(t[name] for t in tries) for name in tries[0]}]
