import pytest

from maumau_client.start.options import StartOptions
from maumau_protocol.rules import PRESETS, Rules
from tests.support.lines import Listener
from tests.support.party import Party


def test_a_players_own_faces_go_before_the_tables(tmp_path):
    ann = Listener(Party(PRESETS["skat"], bots=["casual"]), tmp_path)
    assert "Unter:" in ann.type("rules")
    assert "Jack:" in ann.type("faces french", "say hi", "rules")
    assert "Unter:" in ann.type("faces table", "rules")


def test_quitting_mid_round_asks_first(playing):
    _, ann, _ = playing()
    worth = sum(ann.model.rules.card_table()[card].points for card in ann.cards)
    assert f"at least {worth}" in ann.press("q", "enter")
    ann.press("n")
    assert not ann.exits
    ann.press("q", "1", "q", "y")
    assert ann.exits == [False, True]


def test_whoever_hosts_is_warned_also_between_rounds(sit):
    assert "stops the game for everyone" in sit(Party(), serve=True).press("q")


def test_faces_follow_the_table_unless_the_player_has_their_own(dealt_with):
    _, ann, _ = dealt_with(Rules(hand_size=2, faces="german"), "JC QD", "7C 8C", language="de")
    assert "U⌂: du wünschst" in ann.screen
    assert "● Schellen" in ann.press("1")
    ann.press("escape")
    ann.ui.set_option("faces", "french")
    assert "B♣: du wünschst" in ann.screen


@pytest.mark.parametrize(
    ("serve", "organiser", "more"),
    [(False, True, ["keep_seat"]), (True, False, []), (True, True, ["end"])],
)
def test_only_an_organiser_who_hosts_may_end_the_party_on_quitting(
    party, tmp_path, serve, organiser, more
):
    ann, _ = Listener(party, tmp_path, options=StartOptions(serve=serve)), party.guest("Bo")
    party.deal("AH 10H", "7C 8C")
    if organiser:
        party.order("organiser Ann")
    offered = []
    ann.commands.choose = lambda question, answers: offered.extend(answers)
    ann.type("quit")
    assert offered == ["yes", "no", *more]


def test_with_nothing_to_lose_quitting_gives_up_the_seat_at_once(party, tmp_path):
    ann = Listener(party, tmp_path)
    ann.type("quit")
    assert ann.commands.give_up_seat is True


def test_a_newcomer_who_turns_down_the_tips_is_dealt_in(sit):
    ann = sit(Party(bots=["casual"]), solo=True, newcomer=True)
    assert ann.model.round is None
    ann.press("k", "y")
    assert ann.model.round and not ann.model.learning
