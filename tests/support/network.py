"""Real sockets on loopback, under a clock that jumps whenever there is nothing to do."""

import asyncio
import functools
import random
import selectors
from contextlib import asynccontextmanager, closing, suppress

from maumau_client.state.model import Model
from maumau_protocol import Address, replies, requests
from maumau_protocol.codec import reader_for, unpack
from maumau_protocol.framing import frame
from maumau_protocol.system.computer import send_at_once
from maumau_protocol.views import Settings
from maumau_server.context import Chance, Options, Pace
from maumau_server.network.admission import Access
from maumau_server.network.certificate import Certificate
from maumau_server.network.listener import Listener
from maumau_server.network.server import Server
from maumau_server.saved_format import Setup
from maumau_server.store.store import Store


class _Jumping(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        # A moment of real time lets the kernel pass on what has just been sent.
        ready = super().select(0 if timeout == 0 else 0.001)
        if not ready and timeout:
            self.now += timeout
        return ready


class FakeTimeLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.jumping = _Jumping()
        super().__init__(self.jumping)

    def run_in_executor(self, executor, function, *arguments):
        """At once, since the clock would jump while a thread works."""
        future = self.create_future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future

    def time(self):
        return self.jumping.now


def in_fake_time(test):
    """Runs an async test. An exception that the loop would only log fails it."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        faults = []
        random.seed(0)
        with asyncio.Runner(loop_factory=FakeTimeLoop) as runner:
            runner.get_loop().set_exception_handler(lambda _, context: faults.append(context))
            runner.run(asyncio.wait_for(test(*args, **kwargs), 600))
        assert not faults

    return run


def now():
    return asyncio.get_running_loop().time()


@functools.cache
def certificate(label):
    return Certificate.kept_in(None)


@asynccontextmanager
async def serving(store=None, port=0, bots=(), bot_delay=0.0, key="usual", **access):
    chance = Chance(random.Random(1), random.Random(1))
    options = Options(Setup(Settings(), bots), pace=Pace(bot_delay), chance=chance)
    with closing(Listener("127.0.0.1", port)) as listener, closing(store or Store(None)) as store:
        server = Server(listener, store, certificate(key), options, Access(**access))
        server.address = Address("127.0.0.1", listener.port)
        await server.open()
        running = asyncio.create_task(server.run())
        try:
            yield server
        finally:
            server.stop()
            await running


async def next_of(link, kind):
    async for message in link:
        if isinstance(message, kind):
            return message
    raise AssertionError("a link never just ends")


class Raw:
    """A client that does only what the test says, apart from answering pings while it reads."""

    @classmethod
    async def open(cls, address, name=None, ssl=None, **hello):
        self = cls()
        self.reader, self.writer = await asyncio.open_connection(*address, ssl=ssl)
        send_at_once(self.writer.get_extra_info("socket"))
        self.model = Model()
        if name:
            self.send(requests.Hello(1, name, name + "-" * 16, **{"join": requests.Join()} | hello))
        return self

    def send(self, *messages):
        self.writer.write(b"".join(map(frame, messages)))

    async def until(self, kind, wanted=lambda message: True):
        while True:
            size = int.from_bytes(await self.reader.readexactly(4), "big")
            message = reader_for(replies.Reply)(unpack(await self.reader.readexactly(size)))
            self.model.apply(message, 0)
            if isinstance(message, kind) and wanted(message):
                return message
            if isinstance(message, requests.Ping):
                self.send(requests.Pong())

    def __del__(self):
        with suppress(RuntimeError, AttributeError):
            self.writer.transport.abort()


class Proxy:
    """Stands between clients and a server, and can cut, stall and split the stream."""

    def __init__(self, target, rng=None):
        self.target = target
        self._rng = rng  # If given, data is passed on in random pieces.
        self._pipes = set()
        self._stalled = False
        self.lose = None  # "up" or "down": data in that direction vanishes.
        self.connected_at = []
        self.passed = b""  # The first 64 KiB, in both directions.

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.address = Address(*self._server.sockets[0].getsockname())
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def open(self):
        return [pipe for pipe in self._pipes if len(pipe.writers) == 2]

    def cut(self, rng=None):
        """Reset every connection, or one that `rng` picks. Returns how many there were."""
        pipes = {rng.choice(self.open())} if rng else set(self._pipes)
        self._pipes, self.lose = self._pipes - pipes, None
        for pipe in pipes:
            for writer in pipe.writers:
                writer.transport.abort()
        return len(pipes)

    def stall(self):
        """Connections, old and new, go silent for good, as when the network has gone."""
        self._stalled = True
        for pipe in self._pipes:
            pipe.dead = True

    def restore(self):
        self._stalled = False

    async def _accept(self, reader, writer):
        self.connected_at.append(now())
        pipe = _Pipe(writer, self._stalled)
        self._pipes.add(pipe)
        with suppress(OSError, asyncio.CancelledError):
            upstream, to_server = await asyncio.open_connection(*self.target)
            pipe.writers.append(to_server)
            for each in pipe.writers:  # Or Windows holds data back for longer than the clock waits.
                send_at_once(each.get_extra_info("socket"))
            await asyncio.gather(
                self._pump(pipe, reader, to_server, "up"),
                self._pump(pipe, upstream, writer, "down"),
            )
        self._pipes.discard(pipe)
        for each in pipe.writers:
            each.transport.abort()

    async def _pump(self, pipe, reader, writer, direction):
        with suppress(OSError):
            while data := await reader.read(65536):
                if len(self.passed) < 2**16:
                    self.passed += data
                while data and not (pipe.dead or self.lose == direction or writer.is_closing()):
                    cut = self._rng.randint(1, max(8, len(data))) if self._rng else len(data)
                    writer.write(data[:cut])
                    data = data[cut:]
                    await asyncio.sleep(0)
        if not pipe.dead:
            writer.close()


class _Pipe:
    def __init__(self, writer, dead):
        self.writers, self.dead = [writer], dead
