import random
from collections import Counter

from maumau_protocol.requests import Start
from maumau_server.context import Options
from maumau_server.room.room import Room
from maumau_server.store.store import Store
from tests.support.party import Party


def test_real_deals_cannot_be_predicted():
    def first_deck():
        party = Party(bots=["casual"])
        party.core = Room(party.options, party.store, Store(None).load(), 0)
        party.guest("Ann").send(Start())
        return party.table.running.round.deck

    assert isinstance(Options().chance.deals, random.SystemRandom)
    assert first_deck() != first_deck()


def test_the_servers_shuffle_favours_no_order():
    deals = Options().chance.deals
    deals.randbytes = random.Random(0).randbytes
    orders = Counter("".join(deals.sample("abcd", 4)) for _ in range(24_000))
    assert len(orders) == 24
    assert 880 < min(orders.values()) <= max(orders.values()) < 1120
