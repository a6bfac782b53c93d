"""The screen words what the server says, and says so when the server says nothing."""

import re

import pytest

from maumau_client.text.words import LANGUAGES, Words
from maumau_protocol import Offline, replies, requests
from maumau_protocol.cards import ALL_CARDS, SUITS
from maumau_protocol.rules import CHOICES, PRESETS, Rules
from tests.support.party import Party


@pytest.fixture
def playing(sit):
    def playing(rules, *hands, top="9H", **options):
        party = Party(rules)
        players = [sit(party, **options), *map(party.guest, ["Bo", "Cleo"][: len(hands) - 1])]
        party.deal(*hands, top=top)
        return party, *players

    return playing


@pytest.mark.parametrize(
    ("effect", "line"),
    [
        ({"draw": 5}, "Bo draws 5 cards"),
        ({"draw": 1, "target": "previous"}, "Cleo draws a card"),
        (
            {"draw": 2, "skip": True, "stack": ["K"]},
            "Bo draws 2 cards and loses the turn or answers",
        ),
        ({"reverse": True, "skip": True}, "play changes direction, Cleo is skipped"),
        ({"again": "until"}, "you must add a card, drawing until one fits"),
        ({"next": "under"}, "the card under it still counts"),
        ({"wish": True}, "you choose the next suit"),
    ],
)
def test_the_line_says_what_a_card_will_do(playing, effect, line):
    _, ann, *_ = playing(Rules(hand_size=2, cards={"KH": effect}), "KH QS", "7C 8C", "7D 8D")
    assert f"K♥: {line} " in ann.screen


def test_the_prompt_names_the_answers(playing):
    rules = Rules(hand_size=2, jokers=1, cards={"KS": {"draw": 5, "cancel": ["red 9", "joker"]}})
    _, ann, bo = playing(rules, "9D 10S", "KS 8C", top="9S")
    ann.play("10S", call=True)
    bo.play("KS", call=True)
    assert "answer with 9♦, 9♥ or a Joker, or draw 5 cards." in ann.screen
    assert "You cancel with 9♦." in ann.press("enter")


@pytest.mark.parametrize(("effect", "what"), [({"draw": 5}, "penalty"), ({"skip": True}, "skip")])
def test_the_line_says_what_a_card_cancels(playing, effect, what):
    rules = Rules(hand_size=3, cards={"KS": effect | {"cancel": ["9"]}})
    _, ann, bo = playing(rules, "9D 10S 10C", "KS 8C 9C", top="9S")
    ann.play("10S")
    bo.play("KS")
    assert f"9♦: cancels the {what}" in ann.screen


def test_the_suit_picker_counts_the_cards_that_stay(playing):
    rules = Rules(hand_size=3, cards={"KH": {"wish": True}})
    _, ann, _ = playing(rules, "KH KS KD", "7C 8C 9C")
    assert re.findall(r"you hold (\d)", ann.press("1")) == ["0", "1", "0", "1"]


