"""The first game teaches itself, results explain themselves, and solo games are saved."""

import re

import pytest

from maumau_client.start.options import StartOptions
from maumau_client.storage.profile import Profile
from maumau_client.text import party as phrases
from maumau_client.text.words import Words
from maumau_protocol import events, replies, requests
from maumau_protocol.rules import CLASSIC, PRESETS, Rules
from maumau_protocol.views import Heat, LeagueStanding, Stage, Standing
from maumau_server.people import hash_token
from maumau_server.store.store import Store
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.programs import CLIENT, run

TWO = Rules(hand_size=2)


def tips(ann):
    """Those that are on the screen."""
    shown = ann.screen
    return {name for name, text in ann.ui.teacher.tips.items() if text[:18] in shown}


def test_the_goal_comes_once_and_a_first_solo_game_is_played_as_a_learner(sit):
    ann = sit(Party(bots=["casual"]), solo=True, newcomer=True)
    assert re.search("(?s)Be the first to get rid.*call Mau-Mau", ann.screen)
    assert (ann.model.round, ann.model.learning) == (None, True)
    assert "Be the first" not in ann.press("enter") and ann.model.round
    again = sit(Party(bots=["casual"]), solo=True, newcomer=True)
    assert again.model.round and "Be the first" not in again.screen


def test_k_and_a_yes_end_tips_and_learning_and_deals(sit, tmp_path):
    ann = sit(Party(bots=["casual"]), solo=True, newcomer=True)
    assert "Tip " not in ann.press("k", "y")
    assert ann.model.round and not ann.model.learning
    assert not Profile(tmp_path).preferences.tips


def test_whoever_has_played_before_gets_no_tips(tmp_path):
    (tmp_path / "client.json").write_text('{"format": 1, "name": "Ann"}')
    assert not Profile(tmp_path).preferences.tips


def test_each_thing_is_explained_once_when_it_first_matters(sit):
    party = Party(Rules(hand_size=3, cards={"KH": {"draw": 4}}))
    ann, bo = sit(party, newcomer=True, size=(120, 30)), party.guest("Bo")
    assert tips(ann) == {"goal"} and "K♥" in ann.screen
    assert "Who's in" in ann.press("escape")
    hands = "10H 9C 10C", "JS KH KC"
    party.deal(*hands, pile="9D 9S 10D 10S KD KS")
    assert tips(ann) == {"turn"}
    ann.play("10H")
    bo.play("JS", "C")
    assert list(ann.ui.teacher.tips)[:2] == ["call", "wish"]
    ann.size = 200, 50
    ann.play("9C", call=True)
    assert tips(ann) == set()
    bo.play("KC", call=True)
    ann.play("10C")
    assert tips(ann) == {"points.penalty"}
    party.deal(*hands, pile="9D 9S 10D 10S KD KS")
    assert tips(ann) == set()
    ann.play("10H")
    bo.play("KH")
    assert any("K♥" in tip for tip in ann.ui.teacher.tips.values())


def test_a_penalty_takes_no_tip_away(sit):
    party = Party(Rules(hand_size=4))
    ann, bo = sit(party, newcomer=True, size=(200, 50)), party.guest("Bo")
    party.deal("10H 9C 10C KD", "8H 7H KC KS", pile="9D 9S 10D")
    ann.play("10H")
    bo.play("8H")
    shown = set(ann.ui.teacher.tips)
    bo.play("7H")
    assert shown and set(ann.ui.teacher.tips) > shown


def test_no_tip_speaks_of_a_call_at_a_table_without_one(tmp_path):
    party = Party(PRESETS["prsi"], ["casual"])
    ann = Listener(party, tmp_path, newcomer=True)
    ann.send(requests.Start())
    party.finish_round()
    assert ann.text.count("Tip: Be the first") == 1
    assert "Mau" not in ann.text


