"""Card tables at a table: places, the dealer, ranking, and presets by name."""

import random
from dataclasses import replace

import pytest

from maumau_protocol import events, requests
from maumau_protocol.requests import Adjust, Join, Leave, Start
from maumau_protocol.rules import PRESETS, Rules
from maumau_protocol.views import Settings
from maumau_server.saved_format import ALL_TIME
from tests.server.test_restart import restart_unseen
from tests.support.party import Party
from tests.support.rounds import random_game

PLACES = Rules(hand_size=2, play_on=True, call="off")
JOKERS = Rules(hand_size=2, jokers=2, call="off")


def first_out(rules=PLACES):
    party = Party(rules)
    ann, bo, cy = map(party.guest, ["Ann", "Bo", "Cy"])
    party.deal("AH KH", "KS 9S", "10S 10C", pile="7D 8D")
    ann.play("AH")
    ann.play("KH")
    return party, ann, bo, cy


def test_whoever_is_out_watches_and_the_result_has_the_places():
    party, ann, bo, cy = first_out()
    assert (ann.model.hand, ann.model.round.out, ann.draw()) == (None, (0,), "not_in_round")
    restart_unseen(party)
    bo.play("KS")
    cy.play("10S")
    bo.play("9S")
    assert ann.model.table.result.places == (0, 1, 2)
    assert [s.name for s in party.store.scores(ALL_TIME) if s.wins] == ["Ann"]


def test_whoever_is_out_may_leave_and_keeps_the_win():
    party, ann, bo, _ = first_out()
    assert ann.ask(Leave()) is None
    restart_unseen(party)
    party.finish_round()
    assert (bo.model.table.result.winner, bo.model.table.result.points[0]) == (0, 0)


@pytest.mark.parametrize(
    ("rule", "goes", "deals"),
    [
        ("loser", None, "Cy"),
        ("winner", None, "Ann"),
        ("loser", "Cy", "Ann"),
        ("rotate", None, "Ann"),
    ],
)
def test_the_rules_name_the_next_dealer(rule, goes, deals):
    party, ann, bo, cy = first_out(replace(PLACES, next_dealer=rule))
    bo.play("KS")
    cy.play("10S")
    bo.play("9S")
    restart_unseen(party)
    if goes:
        cy.send(Leave())
    ann.send(Start())
    assert ann.model.table.players[ann.saw(events.Dealt)[-1].dealer] == deals


@pytest.mark.parametrize(("rank_by", "winner"), [("points", "Bo"), ("wins", "Ann")])
def test_a_match_ranks_as_the_rules_say(rank_by, winner):
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(Rules(hand_size=2, call="off", rank_by=rank_by), match_rounds=3))
    for _ in range(2):
        party.deal("AH KH", "7C 8C")
        ann.play("AH")
        ann.play("KH")
    party.deal("JS JC", "AH KH", pile="7C")
    ann.draw()
    party.wait(3)
    bo.play("AH")
    bo.play("KH")
    assert ann.model.table.winners == (winner,)
    assert {s.name for s in party.store.scores(ALL_TIME) if s.match_wins == 1} == {winner}


def test_adjusting_one_setting_leaves_the_others_alone():
    party = Party()
    ann = party.guest("Ann")
    for change in (Adjust(match_points=100), Adjust(preset="Tschau Sepp"), Adjust(turn_seconds=0)):
        assert ann.ask(change) is None
    assert ann.model.table.settings == Settings(PRESETS["tschau_sepp"], 0, match_points=100)
    assert ann.ask(Adjust(preset="poker")) == "no_such_preset"
    assert ann.ask(Adjust(turn_seconds=10**4)) == "bad_settings"


def test_a_new_table_and_a_tournament_take_their_openers_rules():
    party, settings = Party(), Settings(JOKERS, 20)
    ann = party.guest("Ann", Join("Attic", create=True, settings=settings))
    assert ann.model.table.settings == settings
    impossible = Join("Cellar", create=True, settings=Settings(Rules(skip_rank="7")))
    assert party.guest("Bo", None).ask(impossible) == "bad_settings"
    ann.send(requests.OpenTournament(preset="pesten"))
    assert ann.model.tournament.rules == PRESETS["pesten"]


def test_a_game_that_cannot_end_does_not_hang_its_table():
    only_one_wins = {rank: {"wins": False} for rank in ("7", "8", "9", "10", "J", "Q", "K", "A")}
    rules = Rules(hand_size=12, cards=only_one_wins | {"7C": {"wins": True, "draw": 10}})
    party = Party(replace(rules, must_play=True), seed=3)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    while not (ann.model.table.result and ann.model.table.result.stopped):
        assert ann.model.table.finished < 30
        ann.send(Start())
        party.finish_round()


@pytest.mark.parametrize("seed", range(6))
def test_any_game_is_played_to_a_champion_across_restarts(seed):
    party = Party(random_game(random.Random(seed), 4), seed=seed)
    guests = [party.guest(f"P{n}", None) for n in range(5)]
    guests[0].send(requests.OpenTournament(party.table.rules, 3, 1))
    for guest in guests[1:]:
        guest.send(requests.EnterTournament())
    guests[0].send(requests.StartTournament())
    while not guests[0].model.tournament.champion:
        party.play_until(lambda: party.rng.random() < 0.02)
        party.restart()
        for guest in guests:
            guest.connect()


def test_the_hand_on_turn_has_notes_on_its_cards():
    party = Party(Rules(hand_size=2))
    ann, _ = party.guest("Ann"), party.guest("Bo")
    party.deal("KH 7C", "KS 8C")
    assert [ann.model.note_on(card).why_not for card in ("KH", "7C")] == [None, "no_match"]
