import re

import pytest

from maumau_client.storage.profile import Profile
from maumau_protocol import events, replies, requests
from maumau_protocol.rules import PRESETS
from tests.support.party import Party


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
