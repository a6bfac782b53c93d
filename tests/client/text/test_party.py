from maumau_client.text import party as phrases
from maumau_client.text.words import Words
from maumau_protocol import replies, requests
from maumau_protocol.rules import CLASSIC, Rules
from maumau_protocol.views import Heat, LeagueStanding, Stage, Standing
from tests.support.english import english
from tests.support.party import Party
from tests.support.scenes import win


def test_a_tied_match_says_what_decided_it(sit):
    party = Party(Rules(hand_size=2, rank_by="wins"))
    ann, bo = sit(party), party.guest("Bo")
    ann.send(requests.Adjust(match_rounds=2))
    win(party, ann)
    party.deal("7C 8C", "AH 10H", pile="7D")
    ann.draw()
    party.play_until(lambda: bo.model.legal)
    bo.play("AH", call=True)
    bo.play("10H")
    assert english("tie", ahead="Ann", behind="Bo", level="wins", decided="points") in ann.screen


def test_ties_in_tournaments_say_what_broke_them():
    def ties(me, **fields):
        tournament = replies.Tournament(1, "over", CLASSIC, 4, 3, **fields)
        return " ".join(phrases.ties(Words("en"), tournament, me))

    heat = Heat("A", (Standing("Ann", 1, 9), Standing("Bo", 1, 9), Standing("Cy", 0, 9)), done=True)
    assert ties("Cy", stages=(Stage((heat,), 1),)).endswith("Ann is ahead by the luck of the draw.")
    assert ties("Cy", stages=(Stage((heat, heat), 2),)).endswith("Bo is ahead by more wins.")
    league = [LeagueStanding(name, 50, 1, 9, 1) for name in ("Ann", "Bo")]
    assert ties("", format="league", standings=league) == ""  # They share a place.
