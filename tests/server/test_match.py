"""When a match ends, who wins it, and its score sheet."""

import pytest

from maumau_protocol import requests
from maumau_protocol.rules import CLASSIC, Rules
from maumau_protocol.views import Result, Settings
from maumau_server.game.ruleset import full_deck
from maumau_server.saved_format import Match, SavedSeat, Tally
from maumau_server.tables import match
from tests.support.party import Party

TWO = Rules(hand_size=2)
PAIR = ("Ann", "Bo")


def after(*rounds):
    score, seats = Match(), list(map(SavedSeat, PAIR))
    for points in rounds:
        score = match.scored(score, Settings(), seats, Result(1, points.index(0), "7H", (), points))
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


def at_a_table(names="Ann Bo Cy", match_points=0, **rules):
    party = Party()
    guests = list(map(party.guest, names.split()))
    rules = Rules(**{"hand_size": 2, "call": "off"} | rules)
    assert guests[0].ask(requests.Adjust(rules, match_points=match_points)) is None
    return party, *guests


def totals(guest):
    return [seat.points for seat in guest.model.table.seats]


def first_seat_wins(party, winner, *others):
    party.deal("AH KH", *others)
    winner.play("AH")
    winner.play("KH")


def test_a_winner_collects_the_most_points_win_and_the_leaderboard_stays_plain():
    party, ann, *_ = at_a_table(match_points=100, score="collect", cards={"K": {"bonus": 5}})
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    assert (totals(ann), ann.model.table.sheet[0].points) == ([60, 0, 0], (60, 0, 0))
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    assert ann.model.table.winners == ("Ann",)
    assert {s.name: s.points for s in party.store.scores(1)} == {"Ann": 0, "Bo": 30, "Cy": 80}


def test_a_late_joiner_starts_with_the_fewest_where_points_are_collected():
    score = Match(2, (Tally("Ann", 1, 50), Tally("Bo", 1, 20), Tally("Back", 0, 0)))
    names = ["Ann", "Bo", "Back", "New"]
    assert match.handicapped(score, Rules(score="collect"), names, PAIR)[1] == [Tally("New", 0, 20)]


@pytest.mark.parametrize(("had", "has"), [(30, 10), (5, 0)])
def test_a_bonus_comes_off_the_winners_total_down_to_nothing(had, has):
    seats, result = list(map(SavedSeat, PAIR)), Result(1, 0, "QH", (), (0, 9), bonus=20)
    score = match.scored(Match(1, (Tally("Ann", 0, had),)), Settings(), seats, result)
    assert (score.tallies[0].points, score.sheet[0].bonus) == (has, had - has)


def test_exactly_the_limit_goes_back_to_nothing_before_anyone_is_out():
    party, ann, *_ = at_a_table(match_points=40, exact_limit_resets=True, at_limit="out")
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    table = ann.model.table
    assert (totals(ann), table.sheet[0].reset, table.winners) == ([0, 15, 0], ("Cy",), ())
    assert not any(seat.out for seat in table.seats)


def test_whoever_reaches_the_limit_watches_and_the_last_one_left_wins():
    party, ann, _, cy = at_a_table(match_points=30, at_limit="out")
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    cy.send(requests.Leave())
    party.restart()
    for guest in party.guests:
        guest.connect()
    cy.send(requests.Join())
    di = party.guest("Di")
    ann.send(requests.Start())  # It would be Cy's deal.
    assert (cy.model.seat.out, cy.model.hand, di.model.seat.points) == (True, None, 15)
    assert ann.model.table.players == ("Ann", "Bo", "Di")
    while not ann.model.table.winners:
        party.finish_round()
        if not ann.model.table.winners:
            ann.send(requests.Start())
    left = tuple(seat.name for seat in ann.model.table.seats if not seat.out)
    assert ann.model.table.winners == left
    ann.send(requests.Start())
    assert len(ann.model.table.players) == 4


def test_if_all_who_are_left_reach_the_limit_at_once_they_are_ranked():
    score = Match(3, (Tally("Ann", 1, 120, out=True), Tally("Bo", 1, 110, out=True)))
    assert match.ended(score, PAIR, CLASSIC).winners == ("Bo",)


def test_the_last_one_left_also_wins_when_the_other_goes_home():
    party, ann, bo, _ = at_a_table(match_points=30, at_limit="out")
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    bo.send(requests.Leave())
    assert ann.model.table.winners == ("Ann",)


def test_a_limit_rule_needs_a_limit_and_a_preset_brings_it():
    _, ann = at_a_table("Ann")
    assert ann.ask(requests.Adjust(Rules(at_limit="out"))) == "bad_settings"
    ann.send(requests.Adjust(preset="101_points"))
    assert ann.model.table.settings.match_points == 101


@pytest.mark.parametrize(("call", "cards", "catchable"), [("timed", 6, ()), ("catch", 1, (0,))])
def test_with_no_grace_the_call_must_come_with_the_card(call, cards, catchable):
    party, ann, bo = at_a_table("Ann Bo", call=call)
    ann.send(requests.Adjust(call_seconds=0))
    party.deal("KH 7S", "KS 8C")
    ann.play("KH")
    assert (len(ann.cards), bo.model.round.catchable) == (cards, catchable)


def test_a_deal_that_empties_the_pile_is_dealt_again():
    party = Party(Rules(decks=1, hand_size=10, refill=False, first_card_acts=True))
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    party.dealing.deck = deck = sorted(full_deck(party.table.rules, 3), reverse=True)
    deck.insert(30, deck.pop(deck.index("7H")))
    ann.send(requests.Start())
    assert (ann.model.round.pile, party.store.rounds(None, 9)) == (1, ())


def test_a_learner_gets_hints_and_time_and_everyone_sees_it():
    party, ann, bo = at_a_table("Ann Bo", call="timed")
    assert bo.ask(requests.ManageTable("learning", "Bo")) == "not_host"
    ann.send(requests.ManageTable("learning", "Ann"))
    party.deal("KH 7S", "KS 8C")
    assert (bo.model.seat_of("Ann").learning, ann.model.round.ms) == (True, 135_000)
    assert (ann.ask(requests.AskHint()), bo.ask(requests.AskHint())) == (None, "no_hints")
    ann.play("KH")
    party.wait(8)
    assert ann.ask(requests.Call()) is None
