"""Stores with something in them, and what their leaderboards say."""

import sqlite3
from contextlib import closing

from maumau_protocol import requests
from maumau_server.game.record import Record
from maumau_server.player_stats import PlayerStats
from maumau_server.saved_format import ALL_TIME, Finished, RoundScore, SavedSeat
from maumau_server.store.store import Store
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


ANN, BO, CY = (SavedSeat(name, f"hash-of-{name}") for name in ("Ann", "Bo", "Cy"))
ROBO = SavedSeat("Robo", bot="casual")
HOUR = 3600


def finished(number, winner, *losers):
    """Each loser has ten points, and everyone has drawn one card and missed two calls."""
    seats, stats = (winner, *losers), PlayerStats(drawn=1, missed_calls=2, rounds=1)
    stars = 0 if winner.bot else sum(not seat.bot for seat in losers)
    scores = [RoundScore(winner, True, 0, stars, stats)]
    scores += [RoundScore(seat, False, 10, 0, stats) for seat in losers]
    record = Record(tuple(seat.name for seat in seats), 0, (), ())
    return Finished(number, "Main", record, winner.name, seats, tuple(scores))


class TimedStore(Store):
    """A store without a party, whose time is `now`."""

    def __init__(self, folder=None):
        self.now = 1_000_000
        super().__init__(folder, lambda: self.now)

    def save(self, *changes):
        self.commit(list(changes))

    def win(self, winner, *losers):
        self.save(finished(len(self.rounds(None, -1)) + 1, winner, *losers))
