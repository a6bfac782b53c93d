"""How scores, places and what is at stake are told."""

from dataclasses import replace

import pytest

from maumau_client.text import party, results, stakes
from maumau_protocol import replies
from maumau_protocol.rules import CLASSIC
from maumau_protocol.views import (
    Award,
    Heat,
    PartyInfo,
    Placing,
    Result,
    Score,
    Settings,
    Stage,
    TableInfo,
    TournamentPlace,
    TournamentResult,
)
from tests.client.state.models import model_with, round_view, seats, table, tournament
from tests.support.english import english

RESULT = Result(1, 0, "9H", (), (0, 7, 20))
COLLECT = replace(CLASSIC, score="collect")
MATCH = Settings(match_rounds=3)
STANDINGS = tuple(
    Placing(n, Score(name, False, 5, 1, 0, 0, stars=4 - n))
    for n, name in enumerate(("Bo", "Ann"), 1)
)


def results_with(**fields):
    return replies.Results(PartyInfo(1, "LAN"), STANDINGS, **fields)


@pytest.mark.parametrize(
    ("game", "bonus", "won", "points", "text"),
    [
        (CLASSIC, 0, True, 0, "√"),
        (CLASSIC, 5, True, 0, english("result.bonus", count=5)),
        (CLASSIC, 5, False, 7, english("result.costs", count=7)),
        (COLLECT, 5, True, 7, english("result.collects", count=25)),
        (COLLECT, 5, False, 7, english("result.gives", count=7)),
    ],
)
def test_the_score_of_a_round(game, bonus, won, points, text):
    assert party.round_score(english, game, replace(RESULT, bonus=bonus), won, points) == text


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({}, "state.waiting"),
        ({"locked": True}, "state.locked"),
        ({"locked": True, "state": "playing"}, "state.playing"),
        ({"stage": 1}, "tournament.done"),
        ({"stage": 1, "name": "B"}, "state.waiting"),
    ],
)
def test_the_state_of_a_table(fields, key):
    stages = Stage((), 1), Stage((Heat("A", (), done=True), Heat("B", ())), 1)
    info = replace(TableInfo("A", "waiting", (), round=2), **fields)
    assert party.table_state(english, info, tournament(stages=stages)) == english(key, round=2)


def test_only_eight_are_named():
    assert party.some_names(english, "ABCDEFGH") == "A, B, C, D, E, F, G, H"
    assert (
        party.some_names(english, "ABCDEFGHI")
        == f"A, B, C, D, E, F, G, H {english('more', count=1)}"
    )


@pytest.mark.parametrize(
    ("fields", "key"),
    [({}, "so_far"), ({"over": True}, "heading"), ({"over": True, "finale": True}, "finale")],
)
def test_the_heading_of_the_results(fields, key):
    assert results.heading(english, results_with(**fields)) == english(
        f"results.{key}", title="LAN"
    )


def test_a_line_beyond_the_standings_is_nobody():
    assert [results.own_placing(results_with(you=n)) for n in (None, 0, 1, 2)] == [
        None,
        *STANDINGS,
        None,
    ]
    kind = "lucky_guess"
    assert results.prizes(english, results_with(awards=(Award(kind, 0, 1),))) == []


def test_tournaments_of_one_format_are_numbered_and_their_finalists_marked():
    places = (
        TournamentPlace("Ann", 1, 2),
        TournamentPlace("Bo", 2, 1),
        TournamentPlace("Cy", 3, 2, True),
    )
    played = tuple(
        TournamentResult(format, places) for format in ("knockout", "league", "knockout")
    )
    first, league, second = results.tournament_podiums(english, results_with(tournaments=played))
    knockout = english.form("results.tournament", "knockout")
    assert (first.title, second.title) == (f"{knockout} 1", f"{knockout} 2")
    assert league.title == english.form("results.tournament", "league")
    for podium, kinds in (first, "final knockout withdrawn"), (league, "league league withdrawn"):
        assert [each.figure for each in podium.contestants] == [
            english.form("results.figure", kind, figure=each.figure)
            for kind, each in zip(kinds.split(), places, strict=True)
        ]


def test_equals_share_a_step_with_the_player_first():
    bo, ann, cy, di = map(results.Contestant, (1, 1, 3, 4), ("Bo", "Ann", "Cy", "Di"), "....")
    assert results.Podium("", "", [bo, ann, cy, di], "Ann").steps() == {1: [ann, bo], 3: [cy]}


PLACED = {"place": 1}


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"settings": MATCH}, None),
        ({"seats": seats(Ann=PLACED)}, "new_score"),
        ({"settings": MATCH, "seats": seats(Bo=PLACED)}, "new_match"),
        ({"settings": MATCH, "seats": seats(Bo=PLACED), "winners": ("Bo",)}, None),
        (
            {"settings": MATCH, "seats": seats(Ann=PLACED, Bo=PLACED | {"bot": "casual"})},
            "new_match.bots",
        ),
        ({"settings": Settings(match_rounds=5, turn_seconds=9), "seats": seats(Bo=PLACED)}, None),
    ],
)
def test_new_settings_ask_only_if_they_clear_a_score(fields, key):
    question = stakes.before_new_settings(
        english, model_with(table=table(**fields)), Settings(match_rounds=5)
    )
    assert question == (key and english(f"confirm.{key}"))


@pytest.mark.parametrize(
    ("shown", "key"),
    [
        (tournament("open"), "withdraw.open"),
        (tournament(), "withdraw"),
        (tournament(format="league"), "leave_league"),
    ],
)
def test_the_question_before_withdrawing(shown, key):
    assert stakes.before_withdrawing(english, model_with(tournament=shown)) == english(
        f"confirm.{key}"
    )


def test_the_question_before_calling_off():
    rounds = None, round_view(free_call_off=True), round_view()
    asked = [
        stakes.before_calling_off(english, model_with(round=each, hand=None)) for each in rounds
    ]
    assert asked == [None, english("confirm.call_off"), english("confirm.call_off.late")]


def test_only_a_lone_winner_has_a_walkover():
    alone = table(seats=seats(Ann=PLACED), winners=("Ann",))
    shared = table(seats=seats(Ann=PLACED, Bo=PLACED), winners=("Ann", "Bo"))
    assert party.why_won(english, alone) == english("result.walkover")
    assert party.why_won(english, shared) == party.match_order(english, shared.settings)
