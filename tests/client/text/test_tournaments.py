import pytest

from maumau_client.text import tournaments
from maumau_protocol.views import Heat, LeagueStanding, Stage, Standing, TournamentPlace
from tests.client.state.models import tournament
from tests.support.english import english

HEAT = Heat("T", ())
SEMI, FINAL = Stage((HEAT, HEAT), 2), Stage((HEAT,), 1)


def says(key, **values):
    return english(f"tournament.{key}", **values)


def placed(**places):
    return tuple(TournamentPlace(*each) for each in places.items())


def tie(ahead, behind, level, by):
    return english(
        "tie",
        ahead=ahead,
        behind=behind,
        level=english(f"tie.level.{level}"),
        decided=english(f"tie.by.{by}"),
    )


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        (None, says("none")),
        (tournament("open", entrants=("Bo",)), says("open", count=1)),
        (tournament("open", starts_at=4), says("open_at", at=4, count=0)),
        (tournament("open", waiting=True), says("waiting", count=0)),
        (tournament("cancelled", stages=(SEMI,)), says("cancelled")),
        (tournament("over"), says("no_champion")),
        (tournament(stages=(SEMI,)), says("running", stage=1)),
        (tournament(stages=(SEMI, SEMI, FINAL)), says("final", stage=3)),
        (
            tournament(stages=(FINAL,), format="league", stage_count=3),
            says("league_running", stage=1, stages=3),
        ),
        (
            tournament("over", champion="Ann", places=placed(Ann=1, Bo=2)),
            says("champion.you", name="Ann"),
        ),
        (
            tournament("over", champion="Bo", places=placed(Bo=1, Cy=1)),
            says("champions", names="Bo, Cy"),
        ),
        (
            tournament("over", champion="Bo", places=placed(Bo=1, Ann=2)),
            f"{says('champion', name='Bo')} {says('your_place', place=english.place(2), of=2)}",
        ),
    ],
)
def test_the_state(shown, text):
    assert tournaments.tournament_state(english, shown, "Ann") == text


@pytest.mark.parametrize(
    ("plan", "text"),
    [
        ((4, 3, 0, 4), says("duration.knockout", minutes=5, most=4)),
        ((4, 3, 0, 5), says("duration.knockout", minutes=15, most=8)),
        ((4, 3, 0, 16), says("duration.knockout", minutes=20, most=16)),
        ((0, 1, 0, 0), says("duration.knockout", minutes=5, most=2)),
        ((4, 50, 10, 8), says("duration", minutes=1190)),
    ],
)
def test_the_duration(plan, text):
    assert tournaments.duration(english, *plan) == text


def test_the_titles_of_stages():
    league = tournament(format="league")
    assert tournaments.stage_title(english, 1, SEMI) == says("stage", stage=1, through=2)
    assert tournaments.stage_title(english, 2, FINAL, tournament()) == says("final_stage")
    assert tournaments.stage_title(english, 2, FINAL, league) == english("waiting.stage", stage=2)
    assert not tournaments.is_final(FINAL, league)


@pytest.mark.parametrize(("me", "own"), [("Di", [tie("Cy", "Di", "score", "points")]), ("Ed", [])])
def test_a_league_explains_the_ties_for_first_place_and_the_players_own(me, own):
    figures = {
        "Ann": (9, 3, 0, 1),
        "Bo": (9, 2, 0, 1),
        "Cy": (0, 0, 1, 1),
        "Di": (0, 0, 2, 1),
        "Ed": (0, 0, 3, 0),
    }
    standings = tuple(LeagueStanding(name, *each) for name, each in figures.items())
    league = tournament(
        format="league", standings=standings, places=placed(Ann=1, Bo=2, Cy=3, Di=4)
    )
    assert tournaments.ties(english, league, me) == [tie("Ann", "Bo", "score", "wins"), *own]


@pytest.mark.parametrize(
    ("me", "heats", "done", "told"),
    [("Cy", 2, True, 1), ("Ann", 2, True, 0), ("Ann", 1, True, 1), ("Cy", 2, False, 0)],
)
def test_a_knockout_explains_a_tie_at_the_cut(me, heats, done, told):
    heat = Heat("T", tuple(map(Standing, ("Ann", "Bo", "Cy", "Di"))), done=done)
    shown = tournament(stages=(Stage((heat, HEAT)[:heats], 2), FINAL))
    level = tournaments.ranking_figures(shown.rules)[0]
    assert tournaments.ties(english, shown, me) == [tie("Bo", "Cy", level, "lot")] * told
