import re

import pytest

from maumau_client.tui.cells import width_of
from maumau_protocol import Offline, replies, requests
from maumau_protocol.rules import PRESETS, Rules
from tests.screenshot import pictures
from tests.support.english import english, first_sentence
from tests.support.party import Party


def test_a_narrow_prompt_keeps_what_fits(four):
    _, ann, *_ = four(size=(30, 8))
    assert "play ♥ hearts, a 9" in ann.screen


def test_the_manuals_pictures_are_todays_screens():
    stale = [path.name for path, svg in pictures().items() if path.read_text("utf-8") != svg]
    assert stale == [], "run python -m tests.screenshot"


def test_the_table_says_all_that_matters(playing):
    _, ann, _ = playing(rules=Rules(stack_draws=True))
    for text in ("► You 5", "▌▌▌▌▌ 5", "Your turn: play ♥ hearts, a 9 or a Jack, or draw.", "0:45"):
        assert text in ann.screen
    assert "J♣: " + english("does.wish") in ann.screen
    assert "K♣: " + english("does.not_fit") in ann.press("right")
    assert "7♥: Bo draws 2 cards, unless" in ann.press("down", "down")
    assert "2 to draw" in ann.press("enter")
    assert english("played.you", card="7♥") in ann.screen


def test_the_pile_and_the_listed_keys_can_be_clicked(playing):
    _, ann, _ = playing()
    assert english("drew.you", cards="8♠") in ann.click("░")
    assert "Keys and rules" in ann.click("? help")


def test_a_click_in_the_instant_that_the_round_ends(playing):
    _, ann, bo = playing()
    assert ann.lines()[-1].startswith(" ←→ choose")
    bo.send(requests.Leave())
    ann.ui.click(2, 23)
    assert english("won.you") in ann.press("escape")


def test_absence_shows(playing):
    _, ann, bo = playing()
    bo.drop()
    assert ann.ui.words("turn.offline", name="Bo") in ann.press("2")
    assert "0:15" in ann.screen
    ann.drop()
    assert "reconnecting" in ann.screen
    bo.connect()
    bo.play("9C")
    ann.connect()
    assert english("played", name="Bo", card="9♣") in ann.screen


def test_a_table_of_100_stays_readable(sit):
    party = Party(bots=["casual"] * 99)
    ann = sit(party)
    ann.press("enter")
    while ann.model.round:
        round = ann.model.round
        if not ann.model.legal:
            name = ann.model.table.players[round.turn]
            assert f"► {name} (bot) {round.counts[round.turn]}" in ann.screen
            assert re.search(r"Closest: .* you in \d+", ann.screen)
        party.play_until(lambda: not ann.model.round or party.rng.random() < 0.05)
    assert "win" in ann.lines()[2]
    assert re.search(r"› +\d+ +. +Ann \(you\)", ann.screen)


def test_wide_and_accented_names_keep_the_columns_straight(sit):
    party = Party()
    ann = sit(party)
    for name in ("小龙", "Zoë", "x\u0301\u0302y"):
        party.guest(name)
    assert {width_of(line) for line in ann.lines()} == {80}
    assert len({width_of(line.rstrip()) for line in ann.lines()[5:9]}) == 1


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


def test_nothing_looks_playable_once_the_server_has_stopped(dealt_with):
    _, ann, _ = dealt_with(Rules(hand_size=2), "JH KH", "7C 8C")
    ann.press("1")
    ann.connection = None
    ann.ui.receive(Offline("shutdown"))
    assert first_sentence("offline.shutdown") in ann.screen
    assert not re.search("(?i)your turn|wish a suit +─|Enter play| 1 +2 ", ann.screen)
    assert "Not sent" in ann.press("enter")
    ann.connect()
    assert ann.model.round.top == "9H"
    assert "YOUR TURN" in ann.screen


def test_a_hint_for_a_set_may_arrive_as_the_link_drops(sit):
    party = Party(Rules(hand_size=3, together=True))
    ann, _ = sit(party), party.guest("Bo")
    party.deal("KH KS 7C", "8C 8D 10S")
    ann.link.send = lambda request: False
    ann.ui.receive(replies.Hint(ann.model.round.decision, "play", "KH", more=("KS",)))
    assert ann.ui.session.choice.draft().cards == ("KH", "KS")
