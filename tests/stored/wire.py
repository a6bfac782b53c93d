"""A player written from the protocol's manual alone: a socket and plain msgpack."""

import socket
import threading
from contextlib import suppress

import msgpack

from tests.support.programs import PATIENCE, wait_for


class WirePlayer:
    """`seen` has the latest message of each type, and the latest table, round and hand."""

    def __init__(self, port, name, token, **hello):
        self.name, self.seen, self.events = name, {}, []
        self._pongs = threading.Semaphore(0)
        self._socket = socket.create_connection(("127.0.0.1", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=self._listen, daemon=True).start()
        self._send("hello", version=1, name=name, token=token, **hello)
        if "welcome" in self.until(lambda seen: seen.keys() & {"welcome", "bye"}):
            self.catch_up()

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
                    self.events += message.get("events", [])
                elif message["type"] == "lobby":
                    news |= dict.fromkeys(("table", "round", "hand"))
                self.seen = self.seen | news
                if message["type"] == "ping":
                    self._send("pong")
                elif message["type"] == "pong":
                    self._pongs.release()

    def catch_up(self):
        for _ in range(2):  # A pong can overtake what is sent at the end of the server's turn.
            self._send("ping")
            assert self._pongs.acquire(timeout=PATIENCE), self.seen

    def ask(self, type, **fields):
        """Sends a request and waits for what it causes. Gives the code of a refusal."""
        self.seen.pop("refused", None)
        self._send(type, **fields)
        self.catch_up()
        return self.seen.get("refused", {}).get("code")

    def do(self, type, **fields):
        assert (refusal := self.ask(type, **fields)) is None, refusal

    def until(self, condition):
        return wait_for(lambda: condition(self.seen), lambda: self.seen)

    @property
    def legal(self):
        return (self.seen.get("hand") or {}).get("legal")

    def move(self, call=True):
        legal, decision = self.legal, self.seen["round"]["decision"]
        if cards := legal.get("cards"):
            wish = "H" if cards[0] in legal.get("need_wish", ()) else None
            self.do("play", decision=decision, card=cards[0], wish=wish, call=call)
        else:
            self.do("draw" if legal.get("can_draw") else "pass", decision=decision)

    def views(self):
        """What must be the same after a restart, which gives a fresh turn and repeats no draw."""
        views = {part: self.seen.get(part) for part in ("table", "tournament", "party")}
        for part, fleeting in (("round", "ms"), ("hand", "drawn")):
            if view := self.seen.get(part):
                views[part] = {key: value for key, value in view.items() if key != fleeting}
        return {part: view for part, view in views.items() if view}


def lost(before, after, path=""):
    """Where `after` lacks or changes something of `before`. Added keys do not count."""
    if isinstance(before, dict) and isinstance(after, dict):
        return [p for key in before for p in lost(before[key], after.get(key), f"{path}.{key}")]
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        pairs = enumerate(zip(before, after, strict=True))
        return [p for index, pair in pairs for p in lost(*pair, f"{path}[{index}]")]
    return [] if before == after else [f"{path}: {before!r} became {after!r}"]
