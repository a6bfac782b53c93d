"""The organiser's words, and who may use them."""

import json
import re
from dataclasses import replace
from typing import get_args

import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.codes import DeclinedCode
from maumau_protocol.organiser import SYNTAX, Word
from maumau_protocol.requests import Join, Organise, Say, Start
from maumau_protocol.rules import Rules
from maumau_server.commands.admin import describe
from maumau_server.room import organiser, organiser_commands
from maumau_server.room.order import Answer
from tests.server.test_tournament import running, view
from tests.support.party import Party, some_move
from tests.support.programs import CLIENT, PYTHON, SERVER, run, start_server

TWO = Rules(hand_size=2)
NEW_TOKEN = "the-token-of-a-new-computer"


order = Party.order


def playing(**options):
    party = Party(TWO, **options)
    ann, bo = party.guest("Ann", ip="192.0.2.1"), party.guest("Bo", ip="192.0.2.2")
    party.deal("KH 9S", "KS 7C", pile="7D 8D 10D QD")
    return party, ann, bo


@pytest.mark.parametrize("word", [*SYNTAX, "claim"])
def test_every_word_is_refused_to_others_even_from_loopback(word):
    party = Party()
    ann, _ = party.guest("Ann"), party.guest("Bo")
    before = party.core.moderation.state
    argument = "cancel" if word == "tournament" else "Bo"
    assert ann.ask(Organise(word, argument, confirm=True, key="a guess")) == "not_organiser"
    assert (party.core.moderation.state, ann.last(replies.Organised)) == (before, None)


def test_the_key_makes_an_organiser_who_can_name_others():
    party, ann, bo = playing()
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
    party, ann, _ = playing()
    before = party.core.moderation.state, len(ann.heard)
    answer = order(party, line)
    assert (answer.code, answer.name, nearest in answer.text) == (code, nearest, True)
    assert (party.core.moderation.state, len(ann.heard)) == before


def test_lifting_what_was_never_imposed_does_not_deny_that_the_person_exists():
    party, *_ = playing()
    assert order(party, "unmute Bo").text == '"Bo" is not muted.'
    order(party, "mute Bo")
    assert order(party, "unmute Boo").text == '"Boo" is not muted. Did you mean Bo?'


def test_help_says_what_each_word_does(command, tmp_path):
    code, printed, _ = command("admin", "--data", tmp_path, "help")
    assert (code, printed.count("\n")) == (0, len(SYNTAX))
    assert re.search("kick NAME +send someone away", printed)


@pytest.mark.parametrize(("when", "state"), [("now", "running"), ("wait", "open")])
def test_the_organiser_hears_who_is_mid_round_before_starting(when, state):
    party, ann, bo = playing()
    order(party, "tournament open")
    for guest in (ann, bo):
        guest.send(requests.EnterTournament())
    answer = order(party, "tournament start")
    assert (answer.code, answer.names) == ("mid_round", ("Ann", "Bo"))
    assert order(party, f"tournament start {when}").code == "done"
    party.wait(1)
    assert (ann.model.tournament.state, ann.model.tournament.waiting) == (state, when == "wait")


def test_who():
    party, _, bo = playing()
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
    party, ann, _ = playing()
    wall = party.guest("Wall", None)
    wall.send(requests.WatchWall())
    order(party, "announce {Pizza} is here")
    assert ann.last(replies.Announcement) == wall.last(replies.Announcement)
    assert ann.last(replies.Announcement).text == "{Pizza} is here"


def test_a_pause_stops_everything_says_why_and_outlasts_a_restart():
    party, ann, bo = playing()
    cy = party.guest("Cy", Join("Attic", create=True))
    cy.send(requests.AddBot())
    cy.send(Start())
    move = some_move(ann.model)
    order(party, "pause pizza")
    bo.drop()
    round = cy.model.round
    party.wait(2 * 3600)
    party.restart()
    for guest in (ann, cy):
        guest.connect()
    party.wait(2 * 3600)
    assert (ann.last(replies.Party).reason, ann.ask(move), cy.model.round) == (
        "pizza",
        "paused",
        round,
    )
    assert ann.saw(events.Played | events.Drew) == cy.saw(events.Played | events.Drew) == []
    order(party, "resume")
    assert (ann.model.table.paused, ann.model.seat_of("Bo").offline) == (False, True)
    assert ann.play("KH", call=True) is None
    party.wait(50)
    assert cy.saw(events.Played | events.Drew)


