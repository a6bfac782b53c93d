"""One table of actions: both modes offer, refuse and confirm alike."""

import copy
import re
from itertools import takewhile

import pytest

from maumau_client.actions.table import ACTIONS, offered
from maumau_client.start.options import StartOptions
from maumau_client.text.words import LANGUAGES
from maumau_protocol import events, requests
from maumau_protocol.rules import Rules
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.picking import pick
from tests.support.screens import Seated

HANDS = "10H KH", "7C 8C"
ON_THE_SCREEN = [name for name, action in ACTIONS.items() if action.in_menu]


def hosting(party, ann):
    party.guest("Bo")


def on_turn(party, ann):
    party.guest("Bo")
    party.deal(*HANDS)


def offline(party, ann):
    on_turn(party, ann)
    ann.drop()


def after_a_round(party, ann):
    on_turn(party, ann)
    party.finish_round()
    party.wait(1)


def guest(party, ann):
    party.guest("Bo")
    ann.send(requests.ManageTable("pass_host", "Bo"))


def in_the_lobby(party, ann):
    party.guest("Bo").send(requests.OpenTournament())
    ann.send(requests.Leave())
    party.wait(1)


def in_a_tournament(party, ann):
    ann.send(requests.OpenTournament())
    party.guest("Bo").send(requests.EnterTournament())
    ann.send(requests.StartTournament())
    party.wait(1)


SHARING_A_KEY = (
    "pass",
    "enter",
    "withdraw",
    "resume",
    "go_back",
    "jump_in",
    "split",
    "next_level",
    "sit",
)
SITUATIONS = [hosting, on_turn, offline, after_a_round, guest, in_the_lobby, in_a_tournament]


def both(situation, folder, language="en"):
    players = []
    for mode, more in ((Seated, {"size": (200, 50)}), (Listener, {})):
        party = Party(Rules(hand_size=2))
        players.append(ann := mode(party, folder, "Ann", language, **more))
        situation(party, ann)
    return players


def command(words, name):
    return words.command(name)


def labels(screen):
    """Of the menu that is open."""
    lines = screen.splitlines()
    y = next(y for y, line in enumerate(lines) if "│ ► " in line)
    x = lines[y].index("│ ► ")
    rows = takewhile(lambda line: line[x] == "│", lines[y:])
    return [re.split("  |│", line[x + 4 :])[0].strip() for line in rows]


def menu_of(ann):
    """Each label in the menu and under its headings, with the way there."""

    ann.press("tab")
    ways = {}
    for label in labels(ann.screen):
        if label.endswith("…"):
            pick(ann, label, "enter")
            ways = {inner: [label, inner] for inner in labels(ann.screen)} | ways
            ann.press("escape", "tab")
        else:
            ways[label] = [label]
    ann.press("escape")
    return ways


def record_requests(ann):
    sent, send = [], ann.link.send
    ann.link.send = lambda request: sent.append(copy.copy(request)) or send(request)
    return sent


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("situation", SITUATIONS)
def test_both_modes_offer_the_same(situation, language, tmp_path):
    screen, lines = both(situation, tmp_path, language)
    words, session = screen.ui.words, screen.ui.session
    menu, told = menu_of(screen), lines.commands.completions()
    possible = {action.name for action in offered(session)}
    assert len(possible) > 10
    for name in ON_THE_SCREEN:
        in_menu = words(f"key.{ACTIONS[name].label(session)}") in menu
        assert in_menu == (words.command(name) in told) == (name in possible), name


@pytest.mark.parametrize("situation", SITUATIONS)
def test_both_modes_refuse_alike(situation, tmp_path):
    screen, lines = both(situation, tmp_path)
    words, session = screen.ui.words, screen.ui.session
    sent = record_requests(screen), record_requests(lines)
    between_rounds = screen.model.table and not screen.model.hand  # Elsewhere Enter does more.
    for name, action in ACTIONS.items():
        if action.typed and (refusal := action.refusal(session)):
            assert lines.type(command(words, name)) == words(refusal)
            if action.key and name not in SHARING_A_KEY:
                shown = screen.press(action.key) if name != "deal" or between_rounds else ""
                assert words(refusal) in shown or not shown, name
    assert [[r for r in each if r != requests.Back()] for each in sent] == [[], []]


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


def test_a_letter_means_one_thing():
    # Each shares its key with an action that means the same: "go on", "join in" or "yes, do that".
    second_halves = ("pass", "withdraw", "resume", "go_back", "jump_in", "split")
    keys = [each.key for each in ACTIONS.values() if each.key and each.name not in second_halves]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize("situation", SITUATIONS)
def test_drawing_changes_nothing_and_sends_nothing(situation, tmp_path):
    ann, _ = both(situation, tmp_path)
    for key in "sfuvi?o":
        ann.press(key)
        sent, before = record_requests(ann), ann.ui.draw(80, 24).rows()
        ann.party.now += 5
        ann.ui.draw(24, 6)
        ann.party.now -= 5
        assert (sent, ann.ui.draw(80, 24).rows()) == ([], before)
        ann.press("escape")


def test_the_help_between_rounds_has_the_keys_that_work_there(tmp_path):
    ann, _ = both(after_a_round, tmp_path)
    caps = set(re.findall(r"(?:^ |  )([A-Z]|1-9)  ", ann.press("?"), re.M))
    assert caps >= set("BXRGZ") and not caps & {"D", "M", "1-9"}


def test_the_menu_is_short_and_solo_shows_nothing_of_company(sit, tmp_path):
    assert len(labels(both(on_turn, tmp_path)[0].press("tab"))) <= 10
    ann = sit(Party(bots=["casual"]), solo=True)
    lines = Listener(Party(bots=["casual"]), tmp_path, options=StartOptions(solo=True))
    shown = " ".join([*menu_of(ann), ann.screen, ann.press("?", "end"), lines.type("help")])
    assert not re.search("(?i)talk|chat|react|lobby|tournament|fingerprint|connected", shown)


def test_line_mode_sends_no_move_while_offline(tmp_path):
    _, ann = both(offline, tmp_path)
    assert ann.type("10h", "kh").splitlines() == ["Not sent: the connection is down."] * 2
    assert ann.connect().model.round.top == "9H"


def test_the_question_for_a_suit_stands(tmp_path):
    party = Party(Rules(hand_size=2))
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    party.deal("JC KS", "7C 8C")
    assert ann.type("jc", "hand").endswith(ann.commands.words("plain.which.wish"))
    assert "wish spades" in ann.type("spades")


@pytest.mark.parametrize(
    ("answer", "left"), [("true", 0), ("1", 0), ("on", 0), ("Ja", 1), ("y", 1)]
)
def test_only_a_yes_is_a_yes(tmp_path, answer, left):
    _, ann = both(on_turn, tmp_path)
    ann.type("leave", answer)
    assert (ann.model.table is None) == left


def test_the_last_second_is_singular(tmp_path):
    _, ann = both(on_turn, tmp_path)
    ann.party.wait(44.5)
    assert ann.type("look").endswith(" 1 second left.")


def test_a_delivered_chat_line_stays_sent_after_a_refused_move(tmp_path):
    ann, _ = both(on_turn, tmp_path)
    ann.press("t", *"oops")
    ann.post(requests.Play(ann.model.round.decision, "7S"))
    ann.press("enter")
    assert ann.saw(events.Said)
    assert "Say: oops" not in ann.press("t")
