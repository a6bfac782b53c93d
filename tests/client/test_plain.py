import re
from dataclasses import replace

import pytest

from maumau_client.line_mode.typed_cards import CardReader
from maumau_client.state.plays import Option
from maumau_client.text.words import Words
from maumau_protocol import replies, requests
from maumau_protocol.cards import ALL_CARDS, SUITS
from maumau_protocol.rules import PRESETS, Rules
from maumau_protocol.views import PartyInfo, Score
from maumau_server.store.store import Store
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.programs import CLIENT, run

CARDS = CardReader(Words("en"))
WISHES = [Option(suit, "", "") for suit in SUITS]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("7h", ("7H", None, False)),
        ("H7", ("7H", None, False)),
        ("7 of Hearts", ("7H", None, False)),
        ("10s", ("10S", None, False)),
        ("jack clubs hearts", ("JC", "H", False)),
        ("JC h MAU", ("JC", "H", True)),
        ("qd mau-mau!", ("QD", None, True)),
        ("Kreuz Bube Herz", ("JC", "H", False)),
        ("herz acht", ("8H", None, False)),
        ("joker hearts", ("XX", "H", False)),
        ("Eichel Unter Schellen", ("JC", "D", False)),
        ("7x", None),
        ("7h 8h", None),
        ("draw", None),
    ],
)
def test_cards_as_people_type_them(typed, meant):
    read = CARDS.card(typed)
    wish = read and CARDS.option(read.rest, "wish", WISHES)
    understood = read and (wish or not read.rest)
    assert ((*read.cards, wish and wish.value, read.call) if understood else None) == meant


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("faces", ["french", "german", "swiss"])
def test_every_card_and_suit_can_be_typed_as_it_is_said(language, faces):
    words = Words(language, spoken=True).at(Rules(faces=faces))
    assert tuple(CARDS.card(words.card(card)).cards[0] for card in ALL_CARDS) == ALL_CARDS
    assert [CARDS.option(CARDS.answer(words.suit(s))[0], "wish", WISHES) for s in SUITS] == WISHES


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
    assert ann.type("hand") == "You are out in 1st place, and watch the rest."
    assert "Places: 1st Ann, 2nd Bo, 3rd Cleo. The loser: Cleo." in bo.type("sepp", "6 roses")


def test_a_players_own_faces_go_before_the_tables(tmp_path):
    ann = Listener(Party(PRESETS["skat"], bots=["casual"]), tmp_path)
    assert "Unter:" in ann.type("rules")
    assert "Jack:" in ann.type("faces french", "say hi", "rules")
    assert "Unter:" in ann.type("faces table", "rules")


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


def test_hosting_and_the_lobby(tmp_path):
    ann = Listener(Party(), tmp_path)
    assert ann.commands.words("about.stacking") in ann.type("set preset stacking")
    ann.type("card 7 stack no")
    assert {card[0] for card, does in ann.model.rules.card_table().items() if does.stack} == {"8"}
    assert "Did you mean hand_size?" in ann.type("set handsize 6")
    assert "Robo (hard bot)" in ann.type("bot hard", "players")
    assert "Type yes or no." in ann.type("start", "leave")
    assert "You are in the lobby." in ann.type("yes")
    assert "Table Attic." in ann.type("join Attic")
    assert "A tournament is open." in ann.type("tournament open 3 1 prsi")
    assert "not a card or a command" in ann.type("dance")
    assert ann.type("say " + "x" * 5000) == "That line is too long."


@pytest.mark.parametrize(
    ("lines", "near"),
    [
        ("hlep", "help"),
        ("strat", "start"),
        ("remove Boo", "Bo"),
        ("host pass Boo", "Bo"),
        ("bot hard Rob", "Robo"),
        ("remove Bo; yes; host let-in Boo", "Bo"),
        ("leave; watch Mian", "Main"),
    ],
)
def test_a_wrong_word_or_name_gets_the_nearest(tmp_path, lines, near):
    party = Party(bots=["casual"])
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    assert ann.type(*lines.split("; ")).endswith(f"Did you mean {near}?")


def test_help_for_one_command(tmp_path):
    assert Listener(Party(), tmp_path).type("help hand") == "hand: your cards"


def test_the_words_after_a_command_are_german_too(tmp_path):
    ann = Listener(Party(bots=["casual"]), tmp_path, language="de")
    ann.type("setze sekunden 20", "setze spiel skat", "leitung sperren", "bot stark Robo")
    table = ann.model.table
    assert (table.settings.turn_seconds, table.settings.rules) == (20, PRESETS["skat"])
    assert table.locked and "hard" in [seat.bot for seat in table.seats]
    assert "Meinst du turnier mitmachen?" in ann.type("turnier mitmahcen")
    ann.type("turnier eroeffnen liga 3 1 101 bots stufen 2")
    league = ann.model.tournament
    assert (league.table_size, league.stage_count, league.bots) == (3, 2, "normal")
    assert league.rules == PRESETS["101"]


