"""A player written from the released protocol page alone: a socket and plain msgpack."""

import socket
import threading
from contextlib import suppress

import msgpack

from tests.support.programs import wait_for


class WirePlayer:
    """`seen` has the latest message of each type, and the latest table, round and hand."""

    def __init__(self, port, name, token, **hello):
        self.name, self.seen, self._pongs = name, {}, 0
        self._socket = socket.create_connection(("127.0.0.1", port))
        threading.Thread(target=self._listen, daemon=True).start()
        self.ask("hello", version=1, name=name, token=token, **hello)

    def _send(self, type, **fields):
        body = msgpack.packb({"type": type, **fields})
        self._socket.sendall(len(body).to_bytes(4, "big") + body)

    def _listen(self):
        with suppress(OSError), self._socket, self._socket.makefile("rb") as stream:
            while size := stream.read(4):
                message = msgpack.unpackb(stream.read(int.from_bytes(size, "big")))
                news = {message["type"]: message}
                if message["type"] == "update":
                    news |= {part: message.get(part) for part in ("round", "hand")}
                    news["table"] = message.get("table") or self.seen["table"]
                self.seen = self.seen | news
                if message["type"] == "ping":
                    self._send("pong")
                elif message["type"] == "pong":
                    self._pongs += 1

    def ask(self, type, **fields):
        """Sends a request, which must be accepted, and waits for what it causes."""
        self._send(type, **fields)
        for _ in range(2):  # A pong can overtake what is sent at the end of the server's turn.
            before = self._pongs
            self._send("ping")
            self.until(lambda _, before=before: self._pongs > before)
        assert "refused" not in self.seen, self.seen["refused"]

    def until(self, condition):
        return wait_for(lambda: condition(self.seen), lambda: self.seen)

    @property
    def legal(self):
        return (self.seen.get("hand") or {}).get("legal")

    def move(self):
        legal, decision = self.legal, self.seen["round"]["decision"]
        if cards := legal.get("cards"):
            wish = "H" if cards[0] in legal.get("need_wish", ()) else None
            self.ask("play", decision=decision, card=cards[0], wish=wish, call=True)
        else:
            self.ask("draw" if legal.get("can_draw") else "pass", decision=decision)


def make_a_move(players):
    wait_for(lambda: [player for player in players if player.legal])[0].move()
    for player in players:
        player.ask("back")


def lost(before, after, path=""):
    """Where `after` lacks or changes something of `before`. Added keys do not count."""
    if isinstance(before, dict) and isinstance(after, dict):
        return [p for key in before for p in lost(before[key], after.get(key), f"{path}.{key}")]
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        pairs = enumerate(zip(before, after, strict=True))
        return [p for index, pair in pairs for p in lost(*pair, f"{path}[{index}]")]
    return [] if before == after else [f"{path}: {before!r} became {after!r}"]
