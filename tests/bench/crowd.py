"""Thousands of players in one process. They speak plain msgpack, to stay ahead of the server."""

import asyncio
import random
import secrets
import time

import msgpack

from maumau_protocol.codec import REPLY_LIMITS, to_plain
from maumau_protocol.framing import Splitter
from maumau_protocol.link.tls import Tls, client_context

# Release 1.1 sends its full updates only to clients that ask. Later ones ignore this.
_UNDERSTANDS = ("card_table", "organiser", "league")
# The server passes by itself, a moment after a player has drawn a card that does not fit.
_PASSED_ALREADY = {"type": "refused", "code": "stale", "request": "pass"}


class Player(asyncio.Protocol):
    def __init__(self, table):
        self.table = table
        self.splitter = Splitter(REPLY_LIMITS)
        self.update = None
        self.ready, self.seated = asyncio.Event(), asyncio.Event()

    def connection_made(self, transport):
        self.write, self.abort = transport.write, transport.abort
        self.ready.set()

    def send(self, type, **fields):
        body = msgpack.packb({"type": type, **fields}, default=to_plain)
        self.write(len(body).to_bytes(4, "big") + body)

    def data_received(self, data):
        for body in self.splitter.feed(data):
            message = msgpack.unpackb(body)
            if message["type"] == "update":
                self.update = message
                self.seated.set()
                self.table.updated(self)
            elif message["type"] == "ping":
                self.send("pong")
            elif message == _PASSED_ALREADY:
                pass
            elif message.get("code", "done") != "done":  # Such as a refusal or a bye.
                self.table.faults.append(message)

    def connection_lost(self, error):
        self.table.faults.append("a player was dropped")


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
    """Makes its next move when all have heard of the last, and about `pause` seconds are over."""

    player_kind = Player

    def __init__(self):
        self.players, self.faults = [], []
        self.waits = []  # For each move, the seconds until its last recipient had it.
        self.pause = None  # None: not playing.
        self.unheard = set()
        self._sent_at = self._timer = None

    async def seat(self, port, name, count):
        for number in range(count):
            _, player = await asyncio.get_running_loop().create_connection(
                lambda: self.player_kind(self), "127.0.0.1", port
            )
            await player.ready.wait()
            me = {"name": f"{name} P{number}", "token": secrets.token_hex(16)}
            join = {"table": name, "create": True}
            player.send("hello", version=1, **me, join=join, understands=_UNDERSTANDS)
            await player.seated.wait()
            self.players.append(player)

    def play(self, pause):
        self.pause = pause
        if not self.unheard and pause is not None:
            self._later(random.uniform(0, pause))

    def _later(self, seconds):
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._next)

    def _next(self):
        if self.pause is not None or self._must_pass():
            self.unheard, now = set(self.players), time.perf_counter()
            self._sent_at = now if self.act() else None

    def _must_pass(self):
        """That is done at once, so that it does not cross the server's own pass."""
        round = self.players[0].update.get("round")
        return round and self.players[round["turn"]].update["hand"]["legal"] == {"can_pass": True}

    def act(self):
        """Whether that was a move. A deal is none, nor a pass that is the only choice."""
        if not (round := self.players[0].update.get("round")):
            self.players[0].send("start")
            return False
        player = self.players[round["turn"]]
        legal, decision = player.update["hand"]["legal"], round["decision"]
        if "cards" not in legal:
            player.send("draw" if "can_draw" in legal else "pass", decision=decision)
            return "can_draw" in legal
        card = random.choice(legal["cards"])
        wish = "H" if card in legal.get("need_wish", ()) else None
        player.send("play", decision=decision, card=card, wish=wish, call=True)
        return True

    def updated(self, player):
        if player not in self.unheard:
            return
        self.unheard.remove(player)
        if self.unheard:
            return
        if self._sent_at is not None:
            self.waits.append(time.perf_counter() - self._sent_at)
        if self.pause and not self._must_pass():
            self._later(self.pause * random.uniform(0.5, 1.5))
        else:
            self._next()


class EncryptedTable(Table):
    player_kind = EncryptedPlayer


class FloorTable(Table):
    def act(self):
        self.players[len(self.waits) % 4].send("play", decision=1, card="7H", wish=None, call=True)
        return True
