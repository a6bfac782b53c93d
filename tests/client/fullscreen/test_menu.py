import re

from maumau_client.start.options import StartOptions
from maumau_protocol.rules import Rules
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.situations import both, labels, menu_of, on_turn


def test_the_menu_is_short_and_solo_shows_nothing_of_company(sit, tmp_path):
    assert len(labels(both(on_turn, tmp_path)[0].press("tab"))) <= 10
    ann = sit(Party(bots=["casual"]), solo=True)
    lines = Listener(Party(bots=["casual"]), tmp_path, options=StartOptions(solo=True))
    shown = " ".join([*menu_of(ann), ann.screen, ann.press("?", "end"), lines.type("help")])
    assert not re.search("(?i)talk|chat|react|lobby|tournament|fingerprint|connected", shown)


def test_an_evening_with_arrows_tab_and_enter_alone(sit):
    party = Party(Rules(hand_size=2))
    ann, bo = sit(party), party.guest("Bo")
    assert "Robo" in ann.choose("add bot")
    ann.choose("This table", "remove")
    party.deal("10H KS", "7C 8C", pile="8S 8D AD KD")
    ann.choose("Mau-Mau!")
    ann.press("enter")
    assert bo.model.round.called == (0,)
    bo.draw()
    party.wait(3)
    assert "You draw" in ann.choose("draw")
    ann.choose("The party", "react")
    assert "Ann: Ouch!" in ann.press("down", "enter")
    assert "This party" in ann.choose("Results", "leaderboard")
    ann.choose("back")
    ann.choose("quit")
    ann.press("right", "right", "right", "enter")
    assert ann.exits == [False]


def test_the_menu_never_slips_another_action_under_the_choice(sit):
    party = Party()
    ann, bo = sit(party), party.guest("Bo")
    party.deal("7H 10S JC 9D KC", "7C 8C 9C 10C QC", pile="8S 8D AD KD")
    assert "► draw" in ann.press("tab")
    bo.drop()
    assert "► draw" in ann.screen
    bo.connect()
    party.finish_round()
    assert "Menu" not in ann.screen
