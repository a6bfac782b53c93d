"""A server that says anything that the codec lets through."""

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.codec import ProtocolError, pack, reader_for, unpack
from tests.support.mutations import example, spoil

SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 10))]


def nonsense(rng, heard):
    """A message that the codec lets through."""
    while True:
        try:
            valid = rng.choice([example(replies.Reply, rng), rng.choice(heard)])
            body = spoil(valid, rng) if rng.random() < 0.7 else pack(valid)
            if message := reader_for(replies.Reply)(unpack(body)):
                return message
        except ProtocolError:
            pass


def an_evening(party):
    guest = party.guest("Bo")
    party.table.start_round()
    guest.send(requests.Say("Here we go"))
    party.finish_round()
    for request in (requests.AskScores(), requests.AskRounds(), requests.AskReplay(1)):
        guest.send(request)
    return guest.heard
