"""Keys that were meant for one thing never do another."""

import asyncio

import pytest

from maumau_client.fullscreen.frontend import Decision
from maumau_client.line_mode.frontend import LineMode
from maumau_client.line_mode.typed_cards import CardReader
from maumau_client.storage.profile import Profile
from maumau_client.text.words import Words
from maumau_protocol import requests
from maumau_protocol.rules import Rules
from maumau_protocol.rules.spelling import selector_of
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.tables import order

TWO = Rules(hand_size=2)


def test_a_question_waits_until_the_typing_is_done(sit):
    async def ask():
        ann = sit(Party())
        ann.press("g")
        ann.ui.open(decision := Decision(ann.ui, "Trust it?"))
        assert "Yvy" in ann.press(*"Yvy") and not decision.answer.done()
        assert "Trust it?" in ann.press("escape")

    asyncio.run(ask())


def test_ctrl_c_on_another_question_asks_before_it_quits(sit):
    party = Party(TWO, ["casual"])
    ann = sit(party)
    party.deal("KH 9S", "KS 7C")
    ann.press("l", "c-c")
    assert ann.exits == []
    ann.press("c-c")
    assert ann.exits == [False]


@pytest.mark.parametrize("keys", [["a"], ["u", "enter"]])
def test_a_deal_closes_neither_the_organisers_screen_nor_a_tournaments_form(sit, keys):
    party = Party(TWO)
    party.guest("Bo")
    ann = sit(party)
    order(party, "organiser Ann")
    its_keys = ann.press(*keys).splitlines()[-1]
    party.deal("KH 9S", "KS 7C")
    assert ann.screen.splitlines()[-1] == its_keys


def test_a_capital_t_opens_the_chat_while_a_bot_stands_in(sit):
    party = Party(Rules(hand_size=12), turn_seconds=0)
    ann, _ = sit(party), party.guest("Bo")
    ann.send(requests.Start())
    party.table.stand_in_for(party.table.seating.named("Ann"))
    ann.send(requests.Ping())
    assert "BIN DA" in ann.press(*"TBIN DA")


def test_a_wish_that_was_never_made_does_not_outlast_its_turn(tmp_path):
    party = Party(TWO, turn_seconds=10)
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    party.deal("JC 9S", "KS 7C", pile="7D 8D 10D")
    ann.type("jc")
    party.wait(10)
    bo.draw()
    party.wait(3)
    ann.type("d")
    assert ann.cards == ["10D", "7D", "9S", "JC"]


def test_line_mode_asks_before_calling_a_round_off_or_leaving_a_tournament(tmp_path):
    party = Party(TWO)
    ann, bo = Listener(party, tmp_path), party.guest("Bo")
    ann.type("start", "host call off", "no")
    assert ann.model.round
    ann.type("tournament open")
    bo.send(requests.EnterTournament())
    ann.type("tournament start now", "tournament withdraw", "no")
    assert ann.model.in_tournament


def test_line_mode_puts_two_questions_one_after_the_other(tmp_path):
    async def ask():
        mode = LineMode(None, Profile(tmp_path), Words("en", False))
        mode._playing = True
        questions = asyncio.gather(mode.confirm("One?"), mode.confirm("Two?"))
        for answer in ("yes", "no"):
            for _ in range(5):
                await asyncio.sleep(0)
            assert mode._decides(answer)
        return await questions

    assert asyncio.run(ask()) == [True, False]


@pytest.mark.parametrize("typed", ["eichel daus", "laub 7", "schelle 7"])
def test_a_card_that_can_be_played_by_its_name_can_be_edited_by_it(typed):
    assert selector_of(typed) == CardReader(Words("en")).card(typed).cards[0]


def test_line_mode_lists_earlier_rounds(tmp_path):
    party = Party(TWO, ["casual"])
    ann = Listener(party, tmp_path)
    for _ in range(2):
        ann.type("start")
        party.finish_round()
    assert len(ann.type("replay before 2").splitlines()) == 1


def test_odd_keys_in_the_settings_and_odd_codes_from_a_server(tmp_path):
    (tmp_path / "client.json").write_text('{"format": 1, "__doc__": "x", "bell": false}')
    assert Profile(tmp_path).preferences.bell is False
    assert Words("en", False).form("organised", "done.kick", refusal="No.") == "No."
