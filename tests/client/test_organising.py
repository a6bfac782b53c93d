"""The organiser, a table's host, move codes and leagues, on the full screen and in line mode."""

import re

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.rules import Rules
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.picking import pick
from tests.support.programs import CLIENT, free_address, run
from tests.support.tables import order


@pytest.fixture
def room(sit):
    """Ann organises, from her screen."""
    party = Party()
    ann, bo = sit(party), party.guest("Bo", ip="192.0.2.20")
    assert "organise" not in ann.screen
    order(party, "organiser Ann")
    assert re.search(r"Bo +Main +192.0.2.20", organise(ann, "People"))
    return party, ann, bo


def organise(player, label, *keys):
    player.press("escape", "a")
    return pick(player, label, "enter", *keys)


def test_announcing_pausing_and_a_new_party(room):
    _, ann, bo = room
    organise(ann, "Announce", *"Pizza!", "enter")
    organise(ann, "Pause", *"eating", "enter")
    assert bo.last(replies.Announcement) == replies.Announcement("Pizza!", "Ann")
    assert "eating" in ann.screen
    organise(ann, "Let play go on")
    organise(ann, "Begin a new party", *"Winter", "enter", "y")
    assert (bo.model.party.paused, bo.model.party.title) == (False, "Winter")


def test_muting_banning_and_lifting_the_ban(room):
    party, ann, bo = room
    party.guest("Cleo", ip="192.0.2.20")
    party.wait(2)
    pick(ann, "Bo", "enter", "enter")
    assert bo.ask(requests.Say("hi")) == "muted"
    ann.press("enter")
    assert "Others share that address: Cleo." in pick(ann, "Ban", "enter", "y")
    assert bo.connection
    assert re.search("Bo +banned", ann.press("y"))
    assert bo.last(replies.Bye).code == "banned"
    assert "Bo may come back." in pick(ann, "Bo", "enter", "enter")


def test_the_choice_stays_on_its_person_when_others_arrive(room):
    party, ann, _ = room
    ann.press("down")
    party.guest("Ben")
    party.wait(2)
    ann.lines()
    assert "Ben" in ann.press("right")
    assert "► Bo" in ann.screen


def test_a_wrong_name_gets_the_nearest_and_a_demoted_organiser_loses_the_screen(room):
    party, ann, _ = room
    assert "Did you mean Bo?" in organise(ann, "Type a command", *"kick Boo", "enter", "y")
    organise(ann, "People")
    order(party, "demote Ann")
    assert "Only an organiser can do that." in ann.screen
    assert "192.0.2.20" not in ann.screen
    assert "announce" not in ann.screen


def test_the_screen_stays_open_while_the_role_is_claimed_again(sit):
    party = Party()
    ann, claim = sit(party), requests.Organise("claim", key=party.core.moderation.key)
    ann.send(claim)
    organise(ann, "People")
    party.restart()
    ann.connect().send(requests.Organise("claim", key=party.core.moderation.key))
    assert re.search("Ann +Main", ann.screen)


def test_the_organiser_may_let_running_rounds_finish_before_a_tournament(room):
    party, ann, bo = room
    order(party, "tournament open")
    ann.send(requests.Start())
    for guest in (ann, bo):
        guest.send(requests.EnterTournament())
    party.wait(1)
    assert "Still in a round: Ann, Bo." in organise(ann, "Tournament", "enter")
    ann.press("1")
    party.wait(1)
    assert ann.model.tournament.waiting


def test_a_move_code_from_the_organiser_and_ones_own(room, sit):
    party, ann, _ = room
    pick(ann, "Bo", "enter")
    code = re.search(r"Bo is (\d{6})", pick(ann, "Get a code", "enter"))[1]
    assert party.guest("Bo", token="a-new-laptop-token", move_code=code).model.seat
    cleo = sit(party, "Cleo")
    code = re.search(r"Cleo is (\d{6})", cleo.choose("The party", "change computers"))[1]
    assert party.guest("Cleo", token="another-new-token", move_code=code).model.seat


def test_the_hosts_menu(sit):
    party = Party(bots=["casual"])
    ann, bo = sit(party), party.guest("Bo")

    def host(text, *keys):
        ann.press("z")
        pick(ann, text, "enter", *keys)
        return bo.model.table

    assert host("lock").locked
    ann.press("enter")
    assert host("pause").paused_by == "Ann"
    assert not host("resume").paused
    assert host("time to move", "down", "enter").settings.turn_seconds == 60
    assert (host("call off", "y").finished, bo.model.round) == (0, None)
    ann.send(requests.Remove("Bo"))
    host("let someone back in", "enter")
    assert ann.model.table.removed == ()
    host("unlock")
    bo.send(requests.Join("Main"))
    assert host("make someone else", "enter", "y").host == "Bo"


