import random

import pytest

from maumau_client.text import rules as phrases
from maumau_client.text.words import LANGUAGES, Words
from maumau_protocol.rules import PRESETS, Rules
from tests.support.english import english
from tests.support.forms import FAMILY
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.rounds import random_game


def test_help_describes_the_game_itself():
    lines = phrases.explain(Words("en"), FAMILY)
    named = [line.split(":")[0] for line in lines[1:8]]
    assert named == ["7", "8", "10", "Jack", "Queen", "K♠", "Ace"]
    assert "draws 5 cards" in lines[6] and "20 points" in lines[4]
    assert "until only the loser is left" in lines[-1]


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_game_can_be_described(language):
    rng, words = random.Random(2), Words(language)
    for rules in [*PRESETS.values(), *(random_game(rng, 4) for _ in range(100))]:
        text = " ".join(phrases.explain(words.at(rules), rules))
        assert words("preset.classic") not in text
        assert phrases.about(words, rules)


@pytest.mark.parametrize("collects", [False, True])
def test_the_rules_say_whether_the_winner_collects(tmp_path, collects):
    ann = Listener(Party(Rules(score="collect") if collects else Rules()), tmp_path)
    told = ann.type(ann.commands.words.command("explain"))
    assert (english("rules.collected") in told) == (english("rules.collect") in told) == collects
