"""Tournaments in known states, on top of `party.Party`."""

from maumau_protocol import requests
from maumau_protocol.requests import EnterTournament, OpenTournament, StartTournament
from maumau_protocol.rules import Rules
from tests.support.party import Party

QUICK = Rules(hand_size=2)


def started_league(count, seed=0, **plan):
    party = Party(seed=seed)
    guests = [party.guest(f"P{n}", None) for n in range(count)]
    guests[0].send(requests.OpenTournament(QUICK, rounds=1, format="league", **plan))
    for guest in guests[1:]:
        guest.send(requests.EnterTournament())
    guests[0].send(requests.StartTournament())
    return party, guests


def league(count, size=4, stages=3, bots=None):
    party = Party()
    guests = [party.guest(f"P{n}", None) for n in range(count)]
    guests[0].send(OpenTournament(QUICK, size, 1, format="league", stages=stages, bots=bots))
    for guest in guests[1:]:
        guest.send(EnterTournament())
    assert guests[0].ask(StartTournament()) is None
    return party, guests


def running(count, size=4, rounds=1, **options):
    party = Party(**options)
    guests = [party.guest(f"P{n}", None) for n in range(count)]
    guests[0].send(OpenTournament(QUICK, size, rounds))
    for guest in guests[1:]:
        guest.send(EnterTournament())
    guests[0].send(StartTournament())
    return party, guests


def view(party):
    return party.core.director.tournament.view()


def finish(party):
    party.play_until(lambda: view(party).state != "running")
    return view(party)


def mid_round_at_main(entrants, others=()):
    party = Party()
    guests = [party.guest(name) for name in (*entrants, *others)]
    guests[0].send(OpenTournament(QUICK))
    for guest in guests[1 : len(entrants)]:
        guest.send(EnterTournament())
    guests[0].send(requests.Start())
    party.wait(0.25)
    return party, guests
