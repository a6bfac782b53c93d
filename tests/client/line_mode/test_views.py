import re

from maumau_protocol import replies
from maumau_protocol.rules import Rules
from maumau_protocol.views import PartyInfo, Score
from tests.support.english import english
from tests.support.lines import Listener
from tests.support.party import Party

TWO = Rules(hand_size=2)


def test_help_for_one_command(tmp_path):
    assert Listener(Party(), tmp_path).type("help hand") == "hand: your cards"


def test_the_score_sheet(tmp_path):
    party = Party(Rules(hand_size=2), ["casual"])
    ann = Listener(party, tmp_path)
    assert english("nothing_yet") in ann.type("sheet")
    for _ in range(2):
        ann.type("start")
        party.finish_round()
    assert re.match(r"(Round \d, won by \w+: \w+ \d+\.\n){2}1\. \w+ .*points", ann.type("sheet"))


def test_the_leaderboard_always_has_your_own_line_and_dates_an_earlier_evening(tmp_path):
    ann = Listener(Party(), tmp_path)
    names = enumerate([*map(str, range(30)), "Ann"], 1)
    board = tuple(Score(name, False, 1, 0, n, 0, place=n) for n, name in names)
    earlier, now = PartyInfo(1, "", 86400), PartyInfo(2, "Winter", 10**9)
    scores = replies.Scores(board, (), party=earlier, parties=(now, earlier), you="Ann")
    ann.deaf = True
    ann.type("scores")
    ann.commands.receive(scores)
    said = ann.said
    assert re.fullmatch("1970-01-0.:", said[0])
    assert said[21].startswith("31. Ann")


def test_the_lobby_marks_who_is_offline(tmp_path):
    party = Party()
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    ann.type("leave")
    bo.drop()
    party.wait(1)
    assert "Bo (offline)" in ann.type("look")


def test_line_mode_lists_earlier_rounds(tmp_path):
    party = Party(TWO, ["casual"])
    ann = Listener(party, tmp_path)
    for _ in range(2):
        ann.type("start")
        party.finish_round()
    assert len(ann.type("replay before 2").splitlines()) == 1


def test_help_lists_the_commands_that_matter_now(party, tmp_path):
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    deal, draw, look = map(ann.commands.words.usage, ("deal", "draw", "look"))
    assert {deal, draw, look} & set(ann.type("help").splitlines()) == {deal, look}
    party.deal("AH 10H", "7C 8C")
    assert {deal, draw, look} & set(ann.type("help").splitlines()) == {draw, look}
