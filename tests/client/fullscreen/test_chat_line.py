import pytest

from maumau_protocol import events, requests
from maumau_protocol.rules import Rules
from tests.support.party import Party
from tests.support.scenes import LAST_TWO


def test_a_capital_t_opens_the_chat_while_a_bot_stands_in(sit):
    party = Party(Rules(hand_size=12), turn_seconds=0)
    ann, _ = sit(party), party.guest("Bo")
    ann.send(requests.Start())
    party.table.stand_in_for(party.table.seating.named("Ann"))
    ann.send(requests.Ping())
    assert "BIN DA" in ann.press(*"TBIN DA")


def test_an_unfinished_chat_line_is_never_lost_or_taken_for_moves(playing):
    party, ann, bo = playing(**LAST_TWO)
    ann.press("1", "t", *"d1 m", "tab")
    assert bo.model.round.called == (0,)
    party.finish_round()
    ann.drop()
    assert "Not sent" in ann.press(*"q <b>", "enter")
    ann.connect()
    ann.press("escape", "t", "enter")
    assert bo.saw(events.Said) == [events.Said("Ann", "d1 mq <b>")]
    assert not ann.exits


@pytest.mark.parametrize("paste", ["one\rd\run\r", "\x1b[200~one\r\nd\r\nun\r\n\x1b[201~"])
def test_lines_pasted_into_the_chat_are_one_line(typist, paste):
    ann = typist()
    assert "Say: one d un" in ann.type("t", paste)
    assert (ann.said, ann.moved) == ([], False)


@pytest.mark.parametrize("text", ["👩\u200d💻", "❤\ufe0f", "می\u200cخواهم"])
def test_chat_arrives_as_typed(typist, text):
    ann = typist()
    assert text in ann.type("t", *text, "\r")
    assert ann.said == [text]
