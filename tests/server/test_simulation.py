"""Tables under a fake clock, with everything going wrong at random."""

import random

import pytest

from maumau_protocol import requests
from maumau_server.commands.replay import replay
from tests.support.party import Party, some_move
from tests.support.rounds import random_rules
from tests.support.seeds import seeds


def snapshot(table):
    journal, actions = table.journal, table.running and list(table.running.round.actions)
    return actions, table.state, journal.seq, journal.decision, list(journal.events)


def state(party):
    return {table.state.id: snapshot(table) for table in party.core.tables}


def mischief(party, guest, rng):
    model, roll = guest.model, rng.random()
    if guest.connection is None:
        guest.connect()
    elif guest.deaf or roll < 0.03:
        guest.drop()
    elif roll < 0.04:
        before = state(party)
        party.restart()
        assert state(party) == before
    elif roll < 0.12:
        party.wait(rng.choice([0.5, 1, 4, 16, 46]))
    elif roll < 0.16:
        guest.send(rng.choice([requests.Call(), requests.Catch(), requests.Say("hi")]))
    elif roll < 0.165:
        guest.send(requests.Leave())
    elif model.table is None:
        guest.send(requests.Join(rng.choice(["Main", "Kitchen"]), create=True))
    elif model.legal:
        move = some_move(model, rng, call=rng.random() < 0.7)
        table = party.core.tables.get(guest.person.table)
        guest.deaf = roll > 0.95  # The move arrives, but its answer does not.
        guest.send(move)
        after = snapshot(table)
        if roll > 0.8:
            party.waiting.append((guest, move))
            party.flush()
            assert snapshot(table)[0] == after[0]
    elif not model.round:
        guest.send(requests.Start())
    else:
        party.wait(0.5)


@pytest.mark.parametrize("seed", seeds(quick=4, total=12))
def test_nothing_is_lost_doubled_or_stuck(seed):
    rng = random.Random(seed)
    party = Party(random_rules(rng, 7), bots=["casual", "normal"], seed=seed)
    guests = [party.guest(f"P{n}", None) for n in range(5)]
    announced = {}
    for _ in range(1500):
        mischief(party, guest := rng.choice(guests), rng)
        if (table := guest.model.table) and table.result:
            announced[table.result.record] = table.result

    for guest in guests:
        guest.connect()
    party.play_until(lambda: not any(table.running for table in party.core.tables))
    stored = {info.record: replay(record) for info, record in party.store.records()}
    assert list(stored) == list(range(1, len(stored) + 1))
    assert all(r.refused is None and r.round.winner is not None for r in stored.values())
    assert announced
    for number, result in announced.items():
        round = stored[number].round
        assert (round.winner, tuple(map(tuple, round.hands))) == (result.winner, result.hands)
