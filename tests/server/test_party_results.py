from maumau_protocol.views import Award, Placing, Score
from maumau_server.party_results import awards, chart_steps, placing, with_party_places
from maumau_server.player_stats import PlayerStats


def score(name, stars=0, wins=0, points=0, rounds=10, bot=False):
    return Score(name, bot, rounds, wins, points, 0, stars=stars)


def places(*board):
    return [(each.name, each.place) for each in with_party_places(board)]


def test_stars_come_first_then_wins_then_the_fewest_points_a_round():
    assert places(
        score("farmer", wins=47),
        score("dear", stars=3, wins=1, points=30),
        score("cheap", stars=3, wins=1, points=40, rounds=20),
        score("often", stars=3, wins=3, points=99),
    ) == [("often", 1), ("cheap", 2), ("dear", 3), ("farmer", 4)]


def test_equals_share_a_place_and_bots_take_none():
    board = score("Ann", 1, 1), score("Bo", 1, 1), score("Robo", wins=5, bot=True), score("Cy")
    assert places(*board) == [("Ann", 1), ("Bo", 1), ("Robo", None), ("Cy", 3)]


def test_the_chart_has_wins_and_stars_after_each_stretch():
    assert (chart_steps(0), chart_steps(3), chart_steps(48)[:2]) == ((), (1, 2, 3), (2, 4))
    [ann] = with_party_places([score("Ann")])
    found = placing(ann, PlayerStats(won=(1, 3), stars=(3, 3)), (1, 2, 3))
    assert (found.progress, found.stars) == ((1, 1, 2), (0, 0, 2))


def awards_for(*stats):
    return awards([Placing(n + 1, score(str(n))) for n in range(len(stats))], stats)


def test_an_award_needs_a_figure_that_nobody_else_has_and_is_worth_telling():
    assert awards_for(*[PlayerStats(rounds=12)] * 7) == ()
    assert awards_for(PlayerStats(wishes=5), PlayerStats(wishes=5), PlayerStats()) == ()
    assert awards_for(PlayerStats(wishes=1), PlayerStats()) == ()
    assert awards_for(PlayerStats(wishes=9)) == ()
    assert awards_for(PlayerStats(wishes=1), PlayerStats(wishes=2)) == (Award("wishes", 1, 2),)


def test_nobody_gets_more_than_two_and_the_last_placed_is_served_first():
    best = [PlayerStats(**{kind: 20}) for kind in ("chain", "hit", "dealt_out", "drawn", "wishes")]
    greedy = PlayerStats(comeback=9, near_misses=9, missed_calls=9)
    assert [a.kind for a in awards_for(greedy, PlayerStats())] == ["comeback", "near_misses"]
    given = awards_for(greedy, *best, PlayerStats(rounds=9))
    assert [award.line for award in given] == [0, 1, 2, 3, 4, 6]
