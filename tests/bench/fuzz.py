"""Spoiled frames through the splitter and the codec, and what is left of them into a live lobby.

    python -m tests.bench.fuzz [--frames N] [--seed S]

Any exception but ProtocolError, and any table that crashes, ends the run with a traceback.
"""

import argparse
import random
from collections import Counter

from maumau_protocol import replies, requests
from maumau_protocol.codec import (
    REPLY_LIMITS,
    REQUEST_LIMITS,
    ProtocolError,
    reader_for,
    unpack,
)
from maumau_protocol.framing import Splitter
from tests.support.mutations import example, spoil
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print(f"{args.frames} frames, no crash: {dict(fuzz_frames(args.frames, args.seed))}")
