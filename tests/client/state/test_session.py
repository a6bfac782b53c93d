import re

import pytest

from maumau_client.storage.saved_games import Games
from maumau_client.text.words import Words
from maumau_protocol import events, replies, requests
from maumau_protocol.rules import CLASSIC, PRESETS, Rules
from maumau_protocol.views import Settings
from tests.support.english import english
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.programs import CLIENT, run
from tests.support.situations import both, on_turn


def test_a_delivered_chat_line_stays_sent_after_a_refused_move(tmp_path):
    ann, _ = both(on_turn, tmp_path)
    ann.press("t", *"oops")
    ann.post(requests.Play(ann.model.round.decision, "7S"))
    ann.press("enter")
    assert ann.saw(events.Said)
    assert "Say: oops" not in ann.press("t")


def test_a_new_table_starts_from_its_openers_last_rules(tmp_path):
    first = Listener(Party(Rules(hand_size=3)), tmp_path)
    first.type("leave", "join Attic")
    assert first.model.rules == Rules(hand_size=3)
    first.type("set preset pesten")
    ann = Listener(Party(), tmp_path)
    ann.type("leave", "join Cellar")
    assert ann.model.rules == PRESETS["pesten"]
    ann.type("leave", "join Main")
    assert ann.model.rules == CLASSIC


def test_the_last_rules_also_come_to_a_table_named_on_the_command_line(serve, tmp_path):
    Games(tmp_path, Words("en")).remember_last(Settings(PRESETS["switch"]))
    client = [*CLIENT, "--plain", "--name", "Ann", "--data", tmp_path]
    said = run(*client, serve().address, "--table", "Attic", input="set hand_size 4\n").stdout
    assert "lobby" not in said[: said.index("Rules: Switch")]
    assert re.search(r"Your hand: (.+?, ){3}[^,]+\n", run(*client, "--solo", input="").stdout)


def test_a_solo_game_is_dealt_with_no_key(sit):
    assert sit(Party(bots=["normal"] * 3), solo=True).model.hand


@pytest.mark.parametrize(("key", "loaded"), [("v", "Step 0 of"), ("f", "Winner"), ("s", "Penalty")])
@pytest.mark.parametrize("already_offline", [False, True])
def test_what_was_loading_is_asked_for_again(dealt_with, key, loaded, already_offline):
    party, ann, _ = dealt_with(Rules(hand_size=2), "AH 10H", "7C JS")
    party.finish_round()
    if already_offline:
        ann.drop()
    ann.deaf = True
    assert loaded not in ann.press(key)
    ann.drop()
    assert english("loading.offline") in ann.screen
    ann.connect()
    assert loaded in ann.screen


def test_a_refusal_ends_the_loading(sit):
    ann = sit(Party())
    ann.deaf = True
    assert "Loading…" in ann.press("s")
    ann.ui.receive(replies.Refused("too_fast", requests.AskScores.tag))
    ann.deaf = False
    assert "Loading…" not in ann.screen
    assert english("nothing_yet") in ann.press("escape", "s")
