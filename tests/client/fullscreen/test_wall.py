import re

import pytest

from maumau_client.fullscreen.wall import LINGER_SECONDS, PAGE_SECONDS
from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.looks import in_large_print
from tests.support.party import Party
from tests.support.scenes import ann_beats_bo, end

TWO = Rules(hand_size=2)


@pytest.fixture
def wall_at(sit):
    return lambda party, size=(160, 45), **more: sit(party, "Wall", wall=True, size=size, **more)


def table_with_a_bot(party, name, host):
    guest = party.guest(host, requests.Join(name, create=True))
    guest.send(requests.AddBot())
    guest.send(requests.Start())
    return guest


def tiles(wall):
    return re.findall(r"┌ ([\w .]+?) ─", wall.screen)


def test_the_wall_returns_to_the_tables_when_play_goes_on(party, sit):
    ann, _, wall = party.guest("Ann"), party.guest("Bo"), sit(party, "Wall", wall=True)
    ann_beats_bo(party, ann)
    end(party)
    assert "is over" in wall.screen
    party.deal("AH 10H", "7C 8C")
    party.wait(1)
    assert "┌ Main" in wall.screen


def test_the_wall_uses_the_tables_call_and_ranking(dealt_with, sit):
    party, ann, bo = dealt_with(
        Rules(hand_size=2, call_word="Tschau", rank_by="wins"), "10H KS", "7H 8C"
    )
    wall = sit(party, "Wall", wall=True, size=(120, 40))
    ann.play("10H")
    party.wait(5)
    bo.play("7H", call=True)
    party.wait(1)
    assert "Ann forgets Tschau at Main" in wall.screen
    party.finish_round()
    party.wait(10)
    assert "wins" in wall.screen and "points" not in wall.screen


def test_the_wall_shows_the_places_of_the_last_round(dealt_with, sit):
    party, ann, *_ = dealt_with(Rules(hand_size=2, play_on=True), "AH KH", "7S 8S", "7C 8C")
    ann.play("AH")
    wall = sit(party, "Wall", wall=True, size=(120, 40))
    ann.play("KH")
    party.finish_round()
    party.wait(10)
    assert "1st place" in wall.screen and "loser" in wall.screen


def test_how_to_join_is_large_only_until_play_begins(wall_at):
    party = Party()
    wall, _, _ = wall_at(party), party.guest("Ann"), party.guest("Bo")
    party.wait(1)
    assert in_large_print("192.0.2.7", wall.screen)
    party.deal("AH 10H 7C 8C 9C", "7S 8S 9S 10S KS")
    party.wait(1)
    assert not in_large_print("192.0.2.7", wall.screen)
    assert "maumau-client 192.0.2.7" in wall.screen


def test_a_live_table_shows_names_direction_clock_and_last_move(wall_at, size=(200, 50)):
    party = Party(TWO)
    wall, *_ = wall_at(party, size), *map(party.guest, ["Ann", "Bo", "Cleo", "小龙"])
    party.deal("AH 10H", "7C 8C", "7S 8S", "7D 8D")
    party.wait(1)
    assert all(in_large_print(name, wall.screen) for name in ("ANN", "BO", "CLEO"))
    assert "小龙" in wall.screen and "→" in wall.screen and "0:44" in wall.screen
    party.guests[1].play("10H", call=True)
    party.wait(1)
    assert english("played", name="Ann", card="10♥") in wall.screen


def test_a_finished_table_has_its_moment_and_then_gives_up_its_room(wall_at):
    party = Party(TWO, turn_seconds=0)
    wall, ann, _ = wall_at(party), party.guest("Ann"), party.guest("Bo")
    table_with_a_bot(party, "Attic", "Cy")
    party.deal("AH 10H", "7C 8C")
    party.wait(1)
    ann.play("AH")
    ann.play("10H")
    party.wait(1)
    assert in_large_print("ANN WINS", wall.screen)
    assert english("moment.win", name="Ann", table="Main") in wall.screen
    party.wait(10)
    assert not in_large_print("ANN WINS", wall.screen)
    assert tiles(wall) == ["Main", "Attic"]
    party.wait(LINGER_SECONDS)
    assert tiles(wall) == ["Attic"]
    assert "Not playing: Main" in wall.screen
    assert in_large_print("ANN", wall.screen)  # In the standings.


