"""From one game of an evening to the next, every screen says what comes and which key does it."""

from dataclasses import replace

import pytest

from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.picking import pick

NAMES = ["Ann", "Bo", "Cleo", "Dan", "Eve", "Finn", "Gus", "Hana"]
TWO = Rules(hand_size=2)


def says(player, key, **values):
    return player.ui.words(key, **values) in " ".join(player.screen.split())


@pytest.fixture
def evening(sit):
    """Ann is the table host, and Cleo is learning."""
    party = Party(TWO)
    players = [sit(party, name) for name in NAMES]
    players[0].send(requests.ManageTable("learning", "Cleo"))
    return party, players


def start_tournament(party, format):
    for line in (f"tournament open {format}", "tournament everyone", "tournament start"):
        party.order(line)
    party.wait(1)


def test_a_crowded_table_offers_its_host_the_split(evening):
    _, (ann, bo, cleo, *_) = evening
    assert says(ann, "split.offer") and not says(bo, "split.offer")
    ann.press("y", "y")
    assert len(ann.model.table.seats) == 4 and ann.model.is_host
    assert cleo.model.learning and not cleo.model.is_host


def test_after_a_league_everyone_sees_their_place_and_is_back_with_one_key(evening, sit):
    party, players = evening
    ann, _, cleo, *_ = players
    looks = [player.model.seat.look for player in players]
    start_tournament(party, "league")
    latecomer = sit(party, "Ida", table="Main")
    assert cleo.model.learning and cleo.model.table.stage
    party.play_until(lambda: ann.model.tournament.stages[0].heats[0].done)
    waiting = [player for player in players if player.model.table.winners]
    party.wait(1)
    assert waiting and all(says(player, "waiting.next_stage") for player in waiting)
    party.play_until(lambda: ann.model.tournament.champion)
    places = {each.name: each.place for each in ann.model.tournament.places}
    party.wait(1)
    for player in reversed(players):
        place = player.ui.words.place(places[player.name])
        assert says(player, "tournament.your_place", place=place, of=8) or place == "1st"
        assert says(player, "waiting.go_back")
        player.press("enter")
    assert {player.model.table.name for player in (*players, latecomer)} == {"Main"}
    assert ann.model.is_host and cleo.model.learning
    assert [player.model.seat.look for player in players] == looks
    assert says(latecomer, "waiting.host", name="Ann")


def test_whoever_is_knocked_out_or_presses_nothing_comes_back_to_their_own_table(evening):
    party, players = evening
    party.order("split")
    before = [(player.model.table.name, player.model.is_host) for player in players]
    start_tournament(party, "knockout")
    party.play_until(lambda: len(players[0].model.tournament.stages) == 2)
    out = [player for player in players if not player.model.in_tournament]
    assert len(out) == 4 and not any(player.model.table.stage for player in out)
    party.play_until(lambda: players[0].model.tournament.champion)
    assert all("You came" in player.screen for player in out)
    party.restart()
    for player in players:
        player.connect()
    party.wait(61)
    assert [(player.model.table.name, player.model.is_host) for player in players] == before


def test_a_pause_says_how_it_ends(evening):
    party, (ann, bo, *_) = evening
    ann.press("enter")
    ann.send(requests.ManageTable("pause"))
    assert says(ann, "turn.resume.host") and says(bo, "turn.resume.guest")
    ann.press("enter")
    assert not ann.model.table.paused
    party.order("organiser Bo")
    party.order("pause")
    assert says(bo, "turn.resume.organiser") and says(ann, "turn.resume.wait")
    bo.press("a", "enter")
    assert not bo.model.party.paused


def test_an_organiser_has_a_table_hosts_powers_in_the_one_menu(evening):
    party, (ann, bo, *_) = evening
    party.order("organiser Bo")
    bo.press("z")
    pick(bo, "This table", "enter")
    pick(bo, "lock", "enter")
    assert ann.model.table.locked and ann.model.is_host


def test_a_host_who_is_out_of_the_match_need_not_deal(sit):
    party = Party(TWO)
    ann, bo, cleo = (sit(party, name) for name in NAMES[:3])
    ann.send(requests.Adjust(rules=replace(TWO, at_limit="out"), match_points=20))
    party.deal("AS AD", "9H 10H", "7D 8H", top="KH", pile="KS 9S")
    ann.draw()
    ann.send(requests.Pass(ann.model.round.decision))
    bo.play("9H", call=True)
    cleo.play("8H", call=True)
    bo.play("10H")
    party.wait(1)
    assert ann.model.seat.out and ann.model.is_host and says(cleo, "waiting.start")
    cleo.press("enter")
    assert ann.model.round


def test_the_end_says_how_to_play_on(evening):
    party, players = evening
    players[0].press("enter")
    party.finish_round()
    party.order("end")
    assert all(says(player, "results.way_on") for player in players)


JUMPING = Rules(hand_size=3, decks=2, jump_in=True)


def test_one_key_jumps_in_and_the_slower_player_hears_who_was_faster(sit, tmp_path):
    party = Party(JUMPING)
    ann, bo, cleo = sit(party), sit(party, "Bo"), sit(party, "Cleo")
    dan = Listener(party, tmp_path, "Dan")
    party.deal("KH KS KC", "10S 10C 10D", "9H 9C KD", "KH 9S 9D")
    assert says(bo, "turn.you_are_next") and says(cleo, "turn.jump_in", card="9♥")
    assert [player.model.hand.jump for player in (ann, bo, dan)] == [None] * 3
    too_late = requests.Play(ann.model.round.decision, "KH")
    cleo.press("j")
    ann.send(too_late)
    assert says(ann, "faster", name="Cleo") and dan.model.legal
    dan.type("kh")
    ann.play("KS")
    assert ann.model.round.top == "KS"


def test_a_jump_in_line_mode_and_bots_leave_time_for_it(tmp_path):
    party = Party(JUMPING, bots=["casual", "casual"])
    ann = Listener(party, tmp_path)
    party.deal("KH KS KC", "10S 10C 10D", "9H 9C KD")
    assert ann.model.twin == "9H" and "Type jump" in ann.text
    party.wait(1.5 * party.pace.bot_delay)
    assert "You jump in" in ann.type("jump")


def test_bots_jump_in_too():
    party = Party(JUMPING, bots=["normal"] * 7)
    ann = party.guest("Ann")
    for _ in range(3):
        ann.send(requests.Start())
        party.finish_round()
    assert any(getattr(entry.what, "jump", False) for entry in ann.model.log)
