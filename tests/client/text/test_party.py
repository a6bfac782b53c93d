import pytest

from maumau_client.start.options import StartOptions
from maumau_client.text import tournaments
from maumau_client.text.party import some_names, ways_to_play
from maumau_client.text.tournaments import duration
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
        return " ".join(tournaments.ties(Words("en"), tournament, me))

    heat = Heat("A", (Standing("Ann", 1, 9), Standing("Bo", 1, 9), Standing("Cy", 0, 9)), done=True)
    assert ties("Cy", stages=(Stage((heat,), 1),)).endswith("Ann is ahead by the luck of the draw.")
    assert ties("Cy", stages=(Stage((heat, heat), 2),)).endswith("Bo is ahead by more wins.")
    league = [LeagueStanding(name, 50, 1, 9, 1) for name in ("Ann", "Bo")]
    assert ties("", format="league", standings=league) == ""  # They share a place.


@pytest.mark.parametrize(("count", "more"), [(8, ""), (9, " " + english("more", count=1))])
def test_a_long_list_of_names_is_cut_short(count, more):
    assert some_names(english, "ABCDEFGHI"[:count]) == "A, B, C, D, E, F, G, H" + more


@pytest.mark.parametrize(
    ("players", "minutes", "most"), [(0, 10, 4), (4, 10, 4), (5, 25, 8), (9, 35, 16)]
)
def test_a_knockout_takes_a_stage_more_for_twice_the_players(players, minutes, most):
    expected = english("tournament.duration.knockout", minutes=minutes, most=most)
    assert duration(english, 4, 5, 0, players) == expected


def test_a_league_takes_as_long_for_any_number_of_players():
    expected = english("tournament.duration", minutes=35)
    assert duration(english, 4, 5, 3, 4) == duration(english, 4, 5, 3, 40) == expected


@pytest.mark.parametrize("flag", [None, "wall", "watch", "tournament"])
def test_solo_is_offered_only_to_someone_who_came_to_play_at_a_table(flag):
    ways = ways_to_play(english, StartOptions(**{flag: True} if flag else {}), [])
    assert any(options.solo for _, options in ways) == (flag is None)
    assert ways[-1][1].serve
