"""Stores with something in them, and what their leaderboards say."""

import sqlite3
from contextlib import closing

from maumau_protocol import requests
from maumau_server.saved_format import ALL_TIME
from tests.support.party import Party


def board(party, number=ALL_TIME):
    return {s.name: (s.rounds, s.wins) for s in party.store.scores(number)}


def mid_round(store):
    party = Party(bots=["casual"], store=store)
    ann = party.guest("Ann")
    ann.send(requests.Start())
    party.finish_round()
    ann.send(requests.Start())
    party.play_until(lambda: len(party.table.running.round.actions) > 3)
    return party, ann


def sql(script):
    def change(path):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)

    return change