def test_a_pause_costs_a_tournament_no_time():
    party, guests = running(4)
    party.wait(7)
    order(party, "pause")
    party.wait(3600)
    order(party, "resume")
    party.wait(1)
    assert not guests[0].model.table.hurried
    party.play_until(lambda: view(party).champion)


def test_a_mute_outlasts_a_restart():
    party, ann, bo = playing()
    order(party, "mute bo")
    party.restart()
    assert bo.connect().ask(Say("hi")) == bo.ask(requests.React("haha")) == "muted"
    order(party, "unmute bo")
    bo.send(Say("sorry"))
    assert ann.connect().saw(events.Said) == [events.Said("Bo", "sorry")]


def turned_away(party, name, **how):
    return getattr(party.guest(name, None, **how).last(replies.Bye), "code", None)


def test_a_ban_holds_the_token_and_the_address_across_a_restart():
    party, _, bo = playing()
    order(party, "kick Bo")
    order(party, "ban Bo")
    party.restart()
    assert turned_away(party, "Bob", token=bo.token, ip="192.0.2.99") == "banned"
    assert turned_away(party, "Bob", ip=bo.ip) == "banned"
    order(party, "unban bo")
    assert turned_away(party, "Bo", ip=bo.ip) is None


def test_a_ban_warns_of_a_shared_address_and_spares_who_was_there():
    party, _, bo = playing()
    cy = party.guest("Cy", ip=bo.ip)
    warning = order(party, "ban Bo")
    assert (warning.code, warning.names, bool(bo.connection)) == ("shared_address", ("Cy",), True)
    order(party, "ban Bo --yes")
    cy.drop()
    assert (bo.last(replies.Bye).code, cy.connect().last(replies.Bye)) == ("banned", None)
    assert turned_away(party, "Di", ip=bo.ip) == "banned"


def test_the_hosts_own_address_is_never_banned():
    party = Party()
    pest, _ = party.guest("Pest"), party.guest("Ann")
    assert order(party, "ban Pest").code == "done"
    assert (turned_away(party, "Bo"), turned_away(party, "Pest", token=pest.token)) == (
        None,
        "banned",
    )


def test_the_lists_are_bounded(monkeypatch):
    monkeypatch.setattr(organiser_commands, "MAX_LISTED", 1)
    party, *_ = playing()
    assert [order(party, f"ban {name}").code for name in ("Ann", "Bo")] == ["done", "list_full"]


@pytest.mark.parametrize("asked_by", ["organiser", "player"])
def test_a_new_computer_takes_over_the_hand_and_the_role_once(asked_by):
    party, ann, _ = playing()
    order(party, "organiser Ann")
    ann.send(requests.AskMoveCode())
    code = (
        order(party, "move ann").secret
        if asked_by == "organiser"
        else ann.last(replies.MoveCode).code
    )
    assert "move code" in party.guest("Ann", token=NEW_TOKEN).last(replies.Bye).text
    assert turned_away(party, "Bo", token=NEW_TOKEN, move_code=code) == "wrong_code"
    party.restart()
    ann.connect()
    new = party.guest("Ann", token=NEW_TOKEN, move_code=f"{code[:3]} {code[3:]}")
    assert (new.cards, ann.last(replies.Bye).code) == (["9S", "KH"], "taken_over")
    party.restart()
    assert ann.connect().last(replies.Bye).code == "name_taken"
    assert turned_away(party, "Ann", token=NEW_TOKEN * 2, move_code=code) == "wrong_code"
    assert (new.connect().cards, new.ask(Organise("who"))) == (["9S", "KH"], None)


def test_a_tournament_place_moves_too():
    party = Party()
    party.guest("Ann", None).send(requests.OpenTournament())
    new = party.guest("Ann", None, token=NEW_TOKEN, move_code=order(party, "move Ann").secret)
    party.restart()
    assert new.connect().model.in_tournament


def test_a_move_code_lasts_ten_minutes():
    party, *_ = playing(turn_seconds=0)
    code = order(party, "move Ann").secret
    party.wait(600)
    party.restart()
    assert turned_away(party, "Ann", token=NEW_TOKEN, move_code=code) == "wrong_code"


def scores(guest, party=None):
    guest.send(requests.AskScores(party))
    return guest.last(replies.Scores)


def test_a_new_party_has_a_fresh_board_and_the_old_one_stays():
    party, (ann, _) = running(2)
    party.play_until(lambda: view(party).champion)
    order(party, "party Winter LAN")
    party.wait(24 * 3600)
    party.restart()
    now = scores(ann.connect())
    assert (now.party.title, now.evening, len(now.all_time)) == ("Winter LAN", (), 2)
    assert ann.last(replies.Party).title == "Winter LAN"
    earlier = scores(ann, now.parties[1].number)
    assert (earlier.party.champions, earlier.evening) == ((view(party).champion,), now.all_time)


