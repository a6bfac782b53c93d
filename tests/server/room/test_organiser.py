import re
from typing import get_args

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.codes import DeclinedCode
from maumau_protocol.organiser import SYNTAX, Word
from maumau_protocol.requests import Join, Organise
from maumau_server.commands.admin import describe
from maumau_server.room import organiser
from maumau_server.room.order import Answer
from maumau_server.tables.table import Table
from tests.support.party import Party
from tests.support.tables import NEW_TOKEN, order, playing_from_two_addresses
from tests.support.tournaments import started_league, view


@pytest.mark.parametrize("word", [*SYNTAX, "claim"])
def test_every_word_is_refused_to_others_even_from_loopback(word):
    party = Party()
    ann, _ = party.guest("Ann"), party.guest("Bo")
    before = party.core.moderation.state
    argument = "cancel" if word == "tournament" else "Bo"
    assert ann.ask(Organise(word, argument, confirm=True, key="a guess")) == "not_organiser"
    assert (party.core.moderation.state, ann.last(replies.Organised)) == (before, None)


def test_the_key_makes_an_organiser_who_can_name_others():
    party, ann, bo = playing_from_two_addresses()
    ann.send(Organise("claim", key=party.core.moderation.key))
    ann.send(Organise("organiser", "bo"))
    assert bo.last(replies.Party).organisers == ("Bo", "Ann")
    party.restart()
    assert (ann.connect().ask(Organise("who")), bo.connect().ask(Organise("who"))) == (
        "not_organiser",
        None,
    )
    order(party, "demote Bo")
    assert bo.ask(Organise("who")) == "not_organiser"


def test_a_stranger_with_an_organisers_name_is_none():
    party = Party()
    ann = party.guest("Ann", None)
    order(party, "organiser Ann")
    ann.drop()
    assert party.guest("Ann", token=NEW_TOKEN).ask(Organise("who")) == "not_organiser"


@pytest.mark.parametrize(
    ("line", "code", "nearest"),
    [
        ("puase", "unknown_word", "pause"),
        ("kick Anne", "no_such_name", "Ann"),
        ("unban Bo", "no_such_name", ""),
        ("hide Boo", "no_such_name", "Bo"),
        ("tournament strat", "unknown_word", "start"),
        ("tournament open leage", "unknown_word", "league"),
        ("mute", "needs_argument", ""),
        ("party " + "x" * 41, "bad_text", ""),
        ("resume", "not_paused", ""),
        ("resume Ann", "needs_argument", ""),
        ("tournament start wiat", "unknown_word", "wait"),
        ("tournament start", "no_tournament", ""),
    ],
)
def test_a_mistake_gets_the_nearest_word_and_changes_nothing(line, code, nearest):
    party, ann, _ = playing_from_two_addresses()
    before = party.core.moderation.state, len(ann.heard)
    answer = order(party, line)
    assert (answer.code, answer.name, nearest in answer.text) == (code, nearest, True)
    assert (party.core.moderation.state, len(ann.heard)) == before


def test_lifting_what_was_never_imposed_does_not_deny_that_the_person_exists():
    party, *_ = playing_from_two_addresses()
    assert order(party, "unmute Bo").text == '"Bo" is not muted.'
    order(party, "mute Bo")
    assert order(party, "unmute Boo").text == '"Boo" is not muted. Did you mean Bo?'


def test_help_says_what_each_word_does(command, tmp_path):
    code, printed, _ = command("admin", "--data", tmp_path, "help")
    assert (code, printed.count("\n")) == (0, len(SYNTAX))
    assert re.search("kick NAME +send someone away", printed)


@pytest.mark.parametrize(("when", "state"), [("now", "running"), ("wait", "open")])
def test_the_organiser_hears_who_is_mid_round_before_starting(when, state):
    party, ann, bo = playing_from_two_addresses()
    order(party, "tournament open")
    for guest in (ann, bo):
        guest.send(requests.EnterTournament())
    answer = order(party, "tournament start")
    assert (answer.code, answer.names) == ("mid_round", ("Ann", "Bo"))
    assert order(party, f"tournament start {when}").code == "done"
    party.wait(1)
    assert (ann.model.tournament.state, ann.model.tournament.waiting) == (state, when == "wait")


def test_who():
    party, _, bo = playing_from_two_addresses()
    party.guest("Wes", Join(watch=True))
    party.guest("abe", None)
    party.guest("Pest", None)
    bo.drop()
    order(party, "mute Wes")
    order(party, "ban Pest")
    assert describe(order(party, "who")).splitlines() == [
        "People here: 4",
        "  127.0.0.1        abe (lobby)",
        "  192.0.2.1        Ann (at Main)",
        "  192.0.2.2        Bo (at Main, offline)",
        "  127.0.0.1        Wes (watching Main, muted)",
        "Banned: Pest",
    ]


def test_an_announcement_reaches_everyone():
    party, ann, _ = playing_from_two_addresses()
    wall = party.guest("Wall", None)
    wall.send(requests.WatchWall())
    order(party, "announce {Pizza} is here")
    assert ann.last(replies.Announcement) == wall.last(replies.Announcement)
    assert ann.last(replies.Announcement).text == "{Pizza} is here"


def test_tournaments_can_be_reserved_started_and_cancelled():
    party = Party()
    ann, bo = party.guest("Ann", None), party.guest("Bo", None)
    order(party, "tournament reserve")
    assert ann.ask(requests.OpenTournament()) == "tournament_reserved"
    order(party, "tournament open league")
    party.restart()
    for guest in (ann, bo):
        guest.connect().send(requests.EnterTournament())
    party.wait(1000)
    assert ann.ask(requests.StartTournament()) == "not_organiser"
    order(party, "tournament start")
    assert ann.model.table.name == "League 1.1"
    order(party, "tournament cancel")
    assert (ann.model.tournament.state, ann.model.table) == ("cancelled", None)
    order(party, "tournament free")
    assert ann.ask(requests.OpenTournament()) is None


def test_every_command_has_its_syntax_its_handler_and_its_answers():
    assert set(get_args(Word)) == set(SYNTAX) == set(organiser.COMMANDS)
    assert set(get_args(DeclinedCode)) - {"no_such_name"} <= set(organiser._DECLINED)
    for word in SYNTAX:
        assert "{" not in organiser._sentence(requests.Organise(word), Answer())


def test_an_organiser_cannot_cancel_a_tournament_that_they_play_in():
    party, guests = started_league(2)
    party.order("organiser P0")
    guests[0].send(Organise("tournament", "cancel"))
    assert (guests[0].last(replies.Organised).code, view(party).state) == ("own_result", "running")


def test_a_fault_in_an_organiser_command_is_answered(monkeypatch):
    party = Party()
    party.may_crash = True
    monkeypatch.setattr(Table, "next_decision", lambda table: 1 / 0)
    assert (party.order("pause").code, len(party.crashes)) == ("server_error", 1)
