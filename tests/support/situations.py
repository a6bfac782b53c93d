"""The same situation on the full screen and in line mode, to compare the two."""

import copy
import re
from itertools import takewhile

from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.picking import pick
from tests.support.screens import Seated

HANDS = "10H KH", "7C 8C"


def hosting(party, ann):
    party.guest("Bo")


def on_turn(party, ann):
    party.guest("Bo")
    party.deal(*HANDS)


def offline(party, ann):
    on_turn(party, ann)
    ann.drop()


def after_a_round(party, ann):
    on_turn(party, ann)
    party.finish_round()
    party.wait(1)


def guest(party, ann):
    party.guest("Bo")
    ann.send(requests.ManageTable("pass_host", "Bo"))


def in_the_lobby(party, ann):
    party.guest("Bo").send(requests.OpenTournament())
    ann.send(requests.Leave())
    party.wait(1)


def in_a_tournament(party, ann):
    ann.send(requests.OpenTournament())
    party.guest("Bo").send(requests.EnterTournament())
    ann.send(requests.StartTournament())
    party.wait(1)


SITUATIONS = [hosting, on_turn, offline, after_a_round, guest, in_the_lobby, in_a_tournament]


def both(situation, folder, language="en"):
    players = []
    for mode, more in ((Seated, {"size": (200, 50)}), (Listener, {})):
        party = Party(Rules(hand_size=2))
        players.append(ann := mode(party, folder, "Ann", language, **more))
        situation(party, ann)
    return players


def command(words, name):
    return words.command(name)


def labels(screen):
    """Of the menu that is open."""
    lines = screen.splitlines()
    y = next(y for y, line in enumerate(lines) if "│ ► " in line)
    x = lines[y].index("│ ► ")
    rows = takewhile(lambda line: line[x] == "│", lines[y:])
    return [re.split("  |│", line[x + 4 :])[0].strip() for line in rows]


def menu_of(ann):
    """Each label in the menu and under its headings, with the way there."""

    ann.press("tab")
    ways = {}
    for label in labels(ann.screen):
        if label.endswith("…"):
            pick(ann, label, "enter")
            ways = {inner: [label, inner] for inner in labels(ann.screen)} | ways
            ann.press("escape", "tab")
        else:
            ways[label] = [label]
    ann.press("escape")
    return ways


def record_requests(ann):
    sent, send = [], ann.link.send
    ann.link.send = lambda request: sent.append(copy.copy(request)) or send(request)
    return sent
