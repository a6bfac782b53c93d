"""Tables in known states, and ways to play them out, on top of `party.Party`."""

from dataclasses import replace

from maumau_protocol import events, requests
from maumau_protocol.requests import Adjust, Leave
from maumau_protocol.rules import Rules
from tests.support.party import Party

MINUTE, DAY = 60, 24 * 3600
NO_CALLS = Rules(hand_size=2, call="off")
STRANGER = "the-token-of-a-stranger"
TWO = Rules(hand_size=2)
NEW_TOKEN = "the-token-of-a-new-computer"
order = Party.order
THREE = Rules(hand_size=3)
CARDS = {"K": {"demand": True}, "10": {"hands": "swap"}}
LOUD = Rules(hand_size=4, together=True, skips_add=True, cards=CARDS)


def playing_three_cards(**options):
    party = Party(Rules(hand_size=3, stack_draws=True), **options)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("7H JC KH", "7S 8S 9C", pile="QH 10C 10D 10S")
    return party, ann, bo


def changes(guest, name):
    return [event.change for event in guest.saw(events.Presence) if event.name == name]


def owing(call, bots=()):
    """Ann has just gone down to one card without a word."""
    party = Party(Rules(hand_size=2, call=call), turn_seconds=0)
    guests = [party.guest(name) for name in ("Ann", "Bo", "Cy")]
    for level in bots:
        party.table.add_bot("Robo", level)
    party.deal("KH 9S", "7C 8C", "7D 8D", *["10C 10D"] * len(bots))
    guests[0].play("KH")
    return party, *guests


def let_win(party, winner):
    """Whoever holds `AH KH` plays them, and the others only draw."""
    for _ in range(200):
        if not party.table.running:
            return
        mover = next((g for g in party.guests if g.connection and g.model.legal), None)
        if mover is None:
            party.wait(1)
        elif mover is winner:
            mover.play("AH" if "AH" in mover.cards else "KH")
        else:
            mover.draw() if mover.model.legal.can_draw else party.wait(3)
    raise AssertionError("the round goes on")


def win(party, winner, *hands):
    party.deal(*hands, pile="7C 8C 7D 8D")
    let_win(party, winner)


def wins_and_points(guest):
    return {seat.name: (seat.wins, seat.points) for seat in guest.model.table.seats}


def ann_wins_and_goes(**length):
    party = Party(NO_CALLS)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(**length))
    win(party, ann, "AH KH", "7S 8S")
    ann.send(Leave())
    ann.drop()
    return party, ann, bo


def at_a_table(names="Ann Bo Cy", match_points=0, **rules):
    party = Party()
    guests = list(map(party.guest, names.split()))
    rules = Rules(**{"hand_size": 2, "call": "off"} | rules)
    assert guests[0].ask(requests.Adjust(rules, match_points=match_points)) is None
    return party, *guests


def playing_from_two_addresses(**options):
    party = Party(TWO, **options)
    ann, bo = party.guest("Ann", ip="192.0.2.1"), party.guest("Bo", ip="192.0.2.2")
    party.deal("KH 9S", "KS 7C", pile="7D 8D 10D QD")
    return party, ann, bo


def seen_by(guest):
    """Clocks and stand-ins start afresh."""
    model = guest.model
    seats = tuple(replace(seat, stand_in=False) for seat in model.table.seats)
    return (
        replace(model.table, seats=seats),
        model.round and replace(model.round, ms=None, catchable=()),
        model.hand and replace(model.hand, drawn=()),
    )


def restart_unseen(party):
    guests = [guest for guest in party.guests if guest.model.table and guest.connection]
    before = list(map(seen_by, guests))
    party.restart()
    for guest in guests:
        guest.connect()
    assert list(map(seen_by, guests)) == before


def seated(rules=TWO, names=("Ann", "Bo"), **options):
    party = Party(rules, **options)
    return party, *map(party.guest, names)


def loud_table(*hands, rules=LOUD, pile="", **options):
    party = Party(rules, **options)
    guests = [party.guest(name) for name in ["Ann", "Bo", "Cy"][: len(hands)]]
    party.deal(*hands, pile=pile)
    return party, *guests


def play_with(guest, card, **choices):
    return guest.ask(requests.Play(guest.model.round.decision, card, **choices))
