import re
from dataclasses import replace

import pytest

from maumau_client.start.options import StartOptions
from maumau_client.storage.saved_games import Games
from maumau_client.text.words import Words
from maumau_protocol import events, replies, requests
from maumau_protocol.rules import CLASSIC, PRESETS, Rules
from maumau_protocol.views import Settings
from tests.support.english import english
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.programs import CLIENT, run
from tests.support.situations import both, on_turn, record_requests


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


def test_only_a_host_between_rounds_says_now_and_then_that_they_are_there(party, tmp_path):
    ann, bo = Listener(party, tmp_path), Listener(party, tmp_path, "Bo")
    sent, sent_by_bo = record_requests(ann), record_requests(bo)
    for seconds, told in [(9, 0), (1, 1), (9, 1), (1, 2)]:
        party.wait(seconds)
        assert not ann.session.key_pressed() and not bo.session.key_pressed()
        assert sent == [requests.Back()] * told
    party.deal("AH 10H", "7C 8C")
    party.wait(10)
    ann.session.key_pressed()
    assert (len(sent), sent_by_bo) == (2, [])


@pytest.mark.parametrize(
    ("code", "asked", "armed", "shown"),
    [
        ("no_call_owed", "call", False, True),
        ("no_call_owed", "call", True, False),
        ("stale", "pass", False, False),
        ("stale", "ask_note", False, False),
        ("stale", "play", False, True),
        ("too_fast", "pass", False, True),
        ("which_table", "join", False, False),
    ],
)
def test_a_refusal_shows_only_if_the_player_asked(party, tmp_path, code, asked, armed, shown):
    session = Listener(party, tmp_path).session
    session.call_with_card = armed
    assert session.worth_showing(replies.Refused(code, asked)) == shown


@pytest.mark.parametrize(("solo", "seconds", "kept"), [(True, 0, 45), (True, 9, 9), (False, 0, 0)])
def test_only_a_solo_games_lack_of_a_limit_is_not_kept(party, tmp_path, solo, seconds, kept):
    session = Listener(party, tmp_path, options=StartOptions(solo=solo)).session
    assert session.to_keep(Settings(turn_seconds=seconds)).turn_seconds == kept


def test_a_call_goes_with_this_turns_card_and_no_later_one(party, tmp_path):
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    party.deal("10H KH", "9C 8C")
    sent = record_requests(ann)
    ann.session.call()
    assert ann.session.call_with_card and sent == []
    ann.session.play("10H")
    ann.session.play("10H")  # A key that bounces.
    party.flush()
    assert len(sent) == 1 and bo.saw(events.Called)
    assert (ann.session.call_with_card, ann.session.last_card) == (False, "10H")


def test_the_tournament_flag_enters_once_one_opens_and_not_after_withdrawing(party, tmp_path):
    bo = party.guest("Bo")
    ann = Listener(party, tmp_path, options=StartOptions(tournament=True))
    bo.send(requests.OpenTournament())
    party.wait(1)
    assert ann.model.in_tournament
    ann.send(requests.Withdraw())
    party.wait(1)
    ann.drop()
    ann.connect()
    party.wait(1)
    assert not ann.model.in_tournament and ann.model.may_enter


def test_friends_get_the_servers_first_address_or_else_ours(party, tmp_path):
    ann = Listener(party, tmp_path)
    for addresses, host in [(("192.0.2.8", "192.0.2.9"), "192.0.2.8"), ((), "192.0.2.7")]:
        ann.model.welcome = replace(ann.model.welcome, addresses=addresses)
        assert ann.session.address_for_friends.host == host
