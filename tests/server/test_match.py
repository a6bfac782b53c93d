"""When a match ends, who wins it, and its score sheet."""

from maumau_protocol import requests
from maumau_protocol.rules import CLASSIC, Rules
from maumau_protocol.views import Settings
from maumau_server.saved_format import Match, SavedSeat
from maumau_server.tables import match
from tests.support.party import Party

TWO = Rules(hand_size=2)
PAIR = ("Ann", "Bo")


def after(*rounds):
    score = Match()
    for points in rounds:
        score = match.scored(score, list(map(SavedSeat, PAIR)), points.index(0), points)
    return score


def test_reaching_the_points_exactly_ends_it():
    assert match.has_run_out(after((0, 50)), Settings(match_points=50), PAIR)
    assert not match.has_run_out(after((0, 50)), Settings(match_points=51), PAIR)


def test_players_level_on_points_and_wins_share_it():
    assert match.ended(after((0, 10), (10, 0)), PAIR, CLASSIC).winners == PAIR


def test_a_full_sheet_still_names_its_players():
    sheet = after(*[(0, 10)] * (match.SHEET_LINES + 2)).sheet
    assert [line.players for line in sheet] == [PAIR] + [()] * (match.SHEET_LINES - 1)


def test_a_new_length_starts_the_score_afresh():
    party = Party(TWO)
    ann, _ = map(party.guest, PAIR)
    ann.send(requests.Start())
    party.finish_round()
    ann.send(requests.Adjust(match_rounds=3))
    assert [(seat.wins, seat.points) for seat in ann.model.table.seats] == [(0, 0), (0, 0)]


def test_whoever_sits_down_during_the_last_round_cannot_win():
    party = Party(TWO)
    ann, bo = map(party.guest, PAIR)
    ann.send(requests.Adjust(match_rounds=2))
    for winner, hands in ((ann, ("AH KH", "7S 8S")), (bo, ("7S 8S", "AH KH"))):
        party.deal(*hands)
        if winner is bo:
            party.guest("Cy")
            party.play_until(lambda: bo.model.legal)
        winner.play("AH")
        winner.play("KH")
    assert ann.model.table.winners in (("Ann",), ("Bo",), PAIR)
