"""Which text each state of a table gets."""

import pytest

from maumau_client.text import turn
from maumau_protocol.views import CardNote, Fits, Heat, Legal, SeatView, Stage, Standing
from tests.client.state.models import hand, model_with, round_view, seats, table, tournament
from tests.support.english import english

FITS, KING, TOP = english.suit("H"), english.card("KH"), english.card("9H")
PLAY = english("turn.play", fits=FITS, draw="")


@pytest.mark.parametrize(
    ("state", "text"),
    [
        ({}, english("turn.other", name="Bo")),
        ({"table": table(paused=True)}, english("turn.paused")),
        ({"table": table(hurried=True)}, english("turn.hurried")),
        ({"table": table(seats=seats(Ann={"stand_in": True}))}, english("turn.stand_in")),
        ({"table": table(seats=seats(Bo={"offline": True}))}, english("turn.offline", name="Bo")),
        (
            {"table": table(seats=seats(Bo={"offline": True, "stand_in": True}))},
            english("turn.other", name="Bo"),
        ),
        ({"hand": hand(jump="KH")}, english("turn.jump_in", card=KING)),
        ({"hand": hand(legal=Legal(("KH",)), fits=Fits("H"))}, english("turn.own", what=PLAY)),
        ({"online": False}, english("offline")),
    ],
)
def test_the_prompt(state, text):
    model = model_with(**state)
    assert turn.prompt(english, model, model.table, model.round) == text


@pytest.mark.parametrize(
    ("round", "legal", "why_not", "text"),
    [
        ({}, Legal(), None, english("turn.nothing_fits", card=TOP)),
        ({"phase": "again"}, Legal(), None, english("turn.nothing_follows", card=TOP)),
        ({"demand": "K"}, Legal(), None, english("turn.not_demanded", rank=english.many("K"))),
        ({"phase": "drawn"}, Legal(), None, english("turn.drawn_misfit")),
        ({"phase": "drawn"}, Legal(("KH",)), None, english("turn.drawn_any", fits=FITS)),
        (
            {"phase": "drawn"},
            Legal(("KH",)),
            "only_drawn_card",
            english("turn.drawn_must", card=KING),
        ),
        (
            {"phase": "drawn"},
            Legal(("KH",), can_pass=True),
            "only_drawn_card",
            english("turn.drawn", card=KING),
        ),
        ({"phase": "again"}, Legal(("KH",)), None, english("turn.again", fits=FITS, draw="")),
        ({"phase": "answer_skip"}, Legal(), None, english("turn.take_skip", count=1)),
    ],
)
def test_what_to_do(round, legal, why_not, text):
    model = model_with(
        round=round_view(**round), hand=hand(legal=legal, fits=Fits("H"), why_not=why_not)
    )
    assert turn.what_to_do(english, model, model.round, legal) == text


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ({}, english("does.nothing", next="Cy")),
        *(
            ({key: True}, english(f"does.{key}"))
            for key in ("doubles", "empties_pile", "cancels", "demand", "another_turn")
        ),
        ({"bonus": 5}, english("does.bonus", count=5)),
        ({"last": "wins"}, english("does.wins")),
        (
            {"last": "wins", "needs_call": True},
            english("does.needs_call", what=english("does.wins")),
        ),
        ({"hands": "swap"}, english.form("does.hands", "swap")),
        ({"victim": 1, "skips": 1}, english("does.skip", next="Bo")),
        ({"victim": 1, "skips": 2}, english("does.skips", next="Bo", turns=2)),
    ],
)
def test_what_a_card_does(note, text):
    model = model_with(hand=hand(legal=Legal(("KH",)), notes=(CardNote("KH", **note),)))
    assert turn.card_does(english, model, "KH") == f"{KING}: {text}"


def after_heat(*names, heats=2, done=True):
    heat = Heat("Main", tuple(map(Standing, names)), done=done)
    stage = Stage((heat, Heat("Other", ()))[:heats], 1)
    return {"table": table(stage=1, winners=names[:1]), "tournament": tournament(stages=(stage,))}


@pytest.mark.parametrize(
    ("state", "keys"),
    [
        ({}, "start"),
        ({"table": table(winners=("Bo",))}, "rematch"),
        ({"table": table(seats=seats()[:1])}, "alone"),
        ({"table": table(seats=seats()[:2])}, "start"),
        ({"table": table(host=None)}, "no_host"),
        ({"table": table(host="Bo")}, "host"),
        ({"table": table(stage=1)}, "done go_back"),
        (after_heat("Ann", "Bo"), "through"),
        (after_heat("Bo", "Ann"), "out go_back"),
        (after_heat("Ann", "Bo", done=False), "done"),
        (after_heat("Ann", "Bo", heats=1), "done"),
    ],
)
def test_between_rounds(state, keys):
    model = model_with(round=None, hand=None, **state)
    text = " ".join(english(f"waiting.{key}", name="Bo") for key in keys.split())
    assert turn.between_rounds(english, model, model.table) == text


@pytest.mark.parametrize(
    ("seat", "keys"),
    [
        (SeatView("Ann"), "you host"),
        (SeatView("Bo", learning=True), "learning"),
        (SeatView("Bo", offline=True), "offline"),
        (SeatView("Bo", stand_in=True), "stand_in"),
        (SeatView("Bo", stand_in=True, removed=True), "removed"),
        (SeatView("Di", out=True), "out"),
        (SeatView("Di"), "waiting"),
    ],
)
def test_the_notes_on_a_seat(seat, keys):
    assert turn.seat_notes(english, model_with(), seat) == [
        english(f"seat.{key}") for key in keys.split()
    ]


def test_only_another_players_call_can_be_caught():
    rounds = [round_view(catchable=seats) for seats in ((), (0,), (0, 2))]
    assert [turn.catchable(model_with(round=round)) for round in rounds] == [None, None, "Cy"]


def test_a_bots_seat_names_its_level():
    level = english("seat.level", level=english("level.casual"))
    assert turn.seat_notes(english, model_with(), SeatView("Bo", "casual")) == [level]
