import random
from dataclasses import replace

import pytest

from maumau_client.line_mode.commands import Commands
from maumau_client.start.options import StartOptions
from maumau_client.state.session import Session
from maumau_client.storage.profile import Profile
from maumau_client.text.words import Words
from maumau_protocol import requests
from maumau_protocol.rules import PRESETS, Rules
from tests.support.english import english, first_sentence
from tests.support.lines import Listener
from tests.support.nonsense import SEEDS, an_evening, nonsense
from tests.support.party import Party
from tests.support.scenes import ann_beats_bo, end, pages

COMMAND_WORDS = (
    "7h jc h mau draw pass look players rules set preset swiss call 3 join bot hard yes say"
)
COMMAND_WORDS += " leave replay tournament open enter start scores hand help react remove Robo = ß"


def test_line_mode_tells_it(party, tmp_path):
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    ann_beats_bo(party, ann)
    end(party)
    said = "\n".join(ann.said)
    assert "1st: Ann (1 star).\n2nd: Bo (0 stars)." in said
    assert str(pages(tmp_path)[0]) in said


@pytest.mark.parametrize("seed", SEEDS)
def test_line_mode_survives_it_too(seed, tmp_path):
    rng, party = random.Random(seed), Party(bots=["casual"] * 2, seed=seed)
    heard, guest = an_evening(party), party.guests[0]
    guest.connection = None
    session, words = (
        Session(guest.link, StartOptions()),
        Words(rng.choice(["en", "de"]), spoken=True),
    )
    said = []
    commands = Commands(session, Profile(tmp_path), words, said.extend)
    for _ in range(1000):
        said.clear()
        commands.give_up_seat = None
        commands.receive(nonsense(rng, heard))
        commands.run(" ".join(rng.sample(COMMAND_WORDS.split(), rng.choice([1, 1, 2, 3]))))
        assert all(line.isprintable() for line in said)


def test_a_game_with_its_own_faces_and_calls_is_played_to_the_loser(tmp_path):
    party = Party(replace(PRESETS["tschau_sepp"], hand_size=2, play_on=True))
    ann, bo, cleo = (Listener(party, tmp_path, name) for name in ("Ann", "Bo", "Cleo"))
    party.deal("QH 10H", "KH 6H", "9C 6C", pile="6D 9D")
    assert "Your hand: Banner of roses, Ober of roses." in ann.said
    assert "You call Tschau!" in ann.type("ober of roses", "Tschau")
    bo.type("kr tschau")
    cleo.type("draw", "pass")
    assert "Sepp" in ann.said[-2]
    assert "You call Sepp!" in ann.type("banner rosen sepp")
    assert ann.type("hand") == english("watching.out", place="1st")
    assert english("plain.places", places="1st Ann, 2nd Bo, 3rd Cleo", loser="Cleo") in bo.type(
        "sepp", "6 roses"
    )


def test_a_round_in_sentences(tmp_path):
    party = Party(Rules(hand_size=2))
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    party.deal("JC KS", "7S 8C", pile="8D 9D")
    assert "Your hand: Jack of clubs, King of spades." in ann.said
    assert ann.commands.completions()[:2] == ["jack of clubs", "draw"]
    assert "does not fit" in ann.type("ks")
    assert ann.type("JC") == ann.commands.words("plain.which.wish")
    assert "You call Mau-Mau!" in ann.type("spades", "Mau")
    bo.draw()
    party.wait(3)
    assert "You win the round!" in ann.type("king of spades")
    assert (
        "Bo is left with 8 of clubs, 8 of diamonds, 7 of spades, which costs 23 points." in ann.said
    )
    assert "Ann holds Jack of clubs, King of spades." in ann.type("replay 1")
    assert "1. Ann: stars 1, wins 1, rounds 1" in ann.type("scores")


def test_others_hear_once_how_to_enter_a_tournament_and_its_opener_hears_each_entry(tmp_path):
    party = Party()
    ann, bo, cleo = (Listener(party, tmp_path, name) for name in ("Ann", "Bo", "Cleo"))
    assert "Type tournament start" in ann.type("tournament open")
    bo.type("tournament enter")
    party.wait(1)
    assert "Entered: 2." in ann.text
    assert (cleo.text.count("Entered"), cleo.text.count("Type tournament enter")) == (1, 1)


def test_each_player_of_the_heats_hears_whether_they_are_through(tmp_path):
    party = Party(Rules(hand_size=2))
    players = [Listener(party, tmp_path, name) for name in ("Ann", "Bo", "Cleo", "Dan")]
    players[0].type("tournament open 2 1")
    for player in players[1:]:
        player.type("tournament enter")
    players[0].type("tournament start")
    party.play_until(lambda: len(players[0].model.tournament.stages) == 2)
    finalists = [s.name for s in players[0].model.tournament.stages[1].heats[0].standings]
    for player in players:
        said = "\n".join(player.said)
        assert said.count("You are out of") == (player.name not in finalists)
        assert player.name in finalists or first_sentence("waiting.through") not in said


def test_nothing_sounds_playable_while_the_link_is_down(tmp_path):
    for lines in ([], ["start"]):
        ann = Listener(Party(bots=["casual"]), tmp_path)
        ann.type(*lines)
        ann.drop()
        assert ann.type("look").endswith("Reconnecting…")


@pytest.mark.parametrize("join", [None, requests.Join("Main")])
def test_another_server_is_told_of_afresh(join, tmp_path):
    ann = Listener(Party(), tmp_path, join=join)
    first, logged = ann.text, len(ann.model.log)
    ann.drop()
    ann.party, ann.link.server_id = Party(), "another"
    ann.party.guests.append(ann)
    ann.resume.other_server()
    ann.said.clear()
    ann.connect()
    assert (ann.text, len(ann.model.log)) == (first, logged)


def test_a_league_standing_is_told_only_once_a_stage_has_been_played(party, tmp_path):
    ann, bo = Listener(party, tmp_path), Listener(party, tmp_path, "Bo")
    ann.type("tournament open league 2 1 stages 2")
    bo.type("tournament enter")
    ann.type("tournament start")
    party.wait(1)
    standing = english("plain.standing", standing="")
    assert ann.model.tournament_state == "running" and standing not in ann.text
    party.play_until(lambda: ann.model.tournament.champion)
    assert ann.text.count(standing) == 2