@pytest.mark.parametrize("preset", ["classic", "skat", "tschau_sepp"])
def test_a_learner_who_does_as_told_misses_no_call(sit, preset):
    party = Party(PRESETS[preset], ["casual"] * 2, turn_seconds=0)
    ann = sit(party, solo=True, newcomer=True)
    for _ in range(3):
        party.wait(1)
        ann.press("enter")
        while ann.model.round:
            if re.search("(?i)press M", ann.screen):
                ann.press("m")
            if legal := ann.model.legal:
                ann.press("enter" if legal.cards else "d")
                ann.press(*["enter"] * bool(ann.ui._overlays))
            else:
                party.wait(1)
    assert ann.saw(events.Called)
    assert "You forgot" not in ann.press("pageup")
    ann.send(requests.AskScores())
    assert [s.missed_calls for s in ann.last(replies.Scores).all_time if not s.bot] == [0]


def test_the_table_host_gives_help_which_shows_and_never_calls(sit, tmp_path):
    party = Party(TWO)
    ann, bo, cleo = sit(party), sit(party, "Bo"), Listener(party, tmp_path, "Cleo")
    ann.choose("This table", ann.ui.words("key.learning"), "Bo")
    ann.choose("This table", ann.ui.words("key.learning"), "Cleo")
    assert "Bo (learning)" in ann.screen
    party.deal("10H KS", "KH 8C", "KD 9C")
    assert "Press M" not in ann.screen and "H hint" not in ann.screen
    assert "learning" in ann.screen
    ann.play("10H", call=True)
    assert "MAU-MAU!" in bo.screen and "Cleo" in bo.screen and "2:15" in bo.screen
    assert "Hint: play K♥" in bo.press("h")
    assert "press M now" in bo.press("enter")
    assert "Remember Mau-Mau" in cleo.text
    party.wait(10)
    assert "You forgot" in bo.screen
    cleo.type("no-learning Cleo")
    assert not cleo.model.learning


def win(party, ann):
    party.wait(1)
    if ann.model.round:
        ann.send(requests.ManageTable("call_off"))
    hands = ["7C 8S", "AH 10H"] if ann.model.table.seats[0].bot else ["AH 10H", "7C JS"]
    party.deal(*hands, pile="7D 8D")
    party.play_until(lambda: ann.model.legal)
    ann.play("AH", call=True)
    ann.play("10H")
    party.wait(1)


def test_record_streak_and_the_next_level(sit):
    party = Party(TWO, ["casual"])
    ann = sit(party, solo=True)
    win(party, ann)
    win(party, ann)
    assert "Against casual bots: 2 of 2 won, streak 2, best streak 2" in ann.screen
    assert "Try normal bots next? Press Y." in ann.screen
    ann.press("y")
    assert ann.model.round and ann.model.bot_level == "normal"
    assert "Call off this round?" in ann.choose("choose opponents", "Against hard bots: not")
    ann.press("y")
    assert (ann.model.round, ann.model.bot_level) == (None, "hard")
    assert "Try" not in ann.screen


def test_the_same_in_line_mode(tmp_path):
    party = Party(TWO, ["casual"])
    ann = Listener(party, tmp_path, options=StartOptions(solo=True))
    win(party, ann)
    assert "1 of 1 won" in ann.text and "type next-level" in ann.text
    assert re.search("advice for Ann: play", ann.type("replay last bot"))
    ann.type("next-level")
    assert ann.model.round and ann.model.bot_level == "normal"


def test_a_replay_shows_a_bots_move(sit):
    party = Party(TWO, ["casual"])
    win(party, ann := sit(party))
    assert "Hint" not in ann.press("v")
    assert "advice for Robo: draw" in ann.press("h")
    assert "no move" in ann.press("end")


