import pytest

from maumau_client.text.organiser import outcome
from maumau_protocol import Address
from maumau_protocol.organiser import usage
from maumau_protocol.replies import Organised
from maumau_protocol.views import Attendee
from tests.support.english import english

ADDRESS = Address("192.0.2.7")


@pytest.mark.parametrize(
    ("answer", "lines"),
    [
        (Organised("mute", "done", "", "Bo"), [english("organised.done.mute", name="Bo")]),
        (Organised("mute", "needs_argument", ""), [english("plain.usage", usage=usage("mute"))]),
        (
            Organised("tournament", "mid_round", "", names=("Ann", "Bo")),
            [english("tournament.mid_round", names="Ann, Bo")],
        ),
        (
            Organised("move", "done", "", "Bo", secret="ABCD"),
            [english("move.code", name="Bo", code="ABCD"), "maumau-client 192.0.2.7 --code ABCD"],
        ),
        (
            Organised("standby", "done", "", secret="a command"),
            [english("organised.standby_command"), "a command"],
        ),
    ],
)
def test_each_answer_gets_its_lines(answer, lines):
    assert outcome(english, answer, ADDRESS) == lines


def test_who_lists_everyone_with_their_place_and_marks_and_then_the_banned():
    people = (
        Attendee("Ann", "Main", "192.0.2.20", organiser=True),
        Attendee("Bo", "Main", watching=True),
        Attendee("Cleo", muted=True),
    )
    answer = Organised("who", "done", "", names=("Dan",), people=people)
    assert outcome(english, answer, ADDRESS) == [
        f"Ann: Main, 192.0.2.20, {english('who.organiser')}.",
        f"Bo: {english('who.watching', table='Main')}.",
        f"Cleo: {english('who.lobby')}, {english('who.muted')}.",
        english("who.banned_names", names="Dan"),
    ]