def test_a_hidden_name_is_on_no_board():
    party, (ann, _) = running(2)
    party.play_until(lambda: view(party).champion)
    wall, champion = party.guest("Wall", None), view(party).champion
    wall.send(requests.WatchWall())
    order(party, f"hide {champion.lower()}")
    party.wait(1)
    assert champion not in repr((replace(scores(ann), you=None), wall.model.wall.evening))
    order(party, f"unhide {champion}")
    assert scores(ann).all_time[0].name == champion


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


def test_the_admin_command_and_the_servers_own_terminal(serve, start, tmp_path):
    def admin(*words, folder="server"):
        return run(*SERVER, "admin", "--data", tmp_path / folder, *words)

    server = serve()
    ann = start(*CLIENT, server.address, "--plain", "--name", "Ann", "--data", tmp_path)
    server.expect("Ann sits down")
    (listed,) = json.loads(admin("who", "--json").stdout)["people"]
    assert (listed["name"], listed["table"], listed["address"]) == ("Ann", "Main", "127.0.0.1")
    wrong = admin("kick", "Anne")
    assert (wrong.returncode, wrong.stderr) == (2, 'There is no "Anne". Did you mean Ann?\n')
    assert admin("announce", "Pizza", "is", "here").returncode == 0
    ann.expect("Pizza is here")
    server.type("mute ann")
    server.expect("Ann is muted")

    file = tmp_path / "server" / "organiser.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"key": "a guess"}))
    assert "not the key" in admin("who").stderr
    server.kill()
    for folder in ("server", "elsewhere"):
        gone = admin("who", folder=folder)
        assert (gone.returncode, "No server answers" in gone.stderr) == (1, True)


def test_no_name_turns_a_ban_into_one_of_somebody_else():
    party, *_ = playing()
    assert turned_away(party, "Ann --yes") == "name_taken"


@pytest.mark.parametrize("word", ["demote", "ban"])
def test_the_move_codes_of_a_former_organiser_are_void(word):
    party, _, bo = playing()
    order(party, "organiser Bo")
    bo.send(Organise("move", "Ann"))
    code = bo.last(replies.Organised).secret
    order(party, f"{word} Bo")
    assert turned_away(party, "Ann", token=NEW_TOKEN, move_code=code) == "wrong_code"


def test_after_a_move_the_old_token_is_no_way_past_a_ban():
    party, _, bo = playing()
    cy = party.guest("Cy", ip=bo.ip)
    order(party, "ban Bo --yes")
    party.guest("Cy", token=NEW_TOKEN, ip=bo.ip, move_code=order(party, "move Cy").secret)
    assert turned_away(party, "Bo", token=cy.token, ip=bo.ip) == "banned"


def test_a_move_code_keeps_while_someone_else_has_the_name():
    party = Party()
    ann = party.guest("Ann", None)
    order(party, "organiser Ann")
    code = order(party, "move Ann").secret
    ann.drop()
    stranger = party.guest("Ann", None, token="the-token-of-a-stranger")
    assert turned_away(party, "Ann", token=NEW_TOKEN, move_code=code) == "name_taken"
    stranger.drop()
    new = party.guest("Ann", None, token=NEW_TOKEN, move_code=code)
    assert party.core.moderation.is_organiser(new.person)


def test_every_command_has_its_syntax_its_handler_and_its_answers():
    assert set(get_args(Word)) == set(SYNTAX) == set(organiser.COMMANDS)
    assert set(get_args(DeclinedCode)) - {"no_such_name"} <= set(organiser._DECLINED)
    for word in SYNTAX:
        assert "{" not in organiser._sentence(requests.Organise(word), Answer())


def test_the_servers_terminal_outlives_a_command_that_hits_a_bug(start, tmp_path):
    planted = """import runpy
from maumau_server.commands import host_prompt
real = host_prompt.obey_line
host_prompt.obey_line = lambda p, line, now: {}[line] if line == "boom" else real(p, line, now)
runpy.run_module("maumau_server", run_name="__main__")"""
    server = start_server(
        tmp_path, start=lambda *c: start(PYTHON, "-c", planted, *c[len(SERVER) :])
    )
    server.type("boom")
    server.expect("KeyError")
    server.type("who")
    server.expect("People here")
