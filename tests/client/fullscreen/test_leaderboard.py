import re

from tests.support.english import english
from tests.support.party import Party


def test_the_leaderboard_and_the_finished_rounds(sit):
    party = Party(bots=["casual"])
    ann = sit(party)
    assert english("nothing_yet") in ann.press("s")
    ann.press("escape", "enter")
    party.finish_round()
    assert re.search(r"Robo \(bot\) +0 +\d +1 ", ann.press("s"))
    assert "[All time]" in ann.press("right")
    assert re.search("Step 0 of", ann.press("escape", "f", "enter"))