def test_the_wall_uses_the_tables_call_and_ranking(playing, sit):
    party, ann, bo = playing(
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


@pytest.mark.parametrize(("call", "keys"), [("off", ""), ("timed", "M"), ("catch", "M")])
def test_the_help_lists_only_the_calling_keys_of_this_table(playing, call, keys):
    _, ann, _ = playing(Rules(hand_size=2, call=call), "10H KS", "7H 8C", size=(70, 50))
    assert "".join(re.findall("^ ([MCH])  ", ann.press("?"), re.M)) == keys


def test_the_line_promises_no_win_while_the_call_is_owed(playing):
    _, ann, _ = playing(Rules(hand_size=2), "8H KH", "7C 8C")
    assert "K♥: does not win, as you have not called Mau-Mau" in ann.press("1")
    assert "K♥: wins the round" in ann.press("m")


def test_the_rule_that_refuses_a_jack_on_a_jack_is_named(playing):
    _, ann, bo = playing(Rules(hand_size=3, wish_on_wish=False), "10H JS KD", "JC 8C 9C")
    ann.play("10H")
    bo.play("JC", "C")
    assert "J♠: cannot be played on a wish card" in ann.screen
    assert "J♠ cannot go on J♣, as that is a wish card." in ann.press("enter")


def test_both_calls_are_in_the_familys_words(playing):
    rules = Rules(hand_size=2, last_call=True, call_word="Tschau", last_call_word="Sepp")
    party, ann, bo = playing(rules, "10H KH", "7C 8C")
    assert "M Tschau!" in ann.screen
    assert "You 1 TSCHAU!" in ann.press("m", "1")
    bo.draw()
    party.play_until(lambda: ann.model.legal)
    assert "M Sepp!" in ann.screen
    assert "wins the round only with Sepp" in ann.screen
    assert "You call Sepp!" in ann.press("m", "enter")


def test_who_is_out_watches_and_the_result_has_the_order(playing):
    rules = Rules(hand_size=2, play_on=True, call="off")
    party, ann, *_ = playing(rules, "AH 10H", "7C 8C", "7D 8D")
    assert "10♥: you go out in 1st place" in ann.press("2")
    assert "You are out in 1st place, and watch the rest." in ann.press("1")
    party.finish_round()
    _, second, loser = (ann.model.table.players[seat] for seat in ann.model.table.result.places)
    assert f"{loser} loses." in ann.screen
    assert re.search(f"Ann.*1st place.*\n.*{second}.*2nd place.*\n.*{loser}.*loser", ann.screen)
    assert re.search(f"{loser} +3rd place", ann.press("v", "end"))


def test_faces_follow_the_table_unless_the_player_has_their_own(playing):
    _, ann, _ = playing(Rules(hand_size=2, faces="german"), "JC QD", "7C 8C", language="de")
    assert "U⌂: du wünschst" in ann.screen
    assert "● Schellen" in ann.press("1")
    ann.press("escape")
    ann.ui.set_option("faces", "french")
    assert "B♣: du wünschst" in ann.screen


@pytest.mark.parametrize("faces", CHOICES["faces"])
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("ascii", [False, True])
def test_all_cards_differ_without_colour(faces, language, ascii):
    words = Words(language, ascii).at(Rules(faces=faces))
    assert len(set(map(words.card, ALL_CARDS))) == len(ALL_CARDS)
    assert len(set(map(words.suit_name, SUITS))) == len(SUITS)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_game_can_be_played_from_the_screen_alone(sit, preset):
    party = Party(PRESETS[preset], bots=["normal"] * 2, seed=3)
    ann, wall = sit(party), sit(party, "Wall", wall=True, size=(120, 40))
    ann.press("enter")
    while round := ann.model.round:
        if not (legal := ann.model.legal):
            party.wait(1)
            continue
        ann.press(*["m", "enter"] if legal.cards else ["d"])
        if re.search("Wish a suit|Demand a rank|Swap hands with", ann.screen):
            ann.press("enter")
        assert ann.model.round is None or ann.model.round.decision > round.decision, ann.screen
    party.wait(1)
    assert "win" in ann.screen and "win" in wall.screen
    assert "Step 0 of" in ann.press("v")


def test_nothing_looks_playable_once_the_server_has_stopped(playing):
    _, ann, _ = playing(Rules(hand_size=2), "JH KH", "7C 8C")
    ann.press("1")
    ann.connection = None
    ann.ui.receive(Offline("shutdown"))
    assert "The server has stopped." in ann.screen
    assert not re.search("(?i)your turn|wish a suit +─|Enter play| 1 +2 ", ann.screen)
    assert "Not sent" in ann.press("enter")
    ann.connect()
    assert ann.model.round.top == "9H"
    assert "YOUR TURN" in ann.screen


@pytest.mark.parametrize(("key", "loaded"), [("v", "Step 0 of"), ("f", "Winner"), ("s", "Penalty")])
@pytest.mark.parametrize("already_offline", [False, True])
def test_what_was_loading_is_asked_for_again(playing, key, loaded, already_offline):
    party, ann, _ = playing(Rules(hand_size=2), "AH 10H", "7C JS")
    party.finish_round()
    if already_offline:
        ann.drop()
    ann.deaf = True
    assert loaded not in ann.press(key)
    ann.drop()
    assert "This loads when the connection is back." in ann.screen
    ann.connect()
    assert loaded in ann.screen


def test_a_refusal_ends_the_loading(sit):
    ann = sit(Party())
    ann.deaf = True
    assert "Loading…" in ann.press("s")
    ann.ui.receive(replies.Refused("too_fast", requests.AskScores.tag))
    ann.deaf = False
    assert "Loading…" not in ann.screen
    assert "No round has been finished" in ann.press("escape", "s")


def test_the_lobby_marks_who_is_offline(playing, sit):
    party, _, bo = playing(Rules(hand_size=2), "AH 10H", "7C JS")
    cleo = sit(party, "Cleo")
    cleo.press("l", "y")
    bo.drop()
    party.wait(1)
    assert "Ann, Bo (offline)" in cleo.screen


def test_a_late_joiners_score_is_explained(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    ann.send(requests.Adjust(match_rounds=3))
    party.deal("AH 10H", "7C JS")
    ann.press("2", "1")
    cleo = sit(party, "Cleo")
    party.wait(1)
    ann.press("enter")
    assert "You start with 27 points" in cleo.screen


@pytest.mark.parametrize(("answer", "state"), [("1", "open"), ("2", "running")])
def test_the_starter_may_wait_for_those_mid_round(playing, answer, state):
    party, ann, bo = playing(Rules(hand_size=2), "AH 10H", "7C JS")
    ann.send(requests.OpenTournament())
    bo.send(requests.EnterTournament())
    party.wait(1)
    assert re.search("(?s)│.*Ann, Bo.*1 wait for them +2 start now", ann.press("u", "enter"))
    ann.press(answer)
    party.wait(1)
    assert ann.model.tournament.state == state


@pytest.mark.parametrize("keys", [[], ["s"], ["?"], ["l", "y"]])
def test_announcements_and_pauses_show_on_every_screen(playing, keys):
    party, ann, _ = playing(Rules(hand_size=2), "AH 10H", "7C JS")
    ann.press(*keys)
    ann.ui.receive(replies.Announcement("Pizza is here"))
    assert "Announcement: Pizza is here" in ann.lines()[1]
    party.now += 46
    ann.ui.receive(replies.Party(paused=True, reason="washing up"))
    assert "The organiser has paused the game: washing up" in ann.lines()[1]


def test_a_second_enter_on_the_winning_card_does_not_deal(playing):
    party, ann, _ = playing(Rules(hand_size=2), "AH KH", "7S 8S")
    ann.play("AH")
    ann.press("enter", "enter")
    assert ann.model.table.result
    party.wait(1)
    ann.press("enter")
    assert ann.model.round


def test_a_pause_is_explained_once_and_offers_no_move(playing):
    party, ann, _ = playing(Rules(hand_size=2), "AH KH", "7S 8S")
    party.order("pause Pizza")
    assert "D draw" not in ann.screen
    assert "Pizza" not in "".join(ann.lines()[-12:])


def test_not_sent_goes_when_the_link_is_back(playing):
    _party, ann, _ = playing(Rules(hand_size=2), "AH KH", "7S 8S")
    ann.draw()
    ann.drop()
    assert "Not sent" in ann.press("d")
    assert "Not sent" not in ann.connect().screen


def test_the_wall_shows_the_places_of_the_last_round(playing, sit):
    party, ann, *_ = playing(Rules(hand_size=2, play_on=True), "AH KH", "7S 8S", "7C 8C")
    ann.play("AH")
    wall = sit(party, "Wall", wall=True, size=(120, 40))
    ann.play("KH")
    party.finish_round()
    party.wait(10)
    assert "1st place" in wall.screen and "loser" in wall.screen
