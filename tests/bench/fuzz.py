"""Spoiled frames through the splitter and the codec, and what is left of them into a live party.

    python -m tests.bench.fuzz [--frames N] [--connections N] [--greetings N] [--seed S]

Then connections to a real server, each with a spoiled TLS handshake, record, proof of the password
or frame, and spoiled greetings of a standby. Any exception but ProtocolError, and any table that
crashes, ends the run with a traceback.
"""

import argparse
import asyncio
import random
import tempfile
from collections import Counter
from contextlib import closing, suppress

from msgpack import packb

from maumau_protocol import PRESETS, Address, Link, Offline, replies, requests
from maumau_protocol.codec import (
    REPLY_LIMITS,
    REQUEST_LIMITS,
    ProtocolError,
    reader_for,
    unpack,
)
from maumau_protocol.framing import Splitter, frame
from maumau_protocol.link.channel import Channel
from maumau_protocol.link.proof import proofs
from maumau_protocol.link.tls import Tls, client_context
from maumau_server.standby import stream
from tests.support.mutations import example, spoil
from tests.support.network import Raw, in_fake_time, next_of, serving
from tests.support.party import Party, some_move
from tests.support.programs import start_server
from tests.support.standby import admin, follow_flags

PASSWORD = "kiwi"


def _framed(body):
    return len(body).to_bytes(4, "big") + body


def _decode(body, union, limits):
    (body,) = Splitter(limits).feed(_framed(body))
    return reader_for(union)(unpack(body, limits))


def fuzz_frames(frames, seed):
    rng, counts = random.Random(seed), Counter()
    for number in range(frames):
        if number % 1000 == 0:
            party = Party(rng.choice(list(PRESETS.values())), bots=["casual"], seed=number)
            guests = [party.guest(name) for name in ("Ann", "Bo", "Cy")]
            guests[0].send(requests.Start())
        guest, to_server = rng.choice(guests), rng.random() < 0.6
        if to_server:
            valid = example(requests.Request, rng)
            if guest.model.legal and rng.random() < 0.5:
                valid = some_move(guest.model, rng)
                if rng.random() < 0.3:  # So that the round gets on.
                    guest.send(valid)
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


async def _spoiled_connection(address, name, proof, rng):
    """One of the five things that a client sends is spoiled, or else the frame inside the last."""
    raw, tls, spoiled = await Raw.open(address), Tls(client_context()), rng.randrange(6)
    heard = b""

    async def exchange(step, data):
        nonlocal heard
        raw.writer.write(_garble(data, rng) if step == spoiled else data)
        if not (answer := await raw.reader.read(2**16)):
            raise ConnectionResetError
        heard += tls.decrypt(answer)

    last = frame(requests.Leave())
    if spoiled == 5:
        last = _framed(spoil(example(requests.Request, rng), rng))
    prove = frame(requests.Prove(proof))
    if rng.random() < 0.3:
        prove = rng.choice([_framed(spoil(requests.Prove(proof), rng)), 2 * prove])
    with suppress(OSError):
        await exchange(0, tls.outgoing())
        finished = tls.outgoing()
        if tls.ready:
            await exchange(1, finished + tls.encrypt(frame(requests.Probe(1))))
            await exchange(2, tls.encrypt(prove))
            await exchange(3, tls.encrypt(frame(requests.Hello(1, name, "t" * 16))))
            await exchange(4, tls.encrypt(last))
    raw.writer.transport.abort()
    assert packb("proven") in heard or packb("welcome") not in heard, "let in without a proof"
    return "welcomed" if packb("welcome") in heard else "ended"


def fuzz_tls(connections, seed):
    rng, counts = random.Random(seed), Counter()

    @in_fake_time
    async def batch(size):
        async with (
            serving(password=PASSWORD) as server,
            Link(server.address, "Witness", password=PASSWORD) as witness,
        ):
            proof = (await proofs(PASSWORD, server.certificate.key)).client
            reading = asyncio.create_task(next_of(witness, replies.Scores | Offline))
            for number in range(size):
                counts[await _spoiled_connection(server.address, f"P{number}", proof, rng)] += 1
            witness.send(requests.AskScores())
            assert isinstance(await reading, replies.Scores), "a bystander was dropped"

    for done in range(0, connections, 50):
        batch(min(50, connections - done))
    return counts


def fuzz_standby(greetings, seed):
    """Spoiled greetings of a standby that has the right code, to a real server process."""
    rng, counts = random.Random(seed), Counter()

    async def greet(address, code):
        with closing(await Channel.open(address)) as channel:
            proof = (await proofs(code, channel.key)).client
        follow = stream.Follow(stream.THIS_RELEASE, proof, "ab" * 32, "Attic", address.port, ())
        async with Link(address, "Witness") as witness:
            reading = asyncio.create_task(next_of(witness, replies.Scores | Offline))
            for _ in range(greetings):
                raw = await Raw.open(address, ssl=client_context())
                raw.writer.write(
                    _framed(spoil(rng.choice([follow] * 4 + [stream.AskDeeds()]), rng))
                )
                heard = b""
                with suppress(OSError):  # A timeout is one.
                    heard = await asyncio.wait_for(raw.reader.read(2**16), 0.5)
                raw.writer.transport.abort()
                counts["accepted" if packb("accepted") in heard else "ended"] += 1
                await asyncio.sleep(0.02)  # Within the limit on handshakes.
            witness.send(requests.AskScores())
            assert isinstance(await reading, replies.Scores), "a bystander was dropped"

    with tempfile.TemporaryDirectory() as folder:
        server = start_server(folder)
        try:
            code = follow_flags(admin(folder, "standby").stdout)[-1]
            asyncio.run(greet(Address("127.0.0.1", server.port), code))
        finally:
            server.kill()
    assert "Traceback" not in server.output, server.output
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=300_000)
    parser.add_argument("--connections", type=int, default=3000)
    parser.add_argument("--greetings", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print(f"{args.frames} frames, no crash: {dict(fuzz_frames(args.frames, args.seed))}")
    counts = fuzz_tls(args.connections, args.seed)
    print(f"{args.connections} TLS connections, no crash: {dict(counts)}")
    counts = fuzz_standby(args.greetings, args.seed)
    print(f"{args.greetings} greetings of a standby, no crash: {dict(counts)}")
