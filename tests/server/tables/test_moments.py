import pytest

from maumau_protocol import events, requests
from maumau_protocol.rules import Rules
from maumau_protocol.views import Moment, Settings
from maumau_server.saved_format import SavedTable
from maumau_server.tables.moments import Moments
from tests.support.cases import after
from tests.support.party import Party
from tests.support.stores import ANN, BO
from tests.support.tables import ann_wins_and_goes


def test_the_wall_gets_the_moments():
    party = Party(Rules(hand_size=2, stack_draws=True))
    ann, bo, cy = map(party.guest, ["Ann", "Bo", "Cy"])
    wall = party.guest("Wall", None)
    wall.send(requests.WatchWall())
    party.deal("7H JC", "7S JS", "7D 8D")
    ann.play("7H")
    bo.play("7S", call=True)
    cy.play("7D", call=True)
    party.wait(3)
    ann.draw()
    ann.play("JC", "S")
    bo.play("JS")
    party.wait(0.25)
    moments = [(moment.kind, moment.name, moment.count) for moment in wall.model.wall.moments]
    assert moments == [
        ("chain", "Cy", 3),
        ("missed_call", "Ann", 5),
        ("penalty", "Ann", 6),
        ("wish_finish", "Bo", 0),
    ]
    assert wall.model.wall.evening[0].name == "Bo"


ATTIC = SavedTable(1, "Attic", Settings(), dealt=(ANN, BO))


def test_the_latest_thirty_are_kept_and_numbered():
    moments = Moments()
    for _ in range(31):
        moments.add(Moment("win", "Ann", "Attic"))
    assert [moment.number for moment in moments.latest] == list(range(2, 32))


def test_only_a_big_penalty_is_a_moment():
    moments, draws = (
        Moments(),
        [events.Drew(0, 3, "penalty"), events.Drew(0, 9), events.Drew(1, 4, "penalty")],
    )
    moments.find_in(draws, after("AH KH | 7C 8C", ""), ATTIC)
    assert list(moments.latest) == [Moment("penalty", "Bo", "Attic", count=4, number=1)]


@pytest.mark.parametrize(("play_on", "card"), [(False, "KH"), (True, None)])
def test_a_win_shows_its_card_unless_play_went_on(play_on, card):
    moments, round = Moments(), after("AH KH | 7C 8C", "Ann AH, Ann KH", play_on=play_on)
    moments.find_in(round.history, round, ATTIC)
    assert list(moments.latest) == [Moment("win", "Ann", "Attic", card, number=1)]


def test_a_match_names_its_first_eight_winners():
    moments = Moments()
    moments.find_match([events.MatchEnded(()), events.MatchEnded(tuple("ABCDEFGHI"))], ATTIC)
    assert list(moments.latest) == [Moment("match", "A, B, C, D, E, F, G, H", "Attic", None, 9, 1)]


def test_a_tables_match_reaches_the_moments():
    party, _ann, _ = ann_wins_and_goes(match_rounds=1)
    assert [moment.kind for moment in party.core.tables.moments.latest] == ["win", "match"]
