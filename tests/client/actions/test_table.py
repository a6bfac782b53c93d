from collections import defaultdict

import pytest

from maumau_client.actions.table import ACTIONS, offered
from maumau_client.text.words import LANGUAGES
from maumau_protocol import requests
from tests.support.situations import SITUATIONS, both, command, menu_of, record_requests

ON_THE_SCREEN = [name for name, action in ACTIONS.items() if action.in_menu]
SHARING_A_KEY = (
    "pass",
    "enter",
    "withdraw",
    "resume",
    "go_back",
    "jump_in",
    "split",
    "next_level",
    "sit",
)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("situation", SITUATIONS)
def test_both_modes_offer_the_same(situation, language, tmp_path):
    screen, lines = both(situation, tmp_path, language)
    words, session = screen.ui.words, screen.ui.session
    menu, told = menu_of(screen), lines.commands.completions()
    possible = {action.name for action in offered(session)}
    assert len(possible) > 10
    for name in ON_THE_SCREEN:
        in_menu = words(f"key.{ACTIONS[name].label(session)}") in menu
        assert in_menu == (words.command(name) in told) == (name in possible), name


@pytest.mark.parametrize("situation", SITUATIONS)
def test_both_modes_refuse_alike(situation, tmp_path):
    screen, lines = both(situation, tmp_path)
    words, session = screen.ui.words, screen.ui.session
    sent = record_requests(screen), record_requests(lines)
    between_rounds = screen.model.table and not screen.model.hand  # Elsewhere Enter does more.
    for name, action in ACTIONS.items():
        if action.typed and (refusal := action.refusal(session)):
            assert lines.type(command(words, name)) == words(refusal)
            if action.key and name not in SHARING_A_KEY:
                shown = screen.press(action.key) if name != "deal" or between_rounds else ""
                assert words(refusal) in shown or not shown, name
    assert [[r for r in each if r != requests.Back()] for each in sent] == [[], []]


def test_a_letter_means_one_thing():
    # Each shares its key with an action that means the same: "go on", "join in" or "yes, do that".
    second_halves = ("pass", "withdraw", "resume", "go_back", "jump_in", "split")
    meanings = defaultdict(list)
    for action in ACTIONS.values():
        for key in action.all_keys if action.name not in (*second_halves, "play") else ():
            meanings[key].append(action.name)
    assert {key: names for key, names in meanings.items() if len(names) > 1} == {
        "0": ["more_numbers", "number"]
    }
