import re
from itertools import pairwise

from maumau_protocol import requests
from tests.support.looks import table_only
from tests.support.party import Party


def test_twelve_sit_round_the_table_each_with_a_look_that_all_screens_share(sit):
    party = Party(bots=["casual"] * 10)
    ann, bo = sit(party), sit(party, "Bo", size=(200, 50))

    def looks(guest):
        spans = [span for row in guest.frame().rows() for span in row]
        return {
            re.sub(r" \(.*|(?<=You) .*", "", name.strip("► ")): (style.split()[-1], mark)
            for (style, mark), (_, name) in pairwise(spans)
            if re.search(r"(^| )player-", style) and len(mark) == 1
        }

    ann.press("enter")
    mine, theirs = looks(ann), looks(bo)
    assert len(set(mine.values())) == 12 and "─ → ─" in ann.screen
    assert (mine["You"], mine["Robo"]) == (theirs["Ann"], theirs["Robo"])


def test_what_is_said_shows_at_the_seat_for_a_moment(four):
    party, ann, bo, _, dev = four()
    bo.send(requests.React("ouch"))
    dev.send(requests.Say("my turn?"))
    assert "Ouch!" in table_only(ann) and "my turn?" in table_only(ann)
    assert ann.frame().asked.redraw_in <= 5
    party.wait(6)
    assert "Ouch!" not in table_only(ann)
