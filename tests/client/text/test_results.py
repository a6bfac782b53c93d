from dataclasses import replace

from maumau_client.text import results
from maumau_protocol.replies import Results
from maumau_protocol.views import (
    Award,
    PartyInfo,
    Placing,
    Score,
    TournamentPlace,
    TournamentResult,
)
from tests.support.english import english

TIED = Results(
    PartyInfo(1, "Winter LAN", 1_800_000_000, ()),
    tuple(
        Placing(place, Score(name, False, 3, 1, 10, 0, stars=stars))
        for place, name, stars in [(1, "Ann", 4), (1, "Bo", 4), (3, "Cleo", 2), (4, "Dan", 0)]
    ),
    (),
    (),
    you=1,
)


def test_equals_share_a_step_with_the_player_first():
    steps = results.party_podium(english, TIED).steps()
    names = {place: [each.name for each in step] for place, step in steps.items()}
    assert names == {1: ["Bo", "Ann"], 3: ["Cleo"]}


def test_line_mode_tells_each_step_and_then_how_the_player_did():
    assert list(results.told(english, TIED))[1:] == [
        english("results.step", place="1st", names="Bo, Ann", figure="4 stars"),
        english("results.step", place="3rd", names="Cleo", figure="2 stars"),
        results.how_you_did(english, TIED),
    ]


def test_lines_that_the_standings_lack_are_ignored():
    own = [results.own_placing(replace(TIED, you=you)) for you in (0, 3, 4, None)]
    assert own == [TIED.standings[0], TIED.standings[3], None, None]
    awarded = replace(TIED, awards=(Award("comeback", 3, 9), Award("comeback", 4, 9)))
    assert [prize.name for prize in results.prizes(english, awarded)] == ["Dan"]


def test_tournaments_are_numbered_only_among_their_kind():
    league = TournamentResult("league", (TournamentPlace("Bo", 1, 200),))
    several = replace(TIED, tournaments=(league, replace(league, format="knockout"), league))
    name = english.form("results.tournament", "league")
    assert [podium.title for podium in results.tournament_podiums(english, several)] == [
        f"{name} 1",
        english.form("results.tournament", "knockout"),
        f"{name} 2",
    ]
