"""Ways into the forms and the organiser's menu, and a game that is on no list."""

from maumau_protocol.rules import Rules
from tests.support.picking import pick

FAMILY = Rules(play_on=True, cards={"KS": {"draw": 5, "cancel": ["red 9"]}, "10": {"on": "any"}})


def pick_in_form(player, row, *keys):
    player.press("r")
    return pick(player, row, *keys)


def organise(player, label, *keys):
    player.press("escape", "a")
    return pick(player, label, "enter", *keys)
