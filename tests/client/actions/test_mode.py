import pytest

from maumau_client.start.options import StartOptions
from maumau_protocol import replies
from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.scenes import ann_beats_bo, end, pages
from tests.support.situations import (
    both,
    command,
    in_a_tournament,
    menu_of,
    offline,
    on_turn,
    record_requests,
)


@pytest.mark.parametrize(
    ("situation", "name", "argument"),
    [
        (on_turn, "remove", "Bo"),
        (on_turn, "call_off", ""),
        (on_turn, "leave", ""),
        (in_a_tournament, "withdraw", ""),
        (in_a_tournament, "leave", ""),
    ],
)
def test_both_modes_ask_before_the_same_request(situation, name, argument, tmp_path):
    screen, lines = both(situation, tmp_path)
    words, way = screen.ui.words, menu_of(screen)[screen.ui.words(f"key.{name}")]
    sent = record_requests(screen), record_requests(lines)
    question = lines.type(f"{command(words, name)} {argument}").removesuffix(" Type yes or no.")
    screen.choose(*way)
    assert question[:50] in (screen.press("enter") if argument else screen.screen)
    assert sent == ([], [])
    screen.press("y")
    lines.type("yes")
    assert sent[0] == sent[1] != []


def test_line_mode_sends_no_move_while_offline(tmp_path):
    _, ann = both(offline, tmp_path)
    assert ann.type("10h", "kh").splitlines() == ["Not sent: the connection is down."] * 2
    assert ann.connect().model.round.top == "9H"


@pytest.mark.parametrize(
    ("answer", "left"), [("true", 0), ("1", 0), ("on", 0), ("Ja", 1), ("y", 1)]
)
def test_only_a_yes_is_a_yes(tmp_path, answer, left):
    _, ann = both(on_turn, tmp_path)
    ann.type("leave", answer)
    assert (ann.model.table is None) == left


def test_not_sent_goes_when_the_link_is_back(dealt_with):
    _party, ann, _ = dealt_with(Rules(hand_size=2), "AH KH", "7S 8S")
    ann.draw()
    ann.drop()
    assert "Not sent" in ann.press("d")
    assert "Not sent" not in ann.connect().screen


def test_a_finale_that_the_server_repeats_is_told_and_saved_once(party, tmp_path):
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    ann_beats_bo(party, ann)
    end(party)
    (page,) = pages(tmp_path)
    page.unlink()
    ann.commands.receive(ann.last(replies.Results))
    assert ann.text.count(page.name) == 1
    assert pages(tmp_path) == []


@pytest.mark.parametrize("unsaved", [False, True])
def test_a_solo_game_that_is_not_saved_says_so(party, tmp_path, unsaved):
    ann = Listener(party, tmp_path, options=StartOptions(solo=True, unsaved=unsaved))
    ann.commands.begin(ann.session)
    assert (english("solo.unsaved", folder=tmp_path) in ann.said) == unsaved


def test_a_solo_game_is_dealt_on_arrival(tmp_path):
    ann = Listener(Party(bots=["casual"]), tmp_path, options=StartOptions(solo=True))
    assert ann.model.hand
