import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.requests import Join, React, Say
from maumau_protocol.rules import PRESETS, Rules
from maumau_protocol.views import CardNote, Settings
from tests.support.party import Party
from tests.support.tables import loud_table

JOKERS = Rules(hand_size=2, jokers=2, call="off")


def test_a_client_can_ask_what_a_set_would_do():
    _, ann, bo = loud_table("7H 7S 7C 9S", "7D 8D 9D QD")
    decision = ann.model.round.decision
    assert ann.model.legal.sets == (("7H", "7S", "7C"),)
    ann.send(requests.AskNote(decision, ("7H", "7C")))
    assert ann.last(replies.Note).note == CardNote("7H", more=("7C",), victim=1, draws=4)
    assert ann.ask(requests.AskNote(decision - 1, ("7H",))) == "stale"
    assert bo.ask(requests.AskNote(decision, ("9D",))) == "not_your_turn"


def test_a_new_table_and_a_tournament_take_their_openers_rules():
    party, settings = Party(), Settings(JOKERS, 20)
    ann = party.guest("Ann", Join("Attic", create=True, settings=settings))
    assert ann.model.table.settings == settings
    impossible = Join("Cellar", create=True, settings=Settings(Rules(skip_rank="7")))
    assert party.guest("Bo", None).ask(impossible) == "bad_settings"
    ann.send(requests.OpenTournament(preset="pesten"))
    assert ann.model.tournament.rules == PRESETS["pesten"]


@pytest.mark.parametrize(
    ("join", "code"),
    [
        (Join("Attic"), "no_such_table"),
        (Join("Attic", watch=True, create=True), "no_such_table"),
        (Join("\x1b[2J", create=True), "bad_table_name"),
        (Join("Attic", create=True), "too_many_tables"),
    ],
)
def test_tables_that_cannot_be_had(join, code):
    assert Party(max_tables=1).guest("Ann", None).ask(join) == code


def test_chat_stays_where_it_is_said():
    party = Party()
    ann, bo, cy = party.guest("Ann"), party.guest("Bo", None), party.guest("Cy", None)
    ann.send(Say("I <3 u\x07"))
    bo.send(Say("<b>"))
    cy.send(React("nice"))
    assert [said.text for said in ann.saw(events.Said)] == ["I <3 u\ufffd"]
    assert cy.saw(events.Said | events.Reacted) == [
        events.Said("Bo", "<b>"),
        events.Reacted("Cy", "nice"),
    ]
    assert ann.ask(Say("x" * 201)) == ann.ask(Say(" ")) == "bad_chat"


def test_a_removed_player_is_told():
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(requests.Remove("Bo"))
    assert bo.last(replies.Notice).code == "removed"


def test_any_request_but_a_pong_ends_a_stand_in():
    party = Party()
    ann, _ = party.guest("Ann"), party.guest("Bo")
    party.deal("AH 10C", "7C 8C")
    party.table.stand_in_for(party.table.seating.by_person[ann.person])
    ann.send(requests.Pong())
    assert ann.model.stood_in
    ann.send(Say("Here"))
    assert not ann.model.stood_in