def test_the_score_sheet(tmp_path):
    party = Party(Rules(hand_size=2), ["casual"])
    ann = Listener(party, tmp_path)
    assert "No round has been finished" in ann.type("sheet")
    for _ in range(2):
        ann.type("start")
        party.finish_round()
    assert re.match(r"(Round \d, won by \w+: \w+ \d+\.\n){2}1\. \w+ .*points", ann.type("sheet"))


def test_others_hear_once_how_to_enter_a_tournament_and_its_opener_hears_each_entry(tmp_path):
    party = Party()
    ann, bo, cleo = (Listener(party, tmp_path, name) for name in ("Ann", "Bo", "Cleo"))
    assert "Type tournament start" in ann.type("tournament open")
    bo.type("tournament enter")
    party.wait(1)
    assert "Entered: 2." in ann.text
    assert (cleo.text.count("Entered"), cleo.text.count("Type tournament enter")) == (1, 1)


def test_a_tournament_opens_with_the_servers_rules(tmp_path):
    for lines in (["tournament open 2 1"], ["leave", "tournament open 2 1"]):
        ann = Listener(Party(Rules(hand_size=3)), tmp_path)
        ann.type(*lines)
        assert ann.model.tournament.rules == Rules(hand_size=3)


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
        assert player.name in finalists or "You are through!" not in said


def test_a_question_is_asked_again_after_a_break_and_a_command_is_put_in_doubt(tmp_path):
    ann = Listener(Party(), tmp_path)
    for line, said in (("scores", "All time"), ("bot", "may not have arrived")):
        ann.deaf = True
        ann.type(line)
        ann.drop()
        ann.connect()
        assert said in "\n".join(ann.said)


def test_nothing_sounds_playable_while_the_link_is_down(tmp_path):
    for lines in ([], ["start"]):
        ann = Listener(Party(bots=["casual"]), tmp_path)
        ann.type(*lines)
        ann.drop()
        assert ann.type("look").endswith("Reconnecting…")


def test_the_leaderboard_always_has_your_own_line_and_dates_an_earlier_evening(tmp_path):
    ann = Listener(Party(), tmp_path)
    names = enumerate([*map(str, range(30)), "Ann"], 1)
    board = tuple(Score(name, False, 1, 0, n, 0, place=n) for n, name in names)
    earlier, now = PartyInfo(1, "", 86400), PartyInfo(2, "Winter", 10**9)
    scores = replies.Scores(board, (), party=earlier, parties=(now, earlier), you="Ann")
    ann.deaf = True
    ann.type("scores")
    ann.commands.receive(scores)
    said = ann.said
    assert re.fullmatch("1970-01-0.:", said[0])
    assert said[21].startswith("31. Ann")


def test_the_lobby_marks_who_is_offline(tmp_path):
    party = Party()
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    ann.type("leave")
    bo.drop()
    party.wait(1)
    assert "Bo (offline)" in ann.type("look")


def test_chat_arrives_as_typed(tmp_path):
    assert Listener(Party(), tmp_path).type("say 👩\u200d💻 ❤\ufe0f") == "Ann: 👩\u200d💻 ❤\ufe0f"


def test_a_whole_round_through_pipes(serve, start, tmp_path):
    server = serve("--bots", 1, "--bot-delay", 0)
    ann = start(*CLIENT, server.address, "--plain", "--name", "Ann", "--data", tmp_path)
    ann.type("start")
    while "the round!" not in (said := ann.expect("You can play.*|so draw|the round!")[0]):
        card = re.match(r"You can play: (\w+ of \w+)", said)
        wish = "hearts" if card and "Jack" in card[1] else ""
        ann.type(f"{card[1]} {wish} mau" if card else "draw")
    ann.type("quit")
    assert ann.wait() == 0
    assert "\x1b" not in ann.output
    assert "You are in the lobby" not in ann.output


def test_a_pipe_gets_a_long_replay_whole_and_a_long_line_as_one(serve, tmp_path):
    party = Party(Rules(hand_size=12), ["random"] * 40, store=Store(tmp_path / "server"))
    party.guest("Bo").send(requests.Start())
    party.finish_round()
    assert len(party.store.round(1)[1].actions) > 300
    party.store.close()
    lines = f"say {'x' * 4092}help\nreplay 1\n"
    said = run(*CLIENT, serve().address, "--plain", "--watch", "--data", tmp_path, input=lines)
    assert "all of them" not in said.stdout
    assert "the round!" in said.stdout.split("That line is too long.")[1]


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