def test_a_solo_player_sets_the_bots_pace(sit):
    ann = sit(Party(bots=["casual"] * 3), solo=True)
    ann.press("z")
    pick(ann, "the bots' pace", "enter", "home", "enter")
    assert ann.model.table.bot_delay == 0


def test_the_form_opens_a_league(sit):
    ann = sit(Party())
    ann.press("u", "enter")
    pick(ann, "Format", "right", "end", "up", "left", "down", "right", "right", "y")
    league = ann.model.tournament
    assert (league.format, league.stage_count, league.bots) == ("league", 2, "casual")


def test_hosting_and_organising_in_line_mode(tmp_path):
    party = Party(bots=["casual"])
    ann, bo = Listener(party, tmp_path), Listener(party, tmp_path, "Bo", "de", ip="192.0.2.20")
    assert "Did you mean host pause?" in ann.type("host pauze")
    ann.type("start", "host pause")
    assert bo.model.table.paused_by == "Ann"
    ann.type("host resume", "host call off", "yes", "remove Bo", "yes", "host let-in Bo")
    bo.type("tisch Main")
    ann.type("host pass Bo", "yes")
    assert bo.model.is_host

    assert "organiser" in ann.type("admin who")
    assert "192.0.2.20" not in ann.text
    order(party, "organiser Ann")
    assert "You are an organiser." in ann.text
    assert "Bo: Main, 192.0.2.20." in ann.type("admin who")
    assert "Did you mean announce?" in ann.type("admin anounce hi")
    ann.type("admin announce Pizza!", "admin party Winter", "yes")
    assert "Pizza!" in bo.text
    assert "Die Party: Winter." in bo.text
    assert "Winter: No round" in ann.type("scores")
    assert re.search(r"(?s)Umzugscode für Bo ist (\d{6}).*192.0.2.7 --code \1", bo.type("umzug"))


def test_a_league_with_a_late_entrant_in_line_mode(tmp_path):
    party = Party(Rules(hand_size=2))
    ann, bo, cleo = (Listener(party, tmp_path, name) for name in ("Ann", "Bo", "Cleo"))
    ann.type("tournament open league 3 1 stages 2 bots casual")
    bo.type("tournament enter")
    assert "The league is in stage 1 of 2." in ann.type("tournament start")
    cleo.type("tournament enter")
    party.wait(1)
    assert "You are in." in cleo.text
    party.play_until(lambda: ann.model.tournament.champion)
    assert ann.text.count("is the champion") + ann.text.count("are the champion") == 1
    assert len(re.findall(r"In the league: \d\. Ann: score", ann.text)) == 2
    assert "You are out" not in ann.text + bo.text + cleo.text
    assert len(re.findall(r"^\d\. \w+: score \d+", ann.type("tournament"), re.M)) == 3


def test_the_starter_hears_who_is_mid_round_and_can_wait(tmp_path):
    party = Party()
    ann, bo = Listener(party, tmp_path), Listener(party, tmp_path, "Bo")
    ann.type("start", "tournament open")
    bo.type("tournament enter")
    party.wait(1)
    assert "Still in a round: Ann, Bo." in ann.text
    assert "when the running rounds have ended" in ann.type("tournament start wait", "tournament")


def test_whoever_serves_is_the_organiser_and_a_guest_on_that_computer_is_not(start, tmp_path):
    client = [*CLIENT, free_address(), "--plain", "--name"]
    start(*client, "Ann", "--serve", "--data", tmp_path).expect("You are an organiser")
    said = run(*client, "Bo", "--data", tmp_path / "guest", input="server\n").stdout
    assert "Organisers: Ann.\n" in said


def test_changing_computers_mid_round(serve, start, terminal, tmp_path):
    client = [*CLIENT, serve("--bots", 1, "--bot-delay", 60).address, "--name", "Ann", "--data"]
    old = start(*client, tmp_path / "old", "--plain")
    old.type("start")
    hand = old.expect("Your hand.*")[0]
    old.type("move")
    code = old.expect(r"is (\d{6})")[1]
    new = terminal(*client, tmp_path / "new")
    new.expect("(?s)is taken.*move code")
    new.press(f"{code[:3]} {code[3:]}", "Enter")
    new.expect("round 1")
    assert old.wait() == 1
    assert "is taken" in run(*client, tmp_path / "old", "--plain").stderr

    second = start(*client, tmp_path / "new", "--plain")
    second.type("move")
    code = second.expect(r"is (\d{6})")[1]
    assert hand in run(*client, tmp_path / "old", "--plain", "--code", code, input="hand\n").stdout