def test_a_tied_match_says_what_decided_it(sit):
    party = Party(Rules(hand_size=2, rank_by="wins"))
    ann, bo = sit(party), party.guest("Bo")
    ann.send(requests.Adjust(match_rounds=2))
    win(party, ann)
    party.deal("7C 8C", "AH 10H", pile="7D")
    ann.draw()
    party.play_until(lambda: bo.model.legal)
    bo.play("AH", call=True)
    bo.play("10H")
    assert "Ann and Bo are level on wins. Ann is ahead by points." in ann.screen


def test_ties_in_tournaments_say_what_broke_them():
    def ties(me, **fields):
        tournament = replies.Tournament(1, "over", CLASSIC, 4, 3, **fields)
        return " ".join(phrases.ties(Words("en"), tournament, me))

    heat = Heat("A", (Standing("Ann", 1, 9), Standing("Bo", 1, 9), Standing("Cy", 0, 9)), done=True)
    assert ties("Cy", stages=(Stage((heat,), 1),)).endswith("Ann is ahead by the luck of the draw.")
    assert ties("Cy", stages=(Stage((heat, heat), 2),)).endswith("Bo is ahead by more wins.")
    league = [LeagueStanding(name, 50, 1, 9, 1) for name in ("Ann", "Bo")]
    assert ties("", format="league", standings=league) == ""  # They share a place.


def test_whoever_has_finished_a_stage_watches_another_table_with_one_key(sit):
    party = Party(TWO)
    ann = sit(party)
    ann.send(requests.OpenTournament(TWO, table_size=2, rounds=1))
    others = [party.guest(name) for name in ("Bo", "Cleo", "Dev")]
    for other in others:
        other.send(requests.EnterTournament())
    ann.send(requests.StartTournament())
    party.wait(10)
    own = ann.model.table.name
    party.guests = [guest for guest in party.guests if guest.model.table.name == own]
    party.play_until(lambda: ann.model.table.winners)
    party.wait(1)
    assert "W watch" in ann.screen
    assert "You are watching." in ann.press("w")
    assert ann.model.table.name != own


@pytest.mark.slow
def test_solo_resumes_and_a_second_game_or_a_bad_folder_plays_unsaved(start, tmp_path):
    def solo(name="Ann", folder=tmp_path):
        return [*CLIENT, "--solo", "--plain", "--name", name, "--data", folder]

    first = start(*solo())
    first.expect("Your turn")
    first.type("hand")
    hand = first.expect("Your hand.*")[0]
    said = run(*solo(), input="hand\n").stdout
    assert "This game is not saved" in said and "Your hand" in said
    first.type("quit")
    assert first.wait() == 0 and "Your game is saved" in first.output
    assert "not saved" not in (said := run(*solo("Bo"), input="hand\n").stdout)
    assert "Your hand" in said
    assert hand in run(*solo(), input="hand\n").stdout
    assert (tmp_path / "solo").is_dir()
    said = run(*solo(folder=tmp_path / "client.json" / "x"), input="hand\n").stdout
    assert "This game is not saved" in said and "Your hand" in said


@pytest.mark.slow
def test_a_flag_for_another_game_replaces_a_solo_match(tmp_path):
    solo = [*CLIENT, "--solo", "--plain", "--name", "Ann", "--data", tmp_path]
    party = Party(PRESETS["101_points"], ["normal"] * 3, store=Store(tmp_path / "solo"))
    party.guest("Ann").send(requests.Adjust(preset="101_points"))
    party.guests[0].send(requests.Start())
    party.finish_round()
    Profile(tmp_path).remember(tips=False)
    token = Profile(tmp_path).token(party.store.identity(), "Ann")
    party.table.replace_token(party.guests[0].person.token_hash, hash_token(token))
    party.flush()
    party.store.close()
    kept = run(*solo, "--preset", "pesten", input="no\n").stdout
    assert "nobody wins it" in kept and "Rules: Pesten" not in kept
    changed = run(*solo, "--preset", "pesten", input="yes\n").stdout
    assert "Rules: Pesten" in changed and "wins the match" not in changed
