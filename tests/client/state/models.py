"""Ann's model in any state, put together from views, without playing up to it."""

from dataclasses import replace

from maumau_client.state.model import Model
from maumau_protocol import replies
from maumau_protocol.rules import CLASSIC
from maumau_protocol.views import Hand, RoundView, SeatView, Settings, TableView

NAMES = "Ann", "Bo", "Cy"


def seats(**changed):
    return tuple(SeatView(name, **changed.get(name, {})) for name in NAMES)


def table(**fields):
    return replace(TableView(1, "Main", Settings(), seats(), "Ann", players=NAMES), **fields)


def round_view(**fields):
    return replace(RoundView(1, turn=1, next=2, top="9H", counts=(2, 3, 4), pile=9), **fields)


def hand(**fields):
    return replace(Hand(0, ("KH", "8S")), **fields)


def tournament(state="running", **fields):
    return replace(replies.Tournament(1, state, CLASSIC, 4, 3), **fields)


def model_with(**fields):
    """By default, it is Bo's turn at Ann's table."""
    model = Model()
    model.apply(replies.Welcome("Ann"), 0)
    vars(model).update({"table": table(), "round": round_view(), "hand": hand()} | fields)
    return model
