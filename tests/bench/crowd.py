"""Thousands of players in one process. They read plain msgpack, to stay ahead of the server."""

import asyncio
import random
import time

import msgpack

from maumau_protocol import requests
from maumau_protocol.codec import REPLY_LIMITS
from maumau_protocol.framing import Splitter, frame
from maumau_protocol.link.tls import Tls, client_context

_PONG = frame(requests.Pong())


class Player(asyncio.Protocol):
    def __init__(self, table):
        self.table = table
        self.splitter = Splitter(REPLY_LIMITS)
        self.update = None
        self.ready, self.seated = asyncio.Event(), asyncio.Event()

    def connection_made(self, transport):
        self.write, self.abort = transport.write, transport.abort
        self.ready.set()

    def data_received(self, data):
        self.table.bytes += len(data)
        for body in self.splitter.feed(data):
            self.heard(msgpack.unpackb(body))

    def heard(self, message):
        if message["type"] == "update":
            self.update = message
            self.seated.set()
            self.table.updated(self)
        elif message["type"] == "ping":
            self.write(_PONG)
        elif message["type"] in ("refused", "bye"):
            self.table.faults.append(message)

    def legal_move(self):
        legal = self.update.get("hand", {}).get("legal")
        if legal is None:
            return None
        decision = self.update["round"]["decision"]
        if "cards" not in legal:
            return requests.Draw(decision) if "can_draw" in legal else requests.Pass(decision)
        card = random.choice(legal["cards"])
        return requests.Play(
            decision, card, "H" if card in legal.get("need_wish", ()) else None, True
        )


class EncryptedPlayer(Player):
    def connection_made(self, transport):
        self._tls, self._send, self.abort = Tls(client_context()), transport.write, transport.abort
        self._send(self._tls.outgoing())

    def write(self, data):
        self._send(self._tls.encrypt(data))

    def data_received(self, data):
        content = self._tls.decrypt(data)
        if not self.ready.is_set():
            self._send(self._tls.outgoing())
            if self._tls.ready:
                self.ready.set()
        super().data_received(content)


class Table:
    """Makes its next move when all have heard of the last, and `pause` seconds have passed."""

    player_kind = Player

    def __init__(self):
        self.players, self.faults = [], []
        self.pause = None  # None: not playing.
        self._unheard = set()
        self._sent_at = self._timer = None
        self.reset()

    def reset(self):
        self.moves, self.bytes, self.latencies = 0, 0, []

    async def seat(self, port, name, count):
        for number in range(count):
            _, player = await asyncio.get_running_loop().create_connection(
                lambda: self.player_kind(self), "127.0.0.1", port
            )
            await player.ready.wait()
            join = requests.Join(name, create=True)
            hello = requests.Hello(1, f"{name} P{number}", "t" * 32, join=join)
            player.write(frame(hello))
            await player.seated.wait()
            self.players.append(player)

    def play(self, pause):
        self.pause = pause
        if not self._unheard and pause is not None:
            self._later(random.uniform(0, pause))

    def _later(self, seconds):
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._move)

    def next_move(self):
        if "round" not in self.players[0].update:
            return self.players[0], requests.Start()
        player = self.players[self.players[0].update["round"]["turn"]]
        return player, player.legal_move()

    def _move(self):
        if self.pause is None:
            return
        player, request = self.next_move()
        self._unheard = set(self.players)
        self._sent_at = None if isinstance(request, requests.Start) else time.perf_counter()
        player.write(frame(request))

    def updated(self, player):
        if player not in self._unheard:
            return
        self._unheard.remove(player)
        if self._unheard:
            return
        if self._sent_at is not None:
            self.moves += 1
            self.latencies.append(time.perf_counter() - self._sent_at)
        if self.pause:
            self._later(self.pause)
        else:
            self._move()


class EncryptedTable(Table):
    player_kind = EncryptedPlayer


class FloorTable(Table):
    def next_move(self):
        return self.players[self.moves % 4], requests.Play(self.moves, "7H", None, True)


class BotTable(Table):
    """One player, who answers at once, and three hard bots."""

    async def seat(self, port, name, count):
        await super().seat(port, name, 1)
        self.players[0].write(frame(requests.AddBot("hard")) * 3 + frame(requests.Start()))

    def updated(self, player):
        if player.update.get("table", {}).get("result"):
            player.write(frame(requests.Start()))
        elif move := player.legal_move():
            player.write(frame(move))
