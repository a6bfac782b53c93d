"""Spoiled frames through the splitter and the codec, and what is left of them into a live lobby.

    python -m tests.bench.fuzz [--frames N] [--connections N] [--seed S]

Then connections to a real server, each with a spoiled TLS handshake, record or frame inside it.
Any exception but ProtocolError, and any table that crashes, ends the run with a traceback.
"""

import argparse
import asyncio
import random
from collections import Counter
from contextlib import suppress

from maumau_protocol import Link, Offline, replies, requests
from maumau_protocol.codec import (
    REPLY_LIMITS,
    REQUEST_LIMITS,
    ProtocolError,
    reader_for,
    unpack,
)
from maumau_protocol.framing import Splitter, frame
from maumau_protocol.link.tls import Tls, client_context
from tests.support.mutations import example, spoil
from tests.support.network import Raw, in_fake_time, next_of, serving
from tests.support.party import Party, some_move


def _decode(body, union, limits):
    (body,) = Splitter(limits).feed(len(body).to_bytes(4, "big") + body)
    return reader_for(union)(unpack(body, limits))


def fuzz_frames(frames, seed):
    rng, counts = random.Random(seed), Counter()
    for number in range(frames):
        if number % 5000 == 0:
            party = Party(bots=["casual"], seed=number)
            guests = [party.guest(name) for name in ("Ann", "Bo", "Cy")]
            guests[0].send(requests.Start())
        guest, to_server = rng.choice(guests), rng.random() < 0.6
        if to_server:
            valid = example(requests.Request, rng)
            valid = some_move(guest.model) if guest.model.legal and rng.random() < 0.5 else valid
        else:
            valid = rng.choice([example(replies.Reply, rng), guest.heard[-1]])
        union, limits = (
            (requests.Request, REQUEST_LIMITS) if to_server else (replies.Reply, REPLY_LIMITS)
        )
        try:
            message = _decode(spoil(valid, rng), union, limits)
        except ProtocolError:
            counts["rejected"] += 1
            continue
        if message is None or not to_server:
            counts["unknown" if message is None else "decoded"] += 1
            continue
        counts["handled"] += 1
        (guest if guest.connection else guest.connect()).send(message)
        party.wait(0.3)
    return counts


def _garble(data, rng):
    at = rng.randrange(len(data))
    flipped = bytes([data[at] ^ 1 << rng.randrange(8)])
    middle = rng.choice([b"", flipped, rng.randbytes(rng.randint(1, 40)), data])
    return data[:at] + middle + rng.choice([b"", data[at + 1 :], data[at + 1 :]])


async def _spoiled_connection(address, name, rng):
    """One of the four things that a client sends is spoiled, or else the frame inside the last."""
    raw, tls, spoiled = await Raw.open(address), Tls(client_context()), rng.randrange(5)
    heard = b""

    async def exchange(step, data):
        nonlocal heard
        raw.writer.write(_garble(data, rng) if step == spoiled else data)
        if not (answer := await raw.reader.read(2**16)):
            raise ConnectionResetError
        heard += tls.decrypt(answer)

    body = spoil(example(requests.Request, rng), rng)
    last = len(body).to_bytes(4, "big") + body if spoiled == 4 else frame(requests.Leave())
    with suppress(OSError):
        await exchange(0, tls.outgoing())
        finished = tls.outgoing()
        if tls.ready:
            await exchange(1, finished + tls.encrypt(frame(requests.Probe(1))))
            await exchange(2, tls.encrypt(frame(requests.Hello(1, name, "t" * 16))))
            await exchange(3, tls.encrypt(last))
    raw.writer.transport.abort()
    return "welcomed" if b"welcome" in heard else "ended"


def fuzz_tls(connections, seed):
    rng, counts = random.Random(seed), Counter()

    @in_fake_time
    async def batch(size):
        async with serving() as server, Link(server.address, "Witness") as witness:
            reading = asyncio.create_task(next_of(witness, replies.Scores | Offline))
            for number in range(size):
                counts[await _spoiled_connection(server.address, f"P{number}", rng)] += 1
            witness.send(requests.AskScores())
            assert isinstance(await reading, replies.Scores), "a bystander was dropped"

    for done in range(0, connections, 50):
        batch(min(50, connections - done))
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1_000_000)
    parser.add_argument("--connections", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print(f"{args.frames} frames, no crash: {dict(fuzz_frames(args.frames, args.seed))}")
    counts = fuzz_tls(args.connections, args.seed)
    print(f"{args.connections} TLS connections, no crash: {dict(counts)}")