def test_a_match_is_told_apart_from_its_last_round(wall_at):
    party = Party(TWO)
    wall, ann, bo = wall_at(party), party.guest("Ann"), party.guest("Bo")
    ann.send(requests.Adjust(match_rounds=2))
    party.deal("AH 10H", "JC JS")
    ann.play("AH")
    ann.play("10H")
    party.deal("9C 7D", "AC 10C")
    party.wait(1)
    ann.play("9C", call=True)
    bo.play("AC")
    bo.play("10C")
    party.wait(1)
    assert english("moment.match.one", name="► Ann", table="Main") in wall.screen
    assert english("moment.win", name="› Bo", table="Main") in wall.screen


@pytest.mark.parametrize("stacks", [True, False])
def test_only_cards_that_stack_make_a_chain_and_a_big_penalty(wall_at, stacks):
    party = Party(Rules(hand_size=3, stack_draws=stacks))
    wall, ann, bo = wall_at(party), party.guest("Ann"), party.guest("Bo")
    party.deal("7H 7D KC", "7S 8C 9C")
    party.wait(1)
    assert [ann.play("7H"), bo.play("7S"), ann.play("7D", call=True)] == [None] * 3
    if stacks:
        bo.draw()
    party.wait(1)
    assert (english("moment.chain", name="Ann", count=3, table="Main") in wall.screen) == stacks
    assert in_large_print("BO +6", wall.screen) == stacks


def test_a_wall_that_comes_late_celebrates_nothing_old(wall_at):
    party = Party(TWO)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    party.deal("AH 10H", "7C 8C")
    ann.play("AH")
    ann.play("10H")
    party.deal("AH 10H", "7C 8C")
    assert not in_large_print("ANN WINS", wall_at(party).screen)


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
def test_it_pages_through_50_tables_by_itself(wall_at, size):
    party = Party(Rules(hand_size=12), turn_seconds=0)
    for number in range(50):
        table_with_a_bot(party, f"Table {number}", f"P{number}")
    wall, seen = wall_at(party, size), set()
    for _ in range(13):
        seen |= set(tiles(wall))
        assert wall.frame().asked.redraw_in <= PAGE_SECONDS
        party.wait(PAGE_SECONDS)
    assert len(seen) == 50


@pytest.mark.parametrize("format", ["knockout", "league"])
def test_a_champion_is_celebrated_and_then_the_leaderboard_returns(wall_at, format):
    party = Party(TWO, tournament_at=2, tournament_format=format)
    wall = wall_at(party)
    for name in ("Zoë", "Bo"):
        party.guest(name, None).send(requests.EnterTournament())
    party.play_until(lambda: wall.model.tournament.champion)
    party.wait(1)
    assert in_large_print(wall.model.tournament.champion.upper(), wall.screen)
    assert not re.search(r"\)\w|No table is playing yet", wall.screen)
    party.wait(130)
    assert "This party" in wall.screen


def test_the_wall_shows_what_is_played_for_and_what_to_press(wall_at):
    party = Party(TWO)
    wall, ann, _ = wall_at(party, (200, 50)), party.guest("Ann"), party.guest("Jürgen")
    words = wall.ui.words
    assert "3F9A" in wall.screen
    ann.send(requests.Adjust(match_points=101))
    party.deal("AH 10H", "7C 8C")
    party.wait(1)
    assert words("wall.match") in wall.screen and "101" in wall.screen and "3F9A" not in wall.screen
    assert in_large_print("JÜRGEN", wall.screen) and not in_large_print("JURGEN", wall.screen)
    ann.send(requests.ManageTable("pause"))
    party.order("tournament open")
    party.wait(1)
    assert words("wall.resume") in wall.screen
    assert in_large_print(words("wall.enter").upper(), wall.screen)
    assert [person.name for person in party.order("who").people] == ["Ann", "Jürgen"]
